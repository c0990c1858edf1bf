//! Picking the items to count out of a block of decoded text.

use super::counts::{CodeUnit, Counts};
use crate::{
    kernels::{self, Backend, ByteOrder, ByteSet, Offsets},
    unicode::utf8,
};

/// With at most one item in this many bytes, listing them is faster than deleting the other bytes.
const SPARSE: usize = 16;

pub(super) struct Picker {
    /// The first bytes of the wanted items.
    starts: ByteSet,
    unwanted: ByteSet,
    offsets: Offsets,
    picked: Vec<u8>,
    units: Vec<CodeUnit>,
    /// Whether the last block was sparse. The next is taken to be like it.
    is_sparse: bool,
}

impl Picker {
    /// The longest block.
    pub(super) const BLOCK: usize = Offsets::BLOCK;

    /// Picks every item but the ASCII characters for which `is_skipped` holds.
    pub(super) fn new(is_skipped: impl Fn(u8) -> bool) -> Picker {
        let is_unwanted = |byte: u8| byte.is_ascii() && is_skipped(byte);
        Picker {
            starts: ByteSet::new(|byte| !is_unwanted(byte) && !utf8::is_continuation(byte)),
            unwanted: ByteSet::new(is_unwanted),
            offsets: Offsets::default(),
            picked: vec![0; Picker::BLOCK],
            units: vec![[0; 2]; Picker::BLOCK],
            is_sparse: true,
        }
    }

    /// Adds the wanted items of `block` to `counts`. `block` cuts no character and no tag.
    pub(super) fn count(&mut self, backend: Backend, block: &[u8], counts: &mut Counts) {
        let found = if self.is_sparse {
            let offsets = self.offsets.find(backend, &self.starts, block);
            counts.add_at(block, offsets);
            offsets.len()
        } else {
            let units = self.wanted_units(backend, block);
            counts.add(units);
            units.len()
        };
        self.is_sparse = found <= block.len() / SPARSE;
    }

    fn wanted_units(&mut self, backend: Backend, block: &[u8]) -> &[CodeUnit] {
        let picked = &mut self.picked[..block.len()];
        picked.copy_from_slice(block);
        let picked_len = kernels::delete(backend, &self.unwanted, picked);
        let room = self.units.as_flattened_mut();
        let len = kernels::utf8_to_utf16(backend, ByteOrder::Little, &picked[..picked_len], room);
        &self.units[..len / size_of::<CodeUnit>()]
    }
}
