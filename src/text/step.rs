//! The steps that need no table of the user's.

/// One change to a text. Newer Unicode data may change a result.
///
/// ```
/// use xlat::text::{Step, Text};
///
/// let filter = Text::new().step(Step::Nfkc).step(Step::Unaccent).step(Step::Lower).compile()?;
/// assert_eq!(filter.apply("Ｃafé".as_bytes())?, b"cafe");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Makes every line end LF. A lone CR is a line end too, and up to four CRs before an LF are
    /// one line end with it.
    Lf,
    /// Makes every line end CRLF. The line ends are those of `Lf`.
    Crlf,
    /// Makes the quotation marks U+2018 to U+201F straight.
    Quotes,
    /// Makes each space separator, such as the no-break space, one plain space.
    Spaces,
    /// Makes each hyphen, dash and minus sign a `-`.
    Dashes,
    /// Deletes soft hyphens, zero-width spaces, marks of direction and the like. Joiners, variation
    /// selectors and tags stay.
    Invisible,
    /// Deletes the control characters, but for tab, LF, CR and U+0085.
    Controls,
    /// Unicode's full mapping to lower case, for no particular language.
    Lower,
    /// Unicode's full mapping to upper case, for no particular language.
    Upper,
    /// Unicode's full case folding, for comparing.
    Fold,
    /// Normalisation form C: letters and their accents are composed.
    Nfc,
    /// Normalisation form D: letters and their accents are taken apart.
    Nfd,
    /// As `Nfc`, and ligatures, wide forms and the like become plain.
    Nfkc,
    /// As `Nfd`, and ligatures, wide forms and the like become plain.
    Nfkd,
    /// Takes the accents and strokes from Latin and Greek letters.
    Unaccent,
    /// Spells every character in ASCII. After a digit, a fraction gets a space before it and an
    /// exponent a `^`, as in `1 1/2` and `10^3`.
    Ascii,
}
