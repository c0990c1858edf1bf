//! Going through a table's pairs.

use std::{fmt, iter::FusedIterator};

use crate::engine::strings::{PairIter, Pairs};

/// The keys and values of a [`Table`](crate::map::Table), in the order of insertion.
///
/// ```
/// let mut table = xlat::map::Table::new();
/// table.insert_builtin(xlat::map::Builtin::Lf)?;
/// for (_line_end, value) in &table {
///     assert_eq!(value, b"\n");
/// }
/// assert_eq!(table.iter().len(), 5);
/// # Ok::<(), xlat::map::TableError>(())
/// ```
#[derive(Clone)]
pub struct Iter<'a> {
    pairs: PairIter<'a>,
    len: usize,
}

impl<'a> Iter<'a> {
    pub(super) fn new(pairs: &'a Pairs) -> Iter<'a> {
        Iter { pairs: pairs.iter(), len: pairs.len() }
    }
}

impl<'a> Iterator for Iter<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let pair = self.pairs.next()?;
        self.len -= 1;
        Some((pair.key, pair.value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Iter<'_> {}

impl FusedIterator for Iter<'_> {}

impl fmt::Debug for Iter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").field("len", &self.len()).finish_non_exhaustive()
    }
}
