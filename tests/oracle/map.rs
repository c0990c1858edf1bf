use std::{cmp::Reverse, collections::BTreeMap};

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::props::{
    Alphabetic, BinaryProperty, Cased, EnumeratedProperty, GeneralCategory, Lowercase, Uppercase,
};

use super::{Fault, Outcome};

pub fn replace(pairs: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)], mut input: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    while !input.is_empty() {
        let pairs = pairs.iter().map(|(key, value)| (key.as_ref(), value.as_ref()));
        let longest =
            pairs.filter(|pair| input.starts_with(pair.0)).max_by_key(|pair| pair.0.len());
        let (key, value) = longest.unwrap_or((&input[..1], &input[..1]));
        output.extend(value);
        input = &input[key.len()..];
    }
    output
}

/// How keys match. With any of these they are UTF-8.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ways {
    pub words: bool,
    pub ignore_case: bool,
    pub keep_case: bool,
}

pub type Pair = (String, Vec<u8>);

/// Some of the input, and what has matched it.
struct Piece<'a> {
    text: Vec<u8>,
    pair: Option<&'a Pair>,
    /// Whether the text is the key as written, or the NFC or NFD spelling of that.
    is_as_spelled: bool,
    touches_stray: bool,
}

/// A character, or a byte that is part of none.
type Symbol = Result<char, u8>;

fn symbols(bytes: &[u8]) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for chunk in bytes.utf8_chunks() {
        symbols.extend(chunk.valid().chars().map(Ok));
        symbols.extend(chunk.invalid().iter().copied().map(Err));
    }
    symbols
}

fn bytes(symbols: &[Symbol]) -> Vec<u8> {
    let bytes = |symbol: &Symbol| symbol.map_or_else(|byte| vec![byte], |c| c.to_string().into());
    symbols.iter().flat_map(bytes).collect()
}

pub fn is_word(character: char) -> bool {
    use GeneralCategory::*;
    let category = GeneralCategory::for_char(character);
    Alphabetic::for_char(character)
        || [NonspacingMark, SpacingMark, EnclosingMark, DecimalNumber, ConnectorPunctuation]
            .contains(&category)
        || ['\u{200C}', '\u{200D}'].contains(&character)
}

impl Ways {
    /// Each of the eight, by the low bits of `number`.
    pub fn numbered(number: u8) -> Ways {
        Ways { words: number & 1 != 0, ignore_case: number & 2 != 0, keep_case: number & 4 != 0 }
    }

    fn compared(self, text: &[u8]) -> Vec<Symbol> {
        let folds = self.ignore_case || self.keep_case;
        let fold = |c| if folds { CaseMapper::new().simple_fold(c) } else { c };
        symbols(text).into_iter().map(|symbol| symbol.map(fold)).collect()
    }

    /// Whether two of the keys are equal in this way, and may not be.
    pub fn has_conflict(self, pairs: &[Pair]) -> bool {
        let clash = |a: &Pair, b: &Pair| {
            a.1 != b.1 && self.compared(a.0.as_bytes()) == self.compared(b.0.as_bytes())
        };
        !self.keep_case && pairs.iter().any(|a| pairs.iter().any(|b| clash(a, b)))
    }

    fn reads_text(self) -> bool {
        self.words || self.ignore_case || self.keep_case
    }

    /// Each key, and then its NFC and NFD spellings, unless those equal a key.
    fn spellings(self, pairs: &[Pair]) -> Vec<(String, &Pair)> {
        let mut spellings = Vec::from_iter(pairs.iter().map(|pair| (pair.0.clone(), pair)));
        for pair in pairs.iter().filter(|pair| self.reads_text() && !pair.0.is_ascii()) {
            let composed = ComposingNormalizer::new_nfc().normalize(&pair.0);
            for other in [composed, DecomposingNormalizer::new_nfd().normalize(&pair.0)] {
                let compared = self.compared(other.as_bytes());
                if pairs.iter().all(|pair| self.compared(pair.0.as_bytes()) != compared) {
                    spellings.push((other.into(), pair));
                }
            }
        }
        spellings
    }

    fn pieces<'a>(self, pairs: &'a [Pair], input: &[u8], strays_are_words: bool) -> Vec<Piece<'a>> {
        let spellings = self.spellings(pairs);
        let keys: Vec<_> = spellings.iter().map(|(key, _)| self.compared(key.as_bytes())).collect();
        let original = symbols(input);
        let compared = self.compared(input);
        let is_edge = |neighbour: Option<&Symbol>| {
            !self.words || neighbour.is_none_or(|symbol| !symbol.map_or(strays_are_words, is_word))
        };
        let mut pieces = Vec::new();
        let mut at = 0;
        while at < original.len() {
            let counts = |key: &[Symbol]| {
                compared[at..].starts_with(key)
                    && is_edge(original[..at].last())
                    && is_edge(original.get(at + key.len()))
            };
            let mut matching: Vec<_> =
                keys.iter().zip(&spellings).filter(|(key, _)| counts(key)).collect();
            let len = matching.iter().map(|(key, _)| key.len()).max().unwrap_or(1);
            matching.retain(|(key, _)| key.len() == len);
            let text = bytes(&original[at..at + len]);
            let as_spelled = matching.iter().find(|(_, (key, _))| key.as_bytes() == text);
            let neighbours = [original[..at].last(), original.get(at + len)];
            pieces.push(Piece {
                text,
                pair: as_spelled.or(matching.first()).map(|(_, (_, pair))| *pair),
                is_as_spelled: as_spelled.is_some(),
                touches_stray: neighbours.into_iter().flatten().any(Result::is_err),
            });
            at += len;
        }
        pieces
    }

    fn result(self, Piece { text, pair, is_as_spelled, .. }: &Piece) -> Vec<u8> {
        match pair {
            Some((_, value)) if self.keep_case && !is_as_spelled => fitted(value, text),
            Some((_, value)) => value.clone(),
            None => text.clone(),
        }
    }

    /// Invalid bytes are kept.
    pub fn replace(self, pairs: &[Pair], input: &[u8]) -> Vec<u8> {
        self.pieces(pairs, input, true).iter().flat_map(|piece| self.result(piece)).collect()
    }

    /// Invalid bytes are a fault where they could hide a key.
    pub fn replace_strictly(self, pairs: &[Pair], input: &[u8]) -> Outcome {
        if self.reads_text() && pairs.iter().any(|pair| !pair.0.is_ascii()) {
            let fault = str::from_utf8(input).err().map(|error| error.valid_up_to());
            let output = self.replace(pairs, &input[..fault.unwrap_or(input.len())]);
            return Outcome { output, fault: fault.map(Fault::At) };
        }
        let (mut output, mut at) = (Vec::new(), 0);
        for piece in self.pieces(pairs, input, false) {
            if self.words && piece.pair.is_some() && piece.touches_stray {
                return Outcome { output, fault: Some(Fault::At(at)) };
            }
            output.extend(self.result(&piece));
            at += piece.text.len();
        }
        Outcome::ok(output)
    }

    /// The most frequent first.
    pub fn counts<'a>(self, pairs: &'a [Pair], input: &[u8]) -> Vec<(u64, &'a [u8], &'a [u8])> {
        let mut counts = BTreeMap::<&Pair, u64>::new();
        for pair in self.pieces(pairs, input, true).into_iter().filter_map(|piece| piece.pair) {
            *counts.entry(pair).or_default() += 1;
        }
        let mut counts: Vec<_> = counts
            .into_iter()
            .map(|(pair, count)| (count, pair.0.as_bytes(), &pair.1[..]))
            .collect();
        counts.sort_by_key(|&(count, ..)| Reverse(count));
        counts
    }
}

fn fitted(value: &[u8], text: &[u8]) -> Vec<u8> {
    let letters = || str::from_utf8(text).unwrap().chars().filter(|&c| Cased::for_char(c));
    let is_all_upper = letters().filter(|&c| Uppercase::for_char(c)).count() >= 2
        && !letters().any(Lowercase::for_char);
    let starts_upper = letters().next().is_some_and(Uppercase::for_char);
    let case = CaseMapper::new();
    let no_language = &"und".parse().unwrap();
    let mut result = Vec::new();
    for (index, symbol) in symbols(value).into_iter().enumerate() {
        match symbol.map(String::from) {
            Ok(c) if is_all_upper => {
                result.extend(case.uppercase_to_string(&c, no_language).bytes())
            }
            Ok(c) if starts_upper && index == 0 => {
                let options = Default::default();
                let title =
                    case.titlecase_segment_with_only_case_data_to_string(&c, no_language, options);
                result.extend(title.bytes());
            }
            _ => result.extend(bytes(&[symbol])),
        }
    }
    result
}
