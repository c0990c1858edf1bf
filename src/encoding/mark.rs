//! Byte order marks.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Mark {
    const ALL: [Mark; 3] = [Mark::Utf8, Mark::Utf16Le, Mark::Utf16Be];

    /// The bytes of the longest one.
    pub(crate) const MAX_LEN: usize = 3;

    /// The mark that `bytes` start with.
    pub(crate) fn starting(bytes: &[u8]) -> Option<Mark> {
        Mark::ALL.into_iter().find(|mark| bytes.starts_with(mark.bytes()))
    }

    /// Whether more bytes could make a mark of `bytes`.
    pub(super) fn is_unfinished(bytes: &[u8]) -> bool {
        let mut marks = Mark::ALL.into_iter().map(Mark::bytes);
        marks.any(|mark| mark.len() > bytes.len() && mark.starts_with(bytes))
    }

    pub(super) fn bytes(self) -> &'static [u8] {
        match self {
            Mark::Utf8 => b"\xEF\xBB\xBF",
            Mark::Utf16Le => b"\xFF\xFE",
            Mark::Utf16Be => b"\xFE\xFF",
        }
    }

    pub(crate) fn is_utf16(self) -> bool {
        matches!(self, Mark::Utf16Le | Mark::Utf16Be)
    }

    pub(super) fn encoding(self) -> &'static encoding_rs::Encoding {
        match self {
            Mark::Utf8 => encoding_rs::UTF_8,
            Mark::Utf16Le => encoding_rs::UTF_16LE,
            Mark::Utf16Be => encoding_rs::UTF_16BE,
        }
    }
}
