//! The other spellings under which a key matches. Its *aliases* are its NFC and NFD spellings. To
//! ignore case, the keys and the text are both folded, and each match is traced back to the text
//! and to its pair.

use super::{
    dictionary::{BATCH, Dictionary, Index},
    pairs::{KeyBytes, Pair, PairId, Pairs},
};
use crate::{
    kernels::{Backend, ByteMap, ByteSet, Offsets},
    unicode::{
        case::{self, fold_into},
        normal::Form,
        utf8,
    },
};

/// Each alias is a pair of its own, after all the pairs of the table.
#[derive(Default)]
pub(crate) struct Aliases {
    /// The id of each alias, in order, with the id of the pair that it stands for.
    originals: Vec<(PairId, PairId)>,
}

impl Aliases {
    /// Adds to `table` each alias that is not a key already. The keys must be UTF-8. It gives
    /// `None` if the table has no room for them.
    pub(crate) fn add_to(table: &mut Dictionary) -> Option<Aliases> {
        // The value of each is the id of its original.
        let mut found = Pairs::default();
        let mut buffer = Vec::new();
        for pair in table.pairs().iter().filter(|pair| !pair.key.is_ascii()) {
            let key = str::from_utf8(pair.key).expect("the keys are UTF-8");
            for form in [Form::Composed, Form::Decomposed] {
                if !form.is_normal(key) {
                    buffer.clear();
                    form.write(key, &mut buffer);
                    found.has_room_for(buffer.len() + PairId::LEN).then_some(())?;
                    found.push(&buffer, &pair.id.to_bytes());
                }
            }
        }
        let mut originals = Vec::with_capacity(found.len());
        for alias in found.iter() {
            if table.find(alias.key).is_none() {
                let original = alias.value_as_id();
                table.pairs().get(original).value.clone_into(&mut buffer);
                table.pairs().has_room_for(alias.key.len() + buffer.len()).then_some(())?;
                originals.push((table.insert(alias.key, &buffer), original));
            }
        }
        Some(Aliases { originals })
    }

    fn contains(&self, id: PairId) -> bool {
        self.originals.first().is_some_and(|&(first, _)| id >= first)
    }

    /// The pair of the table that `id` is, or is an alias of.
    pub(crate) fn original(&self, id: PairId) -> PairId {
        if !self.contains(id) {
            return id;
        }
        let (_, original) =
            self.originals[self.originals.partition_point(|&(alias, _)| alias < id)];
        original
    }
}

pub(super) struct FoldedKeys {
    /// The value of each is the id of the first pair that folds to it.
    pub(super) folded: Dictionary,
    /// The other pairs by their own keys, if there are any.
    later_spellings: Option<Index>,
}

impl FoldedKeys {
    pub(super) fn are_needed_for(pairs: &Pairs) -> bool {
        let mut folded = Vec::new();
        pairs.keys().any(|key| {
            fold_into(key, &mut folded);
            folded != key
        })
    }

    /// `check` gets the first and each later pair whose keys fold alike, but for aliases.
    /// An alias that folds as a key does is left out, since that key serves its spelling.
    pub(super) fn new<E>(
        pairs: &Pairs,
        aliases: &Aliases,
        check: impl Fn(&Pairs, Pair<'_>, Pair<'_>) -> Result<(), E>,
    ) -> Result<FoldedKeys, E> {
        // If it grew step by step, the allocator could keep each smaller copy in memory.
        let mut folded = Dictionary::with_room_for_keys(pairs, PairId::LEN);
        let mut is_later = Vec::new();
        let mut keys: [Vec<u8>; BATCH] = Default::default();
        let mut rest = pairs.iter();
        while is_later.len() < pairs.len() {
            // The keys are folded a batch ahead, so that the waits for memory overlap.
            keys.iter_mut().zip(rest.clone()).for_each(|(key, pair)| fold_into(pair.key, key));
            folded.fetch(&keys.each_ref().map(|key| KeyBytes::whole(key)));
            for (key, pair) in keys.iter().zip(&mut rest) {
                let first = folded.find(key).map(Pair::value_as_id);
                let is_left_out = |first| aliases.contains(pair.id) && !aliases.contains(first);
                is_later.push(first.is_some_and(|first| !is_left_out(first)));
                match first {
                    Some(_) if aliases.contains(pair.id) => {}
                    Some(first) => check(pairs, pairs.get(first), pair)?,
                    None => _ = folded.insert(key, &pair.id.to_bytes()),
                }
            }
        }
        let later_count = is_later.iter().filter(|&&is_later| is_later).count();
        let later_spellings = (later_count > 0).then(|| {
            let mut index = Index::with_capacity(later_count);
            for (pair, _) in pairs.iter().zip(is_later).filter(|&(_, is_later)| is_later) {
                index.insert(index.hash(pairs.key(pair.id)), pair.id);
            }
            index
        });
        Ok(FoldedKeys { folded, later_spellings })
    }

    /// The one of `pairs` that serves `text`, which has matched the folded key with this id.
    #[inline]
    pub(super) fn pair_for(&self, pairs: &Pairs, text: KeyBytes<'_>, folded_id: PairId) -> PairId {
        let find = |index: &Index| index.find(index.hash(text), |id| text == pairs.key(id));
        let as_spelled = self.later_spellings.as_ref().and_then(find);
        as_spelled.unwrap_or_else(|| self.folded.pairs().get(folded_id).value_as_id())
    }
}

pub(super) struct Folding {
    ascii: ByteMap,
    cased_leads: ByteSet,
}

impl Folding {
    pub(super) fn new() -> Folding {
        let leads = case::cased_leads();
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
            let folded_len = case::fold(character).encode_utf8(&mut self.text[start..]).len();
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
