//! Collecting pairs, and checking them against the limits and each other.

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    io::Read,
};

use bstr::ByteSlice;
use hashbrown::HashTable;

use super::{
    builtin::Builtin,
    csv_options::CsvOptions,
    error::{TableError, TableErrorKind as Kind, TableRemedy},
    iter::Iter,
    limits::{self, MAX_TABLE_LEN},
    places::{NameId, Place, Places},
    print,
    sheet::{PairSink, Sheet},
    sheet_text,
    unescape::unescape,
    warning::TableWarning,
};
use crate::{
    engine::strings::{self, CharPairs, MAX_KEY_LEN, PairId, Pairs},
    stream::Filter,
    unicode::display::Excerpt,
};

/// Keys and the values that replace them.
///
/// A key has 1 to 256 bytes, a value up to 4 KiB, and all of them together up to 16 MiB. A key may
/// be given again only with the same value. After an error the table holds the pairs before it.
/// Two tables are equal if they have the same pairs, in any order.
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
#[derive(Clone, Default)]
pub struct Table {
    pairs: Pairs,
    places: Places,
    by_key: HashTable<PairId>,
    hasher: RandomState,
}

impl Table {
    /// A table that replaces nothing.
    ///
    /// ```
    /// assert_eq!(xlat::map::Table::new().compile().apply(b"same")?, b"same");
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn new() -> Table {
        Table::default()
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
        self.pairs.len()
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
        self.find(key.as_ref()).map(|id| self.pairs.value(id))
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
        Iter::new(&self.pairs)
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
        let place = self.places.count_single_pair();
        self.add(key.as_ref(), value.as_ref(), place)
    }

    /// Adds one pair that is written with the escapes of a set of [characters](crate::tr::Tr::utf8).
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
        let place = self.places.next_single_pair();
        let fault = |message| self.error(Kind::Syntax, place, message);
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
    /// Those of [`Table::insert`] for each row. Also if the reader fails, or the file is over
    /// 16 MiB, is not text, or has no single delimiter that gives every row two cells, or if lone
    /// quotes on two rows pair up. After one of these, the table has no pair of the file.
    pub fn insert_csv(
        &mut self,
        name: &str,
        reader: impl Read,
        options: &CsvOptions,
    ) -> Result<(), TableError> {
        self.insert_csv_with_warnings(name, reader, options).map(drop)
    }

    pub(crate) fn insert_csv_with_warnings(
        &mut self,
        name: &str,
        reader: impl Read,
        options: &CsvOptions,
    ) -> Result<Vec<TableWarning>, TableError> {
        let text = sheet_text::read(name, reader)?;
        let file = self.places.add_name(name.to_owned());
        Sheet::new(&text, options).load(&mut FileRows { len_before: self.len(), table: self, file })
    }

    /// Adds the pairs of a built-in table.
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
    /// If one of its keys has another value already, or the table is full.
    pub fn insert_builtin(&mut self, builtin: Builtin) -> Result<(), TableError> {
        let place = Place::Builtin(self.places.add_name(format!("built-in {builtin}")));
        for (key, value) in builtin.pairs() {
            self.add(key.as_bytes(), value.as_bytes(), place)?;
        }
        Ok(())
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
        let mut inverse = Table { places: self.places.without_pairs(), ..Table::new() };
        for id in self.pairs.ids() {
            self.check_invertible(id, &inverse)?;
            inverse.add(self.pairs.value(id), self.pairs.key(id), self.places.of(id))?;
        }
        Ok(inverse)
    }

    /// The table as a file that [`Table::insert_csv`] reads back.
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
        let checked = self.check_utf8("so no plain table file can hold it");
        checked.map_err(|error| error.with_remedy(TableRemedy::EscapeBytes))?;
        Ok(print::csv(self.iter().map(<[&[u8]; 2]>::from)))
    }

    /// The table as a file that is read back [with escapes](CsvOptions::escapes). It holds any
    /// bytes, shows invisible characters, and has no cell that a spreadsheet takes for a formula.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert(b"\xFF\t", "=1+1")?;
    /// assert_eq!(table.to_escaped_csv(), "from,to\n\\377\\t,\\x3D1+1\n");
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn to_escaped_csv(&self) -> String {
        print::csv(self.iter().map(|(key, value)| [key, value].map(print::escaped)))
    }

    /// For the first cell of [`Table::to_csv`] that a spreadsheet would take for a formula.
    #[cfg(feature = "cli")]
    pub(crate) fn formula_warning(&self) -> Option<TableWarning> {
        self.pairs.ids().find_map(|id| {
            let mut cells = [self.pairs.key(id), self.pairs.value(id)].into_iter();
            let cell = cells.find(|cell| cell.len() > 1 && print::starts_formula(cell[0]))?;
            let message = format!("a spreadsheet would take {} for a formula", Excerpt(cell));
            let location = self.places.locate(self.places.of(id));
            Some(TableWarning::new(location, message, TableRemedy::EscapeFormulas))
        })
    }

    /// Builds the filter. Its time is linear in the input, whatever the keys.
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
        strings::compile(&self.pairs)
    }

    /// The table as a map that others can be composed with, if the character engine suits it.
    pub(crate) fn as_char_map(&self) -> Option<CharPairs> {
        CharPairs::new(&self.pairs)
    }

    /// `consequence` ends the message for a key or a value that is not UTF-8.
    pub(crate) fn check_utf8(&self, consequence: &str) -> Result<(), TableError> {
        for id in self.pairs.ids() {
            for cell in [self.pairs.key(id), self.pairs.value(id)] {
                if str::from_utf8(cell).is_err() {
                    let message = format!("{} is not UTF-8, {consequence}", Excerpt(cell));
                    return Err(self.error(Kind::Encoding, self.places.of(id), message));
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, key: &[u8], value: &[u8], place: Place) -> Result<(), TableError> {
        limits::check_pair(key, value)
            .map_err(|message| self.error(Kind::Limit, place, message))?;
        if let Some(earlier) = self.find(key) {
            return self.check_same_value(earlier, value, place);
        }
        if self.pairs.byte_len() + key.len() + value.len() > MAX_TABLE_LEN {
            return Err(self.error(Kind::Limit, place, "this takes the table over 16 MiB"));
        }
        let id = self.pairs.push(key, value);
        self.places.push(place);
        let rehash = |&id: &PairId| self.hasher.hash_one(self.pairs.key(id));
        self.by_key.insert_unique(self.hasher.hash_one(key), id, rehash);
        Ok(())
    }

    /// The key of the pair `earlier` is given again at `place`, with `value`.
    fn check_same_value(
        &self,
        earlier: PairId,
        value: &[u8],
        place: Place,
    ) -> Result<(), TableError> {
        if self.pairs.value(earlier) == value {
            return Ok(());
        }
        let message = format!(
            "the key {} becomes {} here, but {} at {}",
            Excerpt(self.pairs.key(earlier)),
            Excerpt(value),
            Excerpt(self.pairs.value(earlier)),
            self.places.locate(self.places.of(earlier)),
        );
        Err(self.error(Kind::Conflict, place, message))
    }

    /// `inverse` holds the pairs before `id`, swapped, and so under the same ids.
    fn check_invertible(&self, id: PairId, inverse: &Table) -> Result<(), TableError> {
        let refuse = |kind, reason: String| {
            let message = format!("the table has no inverse: {reason}");
            Err(self.error(kind, self.places.of(id), message))
        };
        let key = Excerpt(self.pairs.key(id));
        let value = self.pairs.value(id);
        if value.is_empty() {
            return refuse(Kind::Limit, format!("{key} becomes nothing"));
        }
        if value.len() > MAX_KEY_LEN {
            return refuse(
                Kind::Limit,
                format!("the value is over the {MAX_KEY_LEN} bytes of a key"),
            );
        }
        let Some(earlier) = inverse.find(value) else { return Ok(()) };
        let reason = format!(
            "{key} becomes {}, and so does {} at {}",
            Excerpt(value),
            Excerpt(self.pairs.key(earlier)),
            self.places.locate(self.places.of(earlier)),
        );
        refuse(Kind::Conflict, reason)
    }

    fn find(&self, key: &[u8]) -> Option<PairId> {
        self.by_key.find(self.hasher.hash_one(key), |&id| self.pairs.key(id) == key).copied()
    }

    fn error(&self, kind: Kind, place: Place, message: impl Into<String>) -> TableError {
        TableError::new(kind, self.places.locate(place), message)
    }
}

/// A table that gets the rows of one file.
struct FileRows<'a> {
    table: &'a mut Table,
    file: NameId,
    len_before: usize,
}

impl PairSink for FileRows<'_> {
    fn add(&mut self, line: u32, key: &[u8], value: &[u8]) -> Result<(), TableError> {
        self.table.add(key, value, Place::Row { file: self.file, line })
    }

    fn undo(&mut self) {
        let FileRows { ref mut table, len_before, .. } = *self;
        if table.len() > len_before {
            table.pairs.truncate(len_before);
            table.places.truncate(len_before);
            table.by_key.retain(|id| id.index() < len_before);
        }
    }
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
