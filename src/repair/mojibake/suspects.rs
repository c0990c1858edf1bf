//! Finding the lines that are worth judging. A prefilter lists the pairs of characters that may be
//! part of a sequence, and the gain of the run there decides.

use std::sync::LazyLock;

use super::{
    gain::{MAX_RUN, gain, is_letter_after, is_letter_before},
    lost_space::sequence_at,
    pages::{Page, Pages},
    sequence::{Sequence, first_char, is_damaged_control},
};
use crate::{
    kernels::{ANY_BYTE, CharPairs, PairBytes},
    probe::guess::{Cost, nats},
    unicode::utf8,
};

/// A line is judged only if one of its runs gains this much, on top of its page's rarity.
const SUSPICIOUS: Cost = nats(2.0);

const LAST: PairBytes = &[0x80..=0xBF];
const NOT_GREEK: PairBytes = &[0xC2..=0xC6, 0x80..=0x89, 0x97..=0x97, 0xA3..=0xA3, 0xAC..=0xAC];

/// These let through the first two characters of each sequence, or in Cyrillic its second and
/// third: a small letter before `і` is everywhere in Ukrainian, but a sequence needs two such after
/// it.
pub(crate) const PATTERNS: [[PairBytes; 4]; 6] = [
    // The second character is Latin, or a sign.
    [ANY_BYTE, LAST, &[0xC2..=0xCB], ANY_BYTE],
    [ANY_BYTE, LAST, &[0xE2..=0xE2], ANY_BYTE],
    // It is the Mac's `π` or `Ω`.
    [NOT_GREEK, LAST, &[0xCE..=0xCF], ANY_BYTE],
    // It is a capital such as `Έ`, `І` or `Ђ`.
    [ANY_BYTE, LAST, &[0xCE..=0xCE, 0xD0..=0xD0], &[0x80..=0x8F]],
    // It is a letter such as `і` or `ё`, after a capital or after another of its kind.
    [&[0xD0..=0xD2], &[0x90..=0xAF], &[0xD1..=0xD2], &[0x90..=0x9F]],
    // The first is a C1 control, or a capital such as `Ã`, which may have lost what followed it.
    [&[0xC2..=0xC3], &[0x80..=0x9F], ANY_BYTE, ANY_BYTE],
];

pub(super) static PREFILTER: LazyLock<CharPairs> = LazyLock::new(|| CharPairs::new(&PATTERNS));

/// Whether the line is worth judging for the sake of what the prefilter has found at `offset`.
#[inline]
pub(crate) fn is_suspect_near(text: &[u8], offset: usize) -> bool {
    let pages = Pages::get();
    let start = offset.saturating_sub(utf8::is_continuation(text[offset]).into());
    let is_after_cyrillic = start >= 2 && matches!(text[start - 2], 0xD0 | 0xD1);
    is_suspect_at(pages, text, start) || is_after_cyrillic && is_suspect_at(pages, text, start - 2)
}

/// Whether the line is worth judging for the sake of what starts at `text[start]`.
#[inline(always)]
pub(super) fn is_suspect_at(pages: &Pages, text: &[u8], start: usize) -> bool {
    let (first, len) = first_char(&text[start..]);
    let (second, _) = first_char(&text[start + len..]);
    let mut possible = pages.roles(first).as_lead.and(pages.roles(second).as_continuation);
    // A space or a lost byte is a sign of damage only after these.
    let may_be_flawed =
        matches!((first, second), ('Â' | 'Ã', _) | ('Ä'..='ß', '\u{FFFD}') | ('â', '€'));
    is_damaged_control(first)
        || possible.any(|page| starts_suspect_run(pages, page, text, start, may_be_flawed))
}

fn starts_suspect_run(
    pages: &Pages,
    page: Page,
    text: &[u8],
    start: usize,
    may_be_flawed: bool,
) -> bool {
    let Some(first) = Sequence::at(pages, page, text, start) else { return false };
    if !(first.is_flawless() || may_be_flawed) {
        return false;
    }
    // One more than counts shows that the run goes on.
    let mut run = [first; MAX_RUN + 1];
    let (mut len, mut end) = (0, start);
    while len < run.len()
        && let Some(sequence) = sequence_at(pages, page, text, end)
    {
        (run[len], end) = (sequence, sequence.end);
        len += 1;
    }
    let is_inside_word = is_letter_before(&text[..start]) || is_letter_after(&text[end..]);
    !(len == 1 && is_inside_word) && gain(text, &run[..len]) >= SUSPICIOUS + page.rarity()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        kernels::{Backend, Bitmap},
        repair::mojibake::pages::{PageSet, Roles},
    };

    /// The oracle tries every offset.
    #[test]
    fn the_prefilter_lets_every_suspect_through() {
        let pages = Pages::get();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut candidates = Bitmap::default();
        let mut suspects = 0;
        for page in PageSet::ALL {
            let with_role = |role: fn(&Roles) -> PageSet| {
                Vec::from_iter(
                    ('\0'..='\u{FFFF}').filter(|&it| role(pages.roles(it)).contains(page)),
                )
            };
            let continuations = with_role(|roles| roles.as_continuation);
            for lead in with_role(|roles| roles.as_lead) {
                for &second in &continuations {
                    let mut any = || continuations[rng.usize(..continuations.len())];
                    let len = pages.roles(lead).byte_in(page).leading_ones() as usize;
                    let sequence = String::from_iter(&[lead, second, any(), any()][..len]);
                    let text = format!("ab{sequence}cd").into_bytes();
                    let expected = (0..text.len()).any(|at| is_suspect_at(pages, &text, at));
                    suspects += usize::from(expected);
                    for backend in Backend::available() {
                        PREFILTER.find(backend, &text, &mut candidates);
                        let is_found = |at| candidates.contains(at) && is_suspect_near(&text, at);
                        assert_eq!(
                            (0..text.len()).any(is_found),
                            expected,
                            "{sequence} on {backend}"
                        );
                    }
                }
            }
        }
        assert!(suspects > 10_000, "{suspects}");
    }
}
