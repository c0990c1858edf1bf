//! A table, and the ways in which its keys may match.

use super::{
    counter::Counter,
    error::{TableError, TableErrorKind, TableRemedy},
    table::Table,
};
use crate::{
    engine::strings::{self, Edges, Matcher, Pair, Pairs, Replacement},
    stream::Filter,
    unicode::display::Excerpt,
};

/// A [`Table`] with the choices of how its keys match. With none, they match as for
/// [`Table::compile`]: exactly, and inside words too. With any, the keys must be UTF-8.
///
/// ```
/// use xlat::map::{Map, Table};
///
/// let mut typos = Table::new();
/// typos.insert("teh", "the")?;
/// let filter = Map::new(typos).words(true).keep_case(true).compile()?;
/// assert_eq!(filter.apply(b"Teh map of Tehran")?, b"The map of Tehran");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Map {
    table: Table,
    edges: Edges,
    ignores_case: bool,
    keeps_case: bool,
}

impl Map {
    /// It takes the table, so that a large one need not be in memory beside its filter.
    ///
    /// ```
    /// let filter = xlat::map::Map::new(xlat::map::Table::new()).compile()?;
    /// assert_eq!(filter.apply(b"same")?, b"same");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(table: Table) -> Map {
        Map { table, edges: Edges::Anywhere, ignores_case: false, keeps_case: false }
    }

    /// A match counts only where no word character stands just before or after it in the input.
    /// Those are `\w` of UTS #18, and the bytes that are not UTF-8. Of the keys that count at a
    /// position, the longest wins.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("cat", "1")?;
    /// table.insert("cat food", "2")?;
    /// let filter = xlat::map::Map::new(table).words(true).compile()?;
    /// assert_eq!(filter.apply(b"cats, cat foods, cat food")?, b"cats, 1 foods, 2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn words(self, words: bool) -> Map {
        Map { edges: if words { Edges::Words } else { Edges::Anywhere }, ..self }
    }

    /// Compares by Unicode's simple case folding. Keys that are then equal must have equal values.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("été", "summer")?;
    /// let filter = xlat::map::Map::new(table).ignore_case(true).compile()?;
    /// assert_eq!(filter.apply("ÉTÉ".as_bytes())?, b"summer");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ignore_case(self, ignore_case: bool) -> Map {
        Map { ignores_case: ignore_case, ..self }
    }

    /// Ignores case too, and fits the value to each match. The first rule that holds decides.
    ///
    /// | the match | the value |
    /// |---|---|
    /// | is spelled as a key is | as written |
    /// | has two or more upper-case letters, and no lower-case one | in upper case |
    /// | has an upper-case letter as its first cased one | with its first character in upper case |
    /// | is any other | as written |
    ///
    /// Keys that differ only in case may have different values. The first of them serves the
    /// spellings that are no key.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("cart", "wagon")?;
    /// let filter = xlat::map::Map::new(table).keep_case(true).compile()?;
    /// assert_eq!(filter.apply(b"cart Cart CART")?, b"wagon Wagon WAGON");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn keep_case(self, keep_case: bool) -> Map {
        Map { keeps_case: keep_case, ..self }
    }

    /// Builds the filter. Its time is linear in the input, whatever the keys.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("a", "1")?;
    /// table.insert("A", "2")?;
    /// let error = xlat::map::Map::new(table).ignore_case(true).compile().unwrap_err();
    /// assert_eq!(error.kind(), xlat::map::TableErrorKind::Conflict);
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a key must be UTF-8 and is not, or two keys are equal but for case and may not be.
    pub fn compile(self) -> Result<Filter, TableError> {
        if !self.reads_text() {
            return Ok(self.table.compile());
        }
        let replacement =
            if self.keeps_case { Replacement::ValueInItsCase } else { Replacement::Value };
        Ok(strings::compile_matcher(self.into_matcher()?, replacement))
    }

    /// Builds what counts the matches, in place of replacing them.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("a", "b")?;
    /// assert_eq!(xlat::map::Map::new(table).counter()?.counts().count(), 0);
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Map::compile`].
    pub fn counter(self) -> Result<Counter, TableError> {
        self.into_matcher().map(Counter::new)
    }

    fn folds_case(&self) -> bool {
        self.ignores_case || self.keeps_case
    }

    fn reads_text(&self) -> bool {
        self.edges == Edges::Words || self.folds_case()
    }

    fn into_matcher(self) -> Result<Matcher, TableError> {
        if self.reads_text() {
            self.table.check_keys_are_utf8("so as a key it has no case and no words")?;
        }
        if !self.folds_case() {
            return Ok(Matcher::exact(self.table.dictionary, self.edges));
        }
        let places = self.table.places;
        let keeps_case = self.keeps_case;
        // It takes the places with it, which are not needed after it.
        let check = move |pairs: &Pairs, first: Pair<'_>, later: Pair<'_>| {
            if keeps_case || first.value == later.value {
                return Ok(());
            }
            let message = format!(
                "the key {} becomes {} here, but {} becomes {} at {}, and case is ignored",
                Excerpt(later.key),
                Excerpt(later.value),
                Excerpt(first.key),
                Excerpt(first.value),
                places.locate(pairs, first.id),
            );
            let error =
                TableError::new(TableErrorKind::Conflict, places.locate(pairs, later.id), message);
            Err(error.with_remedy(TableRemedy::KeepCase))
        };
        Matcher::ignoring_case(self.table.dictionary, self.edges, check)
    }
}
