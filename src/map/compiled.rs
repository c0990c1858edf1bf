//! A table whose keys have been compiled: replacing its matches in a text or in fields, and
//! counting them.

use std::{
    cmp::Reverse,
    collections::HashMap,
    fmt,
    io::{self, Read, Write},
    ops::AddAssign,
    sync::Arc,
};

use foldhash::fast::RandomState;

use crate::{
    decode::OnInvalid,
    engine::strings::{Aliases, Pair, PairId, Pairs},
    fields::{FieldFilter, Fields, Format, JsonRules, filter_fields, json::rules::ignores_strings},
    stream::{Error, Filter},
};

/// The keys of a [`Map`](super::Map), ready to match in a text or in any fields.
#[derive(Clone)]
pub(crate) struct Compiled {
    pub(super) utf8_check: Option<Filter>,
    pub(super) matcher: Filter,
    pub(crate) pairs: Arc<Pairs>,
    pub(super) matches_words: bool,
    pub(super) counts: bool,
}

impl Compiled {
    /// `invalid` is for the lone surrogates of JSON.
    pub(crate) fn filter(&self, fields: Option<&Fields>, invalid: OnInvalid) -> Filter {
        let mut filter = self.matcher.clone();
        if let Some(fields) = fields {
            let is_in_a_key = |byte| self.pairs.iter().any(|pair| pair.key.contains(&byte));
            let inner = match self.counts {
                true => FieldFilter::counting(filter, is_in_a_key),
                false => FieldFilter::replacing(filter),
            };
            let mut rules = JsonRules::new(invalid);
            if fields.format == Format::Json && fields.names.is_empty() {
                // A whole word that overlaps a number has one of its digits.
                let has_digit = |pair: Pair<'_>| pair.key.iter().any(u8::is_ascii_digit);
                rules.has_number_fields = self.matches_words && self.pairs.iter().any(has_digit);
                rules.ignores_strings = ignores_strings(&self.pairs);
            }
            filter = filter_fields(inner, fields, rules);
        }
        filter.after(self.utf8_check.clone())
    }
}

/// How often each key of a [`Map`](super::Map) has matched.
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
    /// This filter writes the id of each match, and its output goes to the `tally`.
    pub(crate) filter: Filter,
    pub(crate) compiled: Compiled,
    pub(crate) tally: Tally,
}

impl Counter {
    pub(super) fn new(compiled: Compiled, fields: Option<&Fields>, aliases: Aliases) -> Counter {
        let tally = Tally { counts: HashMap::default(), aliases: Arc::new(aliases) };
        Counter { filter: compiled.filter(fields, OnInvalid::Keep), compiled, tally }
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
        let key = |id| self.compiled.pairs.get(id).key;
        let entry =
            |(&id, &count)| ((Reverse(count), self.compiled.pairs.get(id).sort_prefix()), id);
        let mut entries: Vec<_> = self.tally.counts.iter().map(entry).collect();
        entries.sort_unstable_by(|&(rank, id), &(other_rank, other_id)| {
            rank.cmp(&other_rank).then_with(|| key(id).cmp(key(other_id)))
        });
        entries.into_iter().map(|((Reverse(count), _), id)| {
            let pair = self.compiled.pairs.get(id);
            (count, pair.key, pair.value)
        })
    }
}

impl fmt::Debug for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counter").finish_non_exhaustive()
    }
}

/// Counts the ids that are written to it.
#[derive(Clone)]
pub(crate) struct Tally {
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

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        for (id, count) in other.counts {
            *self.counts.entry(id).or_default() += count;
        }
    }
}
