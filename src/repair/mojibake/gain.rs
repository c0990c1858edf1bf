//! What a repair *gains*: how much likelier the text is after it than before, by the language model
//! of the guess. It is judged for a *run* of sequences, among a few characters on each side.

use bstr::ByteSlice;

use super::{
    cost::{cost, remembered},
    sequence::{Sequence, first_char, is_damaged_control},
};
use crate::{
    probe::guess::{Cost, nats},
    unicode::special::is_punctuation,
};

/// Only so many sequences of a run are looked at.
pub(super) const MAX_RUN: usize = 3;

/// The characters on each side of a run.
const CONTEXT: usize = 2;

/// Damage seldom ends in the middle of a word, beside a letter that it would have garbled too.
const TOUCHES_LETTER: Cost = nats(6.0);
/// The model finds a word of a small language costly, and any word before a sign such as `®`.
const ENDS_WORD: Cost = nats(5.0);
/// A lone C1 control as the result takes two mishaps, one after the other. Only those that give
/// `Â’` for `’` are common.
const GIVES_CONTROL: Cost = nats(10.0);
/// The most that a run gains if it proves nothing. It is then repaired only in a line that is
/// wholly garbled.
const NO_PROOF: Cost = 0;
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
    let key = (&text[start - before.len()..end + after.len()], before.len(), repaired);
    let window = Window { before, garbled: &text[start..end], after };
    let of_shown = remembered(key, || window.gain(shown));
    // The rest of a long run is taken to be like its start.
    if shown.len() < run.len() { of_shown * run.len() as Cost / MAX_RUN as Cost } else { of_shown }
}

/// A run as it stands in the text, with its context.
#[derive(Clone, Copy)]
struct Window<'a> {
    before: &'a [u8],
    garbled: &'a [u8],
    after: &'a [u8],
}

impl Window<'_> {
    fn gain(self, run: &[Sequence]) -> Cost {
        let touched_letters = [is_letter_before(self.before), is_letter_after(self.after)];
        let gives_control = matches!(run, [only] if only.character.is_control())
            && !(self.garbled.starts_with("Â".as_bytes()) && is_damaged_control(run[0].character));
        let gain = self.cost_with(self.garbled.chars())
            - self.cost_with(run.iter().map(|sequence| sequence.character))
            - run.iter().map(flaws).sum::<Cost>()
            - TOUCHES_LETTER * Cost::from(touched_letters.contains(&true))
            - GIVES_CONTROL * Cost::from(gives_control)
            - ENDS_WORD * Cost::from(self.ends_word());
        if touched_letters == [true; 2] || self.is_drawing() { gain.min(NO_PROOF) } else { gain }
    }

    fn cost_with(self, middle: impl Iterator<Item = char>) -> Cost {
        cost(self.before.chars().chain(middle).chain(self.after.chars()))
    }

    /// Whether the run is how a right word could end: with letters of the word's case and then
    /// punctuation, as `IRMÃ…` does, or with an apostrophe and letters, as `100’ü` does.
    fn ends_word(self) -> bool {
        let (next, _) = first_char(self.after);
        let Some(last) = self.before.chars().next_back() else {
            // Russian and Greek bind a word of one letter to the next word.
            let mut run = self.garbled.chars();
            let is_bound = run.next().is_some_and(|word| word >= 'Α') && run.eq(['\u{A0}']);
            return is_bound && next.is_alphanumeric();
        };
        if let Some(suffix) = self.garbled.strip_prefix("’".as_bytes()) {
            return last.is_alphanumeric() && suffix.chars().all(char::is_alphabetic);
        }
        let is_like_last =
            |it: &char| it.is_alphabetic() && it.is_uppercase() == last.is_uppercase();
        let signs = || self.garbled.chars().skip_while(is_like_last);
        let has_ordinary_signs = match signs().last() {
            None => return last.is_alphabetic(),
            Some('\u{A0}') if next.is_uppercase() => true,
            // Windows-1252 puts these before most signs, and few words end with them.
            _ if matches!(first_char(self.garbled).0, 'Â' | 'â') => false,
            Some(' ') => return last.is_alphabetic() && signs().count() == 1,
            Some(sign) => sign == '’' || !next.is_alphabetic(),
        };
        let is_in_word = self.before.len() > 1 && last.is_alphabetic();
        is_in_word && has_ordinary_signs && signs().all(is_punctuation)
    }

    /// Whether the run may be part of a picture, a face or a formula, which are made of any signs.
    fn is_drawing(self) -> bool {
        const BLOCKS: &str = "▀▄█▌▐░▒▓│";
        const FRAMES: &str = "▀▄█▌▐░▒▓│─┌┐└┘├┤┬┴┼═║╔╗╚╝╠╣╦╩╬";
        const MATHEMATICS: &str = "√≈∆∑∏∫πΩ∞±≤≥";
        const STROKES: &str = r"`^~_;\/";
        let signs = || self.garbled.chars();
        let is_made_of = |set: &str| signs().all(|sign| set.contains(sign));
        let neighbours =
            || self.before.chars().next_back().into_iter().chain(self.after.chars().next());
        let is_face = signs().count() == 2
            && !signs().any(char::is_alphabetic)
            && neighbours().any(|neighbour| STROKES.contains(neighbour));
        is_made_of(BLOCKS)
            || is_made_of(MATHEMATICS) && !neighbours().any(char::is_alphabetic)
            || (is_made_of(FRAMES) || is_face) && !neighbours().any(char::is_alphanumeric)
    }
}

fn flaws(sequence: &Sequence) -> Cost {
    let space = match sequence.character {
        _ if !sequence.has_space => 0,
        'à' | '\u{A0}' => SPACE_FOR_BYTE_AFTER_A,
        _ => SPACE_FOR_BYTE,
    };
    space + LOST_BYTE * Cost::from(sequence.lost_bytes).pow(2)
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
