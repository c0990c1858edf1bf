//! Counting the matches of each key.

use std::{
    cmp::Reverse,
    collections::HashMap,
    fmt,
    io::{self, Read, Write},
    sync::Arc,
};

use foldhash::fast::RandomState;

use crate::{
    engine::strings::{Aliases, PairId, Pairs},
    stream::{Error, Filter},
};

/// How often each key of a [`Map`](crate::map::Map) has matched.
///
/// Where case is ignored, a match counts for the key that it is spelled as, or else for the first
/// that is equal to it.
///
/// ```
/// use xlat::map::{Map, Table};
///
/// let mut table = Table::new();
/// table.insert("ann", "P1")?;
/// table.insert("bob", "P2")?;
/// let mut counter = Map::new(table).words(true).counter()?;
/// counter.add(&b"bob, ann, joann, bob"[..])?;
/// let counts: Vec<_> = counter.counts().map(|(count, key, _value)| (count, key)).collect();
/// assert_eq!(counts, [(2, &b"bob"[..]), (1, b"ann")]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Counter {
    filter: Filter,
    pairs: Arc<Pairs>,
    tally: Tally,
}

impl Counter {
    /// `filter` writes the id of each match, which is one of `pairs`.
    pub(super) fn new(filter: Filter, pairs: Arc<Pairs>, aliases: Aliases) -> Counter {
        Counter {
            filter,
            pairs,
            tally: Tally { counts: HashMap::default(), aliases: Arc::new(aliases) },
        }
    }

    /// Counts the matches in all of `reader`. None reaches from one reader into the next.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("ab", "")?;
    /// let mut counter = xlat::map::Map::new(table).counter()?;
    /// counter.add(&b"aba"[..])?;
    /// counter.add(&b"bab"[..])?;
    /// assert_eq!(counter.counts().next(), Some((2, &b"ab"[..], &b""[..])));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the reader fails, and [`Error::Data`] if an invalid byte could
    /// [hide a key](crate::map::Map::keep_invalid). The matches before that have been counted.
    pub fn add(&mut self, reader: impl Read) -> Result<(), Error> {
        self.filter.copy(reader, &mut self.tally)
    }

    /// The count, the key and the value of each pair that has matched: the most frequent first, and
    /// then by the key's bytes.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert_builtin(xlat::map::Builtin::Rot13)?;
    /// let mut counter = xlat::map::Map::new(table).counter()?;
    /// counter.add(&b"cbca"[..])?;
    /// assert!(counter.counts().map(|(_, key, _)| key).eq([b"c", b"a", b"b"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn counts(&self) -> impl Iterator<Item = (u64, &[u8], &[u8])> {
        let key = |id| self.pairs.get(id).key;
        let entry = |(&id, &count)| ((Reverse(count), self.pairs.get(id).sort_prefix()), id);
        let mut entries: Vec<_> = self.tally.counts.iter().map(entry).collect();
        entries.sort_unstable_by(|&(rank, id), &(other_rank, other_id)| {
            rank.cmp(&other_rank).then_with(|| key(id).cmp(key(other_id)))
        });
        entries.into_iter().map(|((Reverse(count), _), id)| {
            let pair = self.pairs.get(id);
            (count, pair.key, pair.value)
        })
    }

    /// The filter to run on the input, for a caller that has its own way to.
    #[cfg(feature = "cli")]
    pub(crate) fn filter(&self) -> Filter {
        self.filter.clone()
    }

    /// Where the output of that filter must go.
    #[cfg(feature = "cli")]
    pub(crate) fn tally(&mut self) -> &mut (impl Write + Send) {
        &mut self.tally
    }
}

impl fmt::Debug for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counter").finish_non_exhaustive()
    }
}

/// Counts the ids that are written to it.
#[derive(Clone)]
struct Tally {
    counts: HashMap<PairId, u64, RandomState>,
    aliases: Arc<Aliases>,
}

impl Write for Tally {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (ids, rest) = bytes.as_chunks();
        assert!(rest.is_empty(), "no buffer on the way cuts what a stage has put into it");
        for &id in ids {
            *self.counts.entry(self.aliases.original(PairId::from_bytes(id))).or_default() += 1;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
