//! Letting EBCDIC be judged as other code pages are.
//!
//! Its pages agree on the digits, the letters of English and some punctuation. Those bytes become
//! their ASCII, and each of the others gets a *stand-in* from 0x80 up.

use std::sync::LazyLock;

use crate::{
    encoding::{CodePage, Encoding, Scheme},
    kernels::ByteMap,
    probe::Content,
};

const BLANK: u8 = 0x40;
/// The line end of z/OS, and that of other systems.
const NEW_LINE: u8 = 0x15;
const LINE_FEED: u8 = 0x25;
/// Those two, tab, CR, and the substitute for a character that was lost.
const PLAIN_CONTROLS: [u8; 5] = [NEW_LINE, LINE_FEED, 0x05, 0x0D, 0x3F];

/// For each byte, its ASCII or its stand-in. Controls become blanks, or line ends.
pub(super) static AS_IF_ASCII: LazyLock<ByteMap> = LazyLock::new(|| {
    let of_page = |encoding: Encoding| match encoding.scheme() {
        Scheme::CodePage(page @ CodePage::Ebcdic(_)) => Some(page.characters()),
        _ => None,
    };
    let pages = Vec::from_iter(Encoding::all().filter_map(of_page));
    let mut stand_ins = 0x80..=u8::MAX;
    let table: [u8; 256] = std::array::from_fn(|byte| match pages[0][byte] {
        Some('\n' | '\u{85}') => b'\n',
        Some(control) if control.is_control() => b' ',
        Some(ascii @ ' '..='~') if pages.iter().all(|page| page[byte] == Some(ascii)) => {
            ascii as u8
        }
        _ => stand_ins.next().expect("the pages agree on enough bytes"),
    });
    ByteMap::new(|byte| table[usize::from(byte)])
});

/// The byte that has this stand-in, or else a blank.
pub(super) fn original(stand_in: u8) -> u8 {
    static ORIGINALS: LazyLock<[u8; 256]> = LazyLock::new(|| {
        let mut originals = [BLANK; 256];
        (0..=u8::MAX).for_each(|byte| originals[usize::from(AS_IF_ASCII.get(byte))] = byte);
        originals
    });
    ORIGINALS[usize::from(stand_in)]
}

/// Whether a guess takes `sample` for EBCDIC. The probe wants many different letters for that,
/// which a short text, a table of figures or a Greek text lacks. Those still have EBCDIC's blanks
/// and line ends, and none of ASCII's, but for a last one that an editor has added.
pub(super) fn is_likely(sample: &[u8], content: Content) -> bool {
    if content == Content::Ebcdic {
        return true;
    }
    let sample = sample.trim_ascii_end();
    if memchr::memchr2(b'\n', b' ', sample).is_some() || str::from_utf8(sample).is_ok() {
        return false;
    }
    let count = |test: fn(u8) -> bool| sample.iter().filter(|&&byte| test(byte)).count();
    let blanks = count(|byte| matches!(byte, BLANK | NEW_LINE | LINE_FEED));
    let plain = count(|byte| AS_IF_ASCII.get(byte).is_ascii_graphic());
    let controls = count(|byte| byte < BLANK) - count(|byte| PLAIN_CONTROLS.contains(&byte));
    let has_words =
        blanks * 20 >= sample.len() && (blanks >= 8 || (plain + blanks) * 4 >= sample.len() * 3);
    controls <= sample.len() / 100 && (has_words || sample.ends_with(&[NEW_LINE]))
}

pub(super) fn has_lf(page: Encoding) -> bool {
    matches!(page.scheme(), Scheme::CodePage(CodePage::EbcdicWithLf(_)))
}

/// The form of `page` in which the lines of `sample` end with LF.
pub(super) fn for_line_ends(page: Encoding, sample: &[u8]) -> Encoding {
    let ends_as_z_os = sample.contains(&NEW_LINE) && !sample.contains(&LINE_FEED);
    if ends_as_z_os { format!("{page}-lf").parse().unwrap_or(page) } else { page }
}
