//! Text to ciphertext: drop all but the letters, look their numbers up, and write the digits.

use std::sync::Arc;

use memchr::memchr;

use super::key::{KEY_LEN, Key};
use crate::{
    codecs::BLOCK,
    kernels::{self, Backend, ByteMap, ByteSet, NibbleTable},
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Properties, Stage},
};

/// What becomes one ciphertext.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Stream,
    Line,
}

/// The code of a line end. A letter's code has its two decimal digits as nibbles.
const LINE_END: u8 = 0xFF;

const DIGITS: NibbleTable = *b"0123456789......";

pub(super) struct EncodePlan {
    key: Key,
    scope: Scope,
    dropped: ByteSet,
    codes: ByteMap,
}

impl EncodePlan {
    pub(super) fn new(key: Key, scope: Scope) -> EncodePlan {
        let is_kept =
            |byte: u8| byte.is_ascii_alphabetic() || (scope == Scope::Line && byte == b'\n');
        let codes = ByteMap::new(|byte| match key.number_of(byte) {
            Some(number) => ((number / 10) << 4) | (number % 10),
            None => LINE_END,
        });
        EncodePlan { key, scope, dropped: ByteSet::new(|byte| !is_kept(byte)), codes }
    }
}

impl Plan for EncodePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(EncodeStage { plan: self, has_written_key: false })
    }

    fn properties(&self) -> Properties {
        let max_growth = match self.scope {
            Scope::Stream => 2,
            // An empty line becomes the key and a line end.
            Scope::Line => KEY_LEN + 1,
        };
        Properties::new(max_growth, Cost::Light)
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        match self.scope {
            // This holds once the key is written. The stage does not fork before.
            Scope::Stream => Some(Fence::OutputEndUnknown),
            Scope::Line => (byte == b'\n').then_some(Fence::OutputEndsWith(b'\n')),
        }
    }
}

#[derive(Clone)]
struct EncodeStage {
    plan: Arc<EncodePlan>,
    /// Whether the ciphertext that is being written has its key.
    has_written_key: bool,
}

impl Stage for EncodeStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        for block in chunk.bytes.chunks_mut(BLOCK) {
            self.encode(chunk.backend, block, out)?;
        }
        // An empty stream is a ciphertext too, but nothing after the last line end is no line.
        if chunk.end.is_some() && (self.has_written_key || self.plan.scope == Scope::Stream) {
            self.write(chunk.backend, &[], out)?;
            self.end_ciphertext(out)?;
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        self.has_written_key = false;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        let owes_key = self.plan.scope == Scope::Stream && !self.has_written_key;
        (!owes_key).then(|| Box::new(self.clone()) as _)
    }
}

impl EncodeStage {
    fn encode(
        &mut self,
        backend: Backend,
        block: &mut [u8],
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let ends_with_line_end = block.ends_with(b"\n");
        let len = kernels::delete(backend, &self.plan.dropped, block);
        self.plan.codes.apply(backend, &mut block[..len]);
        let mut codes = &block[..len];
        if self.plan.scope == Scope::Line {
            while let Some(end) = memchr(LINE_END, codes) {
                self.write(backend, &codes[..end], out)?;
                self.end_ciphertext(out)?;
                codes = &codes[end + 1..];
            }
            if ends_with_line_end {
                return Ok(());
            }
        }
        self.write(backend, codes, out)
    }

    /// Writes the digits of `codes`, after the key if they start a ciphertext.
    fn write(&mut self, backend: Backend, codes: &[u8], out: &mut Output<'_>) -> Result<(), Error> {
        if !self.has_written_key {
            out.put(&self.plan.key.0)?;
            self.has_written_key = true;
        }
        kernels::split_nibbles(backend, &DIGITS, &DIGITS, codes, out.room(2 * codes.len())?);
        out.commit(2 * codes.len());
        Ok(())
    }

    fn end_ciphertext(&mut self, out: &mut Output<'_>) -> Result<(), Error> {
        self.has_written_key = false;
        out.put(b"\n")
    }
}
