//! The fixed bytes by which an input is known: byte order marks, and the signatures of formats.
//!
//! The `infer` crate knows many formats, but takes any text that starts with `BM` or `MZ` for one.
//! So it is asked only about a sample that is binary in any case. The tables here have the formats
//! that it lacks, and those whose sample may look like text.

use std::fmt;

use infer::MatcherType;

use crate::encoding::{Bom, Encoding};

/// A file format that is no text. It displays as its name, such as `gzip` or `image/gif`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) container: Option<Container>,
}

/// How a format holds other files, which may be text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Container {
    /// One file, which the program of the format's name unpacks.
    Compressed,
    Archive,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

const fn compressed(name: &'static str) -> Format {
    Format { name, container: Some(Container::Compressed) }
}

const fn archive(name: &'static str) -> Format {
    Format { name, container: Some(Container::Archive) }
}

const fn other(name: &'static str) -> Format {
    Format { name, container: None }
}

pub(crate) const MAX_PACKED_SIGNATURE_LEN: usize = 10;

/// In a signature of [`PACKED`], this byte stands for a digit from 1 to 9.
const DIGIT: u8 = b'#';

/// The formats that are known by so few bytes that a decoder can wait for all of them.
const PACKED: [(&[u8], Format); 14] = [
    (b"\x1F\x8B\x08", compressed("gzip")),
    (b"\xFD7zXZ\0", compressed("xz")),
    (b"\x28\xB5\x2F\xFD", compressed("zstd")),
    // A skippable frame, with which pzstd starts.
    (b"\x50\x2A\x4D\x18", compressed("zstd")),
    (b"\x04\x22\x4D\x18", compressed("lz4")),
    (b"\x02\x21\x4C\x18", compressed("lz4")),
    // `BZh` alone may be text. A level follows it, and then a block or the end of the stream.
    (b"BZh#1AY&SY", compressed("bzip2")),
    (b"BZh#\x17\x72\x45\x38\x50\x90", compressed("bzip2")),
    (b"PK\x03\x04", archive("zip")),
    (b"PK\x05\x06", archive("zip")),
    (b"PK\x07\x08", archive("zip")),
    (b"7z\xBC\xAF\x27\x1C", archive("7z")),
    (b"\x89PNG\r\n\x1A\n", other("PNG")),
    (b"\xFF\xD8\xFF", other("JPEG")),
];

/// The byte order mark that an input starts with. `FF FE 00 00` is that of UTF-32, unless the
/// `named` encoding says that it is UTF-16 and a NUL.
pub(crate) fn bom(start: &[u8], named: Encoding) -> Option<Bom> {
    let found = Bom::ALL.into_iter().find(|bom| start.starts_with(bom.bytes()))?;
    Some(if found == Bom::Utf32Le && named.unit_len() == 2 { Bom::Utf16Le } else { found })
}

/// Whether more bytes could change what [`bom`] says of `start`.
pub(crate) fn may_become_bom(start: &[u8]) -> bool {
    Bom::ALL.iter().any(|bom| start.len() < bom.bytes().len() && bom.bytes().starts_with(start))
}

pub(crate) fn packed_format(start: &[u8]) -> Option<Format> {
    let matches = |signature: &[u8]| start.len() >= signature.len() && agree(signature, start);
    PACKED.iter().find(|(signature, _)| matches(signature)).map(|&(_, format)| format)
}

/// Whether more bytes could change what [`packed_format`] says of `start`.
pub(crate) fn may_become_packed(start: &[u8]) -> bool {
    PACKED.iter().any(|(signature, _)| start.len() < signature.len() && agree(signature, start))
}

/// Whether the two are alike as far as both reach.
fn agree(signature: &[u8], start: &[u8]) -> bool {
    signature.iter().zip(start).all(|(&wanted, &byte)| match wanted {
        DIGIT => matches!(byte, b'1'..=b'9'),
        _ => byte == wanted,
    })
}

/// The format of `sample`, if it has a signature with which no text starts.
pub(super) fn sure_format(sample: &[u8]) -> Option<Format> {
    const TAR_MAGIC_OFFSET: usize = 257;
    let starts = |signature: &[u8]| sample.starts_with(signature);
    let after_tar_name = sample.get(TAR_MAGIC_OFFSET..).unwrap_or_default();
    let format = match sample {
        _ if after_tar_name.starts_with(b"ustar\0") => archive("tar"),
        _ if after_tar_name.starts_with(b"ustar  \0") => archive("tar"),
        _ if starts(b"!<arch>\n") => archive("ar"),
        _ if starts(b"SQLite format 3\0") => other("SQLite"),
        _ if starts(b"\x7FELF") => other("ELF"),
        _ if starts(b"PAR1\x15") => other("Parquet"),
        _ if starts(b"DIRC\0\0\0") => other("git index"),
        _ if starts(b"PACK\0\0\0\x02") => other("git pack"),
        _ if starts(b"# v2 git bundle\n") || starts(b"# v3 git bundle\n") => other("git bundle"),
        _ if starts(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1") => other("Office"),
        [b'%', b'P', b'D', b'F', b'-', b'1'..=b'9', b'.', ..] => other("PDF"),
        [b'I', b'D', b'3', 2..=4, 0, ..] => other("MP3"),
        _ => return packed_format(sample),
    };
    Some(format)
}

/// The format of a `sample` that is binary. Its name is a media type, such as `image/gif`.
pub(super) fn likely_format(sample: &[u8]) -> Option<Format> {
    let found = infer::get(sample).filter(|found| found.matcher_type() != MatcherType::Text)?;
    Some(other(found.mime_type()))
}
