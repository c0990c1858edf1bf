//! The tables that need no file.

use std::{fmt, str::FromStr};

use super::error::ParseNameError;
use crate::engine::line_ends::{self, MAX_CRS};

listed_enum! {
    /// A built-in table. It displays as its name, and parses from that.
    ///
    /// ```
    /// use xlat::map::Builtin;
    ///
    /// assert_eq!(Builtin::Rot13.to_string(), "rot13");
    /// assert_eq!("rot13".parse(), Ok(Builtin::Rot13));
    /// assert!(Builtin::ALL.contains(&Builtin::Lf));
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Builtin {
        /// Rotates the Latin letters by 13.
        Rot13,
        /// Rotates the visible ASCII characters by 47.
        Rot47,
        /// Mirrors the Latin alphabet.
        Atbash,
        /// The IUPAC complement of nucleotides. Case is kept, and U becomes A.
        Dna,
        /// Makes every line end CRLF. Up to four CRs before an LF are one line end with it.
        Crlf,
        /// Makes every line end LF. Up to four CRs before an LF are one line end with it.
        Lf,
        /// Makes the quotation marks U+2018 to U+201F straight.
        Quotes,
    }
}

impl Builtin {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Builtin::Rot13 => "rot13",
            Builtin::Rot47 => "rot47",
            Builtin::Atbash => "atbash",
            Builtin::Dna => "dna",
            Builtin::Crlf => "crlf",
            Builtin::Lf => "lf",
            Builtin::Quotes => "quotes",
        }
    }

    /// Each key with its value.
    pub(super) fn pairs(self) -> Vec<(String, String)> {
        match self {
            Builtin::Rot13 => in_both_cases(zip('A'..='Z', ('A'..='Z').cycle().skip(13))),
            Builtin::Rot47 => zip('!'..='~', ('!'..='~').cycle().skip(47)),
            Builtin::Atbash => in_both_cases(zip('A'..='Z', ('A'..='Z').rev())),
            // S, W and N are their own complements.
            Builtin::Dna => in_both_cases(zip("ACGTURYKMBDHV".chars(), "TGCAAYRMKVHDB".chars())),
            Builtin::Crlf => line_ends_to("\r\n").collect(),
            Builtin::Lf => line_ends_to("\n").filter(|(key, value)| key != value).collect(),
            Builtin::Quotes => {
                let pair =
                    |quote: char| Some((quote.into(), Builtin::straight_quote(quote)?.into()));
                ('\u{2018}'..).map_while(pair).collect()
            }
        }
    }

    /// What [`Builtin::Quotes`] makes of `character`.
    pub(crate) fn straight_quote(character: char) -> Option<&'static str> {
        match character {
            '\u{2018}'..='\u{201B}' => Some("'"),
            '\u{201C}'..='\u{201F}' => Some("\""),
            _ => None,
        }
    }
}

fn zip(
    keys: impl Iterator<Item = char>,
    values: impl Iterator<Item = char>,
) -> Vec<(String, String)> {
    keys.map(String::from).zip(values.map(String::from)).collect()
}

fn in_both_cases(capitals: Vec<(String, String)>) -> Vec<(String, String)> {
    let small = capitals.iter().map(|(key, value)| (key.to_lowercase(), value.to_lowercase()));
    [small.collect(), capitals].concat()
}

fn line_ends_to(value: &str) -> impl Iterator<Item = (String, String)> {
    line_ends::spellings(MAX_CRS).map(|key| (key, value.to_owned()))
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Builtin {
    type Err = ParseNameError;

    fn from_str(name: &str) -> Result<Builtin, ParseNameError> {
        let found = Builtin::ALL.iter().find(|builtin| builtin.name() == name);
        found.copied().ok_or_else(|| ParseNameError::new("built-in table", name, Builtin::ALL))
    }
}
