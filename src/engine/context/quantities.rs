//! Keeping a number apart from the fraction or the exponent after it, before those are spelled in
//! ASCII. Otherwise `1½` would become `11/2`, and `10³` would become `103`.

use std::sync::Arc;

use bstr::ByteSlice;
use memchr::memchr2;

use crate::{
    stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Properties, Stage},
    unicode::utf8,
};

const FRACTIONS: &str = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞⅟↉";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";

/// After superscripts, this makes them a numerator, as in `1¹⁄₁₆`.
const FRACTION_SLASH: char = '\u{2044}';

/// The first bytes of the fractions and the superscripts.
const LEADS: [u8; 2] = [0xC2, 0xE2];

/// The stage looks at no more of a run of superscripts than this many characters.
const MAX_RUN: usize = 8;

pub(crate) struct QuantityPlan {
    /// The fractions and superscripts that a later stage spells in ASCII.
    spelled: String,
}

/// What follows a digit.
enum Suffix {
    /// A fraction or an exponent, which needs this separator before it.
    Quantity(&'static [u8]),
    Other,
    /// A run of superscripts that the next chunk may continue.
    Unfinished,
}

impl QuantityPlan {
    /// `is_spelled` says which characters a later stage spells in ASCII.
    pub(crate) fn new(is_spelled: impl Fn(char) -> bool) -> QuantityPlan {
        let all = FRACTIONS.chars().chain(SUPERSCRIPTS.chars());
        QuantityPlan { spelled: all.filter(|&character| is_spelled(character)).collect() }
    }

    fn suffix(&self, text: &[u8], may_continue: bool) -> Suffix {
        if let Some(fraction) = utf8::decode(text).filter(|&first| FRACTIONS.contains(first)) {
            let is_spelled = self.spelled.contains(fraction);
            return if is_spelled { Suffix::Quantity(b" ") } else { Suffix::Other };
        }
        let run = || text.chars().take(MAX_RUN).take_while(|&next| SUPERSCRIPTS.contains(next));
        match text.chars().nth(run().count()) {
            None if may_continue => Suffix::Unfinished,
            _ if !run().any(|superscript| self.spelled.contains(superscript)) => Suffix::Other,
            Some(FRACTION_SLASH) => Suffix::Quantity(b" "),
            _ => Suffix::Quantity(b"^"),
        }
    }
}

impl Plan for QuantityPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(QuantityStage { plan: self, last_input: 0 })
    }

    fn properties(&self) -> Properties {
        Properties {
            max_held: MAX_RUN * '⁰'.len_utf8(),
            cuts: Cuts::BetweenChars,
            ..Properties::new(2, Cost::Light)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte.is_ascii() && !byte.is_ascii_digit()).then_some(Fence::OutputEndsWith(byte))
    }
}

#[derive(Clone)]
struct QuantityStage {
    plan: Arc<QuantityPlan>,
    last_input: u8,
}

impl Stage for QuantityStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let text = &*chunk.bytes;
        let byte_before = |at: usize| text[..at].last().copied().unwrap_or(self.last_input);
        let mut consumed = text.len();
        let mut written = 0;
        let mut searched = 0;
        while let Some(gap) = memchr2(LEADS[0], LEADS[1], &text[searched..]) {
            let start = searched + gap;
            searched = start + 1;
            if !byte_before(start).is_ascii_digit() {
                continue;
            }
            match self.plan.suffix(&text[start..], chunk.may_continue()) {
                Suffix::Quantity(separator) => {
                    out.put_all(&text[written..start])?;
                    out.put(separator)?;
                    written = start;
                }
                Suffix::Other => {}
                Suffix::Unfinished => {
                    consumed = start;
                    break;
                }
            }
        }
        self.last_input = byte_before(consumed);
        out.forward(&mut chunk.bytes[written..consumed])?;
        Ok(consumed)
    }

    fn reset(&mut self) {
        self.last_input = 0;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
