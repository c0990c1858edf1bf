//! The encodings, and their names.

use std::{fmt, str::FromStr};

use super::{bom::Bom, page::Page};
use crate::{kernels::ByteOrder, unicode::display::Excerpt};

/// A line for each encoding: its name, and then its other names. Most are the labels of the WHATWG
/// Encoding Standard. As one string, they cost nothing when the program starts.
const NAMES: &str = include_str!("names.txt");

/// A character encoding. It displays as its name, and parses from any of its names, whatever their
/// case, hyphens and underscores.
///
/// ```
/// use xlat::text::Encoding;
///
/// assert_eq!("CP-1252".parse::<Encoding>()?.to_string(), "windows-1252");
/// assert_eq!("utf8".parse(), Ok(Encoding::UTF_8));
/// # Ok::<(), xlat::text::UnknownEncodingError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Encoding {
    name: &'static str,
}

/// How an encoding is converted.
#[derive(Clone, Copy)]
pub(crate) enum Scheme {
    Utf8,
    Utf16(ByteOrder),
    Utf32(ByteOrder),
    Page(Page),
    EastAsian(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// UTF-8, the default.
    ///
    /// ```
    /// assert_eq!(xlat::text::Encoding::UTF_8.to_string(), "utf-8");
    /// ```
    pub const UTF_8: Encoding = Encoding { name: "utf-8" };

    #[cfg(feature = "cli")]
    pub(crate) const ASCII: Encoding = Encoding { name: "ascii" };
    #[cfg(feature = "cli")]
    pub(crate) const ISO_2022_JP: Encoding = Encoding { name: "iso-2022-jp" };
    const UTF_16: Encoding = Encoding { name: "utf-16" };
    const UTF_32: Encoding = Encoding { name: "utf-32" };

    /// Every encoding, in no fixed order. A later version may have more.
    ///
    /// ```
    /// assert!(xlat::text::Encoding::all().any(|encoding| encoding.to_string() == "koi8-r"));
    /// ```
    pub fn all() -> impl Iterator<Item = Encoding> {
        Encoding::all_names().filter_map(|mut names| Some(Encoding { name: names.next()? }))
    }

    /// For each encoding, its name and then its other names.
    pub(crate) fn all_names() -> impl Iterator<Item = impl Iterator<Item = &'static str> + Clone> {
        NAMES.lines().map(str::split_ascii_whitespace)
    }

    /// Each encoding on a line, with its other names.
    #[cfg(feature = "cli")]
    pub(crate) fn list() -> &'static str {
        NAMES
    }

    pub(crate) fn of_bom(bom: Bom) -> Encoding {
        match bom {
            Bom::Utf8 => Encoding::UTF_8,
            Bom::Utf16Le => Encoding { name: "utf-16le" },
            Bom::Utf16Be => Encoding { name: "utf-16be" },
            Bom::Utf32Le => Encoding { name: "utf-32le" },
            Bom::Utf32Be => Encoding { name: "utf-32be" },
        }
    }

    /// Only a Unicode encoding has one.
    pub(crate) fn bom(self) -> Option<Bom> {
        match self.scheme() {
            Scheme::Utf8 => Some(Bom::Utf8),
            Scheme::Utf16(ByteOrder::Little) => Some(Bom::Utf16Le),
            Scheme::Utf16(ByteOrder::Big) => Some(Bom::Utf16Be),
            Scheme::Utf32(ByteOrder::Little) => Some(Bom::Utf32Le),
            Scheme::Utf32(ByteOrder::Big) => Some(Bom::Utf32Be),
            Scheme::Page(_) | Scheme::EastAsian(_) => None,
        }
    }

    /// Whether its name leaves the byte order open, so that it is written with a BOM.
    pub(crate) fn needs_bom(self) -> bool {
        self == Encoding::UTF_16 || self == Encoding::UTF_32
    }

    /// The bytes of one code unit.
    pub(crate) fn unit_len(self) -> usize {
        match self.scheme() {
            Scheme::Utf16(_) => 2,
            Scheme::Utf32(_) => 4,
            Scheme::Utf8 | Scheme::Page(_) | Scheme::EastAsian(_) => 1,
        }
    }

    /// Whether it is UTF-16 or UTF-32.
    #[cfg(feature = "cli")]
    pub(crate) fn is_wide(self) -> bool {
        self.unit_len() > 1
    }

    pub(crate) fn is_single_byte(self) -> bool {
        matches!(self.scheme(), Scheme::Page(_))
    }

    /// Whether it reads a plain ASCII text as that text.
    #[cfg(feature = "cli")]
    pub(crate) fn reads_ascii(self) -> bool {
        match self.scheme() {
            Scheme::Utf8 | Scheme::EastAsian(_) => true,
            Scheme::Utf16(_) | Scheme::Utf32(_) => false,
            Scheme::Page(page) => !matches!(page, Page::Ebcdic(_) | Page::EbcdicWithLf(_)),
        }
    }

    pub(crate) fn scheme(self) -> Scheme {
        match self.name {
            "utf-8" => Scheme::Utf8,
            "utf-16" | "utf-16le" => Scheme::Utf16(ByteOrder::Little),
            "utf-16be" => Scheme::Utf16(ByteOrder::Big),
            "utf-32" | "utf-32le" => Scheme::Utf32(ByteOrder::Little),
            "utf-32be" => Scheme::Utf32(ByteOrder::Big),
            name => Page::named(name).map_or_else(
                || {
                    let encoding = encoding_rs::Encoding::for_label(name.as_bytes());
                    Scheme::EastAsian(encoding.expect("any other name is a label"))
                },
                Scheme::Page,
            ),
        }
    }
}

/// The characters of a name that count.
fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase())
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncodingError;

    fn from_str(name: &str) -> Result<Encoding, UnknownEncodingError> {
        let is_name = |known: &str| plain(known).eq(plain(name));
        let found = Encoding::all()
            .zip(Encoding::all_names())
            .find(|(_, names)| names.clone().any(is_name));
        found.map(|(encoding, _)| encoding).ok_or_else(|| UnknownEncodingError::new(name))
    }
}

/// A name of no [`Encoding`]. Its message suggests the nearest.
///
/// ```
/// let error = "latn1".parse::<xlat::text::Encoding>().unwrap_err();
/// assert_eq!(error.to_string(), "there is no encoding 'latn1'; the nearest is 'latin1'");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no encoding {}; the nearest is '{nearest}'", Excerpt(name.as_bytes()))]
pub struct UnknownEncodingError {
    name: String,
    nearest: &'static str,
}

impl UnknownEncodingError {
    fn new(name: &str) -> UnknownEncodingError {
        const LONGER_THAN_ANY: usize = 32;
        let wanted: String = plain(name).take(LONGER_THAN_ANY).collect();
        let distance =
            |known: &&str| strsim::osa_distance(&wanted, &String::from_iter(plain(known)));
        let nearest =
            Encoding::all_names().flatten().min_by_key(distance).expect("there are names");
        UnknownEncodingError { name: name.to_owned(), nearest }
    }
}
