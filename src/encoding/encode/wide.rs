//! Encoding UTF-16 and UTF-32.

use std::sync::Arc;

use crate::{
    kernels::{self, ByteOrder},
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Stage},
    unicode::utf8,
};

const BLOCK: usize = 8 * 1024;

/// It has no tables and no state, so it is its own stage.
#[derive(Clone, Copy)]
pub(super) struct Utf16Encoder(pub(super) ByteOrder);

impl Plan for Utf16Encoder {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(*self)
    }

    fn max_growth(&self) -> usize {
        2
    }

    fn cost(&self) -> Cost {
        Cost::Light
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        byte.is_ascii().then(|| Fence::giving(&self.0.arrange([byte, 0])))
    }
}

impl Stage for Utf16Encoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        for block in utf8::blocks(chunk.bytes, BLOCK) {
            let room = out.room(2 * block.len())?;
            let written = kernels::utf8_to_utf16(chunk.backend, self.0, block, room);
            out.commit(written);
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(*self))
    }
}

/// It is its own stage too.
#[derive(Clone, Copy)]
pub(super) struct Utf32Encoder(pub(super) ByteOrder);

impl Utf32Encoder {
    fn unit(self, character: char) -> [u8; 4] {
        match self.0 {
            ByteOrder::Little => u32::from(character).to_le_bytes(),
            ByteOrder::Big => u32::from(character).to_be_bytes(),
        }
    }
}

impl Plan for Utf32Encoder {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(*self)
    }

    fn max_growth(&self) -> usize {
        4
    }

    fn cost(&self) -> Cost {
        Cost::Medium
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        byte.is_ascii().then(|| Fence::giving(&self.unit(byte.into())))
    }
}

impl Stage for Utf32Encoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        for block in utf8::blocks(chunk.bytes, BLOCK) {
            let text = str::from_utf8(block).expect("the text has been decoded");
            let (units, _) = out.room(4 * block.len())?.as_chunks_mut();
            let mut written = 0;
            for (unit, character) in units.iter_mut().zip(text.chars()) {
                *unit = self.unit(character);
                written += unit.len();
            }
            out.commit(written);
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(*self))
    }
}
