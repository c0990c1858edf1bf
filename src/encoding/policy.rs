//! What becomes of bytes and characters that an encoding lacks.

/// What becomes of bytes that are not valid in the input's encoding.
///
/// ```
/// use xlat::text::{Invalid, Text};
///
/// let filter = Text::new().invalid(Invalid::Replace).compile()?;
/// assert_eq!(filter.apply(b"caf\xE9")?, "caf\u{FFFD}".as_bytes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Invalid {
    /// The filter stops, and says where they are.
    #[default]
    Error,
    /// They are left out.
    Drop,
    /// U+FFFD stands for each maximal invalid part, as in a web browser.
    Replace,
    /// They pass through every step. This is only for UTF-8: in a source that a byte order mark
    /// makes UTF-16 or UTF-32, they are an error.
    Keep,
}

/// The choices of [`Invalid`], and two that are only for this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnInvalid {
    Error,
    Drop,
    Replace,
    Keep,
    /// They are kept in UTF-8, and replaced in any other encoding.
    KeepOrReplace,
    /// Each byte becomes a [tag](super::tag), for a later stage to count.
    Tag,
}

impl From<Invalid> for OnInvalid {
    fn from(invalid: Invalid) -> OnInvalid {
        match invalid {
            Invalid::Error => OnInvalid::Error,
            Invalid::Drop => OnInvalid::Drop,
            Invalid::Replace => OnInvalid::Replace,
            Invalid::Keep => OnInvalid::Keep,
        }
    }
}

/// What becomes of a character that the output's encoding lacks.
///
/// ```
/// use xlat::text::{Text, Unmappable};
///
/// let filter = Text::new().encode_to("latin1".parse()?).unmappable(Unmappable::Ascii).compile()?;
/// assert_eq!(filter.apply("Łódź".as_bytes())?, b"L\xF3dz");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unmappable {
    /// The filter stops, and says where it is.
    #[default]
    Error,
    /// It is left out.
    Drop,
    /// A `?` stands for it.
    Replace,
    /// It is spelled as [`Step::Ascii`](crate::text::Step::Ascii) does.
    Ascii,
}
