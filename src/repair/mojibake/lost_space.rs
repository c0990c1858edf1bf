//! The sequence for `à` ends in a no-break space, which many programs make a plain one. HTML and
//! many a clean-up then join it with the space after the word. So `Ã la` is `à la`, and its space
//! must stay, but `Ã s` is the Portuguese `às`.

use bstr::ByteSlice;

use super::{
    cost::{cost, remembered},
    pages::{Page, Pages},
    sequence::Sequence,
};
use crate::probe::guess::{Cost, nats};

/// Far more words end with `à` than go on after it, unless the next word would be one letter.
const GOES_ON: Cost = nats(3.0);

/// What follows `à` in the words of Portuguese that start with it. The model knows none of them.
const PORTUGUESE: [&[u8]; 6] = [b"s", b"quela", b"quelas", b"quele", b"queles", b"quilo"];

/// The most letters on each side that are looked at.
const MAX_LETTERS: usize = 8;

/// As [`Sequence::at`], but a space that also parts two words is left out of the sequence.
#[inline(always)]
pub(super) fn sequence_at(
    pages: &Pages,
    page: Page,
    text: &[u8],
    start: usize,
) -> Option<Sequence> {
    let sequence = Sequence::at(pages, page, text, start)?;
    let keeps_space = sequence.has_space
        && sequence.character == 'à'
        && parts_words(&text[..start], &text[sequence.end..]);
    Some(Sequence { end: sequence.end - usize::from(keeps_space), ..sequence })
}

/// Whether a space belongs between an `à` and the text `after` it.
fn parts_words(before: &[u8], after: &[u8]) -> bool {
    let letters = |bytes: &mut dyn Iterator<Item = &u8>| {
        bytes.take(MAX_LETTERS).take_while(|byte| byte.is_ascii_alphabetic()).count()
    };
    let start = &before[before.len() - letters(&mut before.iter().rev())..];
    let (end, rest) = after.split_at(letters(&mut after.iter()));
    let is_elided = rest.starts_with(b"'");
    match after.first() {
        None
        | Some(b' ' | b'\t' | b',' | b'.' | b';' | b':' | b'!' | b'?' | b')' | b']' | b'-') => {
            false
        }
        // These close what ends with a word, but after the preposition they open something.
        Some(b'"' | b'\'' | b'<' | b'/' | b'_' | b'|' | b'\\' | b'*') => before.ends_with(b" "),
        Some(b'a'..=b'z') if PORTUGUESE.contains(&end) && !is_elided => false,
        Some(b'a'..=b'z') => {
            let with = |middle: &str| cost(start.chars().chain(middle.chars()).chain(end.chars()));
            let of_going_on = if end.len() > 1 || is_elided { GOES_ON } else { 0 };
            remembered((start, end), || with("à") - with("à ")) + of_going_on > 0
        }
        Some(_) => true,
    }
}
