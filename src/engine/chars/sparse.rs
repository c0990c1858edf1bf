//! The way for a block in which few symbols need a look.

use super::{
    entry::Entry,
    finder::{Finder, Way},
    splice::{Block, overwrite, splice},
    table::{Lookup, Refusal},
};
use crate::{
    kernels::{Backend, ByteMap, Offsets},
    stream::{Error, Output},
};

#[derive(Clone)]
pub(super) struct Sparse {
    /// For the ASCII that becomes one byte.
    ascii: ByteMap,
    finder: Finder,
    offsets: Offsets,
    /// The block, with what the kernels have replaced.
    mapped: Vec<u8>,
    /// That of the last symbol, while nothing has been copied after it.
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
        Sparse {
            ascii: ByteMap::new(|byte| single_byte(byte).map_or(byte, |[result]| result)),
            finder: Finder::new(lookup, |byte| single_byte(byte).is_none()),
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
        let (way, starts) = self.finder.copy_and_find(backend, input, copy, &mut self.offsets);
        self.ascii.apply(backend, copy);

        let mut overwritten = 0;
        if way != Way::EverySymbol {
            overwritten = backend.enable(
                #[inline(always)]
                || overwrite(&lookup.table, input, starts, copy),
            );
        }
        let done_len = starts.get(overwritten).map_or(input.len(), |&start| start.into());
        let mut block = Block { input, mapped: input, starts: &starts[overwritten..] };
        if done_len < input.len() && (way == Way::Rows || !self.ascii.is_identity()) {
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

        let may_get_faster = self.finder.learn(lookup, way, input, starts);
        Ok(Done { lookups: if may_get_faster { 0 } else { starts.len() }, refusal })
    }
}
