//! Byte order marks (BOMs).

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bom {
    Utf8,
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
}

impl Bom {
    /// The longest come first, because the BOM of UTF-32LE starts with that of UTF-16LE.
    pub(crate) const ALL: [Bom; 5] =
        [Bom::Utf32Le, Bom::Utf32Be, Bom::Utf8, Bom::Utf16Le, Bom::Utf16Be];

    pub(crate) const MAX_LEN: usize = 4;

    pub(crate) fn bytes(self) -> &'static [u8] {
        match self {
            Bom::Utf8 => b"\xEF\xBB\xBF",
            Bom::Utf16Le => b"\xFF\xFE",
            Bom::Utf16Be => b"\xFE\xFF",
            Bom::Utf32Le => b"\xFF\xFE\0\0",
            Bom::Utf32Be => b"\0\0\xFE\xFF",
        }
    }

    /// Whether it belongs to UTF-16 or UTF-32.
    pub(crate) fn is_wide(self) -> bool {
        self != Bom::Utf8
    }
}
