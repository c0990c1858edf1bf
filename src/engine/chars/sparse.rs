//! The way for a block in which few symbols need a look.

use super::{
    entry::Entry,
    rows::Rows,
    splice::{Block, overwrite, splice},
    table::{Lookup, Refusal},
};
use crate::{
    engine::sieve::Sieve,
    kernels::{self, Backend, ByteMap, ByteSet, Offsets, Replaced},
    stream::{Error, Output},
    unicode::symbol::{self, STRAYS},
};

/// The kernel for two bytes pays if more than one byte in this many starts a character for it.
const BUSY: usize = 24;

#[derive(Clone)]
pub(super) struct Sparse {
    /// For the ASCII that becomes one byte.
    ascii: ByteMap,
    rows: Rows,
    /// Whether the last block had many starts.
    is_busy: bool,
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
            is_busy: false,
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
        let rows = self.rows.chosen().filter(|_| starts_with_strays.is_none());
        let first_bytes = starts_with_strays.unwrap_or(self.sieve.first_bytes());
        let Replaced { count, left } = match rows {
            Some(rows) if self.is_busy => kernels::replace_two_bytes(
                backend,
                rows,
                first_bytes,
                input,
                copy,
                &mut self.offsets,
            ),
            _ => {
                copy.copy_from_slice(input);
                Replaced { count: 0, left: self.offsets.find(backend, first_bytes, input) }
            }
        };
        let has_skipped_rows = rows.is_some() && !self.is_busy;
        self.is_busy = count + left.len() > input.len() / BUSY;
        let sample = Sieve::sample(input, left);
        self.ascii.apply(backend, copy);

        let (starts, overwritten) = backend.enable(
            #[inline(always)]
            || {
                if starts_with_strays.is_some() {
                    return (&*left, 0);
                }
                let starts = self.sieve.narrow(input, left);
                (starts, overwrite(&lookup.table, input, starts, copy))
            },
        );
        let done_len = starts.get(overwritten).map_or(input.len(), |&start| start.into());
        let mut block = Block { input, mapped: input, starts: &starts[overwritten..] };
        if done_len < input.len() && (count > 0 || !self.ascii.is_identity()) {
            self.mapped.clear();
            self.mapped.extend_from_slice(copy);
            block.mapped = &self.mapped;
        }
        out.commit(done_len);
        if done_len > 0 {
            self.last_result = Entry::NOT_KEPT;
        }
        let refusal = splice(backend, lookup, block, done_len, &mut self.last_result, out)?;

        let lookups = starts.len();
        let has_learnt = sample.is_some_and(|sample| self.learn(lookup, sample, input));
        let may_get_faster = has_learnt || has_skipped_rows;
        Ok(Done { lookups: if may_get_faster { 0 } else { lookups }, refusal })
    }

    /// Finds out what the characters around `sample` need, and says whether anything is new.
    fn learn(&mut self, lookup: &mut Lookup, sample: char, block: &[u8]) -> bool {
        let lead = symbol::first_byte(sample.into());
        let surveyed = self.sieve.survey(sample, |character| lookup.is_untouched(character.into()));
        let Some(characters) = surveyed else { return self.rows.consider(lead, block) };
        if self.sieve.first_bytes().contains(lead) {
            self.rows.add(lookup, characters);
            self.rows.consider(lead, block);
        }
        true
    }
}
