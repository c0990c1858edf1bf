//! Marking the bytes of a block that are part of words.

use super::block::Strays;
use crate::{
    kernels::{self, Backend, ByteSet, Marks, Offsets},
    unicode::{utf8, word},
};

pub(super) struct WordMarker {
    likely_words: ByteSet,
    /// The first bytes of the characters for which that is wrong. Most scripts have few or none.
    leads_of_others: ByteSet,
    strays: Strays,
}

impl WordMarker {
    pub(super) fn new(strays: Strays) -> WordMarker {
        let leads = word::leads_of_others();
        WordMarker {
            likely_words: ByteSet::new(word::is_word_byte),
            leads_of_others: ByteSet::new(|byte| leads[usize::from(byte)]),
            strays,
        }
    }

    /// `block` cuts no character. `offsets` are overwritten. It returns whether any stray byte has
    /// been left unmarked.
    pub(super) fn mark(
        &self,
        backend: Backend,
        block: &[u8],
        words: &mut Marks,
        offsets: &mut Offsets,
    ) -> bool {
        words.set_members(backend, &self.likely_words, block);
        if block.is_ascii() {
            return false;
        }
        for &start in &*offsets.find(backend, &self.leads_of_others, block) {
            let start = usize::from(start);
            if let Some(character) = utf8::decode(&block[start..])
                && !word::is_word_character(character)
            {
                words.remove(start..start + character.len_utf8());
            }
        }
        if self.strays == Strays::AreWordCharacters || kernels::is_utf8(backend, block) {
            return false;
        }
        for &stray in kernels::find_strays(backend, block, offsets) {
            words.remove(usize::from(stray)..usize::from(stray) + 1);
        }
        true
    }
}
