//! Whether the best reading is *sure*. Being far ahead is not enough, for the input may be in an
//! encoding that xlat lacks, or in several. So its text must also be ordinary.
//!
//! The limits are in nats, and leave room for the foreign words and the signs of real texts.

use super::{
    model::{Cost, LanguageId, class_of, nats},
    priors::Rarities,
    ranking::{Contender, Judge},
    reading::{Decoder, Reach, Reading},
    score::{Score, score},
    words::{Kind, Word, bits_of, bytes_of},
};
use crate::{encoding::Encoding, kernels::ByteOrder};

/// How far the best must be ahead. It is then 150 times as likely as the next.
const MARGIN: Cost = nats(5.0);

/// Puts UTF-8 first if it may have been cut off here and there, and returns whether it has. That
/// loses nothing, for its stray bytes are then a fault, where a code page would invent letters for
/// them.
pub(super) fn prefer_cut_utf8(judge: &Judge<'_>, ranked: &mut [Contender]) -> bool {
    let is_close =
        |it: &Contender| it.reading == Reading::UTF_8 && it.cost <= ranked[0].cost + MARGIN;
    let may_be_cut = judge.has_only_cuts() && !judge.words.iter().all(Word::has_strays);
    let place = ranked.iter().position(is_close).filter(|_| may_be_cut);
    place.inspect(|&place| ranked[..=place].rotate_right(1)).is_some()
}

pub(super) fn is_sure(judge: &mut Judge<'_>, ranked: &[Contender]) -> bool {
    let [best, next, ..] = ranked else { return true };
    if next.cost - best.cost < MARGIN {
        return false;
    }
    if best.reading == Reading::UTF_8 {
        let damaged = judge.words.iter().filter(|word| word.has_strays()).count();
        return 2 * damaged <= judge.words.len() || damaged == 1 && judge.has_only_cuts();
    }
    // UTF-8 may be in any script, and needs no defence.
    let is_guessed = |word: &&Word| word.has_strays() || best.reading.stray.is_none();
    let guessed = judge.words.iter().filter(is_guessed);
    let scored = |word: &Word| (bits_of(&word.bytes), judge.score(&best.decoder, word, true));
    let scores = Vec::from_iter(guessed.map(scored));
    let is_code_page = best.reading.legacy_encoding().is_single_byte();
    let is_strange =
        has_strange_part(&scores) || is_code_page && has_strange_byte(&scores, best.language);
    is_ordinary(&scores) && !is_strange && !has_misread_word(judge, best)
}

/// A word's bytes beyond ASCII, as bits, and its score.
type Scored = (u128, Score);

/// The surprise of these words in nats, and the characters that it is for.
fn surprise_and_len<'a>(scores: impl IntoIterator<Item = &'a Scored>) -> (f32, f32) {
    let add = |(surprise, len), (_, score): &Scored| (surprise + score.surprise, len + score.len);
    let (surprise, len) = scores.into_iter().fold((0, 0), add);
    (surprise as f32 / nats(1.0) as f32, len as f32)
}

/// In a wrong encoding, each letter costs 1 to 6 more than usual. In the right one it costs up to
/// 0.4 more, and a few letters scatter widely.
fn is_ordinary(scores: &[Scored]) -> bool {
    let (surprise, len) = surprise_and_len(scores);
    let odd_words = scores.iter().filter(|(_, score)| score.is_odd).count();
    // A run of Chinese is many words.
    let words = scores.len().max(len as usize / 8);

    surprise <= 0.6 * len + 2.0 * len.sqrt() + 3.0 && odd_words <= words / 10
}

/// Whether a dozen words in a row are gibberish, as where another file has been appended.
fn has_strange_part(scores: &[Scored]) -> bool {
    scores.windows(12).map(surprise_and_len).any(|(surprise, len)| surprise > 2.0 * len + 20.0)
}

/// Whether a common byte gives a character that the language lacks, in words that suit no other
/// language either. That is the sign of a variant of the code page, such as Kazakh's of
/// Windows-1251.
fn has_strange_byte(scores: &[Scored], language: LanguageId) -> bool {
    bytes_of(u128::MAX).any(|byte| {
        let with_byte = || scores.iter().filter(move |(bytes, _)| bytes >> (byte & 0x7F) & 1 == 1);
        let words = with_byte().count();
        let (surprise, len) = surprise_and_len(with_byte());
        words >= 2.max(scores.len() / 32)
            && with_byte().filter(|(_, score)| score.is_native[language]).count() <= words / 8
            && surprise > 0.5 * len + 2.5 * words as f32 + 7.0
    })
}

/// Whether a word is far likelier as UTF-8 and is not read so, or the other way round.
fn has_misread_word(judge: &mut Judge<'_>, best: &Contender) -> bool {
    let utf8 = Decoder::of(Reading::UTF_8);
    let legacy = Decoder::of(Reading::of(best.reading.legacy_encoding()));
    let reach = best.reading.stray.map(|stray| stray.reach);
    judge.words.iter().any(|word| {
        let (as_other, limit) = match (word.kind, reach) {
            (Kind::Valid, None) | (Kind::ValidInLegacyLine, Some(Reach::Line)) => {
                (judge.score(&utf8, word, true), 12.0)
            }
            (Kind::Valid, Some(_)) => (judge.score(&legacy, word, true), 8.0),
            (Kind::ValidInLegacyLine, Some(Reach::Byte)) => (judge.score(&legacy, word, true), 3.0),
            (Kind::Stray | Kind::Hybrid, Some(_)) if judge.ends_as_if_cut(word) => {
                (judge.score_as_damaged(word), 6.0)
            }
            _ => return false,
        };
        let as_read = judge.score(&best.decoder, word, true);
        as_read.costs[best.language] - as_other.costs[best.language] > nats(limit)
    })
}

/// The form of UTF-16 in which `sample` is plainly Chinese, Japanese or Korean. A phrase in those
/// may have neither a NUL nor a line end, by which the probe would know it.
pub(super) fn east_asian_utf16(sample: &[u8]) -> Option<Encoding> {
    let (units, rest) = sample.as_chunks();
    if !rest.is_empty() || units.len() < 3 || sample.contains(&b'\n') {
        return None;
    }
    let is_plain = |&(_, order): &(Encoding, ByteOrder)| {
        let units = units.iter().map(|&unit| u16::from_le_bytes(order.arrange(unit)));
        let Ok(text) = char::decode_utf16(units).collect::<Result<String, _>>() else {
            return false;
        };
        let letters = text.chars().filter_map(class_of).count();
        let score = || score(text.chars(), false, &Rarities::NONE);
        4 * letters >= 3 * (sample.len() / 2) && score().surprise < 0
    };
    let forms = [(Encoding::UTF_16LE, ByteOrder::Little), (Encoding::UTF_16BE, ByteOrder::Big)];
    forms.into_iter().find(is_plain).map(|(encoding, _)| encoding)
}
