//! What a few characters cost. The language model of the guess is for the characters of legacy
//! encodings, but a repair may give any. So some are spelled its way, and some cost extra.

use std::{
    hash::{BuildHasher, Hash},
    iter,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use foldhash::quality::FixedState;
use icu_properties::props::{EnumeratedProperty, GeneralCategory};

use crate::{
    encoding::windows_1252_for_control,
    probe::guess::{Cost, least_cost, nats},
    unicode::{
        normal::without_tone,
        special::{is_frame, is_punctuation},
    },
};

/// For what people hardly write, such as a capital or a sign inside a word.
const ODD: Cost = nats(3.0);
/// For a frame or a sign of mathematics that touches a letter.
const SYMBOL_BY_LETTER: Cost = nats(3.0);
/// For a character that hardly anyone writes, or an accent with no letter.
const RARE: Cost = nats(9.0);
/// For a sign after a different one, unless both are punctuation or one is a frame.
const JUMBLED_SIGN: Cost = nats(2.5);

/// Letters of living languages that the model lacks, such as Azerbaijani, Hausa and Uzbek.
const LIVING_LETTERS: &str = "ƏəƐɛƆɔƁɓƊɗƝɲƘƙƴƒɖɣɨʉʋʒʻʼǎǐǒǔǧǵǹǝ";

pub(super) fn cost(text: impl Iterator<Item = char>) -> Cost {
    let mut extra = 0;
    let mut text = text.peekable();
    let mut previous = ' ';
    let stand_ins = iter::from_fn(|| {
        let character = text.next()?;
        let neighbours = [previous, text.peek().copied().unwrap_or(' ')];
        let (stand_in, cost) = for_the_model(character, neighbours);
        extra += cost;
        previous = character;
        Some(stand_in)
    });
    least_cost(stand_ins.flat_map(with_tone_apart), ODD) + extra
}

/// What the model gets in place of `character`, and the cost that it then misses.
fn for_the_model(character: char, neighbours: [char; 2]) -> (char, Cost) {
    let touches = |test: fn(&char) -> bool| neighbours.iter().any(test);
    let extra = match character {
        // It stands for a character that was as likely as any.
        char::REPLACEMENT_CHARACTER => return (' ', nats(8.0)),
        // This one is the line end of EBCDIC too.
        '\u{85}' => return ('…', 0),
        '\u{80}'..='\u{9F}' => {
            return (windows_1252_for_control(character).unwrap_or(character), nats(5.0));
        }
        // Science has Greek letters among Latin ones, as in `μm` and `TNFα`.
        'α'..='ω' | 'Δ' | 'Σ' | 'Φ' | 'Ω'
            if touches(char::is_ascii_alphanumeric) && !touches(|it| !it.is_ascii()) =>
        {
            return (' ', nats(10.0));
        }
        // People put an emoji right after a word.
        '☀'..='➿' | '🌀'..='🫿' => return (' ', nats(9.0)),
        '\u{2190}'..='\u{25FF}' if touches(|it| it.is_alphabetic()) => SYMBOL_BY_LETTER,
        '\u{300}'..='\u{32F}' if !neighbours[0].is_alphabetic() => RARE,
        _ if LIVING_LETTERS.contains(character) => -ODD - nats(3.0),
        _ if is_rare(character) => RARE,
        _ if GeneralCategory::for_char(character) == GeneralCategory::Unassigned => nats(15.0),
        _ if is_jumble(neighbours[0], character) => JUMBLED_SIGN,
        _ => 0,
    };
    (character, extra)
}

fn is_jumble(first: char, second: char) -> bool {
    let is_sign = |it: char| !it.is_ascii() && !it.is_alphabetic() && !is_frame(it);
    first != second
        && is_sign(first)
        && is_sign(second)
        && !(is_punctuation(first) && is_punctuation(second))
}

/// Loose accents, letters of phonetics and of old texts, small scripts, and the like. To the model
/// they are no rarer than the letters of Hindi or Georgian, which it lacks too.
fn is_rare(character: char) -> bool {
    let is_common = matches!(character, 'Ơ' | 'ơ' | 'Ư' | 'ư' | 'Ș'..='ț');
    let is_in_rare_range = matches!(
        u32::from(character),
        0xA8 | 0xAF | 0xB8 | 0x132 | 0x133 | 0x138 | 0x149 | 0x17F..=0x2FF | 0x330..=0x385
            | 0x3CF..=0x3FF | 0x460..=0x48F | 0x4F6..=0x52F | 0x559..=0x55F | 0x591..=0x5AF | 0x700..=0x77F
            | 0x7C0..=0x8FF | 0x1400..=0x177F | 0x1800..=0x1DFF | 0x2400..=0x245F | 0x2474..=0x24FF
            | 0x2C00..=0x2FFF | 0xA000..=0xABFF
    );
    is_in_rare_range && !is_common
}

/// The model has Vietnamese as Windows-1258 writes it: `ệ` is `ê` and a dot below.
fn with_tone_apart(character: char) -> impl Iterator<Item = char> {
    let is_vietnamese = matches!(character, 'Ạ'..='ỹ' | 'Ĩ' | 'ĩ' | 'Ũ' | 'ũ');
    let parts = if is_vietnamese { without_tone(character) } else { None };
    let (letter, tone) = parts.unzip();
    iter::once(letter.unwrap_or(character)).chain(tone)
}

/// What `compute` gives, which must depend on nothing but `key`.
///
/// The model takes a microsecond or two, and a text has few different windows. So all threads share
/// one table. Each entry has a cost in its low 16 bits, and the rest of the key's hash above them.
pub(super) fn remembered(key: impl Hash, compute: impl FnOnce() -> Cost) -> Cost {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// These are more keys than the table has entries.
    #[test]
    fn a_cost_is_remembered_only_for_its_own_key() {
        for key in (-20_000..20_000).chain(-20_000..20_000) {
            assert_eq!(remembered(("test", key), || key), key);
        }
    }
}
