//! Collecting pairs, and checking them against the limits and each other.

use std::{fmt, io::Read, iter::FusedIterator, sync::Arc};

use bstr::ByteSlice;

use super::{
    builtin::Builtin,
    csv::{options::CsvOptions, read::read_pairs, window::TableFile, write},
    error::{Location, MAX_TABLE_SIZE, TableError, TableErrorKind},
    pair::{self, unescape},
    places::Places,
};
use crate::{
    engine::strings::{
        self, CharPairs, Dictionary, Keep, MAX_KEY_LEN, Pair, PairId, PairIter, Pairs,
    },
    stream::Filter,
    unicode::{display::Excerpt, escape},
};

/// Keys and the values that replace them.
///
/// A key has 1 to 256 bytes, a value up to 4 KiB, and all files and pairs together up to 1 GiB. A
/// key may be given again only with the same value, but a pair overrides that of a built-in table.
/// After an error the table holds the pairs before it. Two tables are equal if they have the same
/// pairs, in any order. A clone shares their memory until one of the two changes.
///
/// ```
/// use xlat::map::{Builtin, Table};
///
/// let mut table = Table::new();
/// table.insert_builtin(Builtin::Rot13)?;
/// table.insert("!", "?!")?;
/// assert_eq!(table.compile().apply(b"Hi!")?, b"Uv?!");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Table {
    pub(crate) dictionary: Dictionary,
    pub(crate) places: Places,
    /// The bytes of its files, and of the pairs that are in none.
    pub(crate) size: u64,
    pub(crate) max_size: u64,
}

impl Default for Table {
    fn default() -> Table {
        Table::new()
    }
}

impl Table {
    /// A table that replaces nothing.
    ///
    /// ```
    /// assert_eq!(xlat::map::Table::new().compile().apply(b"same")?, b"same");
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn new() -> Table {
        Table {
            dictionary: Dictionary::default(),
            places: Places::default(),
            size: 0,
            max_size: MAX_TABLE_SIZE,
        }
    }

    /// The number of pairs.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert_builtin(xlat::map::Builtin::Rot13)?;
    /// assert_eq!(table.len(), 52);
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn len(&self) -> usize {
        self.pairs().len()
    }

    /// Whether there are no pairs.
    ///
    /// ```
    /// assert!(xlat::map::Table::new().is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of `key`.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("&", "&amp;")?;
    /// assert_eq!(table.get("&"), Some(&b"&amp;"[..]));
    /// assert_eq!(table.get("<"), None);
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.dictionary.find(key.as_ref()).map(|pair| pair.value)
    }

    /// Each key with its value, in the order of insertion.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("b", "2")?;
    /// table.insert("a", "1")?;
    /// let keys: Vec<&[u8]> = table.iter().map(|(key, _value)| key).collect();
    /// assert_eq!(keys, [b"b", b"a"]);
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn iter(&self) -> Iter<'_> {
        Iter::new(self.pairs())
    }

    /// Adds one pair of literal bytes.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("&", "&amp;")?;
    /// assert_eq!(table.compile().apply(b"R&D")?, b"R&amp;D");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the pair is past a limit, or the key has another value already.
    pub fn insert(
        &mut self,
        key: impl AsRef<[u8]>,
        value: impl AsRef<[u8]>,
    ) -> Result<(), TableError> {
        let key = key.as_ref();
        let value = value.as_ref();
        self.places.count_single_pair();
        let here = || self.places.latest_single_pair();
        pair::check_pair(key, value)
            .map_err(|message| TableError::new(TableErrorKind::Limit, here(), message))?;
        if let Some(earlier) = self.dictionary.find(key)
            && !self.places.is_builtin(earlier.id)
        {
            return check_same_value(&self.places, self.pairs(), earlier, value, here);
        }
        self.size = self.size_with((key.len() + value.len()) as u64, here)?;
        let id = self.dictionary.insert(key, value);
        self.places.add_single_pair(id);
        Ok(())
    }

    /// Adds one pair that is written with the escapes of a set of
    /// [characters](crate::tr::Tr::utf8).
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert_escaped(r"\377", r"\u{FF}\n")?;
    /// assert_eq!(table.compile().apply(b"\xFF")?, "ÿ\n".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Table::insert`], and a backslash that starts no escape.
    pub fn insert_escaped(
        &mut self,
        key: impl AsRef<[u8]>,
        value: impl AsRef<[u8]>,
    ) -> Result<(), TableError> {
        let fault = |message| {
            TableError::new(TableErrorKind::Syntax, self.places.next_single_pair(), message)
        };
        let key = unescape(key.as_ref()).map_err(fault)?;
        let value = unescape(value.as_ref()).map_err(fault)?;
        self.insert(key, value)
    }

    /// Adds the rows of a two-column file, as a spreadsheet saves it. `name` is for messages.
    ///
    /// ```
    /// use xlat::map::{CsvOptions, Table};
    ///
    /// let mut table = Table::new();
    /// table.insert_csv("umlauts.csv", "From;To\r\nä;ae\r\n".as_bytes(), &CsvOptions::new())?;
    /// assert_eq!(table.compile().apply("Bär".as_bytes())?, b"Baer");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Table::insert`] for each row. Also if the reader fails, or the file takes the
    /// table over 1 GiB, has a line over 16 MiB, is not text, or has no single delimiter that gives
    /// every row two cells. And if it is likely to be misread: its first row is such as `old,new`,
    /// every value starts with a blank, every row is such as `a,,`, or lone quotes on two rows pair
    /// up. After one of these, the table has no pair of the file.
    pub fn insert_csv(
        &mut self,
        name: &str,
        reader: impl Read,
        options: &CsvOptions,
    ) -> Result<(), TableError> {
        let mut file = TableFile::open(name, reader, self.max_size - self.size, self.max_size)?;
        let loaded = read_pairs(&mut file, options)?;
        self.size += file.into_len();
        self.places.add_file(self.pairs().next_id(), name, loaded.lines);
        self.append(loaded.pairs)?;
        loaded.refusal.map_or(Ok(()), Err)
    }

    /// Adds the pairs of a built-in table, but for the keys that other pairs have.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert_builtin(xlat::map::Builtin::Dna)?;
    /// assert_eq!(table.compile().apply(b"GATTaca")?, b"CTAAtgt");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If another built-in table has given one of its keys another value.
    pub fn insert_builtin(&mut self, builtin: Builtin) -> Result<(), TableError> {
        let mut pairs = Pairs::default();
        for (key, value) in builtin.pairs() {
            pairs.push(key.as_bytes(), value.as_bytes());
        }
        self.places.add_builtin(self.pairs().next_id(), builtin);
        self.append(pairs)
    }

    /// The table with its columns swapped.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("ш", "sh")?;
    /// assert_eq!(table.inverse()?.compile().apply(b"sh")?, "ш".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If two values are the same, or one is empty or too long for a key.
    pub fn inverse(&self) -> Result<Table, TableError> {
        self.clone().into_inverse()
    }

    /// The inverse, built in the memory that the table has.
    pub(crate) fn into_inverse(self) -> Result<Table, TableError> {
        let pairs = Arc::unwrap_or_clone(self.dictionary.into_pairs());
        Ok(Table { dictionary: invert(pairs, &self.places)?, ..self })
    }

    /// The table as a file that [`Table::insert_csv`] reads back with no option. If a spreadsheet
    /// would take one of its cells for a formula, this is [`Table::to_escaped_csv`].
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert(",", ";")?;
    /// assert_eq!(table.to_csv()?, "from,to\n\",\",;\n");
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a key or a value is not UTF-8, which such a file cannot hold.
    pub fn to_csv(&self) -> Result<String, TableError> {
        self.check_utf8("so no plain table file can hold it")?;
        let has_formula =
            self.iter().any(|(key, value)| escape::is_formula(key) || escape::is_formula(value));
        Ok(if has_formula { self.to_escaped_csv() } else { write::plain_csv(self.pairs()) })
    }

    /// The table as a file whose header says that its cells have [escapes](CsvOptions::escapes). It
    /// holds any bytes, shows invisible characters, and has no cell that a spreadsheet would run.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert(b"\xFF\t", "=1+1")?;
    /// assert_eq!(table.to_escaped_csv(), "from (escaped),to (escaped)\n\\377\\t,\\x3D1+1\n");
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn to_escaped_csv(&self) -> String {
        write::escaped_csv(self.pairs())
    }

    /// Builds the filter, whose keys match anywhere, inside words too. [`Map`](crate::map::Map) has
    /// other ways to match. The time is linear in the input, whatever the keys.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("a", "b")?;
    /// table.insert("b", "a")?;
    /// table.insert("bb", "-")?;
    /// assert_eq!(table.compile().apply(b"abbba")?, b"b-ab");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compile(&self) -> Filter {
        strings::compile(&self.dictionary)
    }

    /// The table as a map that others can be composed with, if the character engine suits it.
    pub(crate) fn as_char_map(&self) -> Option<CharPairs> {
        CharPairs::new(self.dictionary.pairs())
    }

    /// `consequence` ends the message for a key or a value that is not UTF-8.
    pub(crate) fn check_utf8(&self, consequence: &str) -> Result<(), TableError> {
        self.pairs().iter().try_for_each(|Pair { id, key, value }| {
            self.check_cell_is_utf8(id, key, consequence)?;
            self.check_cell_is_utf8(id, value, consequence)
        })
    }

    pub(super) fn check_keys_are_utf8(&self, consequence: &str) -> Result<(), TableError> {
        let mut pairs = self.pairs().iter();
        pairs.try_for_each(|pair| self.check_cell_is_utf8(pair.id, pair.key, consequence))
    }

    #[inline]
    fn check_cell_is_utf8(
        &self,
        id: PairId,
        cell: &[u8],
        consequence: &str,
    ) -> Result<(), TableError> {
        if cell.is_ascii() || str::from_utf8(cell).is_ok() {
            return Ok(());
        }
        let message = format!("{} is not UTF-8, {consequence}", Excerpt(cell));
        Err(TableError::new(TableErrorKind::Encoding, self.locate(id), message))
    }

    /// `added` have their places already.
    fn append(&mut self, added: Pairs) -> Result<(), TableError> {
        let places = &self.places;
        self.dictionary.append(added, |pairs, earlier, later| {
            match (places.is_builtin(earlier.id), places.is_builtin(later.id)) {
                (true, false) => return Ok(Keep::Later),
                (false, true) => return Ok(Keep::Earlier),
                (true, true) | (false, false) => {}
            }
            check_same_value(places, pairs, earlier, later.value, || {
                places.locate(pairs, later.id)
            })?;
            Ok(Keep::Earlier)
        })
    }

    /// The size with `len` more bytes, which come from `location`.
    pub(crate) fn size_with(
        &self,
        len: u64,
        location: impl Fn() -> Location,
    ) -> Result<u64, TableError> {
        let size = self.size.saturating_add(len);
        if size > self.max_size {
            return Err(TableError::too_large(location(), self.max_size));
        }
        Ok(size)
    }

    fn pairs(&self) -> &Pairs {
        self.dictionary.pairs()
    }

    fn locate(&self, id: PairId) -> Location {
        self.places.locate(self.pairs(), id)
    }
}

/// The key of `earlier` is given again at `location`, with `value`.
fn check_same_value(
    places: &Places,
    pairs: &Pairs,
    earlier: Pair<'_>,
    value: &[u8],
    location: impl Fn() -> Location,
) -> Result<(), TableError> {
    if earlier.value == value {
        return Ok(());
    }
    let message = format!(
        "the key {} becomes {} here, but {} at {}",
        Excerpt(earlier.key),
        Excerpt(value),
        Excerpt(earlier.value),
        places.locate(pairs, earlier.id),
    );
    Err(TableError::new(TableErrorKind::Conflict, location(), message))
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.iter().map(|(key, value)| (key.as_bstr(), value.as_bstr()));
        f.debug_map().entries(pairs).finish()
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl Eq for Table {}

impl<'a> IntoIterator for &'a Table {
    type Item = (&'a [u8], &'a [u8]);
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

/// The keys and values of a [`Table`], in the order of insertion.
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
    fn new(pairs: &'a Pairs) -> Iter<'a> {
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

/// Each pair keeps its id, and so its place. The error is for the first pair at fault.
fn invert(mut pairs: Pairs, places: &Places) -> Result<Dictionary, TableError> {
    let refuse = |kind, pairs: &Pairs, pair: Pair<'_>, reason: String| {
        let message = format!("the table has no inverse: {reason}");
        TableError::new(kind, places.locate(pairs, pair.id), message)
    };
    let mut refusal = None;
    if let Some((pair, reason)) = pairs.iter().find_map(|pair| Some((pair, unfit_value(pair)?))) {
        refusal = Some(refuse(TableErrorKind::Limit, &pairs, pair, reason));
        pairs.truncate(pair.id);
    }
    pairs.swap_columns();
    let mut inverse = Dictionary::default();
    inverse.append(pairs, |pairs, earlier, later| {
        let reason = format!(
            "{} becomes {}, and so does {} at {}",
            Excerpt(later.value),
            Excerpt(later.key),
            Excerpt(earlier.value),
            places.locate(pairs, earlier.id),
        );
        Err(refuse(TableErrorKind::Conflict, pairs, later, reason))
    })?;
    refusal.map_or(Ok(inverse), Err)
}

/// Why the value of `pair` cannot be a key.
fn unfit_value(pair: Pair<'_>) -> Option<String> {
    if pair.value.is_empty() {
        return Some(format!("{} becomes nothing", Excerpt(pair.key)));
    }
    (pair.value.len() > MAX_KEY_LEN)
        .then(|| format!("the value is over the {MAX_KEY_LEN} bytes of a key"))
}
