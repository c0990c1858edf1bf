//! What an input is, judged from a *sample* of its first bytes. Nothing here reads or writes.
//!
//! This is the only place that looks for a byte order mark, a signature or the look of an encoding.
//! It says what an input is, and its callers decide what to do about that.

mod signature;
mod statistics;
#[cfg(feature = "cli")]
mod utf8_evidence;
mod wide;

use memchr::memmem;

#[cfg(feature = "cli")]
pub(crate) use self::{signature::Container, utf8_evidence::Utf8Evidence};
pub(crate) use self::{
    signature::{
        Format, MAX_PACKED_SIGNATURE_LEN, bom, may_become_bom, may_become_packed, packed_format,
    },
    statistics::Controls,
};
use crate::encoding::{Bom, Encoding};

/// The most bytes of an input that are its sample.
pub(crate) const SAMPLE_LEN: usize = 8 * 1024;

/// What a sample says of its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Probe {
    pub(crate) kind: Kind,
    pub(crate) bom: Option<Bom>,
    pub(crate) has_nul: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// It has the signature of a format that is no text.
    Format(Format),
    /// UTF-16 or UTF-32, by its byte order mark or by its look.
    Wide(Encoding),
    /// Seven-bit text whose escape sequences switch to another script.
    Iso2022(Iso2022),
    Ebcdic,
    /// It has no signature, but far more control bytes than a text has.
    Binary,
    /// ASCII, UTF-8, or another encoding that shares ASCII. It may have a few NULs.
    Text,
}

#[cfg(any(feature = "cli", test))]
impl Kind {
    pub(crate) fn format(self) -> Option<Format> {
        match self {
            Kind::Format(format) => Some(format),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Iso2022 {
    Japanese,
    Korean,
}

impl Probe {
    /// `start` is the start of an input, of which only the sample counts. `named` is the encoding
    /// that the user has given for it, or else UTF-8.
    pub(crate) fn of(start: &[u8], named: Encoding) -> Probe {
        let sample = &start[..start.len().min(SAMPLE_LEN)];
        let controls = Controls::of_bytes(sample);
        let bom = bom(sample, named);
        Probe { kind: kind(sample, bom, controls), bom, has_nul: controls.has_nul() }
    }
}

/// The surer signs come first.
fn kind(sample: &[u8], bom: Option<Bom>, controls: Controls) -> Kind {
    if let Some(bom) = bom.filter(|bom| bom.is_wide()) {
        return Kind::Wide(Encoding::of_bom(bom));
    }
    if let Some(format) = signature::sure_format(sample) {
        return Kind::Format(format);
    }
    if bom.is_none()
        && controls.any()
        && let Some(encoding) = wide::encoding_by_look(sample)
    {
        return Kind::Wide(encoding);
    }
    let looks_binary = controls.look_binary(sample.len() as u64, || !is_utf8(sample));
    if (looks_binary || statistics::starts_as_binary(sample))
        && let Some(format) = signature::likely_format(sample)
    {
        return Kind::Format(format);
    }
    match iso_2022(sample) {
        Some(variant) => Kind::Iso2022(variant),
        None if bom.is_none() && statistics::looks_like_ebcdic(sample) => Kind::Ebcdic,
        None if looks_binary => Kind::Binary,
        None => Kind::Text,
    }
}

/// A character that the end of the sample cuts does not count.
fn is_utf8(sample: &[u8]) -> bool {
    str::from_utf8(sample).err().is_none_or(|error| error.error_len().is_none())
}

/// The `ESC ( B` with which these encodings switch back is no sign, since terminals use it too.
fn iso_2022(sample: &[u8]) -> Option<Iso2022> {
    let variant = |escape: usize| match sample[escape + 2..] {
        [b'B' | b'@', ..] => Some(Iso2022::Japanese),
        [b')', b'C', ..] => Some(Iso2022::Korean),
        _ => None,
    };
    memmem::find_iter(sample, b"\x1B$").find_map(variant).filter(|_| sample.is_ascii())
}
