//! Packing an output, at the default level of the packer's own program.
//!
//! However many threads there are, the result is one member. Many readers stop after the first, and
//! say nothing of the rest.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
};

use liblzma::stream as xz;
use zstd::stream::raw::{self as zstd_raw, CParameter, InBuffer, Operation, OutBuffer};

use super::{
    blocks::{Blocks, Bzip2Block, GzipBlock},
    packer::Packer,
};
use crate::{cli::sys, stream::io::CHUNK};

const XZ_LEVEL: u32 = 6;

/// The window of that level. By default a thread of xz would take three times as much text.
const XZ_BLOCK_LEN: u64 = 8 * 1024 * 1024;

/// A writer that packs, if it has a packer. Unless [`Packing::finish`] is called, the packed data
/// has no end, so that its reader sees that it is incomplete.
pub(crate) struct Packing<W> {
    encoder: Option<Encoder>,
    output: W,
}

enum Encoder {
    Gzip(Blocks<GzipBlock>),
    Zstd(zstd_raw::Encoder<'static>, Vec<u8>),
    Xz(xz::Stream, Vec<u8>),
    Bzip2(Blocks<Bzip2Block>),
}

impl<W: Write> Packing<W> {
    /// `max_threads` is the job's.
    pub(crate) fn new(
        packer: Option<Packer>,
        max_threads: Option<NonZeroUsize>,
        output: W,
    ) -> io::Result<Packing<W>> {
        let encoder = packer.map(|packer| Encoder::new(packer, sys::usable_threads(max_threads)));
        Ok(Packing { encoder: encoder.transpose()?, output })
    }

    pub(crate) fn finish(mut self) -> io::Result<W> {
        if let Some(encoder) = self.encoder {
            encoder.finish(&mut self.output)?;
        }
        Ok(self.output)
    }
}

impl<W: Write> Write for Packing<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        match &mut self.encoder {
            Some(encoder) => encoder.write_all(text, &mut self.output).map(|()| text.len()),
            None => self.output.write(text),
        }
    }

    /// The driver flushes after each read. To end a block there would make the result larger.
    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

impl Encoder {
    fn new(packer: Packer, threads: usize) -> io::Result<Encoder> {
        Ok(match packer {
            Packer::Gzip => Encoder::Gzip(Blocks::new(threads)),
            Packer::Bzip2 => Encoder::Bzip2(Blocks::new(threads)),
            Packer::Zstd => {
                let mut encoder = zstd_raw::Encoder::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.set_parameter(CParameter::ChecksumFlag(true))?;
                if threads > 1 {
                    encoder.set_parameter(CParameter::NbWorkers(threads as u32))?;
                }
                Encoder::Zstd(encoder, vec![0; CHUNK])
            }
            Packer::Xz => {
                let encoder = match threads {
                    1 => xz::Stream::new_easy_encoder(XZ_LEVEL, xz::Check::Crc64),
                    _ => xz::MtStreamBuilder::new()
                        .preset(XZ_LEVEL)
                        .check(xz::Check::Crc64)
                        .block_size(XZ_BLOCK_LEN)
                        .threads(threads as u32)
                        .encoder(),
                };
                Encoder::Xz(encoder?, vec![0; CHUNK])
            }
        })
    }

    fn write_all(&mut self, text: &[u8], output: &mut dyn Write) -> io::Result<()> {
        match self {
            Encoder::Gzip(blocks) => blocks.write_all(text, output),
            Encoder::Bzip2(blocks) => blocks.write_all(text, output),
            Encoder::Zstd(encoder, room) => {
                let mut text = InBuffer::around(text);
                while text.pos < text.src.len() {
                    let mut packed = OutBuffer::around(&mut room[..]);
                    encoder.run(&mut text, &mut packed)?;
                    output.write_all(packed.as_slice())?;
                }
                Ok(())
            }
            Encoder::Xz(encoder, room) => {
                let start = encoder.total_in();
                while let rest @ [_, ..] = &text[(encoder.total_in() - start) as usize..] {
                    run_xz(encoder, rest, xz::Action::Run, room, output)?;
                }
                Ok(())
            }
        }
    }

    fn finish(self, output: &mut dyn Write) -> io::Result<()> {
        match self {
            Encoder::Gzip(blocks) => blocks.finish(output),
            Encoder::Bzip2(blocks) => blocks.finish(output),
            Encoder::Zstd(mut encoder, mut room) => loop {
                let mut packed = OutBuffer::around(&mut room[..]);
                let remaining_len = encoder.finish(&mut packed, false)?;
                output.write_all(packed.as_slice())?;
                if remaining_len == 0 {
                    return Ok(());
                }
            },
            Encoder::Xz(mut encoder, mut room) => loop {
                let status = run_xz(&mut encoder, &[], xz::Action::Finish, &mut room, output)?;
                if status == xz::Status::StreamEnd {
                    return Ok(());
                }
            },
        }
    }
}

fn run_xz(
    encoder: &mut xz::Stream,
    text: &[u8],
    action: xz::Action,
    room: &mut [u8],
    output: &mut dyn Write,
) -> io::Result<xz::Status> {
    let start = encoder.total_out();
    let status = encoder.process(text, room, action)?;
    output.write_all(&room[..(encoder.total_out() - start) as usize])?;
    Ok(status)
}
