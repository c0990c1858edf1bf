//! The first bytes of compressed and packed formats, which are no text.
//!
//! The table is written out, and no crate's, because a stream must also know whether its first few
//! bytes could still become a signature: if not, they are passed on at once.

use std::sync::LazyLock;

use super::mark::could_become;

/// The bytes of the longest signature.
pub(super) const MAX_SIGNATURE_LEN: usize = 10;

/// Each format's name, with one of its signatures.
static SIGNATURES: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    let fixed: [(&str, &[u8]); 12] = [
        ("gzip", b"\x1F\x8B\x08"),
        ("xz", b"\xFD7zXZ\0"),
        ("zstd", b"\x28\xB5\x2F\xFD"),
        // A skippable frame, with which pzstd starts.
        ("zstd", b"\x50\x2A\x4D\x18"),
        ("lz4", b"\x04\x22\x4D\x18"),
        ("lz4", b"\x02\x21\x4C\x18"),
        ("zip", b"PK\x03\x04"),
        ("zip", b"PK\x05\x06"),
        ("zip", b"PK\x07\x08"),
        ("7z", b"7z\xBC\xAF\x27\x1C"),
        ("PNG", b"\x89PNG\r\n\x1A\n"),
        ("JPEG", b"\xFF\xD8\xFF"),
    ];
    let mut signatures = Vec::from(fixed.map(|(name, bytes)| (name, bytes.to_vec())));
    // `BZh` alone may be text. A level follows it, and then a block or the end of the stream.
    for level in b'1'..=b'9' {
        for next in [b"1AY&SY", b"\x17\x72\x45\x38\x50\x90"] {
            signatures.push(("bzip2", [b"BZh", &[level][..], next].concat()));
        }
    }
    signatures
});

/// The name of the format whose signature `bytes` start with.
pub(crate) fn format_starting(bytes: &[u8]) -> Option<&'static str> {
    SIGNATURES.iter().find(|(_, signature)| bytes.starts_with(signature)).map(|&(name, _)| name)
}

/// Whether more bytes could make a signature of `bytes`.
pub(super) fn is_unfinished(bytes: &[u8]) -> bool {
    SIGNATURES.iter().any(|(_, signature)| could_become(bytes, signature))
}
