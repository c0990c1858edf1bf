//! Reading the words in every way, and ranking those ways by what the texts cost.

use super::{
    model::{Cost, Costs, LANGUAGES, STEPS_PER_NAT, nats},
    priors::Priors,
    reading::{Decoder, Reach, Reading},
    score::{Score, score},
    words::{Kind, Seen, Word, bits_of, bytes_of},
};
use crate::unicode::utf8;

/// A contender that is so far behind is not scored on further words.
const HOPELESS: Cost = nats(90.0);

/// What UTF-8 costs that has stray bytes, of a code page or not.
const FAULTY_UTF8: Cost = nats(6.5);

/// A character of UTF-8 that is cut off at the end of a word, if its first byte starts a character
/// elsewhere, or if more than that is left of it. A lone first byte is else more likely a letter.
const LIKELY_CUT: Cost = nats(5.0);

/// Any other stray byte, if it is no character at all.
const JUNK_BYTE: Cost = nats(14.0);

/// A bracket or a quotation mark whose partner is nowhere in the text.
const LONE_BRACKET: Cost = nats(5.0);

/// Each such sign with its partners. German closes with the marks that English opens with, and `’`
/// may stand alone.
#[rustfmt::skip]
const PARTNERS: [[&str; 2]; 13] = [
    ["[", "]"], ["]", "["], ["{", "}"], ["}", "{"], ["«", "»"], ["»", "«"], ["‹", "›"], ["›", "‹"],
    ["“", "”„"], ["‘", "’‚"], ["”", "“„"], ["„", "“”"], ["‚", "‘’"],
];

/// A word that is UTF-8 in one part and a code page in another, and a word of UTF-8 in such a line.
const HYBRID_WORD: Cost = nats(8.0);
const HYBRID_LINE: Cost = nats(4.0);

/// All the readings that give the input one text.
pub(super) struct Contender {
    /// The likeliest of them, once they are ranked.
    pub(super) reading: Reading,
    pub(super) decoder: Decoder,
    /// Each with what a language costs in it beforehand.
    members: Vec<(Reading, Costs)>,
    /// What the words so far cost.
    totals: Costs,
    is_after_capitals: bool,
    /// What it costs in all, summed over its members and their languages.
    pub(super) cost: Cost,
    /// The language in which it costs least.
    pub(super) language: usize,
}

/// Scores one word at a time.
pub(super) struct Judge<'a> {
    pub(super) priors: &'a Priors,
    pub(super) seen: Seen,
    pub(super) words: &'a [Word],
    /// The bytes of the words that have no stray one, as bits.
    in_valid_words: u128,
    /// The last word, as it was read.
    text: String,
}

impl<'a> Judge<'a> {
    pub(super) fn new(priors: &'a Priors, seen: Seen, words: &'a [Word]) -> Judge<'a> {
        let valid = words.iter().filter(|word| !word.has_strays());
        let in_valid_words = valid.fold(0, |bits, word| bits | bits_of(&word.bytes));
        Judge { priors, seen, words, in_valid_words, text: String::new() }
    }

    pub(super) fn score(
        &mut self,
        decoder: &Decoder,
        word: &Word,
        is_after_capitals: bool,
    ) -> Score {
        decoder.decode(word, &mut self.text);
        let mut score = score(self.text.chars(), is_after_capitals, &self.priors.rarities);
        match (decoder, word.kind) {
            (Decoder::Utf8(_, Reach::Byte), Kind::Hybrid) => score.add(HYBRID_WORD),
            (Decoder::Utf8(_, Reach::Byte), Kind::ValidInLegacyLine) => score.add(HYBRID_LINE),
            _ => {}
        }
        score
    }

    /// Scores a word that has stray bytes as UTF-8 that is damaged.
    pub(super) fn score_as_damaged(&mut self, word: &Word) -> Score {
        let (whole, cut_cost) = self.without_cuts(word);
        self.text.clear();
        let mut junk_len = 0;
        for chunk in whole.utf8_chunks() {
            self.text.push_str(chunk.valid());
            junk_len += chunk.invalid().len() as Cost;
        }
        let mut score = score(self.text.chars(), false, &self.priors.rarities);
        score.add(cut_cost + junk_len * JUNK_BYTE);
        score
    }

    /// Whether all stray bytes may be what is left of characters that were cut off.
    pub(super) fn has_only_cuts(&self) -> bool {
        self.words.iter().all(|word| str::from_utf8(self.without_cuts(word).0).is_ok())
    }

    /// Whether a word is valid but for its end, which starts as the input's real characters do.
    /// After ASCII, a lone byte from 0xE0 up is rather a small letter.
    pub(super) fn ends_as_if_cut(&self, word: &Word) -> bool {
        let (whole, cut) = word.bytes.split_at(word.bytes.len() - utf8::cut_char_len(&word.bytes));
        match *cut {
            [] => false,
            [0xE0..=0xFF] if whole.is_ascii() => false,
            [first, ..] => self.starts_valid_characters(first) && str::from_utf8(whole).is_ok(),
        }
    }

    fn starts_valid_characters(&self, first: u8) -> bool {
        self.in_valid_words & bits_of(&[first]) != 0
    }

    /// The word without the parts of characters at its ends, and what those cost.
    fn without_cuts<'w>(&self, word: &'w Word) -> (&'w [u8], Cost) {
        let (whole, cut) = word.bytes.split_at(word.bytes.len() - utf8::cut_char_len(&word.bytes));

        let cost = match *cut {
            [] => 0,
            [first] if !self.starts_valid_characters(first) && whole.is_ascii() => JUNK_BYTE,
            _ => LIKELY_CUT,
        };
        // A part of a file may start inside a character too.
        let rest = whole.iter().take(utf8::MAX_CUT_LEN).take_while(|&&b| utf8::is_continuation(b));
        match rest.count() {
            len @ 1.. if word.starts_input && self.in_valid_words != 0 => {
                (&whole[len..], cost + LIKELY_CUT)
            }
            _ => (whole, cost),
        }
    }

    /// The contenders, the likeliest first.
    pub(super) fn rank(&mut self) -> Vec<Contender> {
        let mut contenders = self.contenders();
        let mut dropped = Vec::new();
        // These tell the most, and soon leave few contenders.
        let (stray, others): (Vec<_>, Vec<_>) =
            self.words.iter().partition(|word| word.kind == Kind::Stray);
        for word in stray.into_iter().chain(others) {
            let mut as_utf8 = None;
            for contender in &mut contenders {
                let Contender { reading, decoder, is_after_capitals, .. } = &*contender;
                let score = if reading.encoding.is_utf8() && word.kind == Kind::Valid {
                    as_utf8.get_or_insert_with(|| self.score(decoder, word, false)).clone()
                } else if *reading == Reading::UTF_8 && word.has_strays() {
                    self.score_as_damaged(word)
                } else {
                    self.score(decoder, word, *is_after_capitals)
                };
                contender.add(&score);
            }
            let limit =
                contenders.iter().map(|contender| contender.cost).min().unwrap_or(0) + HOPELESS;
            let mut hopeless = Vec::from_iter(contenders.extract_if(.., |it| it.cost > limit));
            hopeless.sort_by_key(|contender| -contender.cost);
            dropped.append(&mut hopeless);
        }
        contenders.iter_mut().chain(&mut dropped).for_each(Contender::conclude);
        contenders.sort_by_key(|contender| contender.cost);
        // These have not paid for all the words.
        let limit = contenders[0].cost + HOPELESS;
        contenders.extend(dropped.into_iter().rev().map(|it| Contender { cost: limit, ..it }));
        contenders
    }

    fn contenders(&self) -> Vec<Contender> {
        let faulty = |costs: &Costs| costs.map(|cost| cost + FAULTY_UTF8);
        let mut readings = Vec::new();
        for (encoding, costs) in &self.priors.encodings {
            readings.push((Reading::of(*encoding), *costs));
            if self.seen.has_sequences() && encoding.is_single_byte() {
                readings.push((Reading::mixed(*encoding, Reach::Byte), faulty(costs)));
            }
            if self.seen.in_valid_lines != 0
                && self.seen.has_hybrid_lines
                && encoding.is_single_byte()
            {
                readings.push((Reading::mixed(*encoding, Reach::Line), faulty(costs)));
            }
        }
        let mut contenders: Vec<Contender> = Vec::new();
        if self.priors.encodings[0].0.reads_ascii() {
            contenders.push(Contender::new(Reading::UTF_8, Decoder::of(Reading::UTF_8)));
            contenders[0].members.push((Reading::UTF_8, faulty(&self.priors.languages)));
        }
        for (reading, costs) in readings {
            let decoder = Decoder::of(reading);
            let alike =
                contenders.iter().position(|it| it.decoder.agrees_with(&decoder, self.seen));
            let index = alike.unwrap_or_else(|| {
                let penalty = self.lone_brackets(&decoder) * LONE_BRACKET;
                contenders
                    .push(Contender { totals: [penalty; _], ..Contender::new(reading, decoder) });
                contenders.len() - 1
            });
            // A page that lacks all the stray bytes adds nothing to UTF-8.
            if contenders[index].reading != Reading::UTF_8 {
                contenders[index].members.push((reading, costs));
            }
        }
        contenders
    }

    fn lone_brackets(&self, decoder: &Decoder) -> Cost {
        let (Decoder::CodePage(half) | Decoder::Utf8(half, _)) = decoder else { return 0 };
        let is_by_byte = matches!(decoder, Decoder::Utf8(_, Reach::Byte));
        let bytes =
            || bytes_of(if is_by_byte { self.seen.strays } else { self.seen.in_legacy_lines });
        let has = |signs: &str| bytes().any(|byte| signs.contains(half[usize::from(byte & 0x7F)]));
        PARTNERS.into_iter().map(|[sign, partners]| Cost::from(has(sign) && !has(partners))).sum()
    }
}

impl Contender {
    fn new(reading: Reading, decoder: Decoder) -> Contender {
        Contender {
            reading,
            decoder,
            members: Vec::new(),
            totals: [0; _],
            is_after_capitals: false,
            cost: 0,
            language: 0,
        }
    }

    /// Until it is concluded, its cost is only that of its words in their best language.
    fn add(&mut self, score: &Score) {
        self.totals.iter_mut().zip(score.costs).for_each(|(total, cost)| *total += cost);
        self.is_after_capitals = score.is_in_capitals;
        self.cost = self.totals.into_iter().min().unwrap_or(0);
    }

    fn conclude(&mut self) {
        let with_words =
            |priors: &Costs| -> Costs { std::array::from_fn(|id| priors[id] + self.totals[id]) };
        let costs = Vec::from_iter(self.members.iter().map(|(_, priors)| sum(&with_words(priors))));
        let best = (0..costs.len()).min_by_key(|&index| costs[index]).expect("it has a member");
        let (reading, priors) = &self.members[best];
        let by_language = with_words(priors);
        self.language = (0..LANGUAGES).min_by_key(|&id| by_language[id]).unwrap_or(0);
        (self.reading, self.cost) = (*reading, sum(&costs));
    }
}

/// The cost of any one of several cases, whose probabilities add up.
fn sum(costs: &[Cost]) -> Cost {
    let least = costs.iter().copied().min().unwrap_or(0);
    let shares = costs.iter().map(|&cost| libm::expf((least - cost) as f32 / STEPS_PER_NAT));
    least - nats(libm::logf(shares.sum()))
}
