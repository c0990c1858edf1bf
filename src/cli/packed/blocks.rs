//! Packing gzip and bzip2 on several threads, which their crates do not. The text is cut into
//! blocks that are packed side by side, and then joined into one member.

use std::{
    collections::VecDeque,
    io::{self, Write},
    mem,
    sync::{Arc, Mutex, PoisonError},
    thread::JoinHandle,
};

use flate2::{Compress, Compression, Crc, FlushCompress};

use crate::cli::sys;

/// A packed block. The same value serves for one block after another.
pub(super) trait Block: Default + Send + 'static {
    /// What is known of the blocks that have been written.
    type Joined: Default;

    const HEADER: &[u8];
    const MAX_TEXT_LEN: usize;
    /// How much of the text before it a block may refer to.
    const CONTEXT_LEN: usize;

    /// `text` is not empty.
    fn pack(&mut self, context: &[u8], text: &[u8]);

    fn write(&self, joined: &mut Self::Joined, output: &mut dyn Write) -> io::Result<()>;

    fn write_end(joined: Self::Joined, output: &mut dyn Write) -> io::Result<()>;
}

pub(super) struct Blocks<B: Block> {
    threads: usize,
    /// The text for the next block, after its context.
    text: Vec<u8>,
    context_len: usize,
    /// The oldest is first. One without a thread is packed already.
    started: VecDeque<(Shared<B>, Option<JoinHandle<()>>)>,
    /// `None` until the header is written.
    joined: Option<B::Joined>,
}

/// A block and its text. They stay with the caller if no thread can be started.
type Shared<B> = Arc<Mutex<(B, Vec<u8>)>>;

impl<B: Block> Blocks<B> {
    pub(super) fn new(threads: usize) -> Blocks<B> {
        Blocks { threads, text: Vec::new(), context_len: 0, started: VecDeque::new(), joined: None }
    }

    pub(super) fn write_all(&mut self, mut text: &[u8], output: &mut dyn Write) -> io::Result<()> {
        while !text.is_empty() {
            if self.text.len() == self.context_len + B::MAX_TEXT_LEN {
                self.start_block(self.threads > 1, output)?;
            }
            let room = self.context_len + B::MAX_TEXT_LEN - self.text.len();
            let (part, rest) = text.split_at(room.min(text.len()));
            self.text.extend_from_slice(part);
            text = rest;
        }
        Ok(())
    }

    pub(super) fn finish(mut self, output: &mut dyn Write) -> io::Result<()> {
        if !self.text.is_empty() {
            self.start_block(false, output)?;
        }
        while self.write_oldest(output)?.is_some() {}
        B::write_end(mem::take(self.joined(output)?), output)
    }

    fn start_block(&mut self, on_thread: bool, output: &mut dyn Write) -> io::Result<()> {
        let is_busy = self.started.len() == self.threads;
        let shared = if is_busy { self.write_oldest(output)? } else { None }.unwrap_or_default();
        let next_context_len = self.text.len().min(B::CONTEXT_LEN);
        let context_len = mem::replace(&mut self.context_len, next_context_len);
        {
            let (_, text) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            text.clear();
            text.extend_from_slice(&self.text[self.text.len() - next_context_len..]);
            mem::swap(text, &mut self.text);
        }
        let pack = {
            let shared = Arc::clone(&shared);
            move || {
                let (block, text) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                block.pack(&text[..context_len], &text[context_len..]);
            }
        };
        let thread = on_thread.then(|| sys::spawn(pack.clone()).ok()).flatten();
        if thread.is_none() {
            pack();
        }
        self.started.push_back((shared, thread));
        Ok(())
    }

    /// Returns that block, to be used again.
    fn write_oldest(&mut self, output: &mut dyn Write) -> io::Result<Option<Shared<B>>> {
        let Some((shared, thread)) = self.started.pop_front() else { return Ok(None) };
        if let Some(thread) = thread {
            thread.join().expect("packing does not fail");
        }
        let joined = self.joined(output)?;
        shared.lock().unwrap_or_else(PoisonError::into_inner).0.write(joined, output)?;
        Ok(Some(shared))
    }

    fn joined(&mut self, output: &mut dyn Write) -> io::Result<&mut B::Joined> {
        if self.joined.is_none() {
            output.write_all(B::HEADER)?;
        }
        Ok(self.joined.get_or_insert_default())
    }
}

/// More than packing can make of `len` bytes, by either method.
fn max_packed_len(len: usize) -> usize {
    len + len / 8 + 1024
}

/// Deflate data that is flushed to the end of a byte, so that the next can follow it as it is.
pub(super) struct GzipBlock {
    deflate: Compress,
    packed: Vec<u8>,
    crc: Crc,
}

impl Default for GzipBlock {
    fn default() -> GzipBlock {
        let deflate = Compress::new(Compression::default(), false);
        GzipBlock { deflate, packed: Vec::new(), crc: Crc::new() }
    }
}

impl Block for GzipBlock {
    type Joined = Crc;

    /// It names no file, no time and no system.
    const HEADER: &[u8] = b"\x1F\x8B\x08\0\0\0\0\0\0\xFF";
    const MAX_TEXT_LEN: usize = 512 * 1024;
    const CONTEXT_LEN: usize = 32 * 1024;

    fn pack(&mut self, context: &[u8], text: &[u8]) {
        self.crc.reset();
        self.crc.update(text);
        self.packed.clear();
        self.packed.reserve(max_packed_len(text.len()));
        self.deflate.reset();
        self.deflate.set_dictionary(context).expect("a new stream takes one");
        let status = self.deflate.compress_vec(text, &mut self.packed, FlushCompress::Sync);
        assert!(
            status.is_ok() && self.packed.len() < self.packed.capacity(),
            "it has room for all"
        );
    }

    fn write(&self, crc: &mut Crc, output: &mut dyn Write) -> io::Result<()> {
        crc.combine(&self.crc);
        output.write_all(&self.packed)
    }

    fn write_end(crc: Crc, output: &mut dyn Write) -> io::Result<()> {
        const EMPTY_LAST_BLOCK: &[u8] = &[3, 0];
        output.write_all(
            &[EMPTY_LAST_BLOCK, &crc.sum().to_le_bytes(), &crc.amount().to_le_bytes()].concat(),
        )
    }
}

/// A whole stream of bzip2 with one block:
///
/// ```text
/// header | block: magic, CRC, data | end: magic, CRC of the stream | padding
/// 32 bits         48     32               48     32                  0 to 7
/// ```
///
/// Only the block is written. It may end within a byte, and the next block goes on from there.
#[derive(Default)]
pub(super) struct Bzip2Block {
    stream: Vec<u8>,
}

const BZIP2_END_MAGIC: u128 = 0x1772_4538_5090;
const BZIP2_END_BITS: usize = 80;
const BZIP2_CRC_OFFSET: usize = 10;

fn bzip2_end(crc: u32) -> u128 {
    BZIP2_END_MAGIC << u32::BITS | u128::from(crc)
}

#[derive(Default)]
pub(super) struct Bzip2Joined {
    crc: u32,
    /// The last `pending_len` bits of this do not fill a byte yet.
    pending: u16,
    pending_len: usize,
    bytes: Vec<u8>,
}

impl Bzip2Joined {
    /// Writes the first `len` bits of `bits`, as far as they fill bytes.
    fn write_bits(&mut self, bits: &[u8], len: usize, output: &mut dyn Write) -> io::Result<()> {
        self.bytes.clear();
        for (byte, start) in bits.iter().zip((0..len).step_by(8)) {
            let count = (len - start).min(8);
            self.pending = self.pending << count | u16::from(byte >> (8 - count));
            self.pending_len += count;
            if self.pending_len >= 8 {
                self.pending_len -= 8;
                self.bytes.push((self.pending >> self.pending_len) as u8);
            }
        }
        output.write_all(&self.bytes)
    }
}

impl Block for Bzip2Block {
    type Joined = Bzip2Joined;

    const HEADER: &[u8] = b"BZh9";
    /// A block has room for nearly 900,000 bytes, but first each run of four bytes becomes five.
    const MAX_TEXT_LEN: usize = 719_000;
    const CONTEXT_LEN: usize = 0;

    fn pack(&mut self, _: &[u8], text: &[u8]) {
        const DEFAULT_WORK_FACTOR: u32 = 0;
        self.stream.clear();
        self.stream.reserve(max_packed_len(text.len()));
        let mut encoder = bzip2::Compress::new(bzip2::Compression::best(), DEFAULT_WORK_FACTOR);
        let status = encoder.compress_vec(text, &mut self.stream, bzip2::Action::Finish);
        assert_eq!(status, Ok(bzip2::Status::StreamEnd), "it has room for all");
    }

    fn write(&self, joined: &mut Bzip2Joined, output: &mut dyn Write) -> io::Result<()> {
        let crc = self.stream[BZIP2_CRC_OFFSET..].first_chunk().expect("there is a block");
        let crc = u32::from_be_bytes(*crc);
        // The CRC of a stream with one block is that of the block.
        let tail = u128::from_be_bytes(*self.stream.last_chunk().expect("there is a block"));
        let is_padding = |len: &usize| (tail >> len) % (1 << BZIP2_END_BITS) == bzip2_end(crc);
        let padding_len = (0..8).find(is_padding).expect("there is just one block");
        joined.crc = joined.crc.rotate_left(1) ^ crc;
        let bits = &self.stream[Self::HEADER.len()..];
        joined.write_bits(bits, 8 * bits.len() - BZIP2_END_BITS - padding_len, output)
    }

    fn write_end(mut joined: Bzip2Joined, output: &mut dyn Write) -> io::Result<()> {
        let end = bzip2_end(joined.crc) << (u128::BITS as usize - BZIP2_END_BITS);
        let padding_len = (8 - joined.pending_len) % 8;
        joined.write_bits(&end.to_be_bytes(), BZIP2_END_BITS + padding_len, output)
    }
}
