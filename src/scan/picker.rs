//! Picking the bytes to count out of a block.

use crate::kernels::{self, Backend, ByteSet, Offsets};

/// Where at most one byte in this many is picked, listing those is faster than deleting the others.
const SPARSE: usize = 8;

pub(super) struct Picker {
    wanted: ByteSet,
    unwanted: ByteSet,
    offsets: Offsets,
    picked: Vec<u8>,
    /// Whether the last block was sparse. The next is taken to be like it.
    is_sparse: bool,
}

impl Picker {
    /// The longest block.
    pub(super) const BLOCK: usize = Offsets::BLOCK;

    pub(super) fn new(is_wanted: impl Fn(u8) -> bool) -> Picker {
        Picker {
            wanted: ByteSet::new(&is_wanted),
            unwanted: ByteSet::new(|byte| !is_wanted(byte)),
            offsets: Offsets::default(),
            picked: vec![0; Picker::BLOCK],
            is_sparse: true,
        }
    }

    /// The wanted bytes of `block`, in order.
    pub(super) fn pick(&mut self, backend: Backend, block: &[u8]) -> &[u8] {
        let picked = &mut self.picked[..block.len()];
        let len = if self.is_sparse {
            let offsets = self.offsets.find(backend, &self.wanted, block);
            for (byte, &offset) in picked.iter_mut().zip(&*offsets) {
                *byte = block[usize::from(offset)];
            }
            offsets.len()
        } else {
            picked.copy_from_slice(block);
            kernels::delete(backend, &self.unwanted, picked)
        };
        self.is_sparse = len <= block.len() / SPARSE;
        &picked[..len]
    }
}
