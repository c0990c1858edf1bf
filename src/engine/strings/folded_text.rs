//! Folding the case of a block, and finding the way back from it.

use crate::{
    kernels::{Backend, ByteMap, ByteSet, Offsets},
    unicode::{fold, utf8},
};

pub(super) struct Folding {
    ascii: ByteMap,
    cased_leads: ByteSet,
}

impl Folding {
    pub(super) fn new() -> Folding {
        let leads = fold::cased_leads();
        Folding {
            ascii: ByteMap::new(|byte| byte.to_ascii_lowercase()),
            cased_leads: ByteSet::new(|byte| leads[usize::from(byte)]),
        }
    }
}

/// After a character that has become shorter, as the Kelvin sign does.
#[derive(Clone, Copy)]
struct Shift {
    folded_offset: usize,
    original_offset: usize,
}

pub(super) struct FoldedText {
    text: Vec<u8>,
    shifts: Vec<Shift>,
    leads: Offsets,
}

impl FoldedText {
    pub(super) fn new() -> FoldedText {
        FoldedText { text: Vec::new(), shifts: Vec::new(), leads: Offsets::default() }
    }

    /// `block` cuts no character.
    pub(super) fn fold(&mut self, folding: &Folding, backend: Backend, block: &[u8]) -> &[u8] {
        block.clone_into(&mut self.text);
        self.shifts.clear();
        folding.ascii.apply(backend, &mut self.text);
        if block.is_ascii() {
            return &self.text;
        }
        // Each character is overwritten where it stands, and the gaps are closed afterwards.
        let mut dropped = 0;
        for &start in &*self.leads.find(backend, &folding.cased_leads, block) {
            let start = usize::from(start);
            let Some(character) = utf8::decode(&block[start..]) else { continue };
            let folded_len = fold::fold(character).encode_utf8(&mut self.text[start..]).len();
            if folded_len < character.len_utf8() {
                let original_offset = start + character.len_utf8();
                dropped += character.len_utf8() - folded_len;
                self.shifts
                    .push(Shift { folded_offset: original_offset - dropped, original_offset });
            }
        }
        self.close_gaps(block.len() - dropped);
        &self.text
    }

    fn close_gaps(&mut self, folded_len: usize) {
        for (index, shift) in self.shifts.iter().enumerate() {
            let end = self.shifts.get(index + 1).map_or(folded_len, |next| next.folded_offset);
            let stretch =
                shift.original_offset..shift.original_offset + (end - shift.folded_offset);
            self.text.copy_within(stretch, shift.folded_offset);
        }
        self.text.truncate(folded_len);
    }

    /// The offset in the block for one in its folding, which is not inside a character.
    #[inline]
    pub(super) fn original_offset(&self, offset: usize) -> usize {
        let before = self.shifts.partition_point(|shift| shift.folded_offset <= offset);
        let shift = self.shifts[..before].last();
        shift.map_or(offset, |shift| shift.original_offset + (offset - shift.folded_offset))
    }
}
