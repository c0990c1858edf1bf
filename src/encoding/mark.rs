//! Byte order marks.

use crate::kernels::ByteOrder;

/// Those of UTF-32, which is not read. The first starts as that of UTF-16LE does.
pub(super) const UTF32_MARKS: [&[u8]; 2] = [b"\xFF\xFE\0\0", b"\0\0\xFE\xFF"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Mark {
    pub(crate) const ALL: [Mark; 3] = [Mark::Utf8, Mark::Utf16Le, Mark::Utf16Be];

    /// The bytes of the longest one.
    pub(crate) const MAX_LEN: usize = 3;

    /// The mark that `bytes` start with.
    pub(crate) fn starting(bytes: &[u8]) -> Option<Mark> {
        Mark::ALL.into_iter().find(|mark| bytes.starts_with(mark.bytes()))
    }

    /// Whether more bytes could make a mark of `bytes`.
    pub(super) fn is_unfinished(bytes: &[u8]) -> bool {
        Mark::ALL.into_iter().any(|mark| could_become(bytes, mark.bytes()))
    }

    pub(super) fn bytes(self) -> &'static [u8] {
        match self {
            Mark::Utf8 => b"\xEF\xBB\xBF",
            Mark::Utf16Le => b"\xFF\xFE",
            Mark::Utf16Be => b"\xFE\xFF",
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_utf16(self) -> bool {
        self.utf16_order().is_some()
    }

    /// The byte order that it gives to UTF-16.
    pub(super) fn utf16_order(self) -> Option<ByteOrder> {
        match self {
            Mark::Utf8 => None,
            Mark::Utf16Le => Some(ByteOrder::Little),
            Mark::Utf16Be => Some(ByteOrder::Big),
        }
    }
}

/// Whether more bytes could make `whole` of `bytes`.
pub(super) fn could_become(bytes: &[u8], whole: &[u8]) -> bool {
    whole.len() > bytes.len() && whole.starts_with(bytes)
}
