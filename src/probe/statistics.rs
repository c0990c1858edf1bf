//! Knowing binary data and EBCDIC by which bytes they have.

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
    pub(crate) fn of_bytes(bytes: &[u8]) -> Controls {
        let mut controls = Controls::default();
        // Most samples have none, and this loop is compiled to vectors.
        if bytes.iter().fold(false, |any, &byte| any | is_control(byte)) {
            bytes.iter().for_each(|&byte| controls.add(byte.into(), 1));
        }
        controls
    }

    /// Any other character than those controls is left out.
    pub(crate) fn add(&mut self, character: char, count: u64) {
        if u8::try_from(character).is_ok_and(is_control) {
            self.kinds |= 1 << u32::from(character);
            self.count += count;
        }
    }

    pub(crate) fn any(self) -> bool {
        self.count > 0
    }

    pub(crate) fn has_nul(self) -> bool {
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
pub(crate) fn starts_as_binary(sample: &[u8]) -> bool {
    let controls = Controls::of_bytes(&sample[..sample.len().min(HEADER_LEN)]);
    controls.has_nul() && controls.kinds.count_ones() >= 2
}

/// EBCDIC has no 0x0A, and its letters and digits are bytes from 0x81 up whose low half is 0 to 9.
pub(crate) fn looks_like_ebcdic(sample: &[u8]) -> bool {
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
