//! Going through a table's pairs.

use std::{fmt, iter::FusedIterator, ops::Range};

use crate::engine::strings::{PairId, Pairs};

/// The keys and values of a [`Table`](crate::map::Table), in the order of insertion.
///
/// ```
/// let mut table = xlat::map::Table::new();
/// table.insert_builtin(xlat::map::Builtin::Lf)?;
/// for (_line_end, value) in &table {
///     assert_eq!(value, b"\n");
/// }
/// assert_eq!(table.iter().len(), 2);
/// # Ok::<(), xlat::map::TableError>(())
/// ```
#[derive(Clone)]
pub struct Iter<'a> {
    pairs: &'a Pairs,
    indices: Range<usize>,
}

impl<'a> Iter<'a> {
    pub(super) fn new(pairs: &'a Pairs) -> Iter<'a> {
        Iter { pairs, indices: 0..pairs.len() }
    }
}

impl<'a> Iterator for Iter<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let id = PairId::new(self.indices.next()?);
        Some((self.pairs.key(id), self.pairs.value(id)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl ExactSizeIterator for Iter<'_> {}

impl FusedIterator for Iter<'_> {}

impl fmt::Debug for Iter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").field("len", &self.len()).finish_non_exhaustive()
    }
}
