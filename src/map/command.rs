//! A table with the choices of how its keys match, and compiling it.

use std::sync::Arc;

use super::{
    compiled::{Compiled, Counter},
    error::{Location, TableError, TableErrorKind, TableRemedy},
    table::Table,
};
use crate::{
    decode::{BomRule, Decoding, OnInvalid},
    engine::strings::{self, Aliases, Edges, Matcher, Pair, Pairs, Strays, Substitute},
    fields::Fields,
    stream::Filter,
    unicode::display::Excerpt,
};

/// A [`Table`] with the choices of how its keys match. With none, they match as for
/// [`Table::compile`]: exactly, and inside words too. With any, the keys must be UTF-8, and each
/// also matches its NFC and its NFD spelling, unless that is another key.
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
    matches_words: bool,
    ignores_case: bool,
    keeps_case: bool,
    keeps_invalid: bool,
    fields: Option<Fields>,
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
        Map {
            table,
            matches_words: false,
            ignores_case: false,
            keeps_case: false,
            keeps_invalid: false,
            fields: None,
        }
    }

    /// A match counts only where no word character stands just before or after it in the input.
    /// Those are `\w` of UTS #18. Of the keys that count at a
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
        Map { matches_words: words, ..self }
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
    /// | has an upper-case letter as its first cased one | with its first character in title case |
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

    /// `--invalid keep`: bytes that are not UTF-8 always pass, and count as word characters.
    ///
    /// Where words or case count, such a byte could hide a key. So without this it is an error if
    /// any key goes beyond ASCII, or if it stands beside what would else be a whole word that
    /// matches.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("caf", "X")?;
    /// let map = xlat::map::Map::new(table).words(true);
    /// assert!(map.clone().compile()?.apply(b"caf\xE9 caf").is_err());
    /// assert_eq!(map.keep_invalid(true).compile()?.apply(b"caf\xE9 caf")?, b"caf\xE9 X");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn keep_invalid(self, keep_invalid: bool) -> Map {
        Map { keeps_invalid: keep_invalid, ..self }
    }

    /// `--format` and `--field`: the keys match in what each of these fields says, and the values
    /// are quoted or escaped. With [`words`](Map::words), each number of JSON is a field too.
    ///
    /// ```
    /// use xlat::{fields::{Fields, Format}, map::{Map, Table}};
    ///
    /// let mut names = Table::new();
    /// names.insert("José", "P1")?;
    /// let filter = Map::new(names).words(true).fields(Fields::new(Format::Json)).compile()?;
    /// assert_eq!(filter.apply(br#"["Hi\nJos\u00e9"]"#)?, br#"["Hi\nP1"]"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fields(self, fields: Fields) -> Map {
        Map { fields: Some(fields), ..self }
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
    pub fn compile(mut self) -> Result<Filter, TableError> {
        let fields = self.fields.take();
        Ok(self.into_replacer()?.filter(fields.as_ref(), OnInvalid::Keep))
    }

    pub(crate) fn into_replacer(self) -> Result<Compiled, TableError> {
        if !self.reads_text() {
            return Ok(Compiled {
                utf8_check: None,
                matcher: self.table.compile(),
                pairs: self.table.dictionary.into_pairs(),
                matches_words: false,
                counts: false,
            });
        }
        let replacement =
            if self.keeps_case { Substitute::ValueInItsCase } else { Substitute::Value };
        Ok(self.into_compiled(replacement)?.0)
    }

    fn into_compiled(self, substitute: Substitute) -> Result<(Compiled, Aliases), TableError> {
        let matches_words = self.matches_words;
        let Matching { matcher, aliases, utf8_check } = self.into_matching()?;
        let (pairs, counts) = (Arc::clone(&matcher.pairs), substitute == Substitute::IdAlone);
        let matcher = strings::compile_matcher(matcher, substitute);
        Ok((Compiled { utf8_check, matcher, pairs, matches_words, counts }, aliases))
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
    pub fn counter(mut self) -> Result<Counter, TableError> {
        let fields = self.fields.take();
        let (compiled, aliases) = self.into_compiled(Substitute::IdAlone)?;
        Ok(Counter::new(compiled, fields.as_ref(), aliases))
    }

    fn folds_case(&self) -> bool {
        self.ignores_case || self.keeps_case
    }

    fn reads_text(&self) -> bool {
        self.matches_words || self.folds_case()
    }

    fn into_matching(mut self) -> Result<Matching, TableError> {
        let is_beyond_ascii =
            self.reads_text() && self.table.iter().any(|(key, _)| !key.is_ascii());
        // Any invalid byte could then be a letter of a key, in another encoding.
        let check = Decoding { bom_rule: BomRule::Ignore, allows_packed: true, ..Decoding::STRICT };
        let utf8_check = (is_beyond_ascii && !self.keeps_invalid).then(|| check.compile());
        let edges = match (self.matches_words, self.keeps_invalid || is_beyond_ascii) {
            (false, _) => Edges::Anywhere,
            (true, true) => Edges::Words(Strays::AreWordCharacters),
            (true, false) => Edges::Words(Strays::AreFaultsBesideMatch),
        };
        let mut aliases = Aliases::default();
        if is_beyond_ascii {
            self.table.check_keys_are_utf8("so as a key it has no case and no words")?;
            aliases = Aliases::add_to(&mut self.table.dictionary).ok_or_else(|| {
                let message = "with the NFC and NFD spellings of its keys, it is over 4 GiB";
                TableError::new(TableErrorKind::Limit, Location::whole("the table"), message)
            })?;
        }
        if !self.folds_case() {
            let matcher = Matcher::exact(self.table.dictionary, edges);
            return Ok(Matching { matcher, aliases, utf8_check });
        }
        let Table { dictionary, places, .. } = self.table;
        let keeps_case = self.keeps_case;
        // The closure owns the places, so that their memory is freed once the keys have been
        // checked.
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
        let matcher = Matcher::ignoring_case(dictionary, &aliases, edges, check)?;
        Ok(Matching { matcher, aliases, utf8_check })
    }
}

/// What replacing and counting are both built from.
struct Matching {
    matcher: Matcher,
    aliases: Aliases,
    /// A filter that validates UTF-8, and must see the input before the matcher does.
    utf8_check: Option<Filter>,
}
