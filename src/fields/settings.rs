//! The formats that have fields, and the choice of some of those.

use std::{fmt, path::Path};

use super::delimiter::DelimiterByte;
use crate::{probe::Opening, unicode::display::Quoted};

listed_enum! {
    /// A format of text that has fields. It displays as its name in lower case.
    ///
    /// ```
    /// assert_eq!(xlat::fields::Format::Json.to_string(), "json");
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Format {
        /// Rows as Excel and Python read them: a quote is special only at the start of a field.
        Csv,
        /// Rows with tabs between the fields, and no quoting.
        Tsv,
        /// JSON, and JSON Lines.
        Json,
    }
}

/// The suffixes of compressed files, which do not count in a name.
const PACKED: [&str; 4] = ["gz", "zst", "xz", "bz2"];

impl Format {
    /// The format of an input with this `name`, whose text begins with `start`.
    ///
    /// It is JSON if the name ends in `.json`, `.jsonl` or `.ndjson`, or if the text starts with
    /// `{"`, `["` or `[{"`, with any white space before and between those. Otherwise it is CSV if
    /// the name ends in `.csv`. Case does not count, nor does a suffix such as `.gz`.
    ///
    /// ```
    /// use xlat::fields::Format;
    ///
    /// assert_eq!(Format::detect(Some("People.CSV".as_ref()), b"a,b"), Some(Format::Csv));
    /// assert_eq!(Format::detect(None, b"[\n  {\"a\": 1"), Some(Format::Json));
    /// assert_eq!(Format::detect(None, b"[12:00] started"), None);
    /// ```
    pub fn detect(name: Option<&Path>, start: &[u8]) -> Option<Format> {
        Format::of(name.and_then(Format::by_name), Opening::of(start))
    }

    /// TSV has no syntax that a step could break, so its name alone does not choose it.
    pub(crate) fn of(by_name: Option<Format>, opening: Opening) -> Option<Format> {
        match opening {
            Opening::Json => Some(Format::Json),
            _ => by_name.filter(|&format| format != Format::Tsv),
        }
    }

    pub(crate) fn by_name(name: &Path) -> Option<Format> {
        let extension = |name: &Path| Some(name.extension()?.to_str()?.to_ascii_lowercase());
        let mut last = extension(name)?;
        if PACKED.contains(&last.as_str()) {
            last = extension(name.file_stem()?.as_ref())?;
        }
        match last.as_str() {
            "csv" => Some(Format::Csv),
            "tsv" => Some(Format::Tsv),
            "json" | "jsonl" | "ndjson" => Some(Format::Json),
            _ => None,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Format::Csv => "csv",
            Format::Tsv => "tsv",
            Format::Json => "json",
        })
    }
}

/// The fields that a filter changes: all those of a format, or those that are named.
///
/// A field may have 64 MiB. A longer one is an error.
///
/// ```
/// use xlat::{fields::{Fields, Format}, text::{Step, Text}};
///
/// let filter = Text::new().step(Step::Upper).fields(Fields::new(Format::Json)).compile()?;
/// assert_eq!(filter.apply_str(r#"{"a": "b\nc", "d": true}"#)?, r#"{"A": "B\nC", "D": true}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Fields {
    pub(crate) format: Format,
    /// With none, every field is changed.
    pub(crate) names: Vec<String>,
    pub(crate) delimiter: Option<DelimiterByte>,
}

impl Fields {
    /// Every field of `format`.
    ///
    /// In JSON, that is every string, and the names of members too. What lies between them is
    /// filtered as text. Nothing is validated, so comments and faults pass.
    ///
    /// ```
    /// use xlat::{fields::{Fields, Format}, text::{Step, Text}};
    ///
    /// let filter = Text::new().step(Step::Nfkc).fields(Fields::new(Format::Csv)).compile()?;
    /// assert_eq!(filter.apply_str("a,b，c\n")?, "a,\"b,c\"\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(format: Format) -> Fields {
        Fields { format, names: Vec::new(), delimiter: None }
    }

    /// `--field`: changes only this field, and the others that are named. One that is in no record
    /// is an error.
    ///
    /// In CSV and TSV, `name` is a number from 1, or a name in the header, in any case. The header
    /// is the first of the first ten rows that has all the names. With only numbers, every row is
    /// data.
    ///
    /// In JSON, `name` is that of a member, or such names joined by dots. Arrays are looked
    /// through. Every string and number inside the member is changed, and input that is not JSON
    /// is an error.
    ///
    /// ```
    /// use xlat::{fields::{Fields, Format}, text::{Step, Text}};
    ///
    /// let fields = Fields::new(Format::Json).field("posts.by");
    /// let filter = Text::new().step(Step::Upper).fields(fields).compile()?;
    /// assert_eq!(
    ///     filter.apply_str(r#"{"by": "a", "posts": [{"by": "b"}]}"#)?,
    ///     r#"{"by": "a", "posts": [{"by": "B"}]}"#
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn field(mut self, name: impl Into<String>) -> Fields {
        self.names.push(name.into());
        self
    }

    /// `--field-delimiter`: what stands between the fields of CSV. The other formats ignore it.
    ///
    /// Without this, a first line such as `sep=;` names it. Or else it is the one of comma,
    /// semicolon, tab and `|` that splits most of the first ten rows alike.
    ///
    /// ```
    /// use xlat::{fields::{Fields, Format}, text::{Step, Text}};
    ///
    /// let fields = Fields::new(Format::Csv).delimiter(':')?.field("2");
    /// let filter = Text::new().step(Step::Upper).fields(fields).compile()?;
    /// assert_eq!(filter.apply_str("a:b,c")?, "a:B,C");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is neither the tab nor ASCII punctuation, or is the quote.
    pub fn delimiter(self, character: char) -> Result<Fields, DelimiterError> {
        let delimiter = DelimiterByte::new(character).ok_or(DelimiterError(character))?;
        Ok(Fields { delimiter: Some(delimiter), ..self })
    }

    /// All fields of the same input.
    pub(crate) fn all(&self) -> Fields {
        Fields { names: Vec::new(), ..*self }
    }
}

/// A character that cannot stand between fields.
///
/// ```
/// use xlat::fields::{Fields, Format};
///
/// assert!(Fields::new(Format::Csv).delimiter('"').is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "found {}, expected a tab, or ASCII punctuation other than the quote",
    Quoted(.0.to_string().as_bytes())
)]
pub struct DelimiterError(char);
