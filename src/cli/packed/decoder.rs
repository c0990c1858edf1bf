//! Decoding the members of a packed input, one after another.
//!
//! A *member* is what zstd calls a frame, and xz and bzip2 a stream. `cat` joins packed files into
//! one with several, and so do `bgzip` and `pzstd`. The crates' own readers differ in what they
//! make of padding and of a missing end, so only their decoders are used.

use std::{
    io::{self, Read},
    ops::Range,
};

use liblzma::stream as xz;
use zstd::zstd_safe::{self, DCtx, DParameter, InBuffer, OutBuffer, zstd_sys::ZSTD_ErrorCode};

use super::packer::Packer;
use crate::probe;

/// A stream says how much of its text must be kept in memory. This allows 256 MiB.
const MAX_WINDOW_BITS: u32 = 28;

/// The memory limit of xz also counts the decoder's own state, which is far less than this.
const XZ_STATE_LEN: u64 = 1 << 20;

const GZIP_WINDOW_BITS: u8 = 15;

const READ_LEN: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Flaw {
    #[error("is cut short")]
    CutShort,
    #[error("is corrupt")]
    Corrupt,
    #[error("is followed by other data")]
    ForeignEnd,
    #[error("asks for a window of over 256 MiB; unpack it first")]
    LargeWindow,
    #[error("needs a dictionary; unpack it first")]
    NeedsDictionary,
    #[error("needs more memory than there is")]
    NoMemory,
}

/// Gives the text of `input`. Once it has found a flaw, each read fails.
pub(super) struct Decoder<R> {
    packer: Packer,
    pub(super) input: R,
    buffer: Vec<u8>,
    unread: Range<usize>,
    member: Member,
    state: State,
    /// The bytes of `input` that have been decoded.
    pub(super) packed_len: u64,
}

#[derive(Clone, Copy)]
enum State {
    BetweenMembers,
    InMember {
        has_signature: bool,
        /// Whether the last step has filled its room, so that more text may come without input.
        may_hold_text: bool,
    },
    Failed(Flaw),
}

impl<R: Read> Decoder<R> {
    /// `start` has been read from `input` already.
    pub(super) fn new(packer: Packer, mut start: Vec<u8>, input: R) -> io::Result<Decoder<R>> {
        let unread = 0..start.len();
        start.resize(start.len().max(READ_LEN), 0);
        let member = Member::new(packer).map_err(|flaw| error(packer, flaw))?;
        let state = State::BetweenMembers;
        Ok(Decoder { packer, input, buffer: start, unread, member, state, packed_len: 0 })
    }

    /// Starts afresh, after `input` has been moved.
    pub(super) fn reset(&mut self) -> io::Result<()> {
        self.member.reset().map_err(|flaw| error(self.packer, flaw))?;
        (self.unread, self.state, self.packed_len) = (0..0, State::BetweenMembers, 0);
        Ok(())
    }

    /// Whether it can go on without reading.
    pub(super) fn has_work(&self) -> bool {
        match self.state {
            State::InMember { may_hold_text: true, .. } | State::Failed(_) => true,
            State::InMember { .. } | State::BetweenMembers => !self.unread.is_empty(),
        }
    }

    fn consume(&mut self, len: usize) {
        self.unread.start += len;
        self.packed_len += len as u64;
    }

    fn fail(&mut self, flaw: Flaw) {
        self.state = State::Failed(match (flaw, self.state) {
            (Flaw::CutShort | Flaw::Corrupt, State::InMember { has_signature: false, .. }) => {
                Flaw::ForeignEnd
            }
            _ => flaw,
        });
    }

    /// Passes the NULs with which a tape or a block device pads a file.
    fn find_member(&mut self) {
        self.consume(self.buffer[self.unread.clone()].iter().take_while(|&&it| it == 0).count());
        let start = &self.buffer[self.unread.clone()];
        if !start.is_empty() {
            let has_signature =
                Packer::by_content(start) == Some(self.packer) || probe::may_become_packed(start);
            self.state = State::InMember { has_signature, may_hold_text: false };
        }
    }

    /// Returns the length of the text that it has put into `room`.
    fn decode(&mut self, has_signature: bool, room: &mut [u8]) -> usize {
        let step = self.member.decode(&self.buffer[self.unread.clone()], room);
        self.consume(step.packed_len);
        self.state = State::InMember { has_signature, may_hold_text: step.text_len == room.len() };
        match step.has_ended {
            Ok(false) => {}
            Ok(true) => match self.member.reset() {
                Ok(()) => self.state = State::BetweenMembers,
                Err(flaw) => self.fail(flaw),
            },
            Err(flaw) => self.fail(flaw),
        }
        step.text_len
    }
}

impl<R: Read> Read for Decoder<R> {
    /// It waits for input only while it has no text to give, so a live stream does not lag.
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let mut len = 0;
        while len < room.len() && (len == 0 || self.has_work()) {
            if !self.has_work() {
                self.unread = 0..self.input.read(&mut self.buffer)?;
                match self.state {
                    _ if !self.unread.is_empty() => {}
                    State::BetweenMembers => break,
                    _ => self.fail(Flaw::CutShort),
                }
            }
            match self.state {
                State::BetweenMembers => self.find_member(),
                State::InMember { has_signature, .. } => {
                    len += self.decode(has_signature, &mut room[len..]);
                }
                State::Failed(flaw) if len == 0 => return Err(error(self.packer, flaw)),
                State::Failed(_) => break,
            }
        }
        Ok(len)
    }
}

fn error(packer: Packer, flaw: Flaw) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the {packer} data {flaw}"))
}

/// The decoder of one member.
enum Member {
    Gzip(flate2::Decompress),
    Zstd(DCtx<'static>),
    Xz(xz::Stream),
    Bzip2(bzip2::Decompress),
}

/// What one call of a decoder has done.
struct Step {
    packed_len: usize,
    text_len: usize,
    has_ended: Result<bool, Flaw>,
}

impl Step {
    /// `before` and `after` are a decoder's totals of packed bytes and of text.
    fn between(before: (u64, u64), after: (u64, u64), has_ended: Result<bool, Flaw>) -> Step {
        let (packed_len, text_len) = ((after.0 - before.0) as usize, (after.1 - before.1) as usize);
        Step { packed_len, text_len, has_ended }
    }
}

impl Member {
    fn new(packer: Packer) -> Result<Member, Flaw> {
        Ok(match packer {
            Packer::Gzip => Member::Gzip(flate2::Decompress::new_gzip(GZIP_WINDOW_BITS)),
            Packer::Zstd => {
                let mut context = DCtx::try_create().ok_or(Flaw::NoMemory)?;
                context
                    .set_parameter(DParameter::WindowLogMax(MAX_WINDOW_BITS))
                    .map_err(of_zstd)?;
                Member::Zstd(context)
            }
            Packer::Xz => {
                let limit = (1 << MAX_WINDOW_BITS) + XZ_STATE_LEN;
                Member::Xz(xz::Stream::new_stream_decoder(limit, 0).map_err(of_xz)?)
            }
            Packer::Bzip2 => Member::Bzip2(bzip2::Decompress::new(false)),
        })
    }

    /// Gets ready for the next member.
    fn reset(&mut self) -> Result<(), Flaw> {
        match self {
            Member::Gzip(_) => *self = Member::new(Packer::Gzip)?,
            Member::Zstd(it) => {
                _ = it.reset(zstd_safe::ResetDirective::SessionOnly).map_err(of_zstd)?
            }
            Member::Xz(_) => *self = Member::new(Packer::Xz)?,
            Member::Bzip2(_) => *self = Member::new(Packer::Bzip2)?,
        }
        Ok(())
    }

    fn decode(&mut self, packed: &[u8], room: &mut [u8]) -> Step {
        match self {
            Member::Gzip(it) => {
                let before = (it.total_in(), it.total_out());
                let status = it.decompress(packed, room, flate2::FlushDecompress::None);
                let has_ended = status.map(|status| status == flate2::Status::StreamEnd);
                Step::between(
                    before,
                    (it.total_in(), it.total_out()),
                    has_ended.or(Err(Flaw::Corrupt)),
                )
            }
            Member::Zstd(it) => {
                let (mut packed, mut room) = (InBuffer::around(packed), OutBuffer::around(room));
                let wanted_len = it.decompress_stream(&mut room, &mut packed).map_err(of_zstd);
                let has_ended = wanted_len.map(|len| len == 0);
                Step { packed_len: packed.pos(), text_len: room.pos(), has_ended }
            }
            Member::Xz(it) => {
                let before = (it.total_in(), it.total_out());
                let status = it.process(packed, room, xz::Action::Run).map_err(of_xz);
                let has_ended = status.map(|status| status == xz::Status::StreamEnd);
                Step::between(before, (it.total_in(), it.total_out()), has_ended)
            }
            Member::Bzip2(it) => {
                let before = (it.total_in(), it.total_out());
                let has_ended = match it.decompress(packed, room) {
                    Ok(bzip2::Status::MemNeeded) => Err(Flaw::NoMemory),
                    Ok(status) => Ok(status == bzip2::Status::StreamEnd),
                    Err(_) => Err(Flaw::Corrupt),
                };
                Step::between(before, (it.total_in(), it.total_out()), has_ended)
            }
        }
    }
}

fn of_zstd(code: zstd_safe::ErrorCode) -> Flaw {
    let is = |kind| zstd_safe::is_error_kind(code, kind);
    match () {
        () if is(ZSTD_ErrorCode::ZSTD_error_frameParameter_windowTooLarge) => Flaw::LargeWindow,
        () if is(ZSTD_ErrorCode::ZSTD_error_dictionary_wrong) => Flaw::NeedsDictionary,
        () if is(ZSTD_ErrorCode::ZSTD_error_memory_allocation) => Flaw::NoMemory,
        () => Flaw::Corrupt,
    }
}

fn of_xz(error: xz::Error) -> Flaw {
    match error {
        xz::Error::MemLimit => Flaw::LargeWindow,
        xz::Error::Mem => Flaw::NoMemory,
        _ => Flaw::Corrupt,
    }
}
