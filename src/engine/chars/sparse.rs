//! The way for a block in which few symbols need a look.

use super::{
    entry::Entry,
    rows::Rows,
    splice::{Block, overwrite, splice},
    table::{Lookup, Refusal},
};
use crate::{
    engine::sieve::Sieve,
    kernels::{self, Backend, ByteMap, ByteSet, Offsets},
    stream::{Error, Output},
    unicode::symbol::STRAYS,
};

#[derive(Clone)]
pub(super) struct Sparse {
    /// For the ASCII that becomes one byte.
    ascii: ByteMap,
    rows: Rows,
    sieve: Sieve,
    /// If stray bytes need a look, the starts in a block that has some. Every character must then
    /// be stepped over, to know which bytes are stray.
    starts_with_strays: Option<ByteSet>,
    offsets: Offsets,
    /// The block, with what the kernels have replaced.
    mapped: Vec<u8>,
    last_result: Entry,
}

/// How a block went.
pub(super) struct Done {
    /// The symbols that were looked up one by one, or 0 if the next such block may have fewer.
    pub(super) lookups: usize,
    pub(super) refusal: Option<Refusal>,
}

impl Sparse {
    pub(super) fn new(lookup: &mut Lookup) -> Sparse {
        let ascii: [Option<[u8; 1]>; 128] =
            std::array::from_fn(|byte| lookup.entry(byte as u32).plain_result());
        let single_byte = |byte: u8| ascii.get(usize::from(byte)).copied().flatten();
        let touches_strays = STRAYS.into_iter().any(|stray| !lookup.is_untouched(stray));
        Sparse {
            ascii: ByteMap::new(|byte| single_byte(byte).map_or(byte, |[result]| result)),
            rows: Rows::default(),
            sieve: Sieve::new(|byte| single_byte(byte).is_none()),
            starts_with_strays: touches_strays
                .then(|| ByteSet::new(|byte| single_byte(byte).is_none())),
            offsets: Offsets::default(),
            mapped: Vec::new(),
            last_result: Entry::NOT_KEPT,
        }
    }

    pub(super) fn reset(&mut self) {
        self.last_result = Entry::NOT_KEPT;
    }

    /// The block is copied to the output, and changed there for as long as its length stays.
    pub(super) fn transform(
        &mut self,
        backend: Backend,
        lookup: &mut Lookup,
        input: &[u8],
        out: &mut Output<'_>,
    ) -> Result<Done, Error> {
        let copy = &mut out.room(input.len())?[..input.len()];
        let has_strays = || simdutf8::basic::from_utf8(input).is_err();
        let starts_with_strays = self.starts_with_strays.as_ref().filter(|_| has_strays());
        let mut has_used_rows = false;
        let starts = if let Some(set) = starts_with_strays {
            copy.copy_from_slice(input);
            self.offsets.find(backend, set, input)
        } else if let Some(rows) = self.rows.for_next_block() {
            has_used_rows = true;
            let first_bytes = self.sieve.first_bytes();
            kernels::replace_two_bytes(backend, rows, first_bytes, input, copy, &mut self.offsets)
        } else {
            copy.copy_from_slice(input);
            self.sieve.find(backend, input, &mut self.offsets)
        };
        self.ascii.apply(backend, copy);

        let mut overwritten = 0;
        if starts_with_strays.is_none() {
            overwritten = backend.enable(
                #[inline(always)]
                || overwrite(&lookup.table, input, starts, copy),
            );
        }
        let done_len = starts.get(overwritten).map_or(input.len(), |&start| start.into());
        let mut block = Block { input, mapped: input, starts: &starts[overwritten..] };
        if done_len < input.len() && (has_used_rows || !self.ascii.is_identity()) {
            self.mapped.clear();
            self.mapped.reserve(Block::MAX_LEN);
            self.mapped.extend_from_slice(copy);
            block.mapped = &self.mapped;
        }
        out.commit(done_len);
        if done_len > 0 {
            self.last_result = Entry::NOT_KEPT;
        }
        let refusal = splice(backend, lookup, block, done_len, &mut self.last_result, out)?;

        let mut may_get_faster = false;
        if let Some(&[lead, ..]) = Sieve::sample(input, starts) {
            if self.sieve.survey(lead, |character| lookup.is_untouched(character.into())) {
                may_get_faster = true;
                if self.sieve.first_bytes().contains(lead) {
                    self.rows.add(lookup, lead);
                }
            }
            may_get_faster |= self.rows.consider(lead, input);
        }
        // The kernel for rows has no patterns.
        if !may_get_faster && !has_used_rows && starts_with_strays.is_none() {
            let is_plain = |character: char| lookup.is_untouched(character.into());
            may_get_faster = self.sieve.add_pattern(input, starts, is_plain);
        }
        Ok(Done { lookups: if may_get_faster { 0 } else { starts.len() }, refusal })
    }
}
