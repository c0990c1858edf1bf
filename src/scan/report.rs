//! What a scan has found.

use super::{damage::Example, misreading::Misreading, record::Item};
use crate::{
    encoding::{Bom, Encoding},
    probe::Probe,
};

/// What one input holds. [`Scanner::scan`](super::Scanner::scan) makes it.
///
/// ```
/// let report = xlat::scan::Scanner::new().scan("plain\n".as_bytes())?;
/// assert_eq!(report.chars().count() + report.invalid_bytes().count(), 0);
/// # Ok::<(), xlat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub(super) bytes: u64,
    pub(crate) probe: Probe,
    pub(super) line_ends: LineEnds,
    pub(crate) long_line_ends: LongLineEnds,
    /// Whether NFC would change an accent that follows its letter.
    pub(crate) has_composable_accent: bool,
    /// Whether escapes have counted as their characters, and whether all else is then ASCII.
    pub(crate) is_json: bool,
    pub(crate) is_ascii_json: bool,
    pub(crate) has_entities: bool,
    pub(crate) has_unicode_escapes: bool,
    /// The items, sorted.
    pub(super) items: Vec<(Item, Occurrences)>,
    pub(crate) damage: Damage,
}

/// What earlier programs have done to the text. Its counts are of lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Damage {
    pub(crate) mojibake: Option<(Example, Occurrences)>,
    /// If there is one, what seems to be mojibake is part of it.
    pub(crate) misreading: Option<(Misreading, Occurrences)>,
    pub(crate) escape_codes: Option<Occurrences>,
    pub(crate) lone_surrogates: Option<Occurrences>,
    /// The characters that are part of neither mojibake nor an escape code, in order.
    pub(crate) chars_outside: Vec<(char, Occurrences)>,
    /// The characters that a repair of the mojibake gives.
    pub(crate) revealed: Vec<char>,
}

impl Damage {
    pub(crate) fn garbled(&self) -> Option<(&Example, Occurrences)> {
        let misread = self.misreading.as_ref().map(|(it, lines)| (&it.example, *lines));
        misread.or(self.mojibake.as_ref().map(|(example, lines)| (example, *lines)))
    }
}

/// How many line ends there are of each kind. A CRLF counts neither as an LF nor as a CR.
///
/// ```
/// let ends = xlat::scan::Scanner::new().scan(&b"a\r\nb\r\nc\r"[..])?.line_ends();
/// assert_eq!((ends.lf, ends.crlf, ends.cr), (0, 2, 1));
/// # Ok::<(), xlat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LineEnds {
    /// The LFs, as on Unix.
    pub lf: u64,
    /// The CRLFs, as on Windows.
    pub crlf: u64,
    /// The lone CRs, as on the classic Mac OS.
    pub cr: u64,
}

/// The line ends such as CR CR LF, which a second conversion to CRLF has made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LongLineEnds {
    /// Their CRs before the last. [`LineEnds::cr`] counts these too, but they are not lone.
    pub(crate) extra_crs: u64,
    /// The most of those in one line end.
    pub(crate) max_extra_crs: u32,
}

/// How often a character, an invalid byte or a damaged line occurs, and where it first does.
///
/// ```
/// let report = xlat::scan::Scanner::new().scan("a\nбе ее".as_bytes())?;
/// let (_, found) = report.chars().find(|&(character, _)| character == 'е').unwrap();
/// assert_eq!((found.count, found.line, found.column), (3, 2, 3));
/// # Ok::<(), xlat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Occurrences {
    /// At least 1.
    pub count: u64,
    /// The line of the first, from 1. Only LF ends a line, alone or after a CR.
    pub line: u64,
    /// The column of the first, from 1, in bytes of UTF-8, whatever the input's encoding. An
    /// invalid byte counts as one.
    pub column: u64,
}

impl Report {
    /// The size of the input, with any byte order mark.
    ///
    /// ```
    /// assert_eq!(xlat::scan::Scanner::new().scan(&b"\xFF\xFEa\0"[..])?.bytes(), 4);
    /// # Ok::<(), xlat::Error>(())
    /// ```
    #[must_use]
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The encoding that a byte order mark names. The input has then been read in that.
    ///
    /// ```
    /// let report = xlat::scan::Scanner::new().scan(&b"\xFF\xFEa\0"[..])?;
    /// assert_eq!(report.bom(), Some("utf-16le".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn bom(&self) -> Option<Encoding> {
        self.probe.bom.map(Bom::encoding)
    }

    /// The name of the format, if the input has the signature of one that is no text. The counts
    /// then say little. A later version may know more formats.
    ///
    /// ```
    /// let scanner = xlat::scan::Scanner::new();
    /// assert_eq!(scanner.scan(&b"%PDF-1.7\n"[..])?.format(), Some("PDF"));
    /// assert_eq!(scanner.scan(&b"plain\n"[..])?.format(), None);
    /// # Ok::<(), xlat::Error>(())
    /// ```
    #[must_use]
    pub fn format(&self) -> Option<&'static str> {
        self.probe.content.format().map(|format| format.name)
    }

    /// The line ends of each kind.
    ///
    /// ```
    /// assert_eq!(xlat::scan::Scanner::new().scan(&b"a\nb\n"[..])?.line_ends().lf, 2);
    /// # Ok::<(), xlat::Error>(())
    /// ```
    #[must_use]
    pub fn line_ends(&self) -> LineEnds {
        self.line_ends
    }

    /// The lines that [`Step::Mojibake`](crate::text::Step::Mojibake) would repair. If the whole
    /// text is surely one code page that was read as another, they are all its lines beyond ASCII.
    ///
    /// ```
    /// let report = xlat::scan::Scanner::new().scan("a\nOrlÃ©ans\nÃ©tÃ©\n".as_bytes())?;
    /// assert_eq!(report.garbled().map(|lines| (lines.count, lines.line)), Some((2, 2)));
    /// # Ok::<(), xlat::Error>(())
    /// ```
    #[must_use]
    pub fn garbled(&self) -> Option<Occurrences> {
        Some(self.damage.garbled()?.1)
    }

    /// The lines from which [`Step::AnsiCodes`](crate::text::Step::AnsiCodes) would delete
    /// something.
    ///
    /// ```
    /// let report = xlat::scan::Scanner::new().scan(&b"\x1B[32mok\x1B[0m\n"[..])?;
    /// assert_eq!(report.escape_codes().map(|lines| lines.count), Some(1));
    /// # Ok::<(), xlat::Error>(())
    /// ```
    #[must_use]
    pub fn escape_codes(&self) -> Option<Occurrences> {
        self.damage.escape_codes
    }

    /// The lines of JSON with an escape that is only half of a pair of UTF-16, as a cut emoji
    /// leaves.
    ///
    /// ```
    /// let report = xlat::scan::Scanner::new().scan(&br#"["cut \ud83d"]"#[..])?;
    /// assert_eq!(report.lone_surrogates().map(|lines| lines.column), Some(7));
    /// # Ok::<(), xlat::Error>(())
    /// ```
    #[must_use]
    pub fn lone_surrogates(&self) -> Option<Occurrences> {
        self.damage.lone_surrogates
    }

    /// Each byte that is part of no valid character, in order of value.
    ///
    /// ```
    /// let report = xlat::scan::Scanner::new().scan(&b"\xE9t\xE9"[..])?;
    /// assert!(report.invalid_bytes().map(|(byte, found)| (byte, found.count)).eq([(0xE9, 2)]));
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn invalid_bytes(&self) -> impl Iterator<Item = (u8, Occurrences)> {
        self.items.iter().map_while(|&(item, found)| Some((item.as_byte()?, found)))
    }

    /// Each character in code point order. Printable ASCII, tab, LF and CR are left out, unless
    /// [`Scanner::all`](super::Scanner::all) is set.
    ///
    /// ```
    /// let report = xlat::scan::Scanner::new().scan("naïve\0\n".as_bytes())?;
    /// assert!(report.chars().map(|(character, _)| character).eq(['\0', 'ï']));
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn chars(&self) -> impl Iterator<Item = (char, Occurrences)> {
        self.items.iter().filter_map(|&(item, found)| Some((item.as_char()?, found)))
    }
}
