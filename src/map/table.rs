//! Collecting pairs, and checking them against the limits and each other.

use std::{
    hash::{BuildHasher, RandomState},
    io::Read,
};

use hashbrown::HashTable;

use super::{
    Builtin, CsvOptions, MAX_KEY_LEN, MAX_TABLE_LEN, MAX_VALUE_LEN, TableError,
    TableErrorKind as Kind,
    pairs::{PairId, Pairs},
    replace, sheet,
};
use crate::{
    Filter,
    escape::{CODE_POINT_ADVICE, Oddity, tokenize},
    symbol::{self, Unit},
    text::{Escaped, Quoted},
};

/// Keys and the values that replace them.
///
/// A key has 1 to 256 bytes, a value up to 4 KiB, and all of them together up to 16 MiB. A key may
/// be given again only with the same value. After an error the table holds the pairs before it.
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
#[derive(Clone, Debug, Default)]
pub struct Table {
    pairs: Pairs,
    /// Where each pair came from.
    places: Vec<Place>,
    /// How each file or built-in is named in messages.
    sources: Vec<String>,
    single_pairs: u32,
    by_key: HashTable<PairId>,
    hasher: RandomState,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    /// The pair with this number, from 1, among those inserted singly.
    Single(u32),
    Row {
        source: u32,
        line: u32,
    },
    Builtin {
        source: u32,
    },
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

    /// Adds one pair of literal bytes.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("&", "&amp;")?;
    /// assert_eq!(table.compile().apply(b"R&D")?, b"R&amp;D");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn insert(
        &mut self,
        key: impl AsRef<[u8]>,
        value: impl AsRef<[u8]>,
    ) -> Result<(), TableError> {
        self.single_pairs += 1;
        self.add(key.as_ref(), value.as_ref(), Place::Single(self.single_pairs))
    }

    /// Adds one pair that is written with the escapes of `tr --utf8`, as `--pair` takes it.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert_escaped(r"\377", r"\u{FF}\n")?;
    /// assert_eq!(table.compile().apply(b"\xFF")?, "ÿ\n".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn insert_escaped(
        &mut self,
        key: impl AsRef<[u8]>,
        value: impl AsRef<[u8]>,
    ) -> Result<(), TableError> {
        let fault = |what| self.error(Kind::Syntax, Place::Single(self.single_pairs + 1), what);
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
    pub fn insert_csv(
        &mut self,
        name: &str,
        reader: impl Read,
        options: &CsvOptions,
    ) -> Result<(), TableError> {
        let source = self.add_source(name.to_owned());
        sheet::read(name, reader, options, |line, key, value| {
            self.add(key, value, Place::Row { source, line })
        })
    }

    /// Adds the pairs of a built-in table.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert_builtin(xlat::map::Builtin::Dna)?;
    /// assert_eq!(table.compile().apply(b"GATTaca")?, b"CTAAtgt");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn insert_builtin(&mut self, builtin: Builtin) -> Result<(), TableError> {
        let place = Place::Builtin { source: self.add_source(format!("built-in {builtin}")) };
        let pairs = builtin.pairs();
        pairs.iter().try_for_each(|(key, value)| self.add(key.as_bytes(), value.as_bytes(), place))
    }

    /// The table with its columns swapped. No two values may be the same, and each must be fit
    /// for a key.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert("ш", "sh")?;
    /// assert_eq!(table.inverse()?.compile().apply(b"sh")?, "ш".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn inverse(&self) -> Result<Table, TableError> {
        let (sources, single_pairs) = (self.sources.clone(), self.single_pairs);
        let mut inverse = Table { sources, single_pairs, ..Table::new() };
        for (id, &place) in self.pairs.ids().zip(&self.places) {
            let (key, value) = (self.pairs.key(id), self.pairs.value(id));
            let (kind, reason) = match inverse.find(value) {
                _ if value.is_empty() => (Kind::Limit, format!("{} becomes nothing", brief(key))),
                _ if value.len() > MAX_KEY_LEN => {
                    (Kind::Limit, format!("the value is over the {MAX_KEY_LEN} bytes of a key"))
                }
                Some(other) => {
                    let (key, value) = (brief(key), brief(value));
                    let (rival, there) = (brief(self.pairs.key(other)), self.place_of(other));
                    (
                        Kind::Conflict,
                        format!("{key} becomes {value}, and so does {rival} at {there}"),
                    )
                }
                None => {
                    inverse.add(value, key, place)?;
                    continue;
                }
            };
            return Err(self.error(kind, place, format!("the table has no inverse: {reason}")));
        }
        Ok(inverse)
    }

    /// The table as a file that [`Table::insert_csv`] reads back. It fails if a key or a value is
    /// not UTF-8, which such a file cannot hold.
    ///
    /// ```
    /// let mut table = xlat::map::Table::new();
    /// table.insert(",", ";")?;
    /// assert_eq!(table.to_csv()?, "from,to\n\",\",;\n");
    /// # Ok::<(), xlat::map::TableError>(())
    /// ```
    pub fn to_csv(&self) -> Result<String, TableError> {
        let rows = self.pairs.ids().map(|id| [self.pairs.key(id), self.pairs.value(id)]);
        for (row, &place) in rows.clone().zip(&self.places) {
            if let Some(cell) = row.iter().find(|cell| str::from_utf8(cell).is_err()) {
                let what = format!("{} is not UTF-8, so no table file can hold it", brief(cell));
                return Err(self.error(Kind::Encoding, place, what));
            }
        }
        Ok(sheet::write(rows))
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
        replace::compile(self.pairs.clone())
    }

    fn add(&mut self, key: &[u8], value: &[u8], place: Place) -> Result<(), TableError> {
        let over =
            |what: &str, len, most| format!("the {what} has {len} bytes, expected at most {most}");
        let (kind, what) = match self.find(key) {
            _ if key.is_empty() => (Kind::Limit, "the key is empty".to_owned()),
            _ if key.len() > MAX_KEY_LEN => (Kind::Limit, over("key", key.len(), MAX_KEY_LEN)),
            _ if value.len() > MAX_VALUE_LEN => {
                (Kind::Limit, over("value", value.len(), MAX_VALUE_LEN))
            }
            Some(id) if self.pairs.value(id) == value => return Ok(()),
            Some(id) => {
                let (key, value) = (brief(key), brief(value));
                let (other, there) = (brief(self.pairs.value(id)), self.place_of(id));
                (
                    Kind::Conflict,
                    format!("the key {key} becomes {value} here, but {other} at {there}"),
                )
            }
            None if self.pairs.total_len() + key.len() + value.len() > MAX_TABLE_LEN => {
                (Kind::Limit, "this takes the table over 16 MiB".to_owned())
            }
            None => {
                let id = self.pairs.push(key, value);
                let rehash = |&id: &PairId| self.hasher.hash_one(self.pairs.key(id));
                self.by_key.insert_unique(self.hasher.hash_one(key), id, rehash);
                self.places.push(place);
                return Ok(());
            }
        };
        Err(self.error(kind, place, what))
    }

    fn add_source(&mut self, name: String) -> u32 {
        self.sources.push(name);
        self.sources.len() as u32 - 1
    }

    fn find(&self, key: &[u8]) -> Option<PairId> {
        self.by_key.find(self.hasher.hash_one(key), |&id| self.pairs.key(id) == key).copied()
    }

    fn place_of(&self, id: PairId) -> String {
        self.describe(self.places[id as usize])
    }

    fn describe(&self, place: Place) -> String {
        match place {
            Place::Single(number) => format!("pair {number}"),
            Place::Row { source, line } => format!("{}:{line}", self.sources[source as usize]),
            Place::Builtin { source } => self.sources[source as usize].clone(),
        }
    }

    fn error(&self, kind: Kind, place: Place, what: String) -> TableError {
        TableError::new(kind, self.describe(place), what)
    }
}

/// A cell in quotes, cut short if it is long.
fn brief(cell: &[u8]) -> String {
    match cell.get(..40).filter(|start| start.len() < cell.len()) {
        Some(start) => format!("'{}...'", Escaped(&start[..40 - crate::text::cut_char_len(start)])),
        None => Quoted(cell).to_string(),
    }
}

fn unescape(text: &[u8]) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    for token in tokenize(text, Unit::Char) {
        if let Some(oddity) = token.oddity {
            let (digit, advice) = match oddity {
                Oddity::BadCodePoint => (0, CODE_POINT_ADVICE),
                Oddity::LargeOctal => (1, r"an octal escape is at most \377"),
                Oddity::TrailingBackslash | Oddity::Unknown => {
                    (0, r"this is no escape; write \\ for a backslash")
                }
            };
            return Err(format!(
                "{}: {advice}",
                Quoted(&text[token.span.start..token.span.end + digit])
            ));
        }
        let (encoded, len) = symbol::encode(token.symbol);
        bytes.extend(&encoded[..len]);
    }
    Ok(bytes)
}
