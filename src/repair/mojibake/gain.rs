//! What a repair *gains*: how much likelier the text is after it than before, by the language model
//! of the guess. It is judged for a *run* of sequences, among a few characters on each side.

use std::{
    hash::{BuildHasher, Hash},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bstr::ByteSlice;
use foldhash::quality::FixedState;

use super::{
    cost::{cost, is_punctuation},
    sequence::{Sequence, first_char},
};
use crate::probe::guess::{Cost, nats};

/// Only so many sequences of a run are looked at.
pub(super) const MAX_RUN: usize = 3;

/// The characters on each side of a run.
const CONTEXT: usize = 2;

/// Damage seldom ends in the middle of a word, beside a letter that it would have garbled too.
const TOUCHES_LETTER: Cost = nats(6.0);
/// The model finds a word of a small language costly, and any word before a sign such as `®`.
const ENDS_WORD: Cost = nats(5.0);
/// A repair that gives the line end of EBCDIC has mostly met `Â…` in a right word.
const NEXT_LINE: Cost = nats(8.0);
/// The most that a drawing or a formula gains, since those are made of any signs. It proves nothing,
/// and is repaired only in a line that is wholly garbled.
const AS_DRAWING: Cost = 0;
const SPACE_FOR_BYTE: Cost = nats(7.0);
/// The same in `à` and in the no-break space, which are far commoner than the others.
const SPACE_FOR_BYTE_AFTER_A: Cost = nats(2.0);
const LOST_BYTE: Cost = nats(6.0);

/// What it gains to repair `run`, whose sequences follow each other in `text`.
pub(super) fn gain(text: &[u8], run: &[Sequence]) -> Cost {
    let shown = &run[..run.len().min(MAX_RUN)];
    let (start, end) = (shown[0].start, shown[shown.len() - 1].end);
    let before = context_before(&text[..start]);
    let after = if shown.len() < run.len() { &[] } else { context_after(&text[end..]) };
    let repaired: [char; MAX_RUN] =
        std::array::from_fn(|index| shown.get(index).map_or('\0', |it| it.character));
    let window = &text[start - before.len()..end + after.len()];
    let of_shown = remembered((window, before.len(), repaired), || {
        let in_context = |middle: &mut dyn Iterator<Item = char>| {
            cost(before.chars().chain(middle).chain(after.chars()))
        };
        let garbled = text[start..end].chars().filter(|&c| c != char::REPLACEMENT_CHARACTER);
        let touches = is_letter_before(before) || is_letter_after(after);
        let gain = in_context(&mut { garbled })
            - in_context(&mut shown.iter().map(|sequence| sequence.character))
            - shown.iter().map(flaws).sum::<Cost>()
            - TOUCHES_LETTER * Cost::from(touches)
            - ENDS_WORD * Cost::from(ends_word(before, &text[start..end], after));
        if is_drawing(before, &text[start..end], after) { gain.min(AS_DRAWING) } else { gain }
    });
    // The rest of a long run is taken to be like its start.
    of_shown * run.len() as Cost / shown.len() as Cost
}

/// Whether `run` is what a right word could have after `before`: letters of the same case and then
/// punctuation, as in `IRMÃ…`, or an apostrophe and letters, as in `100’ü`.
fn ends_word(before: &[u8], run: &[u8], after: &[u8]) -> bool {
    let Some(last) = before.chars().next_back().filter(|last| last.is_alphanumeric()) else {
        return false;
    };
    if let Some(suffix) = run.strip_prefix("’".as_bytes()) {
        return suffix.chars().all(char::is_alphabetic);
    }
    let is_like_last = |it: &char| it.is_alphabetic() && it.is_uppercase() == last.is_uppercase();
    let signs = || run.chars().skip_while(is_like_last);
    // Windows-1252 puts `Â` before most signs, and few words end with that letter.
    let has_ordinary_signs = signs().all(is_punctuation)
        && !run.starts_with("Â".as_bytes())
        && (signs().eq(['’']) || !first_char(after).0.is_alphabetic());
    last.is_alphabetic() && (signs().next().is_none() || has_ordinary_signs)
}

/// Whether `run` may be part of a picture, a face or a formula.
fn is_drawing(before: &[u8], run: &[u8], after: &[u8]) -> bool {
    const BLOCKS: &str = "▀▄█▌▐░▒▓│";
    const FRAMES: &str = "▀▄█▌▐░▒▓│─┌┐└┘├┤┬┴┼═║╔╗╚╝╠╣╦╩╬";
    const MATHEMATICS: &str = "√≈∆∑∏∫πΩ∞±≤≥";
    const STROKES: &str = "`^~_;\\/";
    let is_made_of = |signs: &str| run.chars().all(|it| signs.contains(it));
    let neighbours = || before.chars().next_back().into_iter().chain(after.chars().next());
    let is_face = neighbours().any(|it| STROKES.contains(it))
        && run.chars().count() == 2
        && !run.chars().any(char::is_alphabetic);
    is_made_of(BLOCKS)
        || is_made_of(MATHEMATICS) && !neighbours().any(char::is_alphabetic)
        || (is_made_of(FRAMES) || is_face) && !neighbours().any(char::is_alphanumeric)
}

fn flaws(sequence: &Sequence) -> Cost {
    let space = match sequence.character {
        _ if !sequence.has_space => 0,
        'à' | '\u{A0}' => SPACE_FOR_BYTE_AFTER_A,
        _ => SPACE_FOR_BYTE,
    };
    space
        + LOST_BYTE * Cost::from(sequence.lost_bytes)
        + NEXT_LINE * Cost::from(sequence.character == '\u{85}')
}

/// Whether the space of the sequence for `à` also parts two words. HTML and many a clean-up join
/// two spaces into one, so `Ã la` is `à la`, but `Ã s` is the Portuguese `às`.
pub(super) fn space_parts_words(text: &[u8], sequence: &Sequence) -> bool {
    const PORTUGUESE: [&[u8]; 6] = [b"s", b"quela", b"quelas", b"quele", b"queles", b"quilo"];
    let letters = |bytes: &mut dyn Iterator<Item = &u8>| {
        bytes.take(8).take_while(|byte| byte.is_ascii_alphabetic()).count()
    };
    let (before, after) = (&text[..sequence.start], &text[sequence.end..]);
    let before = &before[before.len() - letters(&mut before.iter().rev())..];
    match after.first() {
        None | Some(b' ' | b'\t' | b',' | b'.' | b';' | b':' | b'!' | b'?' | b')' | b'-') => false,
        Some(b'"' | b'\'' | b'<' | b']' | b'/' | b'_' | b'|' | b'\\' | b'*') => false,
        Some(next) if next.is_ascii_lowercase() => {
            let after = &after[..letters(&mut after.iter())];
            if PORTUGUESE.contains(&after) && !text[sequence.end..].starts_with(b"s'") {
                return false;
            }
            let with =
                |middle: &str| cost(before.chars().chain(middle.chars()).chain(after.chars()));
            remembered((before, after), || with("à") - with("à ")) > nats(0.0)
        }
        Some(_) => true,
    }
}

/// Whether a letter of the Latin, Greek or Cyrillic script that is not ASCII ends `text`.
pub(super) fn is_letter_before(text: &[u8]) -> bool {
    text.last_chunk::<2>().is_some_and(|last| is_letter_after(last))
}

/// Whether such a letter starts `text`.
pub(super) fn is_letter_after(text: &[u8]) -> bool {
    matches!(first_char(text).0, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ' | 'Ά'..='ԯ')
}

/// The end of `text` that counts for a run after it. A character beyond ASCII counts only if it
/// touches the run, since one further off is often part of another run.
fn context_before(text: &[u8]) -> &[u8] {
    let len = match bstr::decode_last_utf8(text) {
        (Some(last), len) if !last.is_ascii() => len,
        _ => text.iter().rev().take(CONTEXT).take_while(|byte| byte.is_ascii_graphic()).count(),
    };
    match text[text.len() - len..] {
        // Such a letter ends an escape or a placeholder, and is no part of the word.
        [b'\\' | b'%', _] | [b'0'..=b'9' | b'[', b'm' | b'K'] => &[],
        _ => &text[text.len() - len..],
    }
}

fn context_after(text: &[u8]) -> &[u8] {
    let len = match first_char(text) {
        (first, len) if !first.is_ascii() => len,
        _ => text.iter().take(CONTEXT).take_while(|byte| byte.is_ascii_graphic()).count(),
    };
    &text[..len]
}

/// What `compute` gives, which must depend on nothing but `key`.
///
/// The model takes a microsecond or two, and a text has few different windows. So all threads share
/// one table. Each entry has a cost in its low 16 bits, and the rest of the key's hash above them.
fn remembered(key: impl Hash, compute: impl FnOnce() -> Cost) -> Cost {
    static ENTRIES: [AtomicU64; 1 << 15] = [const { AtomicU64::new(0) }; _];
    let hash = FixedState::default().hash_one(key);
    let entry = &ENTRIES[hash as usize % ENTRIES.len()];
    let found = entry.load(Relaxed);
    if found >> i16::BITS == hash >> i16::BITS {
        return (found as i16).into();
    }
    let cost = compute() as i16;
    entry.store(hash >> i16::BITS << i16::BITS | u64::from(cost as u16), Relaxed);
    cost.into()
}
