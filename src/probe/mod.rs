//! What an input is, judged from a *sample* of its first bytes. Nothing here reads or writes.
//!
//! This is the only place that looks for a byte order mark, a signature or the look of an encoding.
//! It says what an input is, and its callers decide what to do about that.

pub(crate) mod declaration;
pub mod guess;
pub(crate) mod signature;
mod wide;

use memchr::memmem;

pub(crate) use self::signature::{
    Format, MAX_PACKED_SIGNATURE_LEN, bom, may_become_bom, may_become_packed, packed_format,
};
use crate::encoding::{Bom, Encoding};

/// The most bytes of an input that are its sample.
pub(crate) const SAMPLE_LEN: usize = 8 * 1024;

/// What a sample says of its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Probe {
    pub(crate) content: Content,
    pub(crate) bom: Option<Bom>,
    pub(crate) has_nul: bool,
    /// Whether a file that nobody has named is to be taken for text. That allows less doubt than
    /// [`Content::Text`]: a short binary file may be mostly strings, as a message catalogue is.
    pub(crate) is_likely_text: bool,
    pub(crate) opening: Opening,
}

/// What the first characters of a text suggest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    Markup,
    Json,
    Other,
    /// The text is blank so far, or may yet prove to be JSON.
    Undecided,
}

impl Opening {
    /// Leaving out NULs lets it read UTF-16 and UTF-32 too.
    pub(crate) fn of(start: &[u8]) -> Opening {
        let text = &start[bom(start, Encoding::UTF_8).map_or(0, |bom| bom.bytes().len())..];
        let mut printable =
            text.iter().copied().filter(|&byte| byte != 0 && !byte.is_ascii_whitespace());
        match [(); 3].map(|()| printable.next().unwrap_or(0)) {
            [b'<', ..] => Opening::Markup,
            [b'{' | b'[', b'"', _] | [b'[', b'{', b'"'] => Opening::Json,
            [0, ..] | [b'{' | b'[', 0, _] | [b'[', b'{', 0] => Opening::Undecided,
            _ => Opening::Other,
        }
    }
}

/// What an input is, judged from its first 8 KiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    /// Text in ASCII, in UTF-8, or in another encoding that shares ASCII. It may have a few NULs.
    Text,
    /// Text in this form of UTF-16 or UTF-32, by its byte order mark or by its look.
    Wide(Encoding),
    /// Text with the escape sequences of ISO-2022-JP.
    Iso2022Jp,
    /// Text with the escape sequences of ISO-2022-KR.
    Iso2022Kr,
    /// Text in one of the code pages of EBCDIC.
    Ebcdic,
    /// Data with the signature of a format that is no text.
    Format(Format),
    /// Data with no signature, but with far more control bytes than a text has.
    Binary,
}

impl Content {
    /// The format, if the input has the signature of one.
    pub(crate) fn format(self) -> Option<Format> {
        match self {
            Content::Format(format) => Some(format),
            _ => None,
        }
    }
}

impl Probe {
    /// `start` is the start of an input, of which only the sample counts. `named` is the encoding
    /// that the user has given for it, or else UTF-8.
    pub(crate) fn of(start: &[u8], named: Encoding) -> Probe {
        let sample = &start[..start.len().min(SAMPLE_LEN)];
        let controls = Controls::of_bytes(sample);
        let bom = bom(sample, named);
        let opening = Opening::of(sample);
        let (content, has_nul) = (content(sample, bom, controls), controls.has_nul());
        let is_likely_text = match content {
            Content::Format(_) | Content::Binary => false,
            Content::Text => !has_nul || controls.kinds.count_ones() < 3 || is_utf8(sample),
            Content::Wide(_) | Content::Iso2022Jp | Content::Iso2022Kr | Content::Ebcdic => true,
        };
        Probe { content, bom, has_nul, is_likely_text, opening }
    }
}

/// The surer signs come first.
fn content(sample: &[u8], bom: Option<Bom>, controls: Controls) -> Content {
    if let Some(bom) = bom.filter(|bom| bom.is_wide()) {
        return Content::Wide(bom.encoding());
    }
    if let Some(format) = signature::sure_format(sample) {
        return Content::Format(format);
    }
    let looks_binary = controls.look_binary(sample.len() as u64, || !is_utf8(sample));
    if bom.is_none()
        && controls.any()
        && let Some(encoding) = wide::encoding_by_look(sample)
        && !(looks_binary && has_zeros_in_header(sample, encoding))
    {
        return Content::Wide(encoding);
    }
    if (looks_binary || starts_as_binary(sample))
        && let Some(format) = signature::likely_format(sample)
    {
        return Content::Format(format);
    }
    match iso_2022(sample).filter(|_| sample.is_ascii()) {
        Some(content) => content,
        None if bom.is_none() && looks_like_ebcdic(sample) => Content::Ebcdic,
        None if looks_binary => Content::Binary,
        None => Content::Text,
    }
}

/// A character that the end of the sample cuts does not count.
pub(crate) fn is_utf8(sample: &[u8]) -> bool {
    str::from_utf8(sample).err().is_none_or(|error| error.error_len().is_none())
}

/// The form of ISO-2022 that the first escape sequence in `bytes` names. The `ESC ( B` with which
/// these encodings switch back is no sign, since terminals use it too.
fn iso_2022(bytes: &[u8]) -> Option<Content> {
    memmem::find_iter(bytes, b"\x1B$").find_map(|at| match bytes[at..] {
        [0x1B, b'$', b'B' | b'@', ..] => Some(Content::Iso2022Jp),
        [0x1B, b'$', b')', b'C', ..] => Some(Content::Iso2022Kr),
        _ => None,
    })
}

/// A binary header shows itself within so many bytes.
const HEADER_LEN: usize = 64;

/// A count of the control characters of ASCII, but for tab, LF and CR.
#[derive(Clone, Copy, Default)]
pub(crate) struct Controls {
    /// A bit for each control that has been seen.
    kinds: u32,
    count: u64,
}

impl Controls {
    fn of_bytes(bytes: &[u8]) -> Controls {
        Controls::default().with_bytes(bytes)
    }

    pub(crate) fn with_bytes(mut self, bytes: &[u8]) -> Controls {
        // Most samples have none, and this loop is compiled to vectors.
        if bytes.iter().fold(false, |any, &byte| any | is_control(byte)) {
            bytes.iter().for_each(|&byte| self.add(byte.into(), 1));
        }
        self
    }

    /// Any other character than those controls is left out.
    pub(crate) fn add(&mut self, character: char, count: u64) {
        if u8::try_from(character).is_ok_and(is_control) {
            self.kinds |= 1 << u32::from(character);
            self.count += count;
        }
    }

    fn any(self) -> bool {
        self.count > 0
    }

    fn has_nul(self) -> bool {
        self.kinds & 1 != 0
    }

    /// Whether these are too many, and of too many kinds, for a text of `len` bytes. A text has
    /// few kinds, even where they are its padding, its delimiters or its colours.
    pub(crate) fn look_binary(self, len: u64, has_invalid_bytes: impl Fn() -> bool) -> bool {
        let are_one_in = |share: u64| self.count * share >= len;
        match self.kinds.count_ones() {
            0 => false,
            8.. if are_one_in(50) => self.has_nul() || has_invalid_bytes(),
            3.. if are_one_in(10) => self.has_nul(),
            _ => self.has_nul() && (self.count == len || are_one_in(2) && has_invalid_bytes()),
        }
    }
}

fn is_control(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r')
}

/// Whether the first bytes have a NUL and another control, as the numbers in a header do.
fn starts_as_binary(sample: &[u8]) -> bool {
    let controls = Controls::of_bytes(&sample[..sample.len().min(HEADER_LEN)]);
    controls.has_nul() && controls.kinds.count_ones() >= 2
}

/// Whether the first bytes would be several NULs in this wide encoding. Compiled Python can look
/// like UTF-16 otherwise.
fn has_zeros_in_header(sample: &[u8], encoding: Encoding) -> bool {
    let units = sample[..sample.len().min(HEADER_LEN)].chunks_exact(encoding.unit_len());
    units.filter(|unit| unit.iter().all(|&byte| byte == 0)).count() >= 2
}

/// EBCDIC has no 0x0A, and its letters and digits are bytes from 0x81 up whose low half is 0 to 9.
fn looks_like_ebcdic(sample: &[u8]) -> bool {
    if sample.contains(&b'\n') {
        return false;
    }
    let (mut strays, mut letters) = (0, 0);
    let mut kinds_of_letters: u128 = 0;
    for &byte in sample.utf8_chunks().flat_map(|chunk| chunk.invalid()) {
        strays += 1;
        if byte & 0x0F <= 9 {
            letters += 1;
            kinds_of_letters |= 1 << (byte & 0x7F);
        }
    }
    strays >= sample.len() / 10 && letters >= strays * 9 / 10 && kinds_of_letters.count_ones() >= 10
}
