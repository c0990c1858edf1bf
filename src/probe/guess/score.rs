//! What a word costs in each language, and how ordinary it is in its best.
//!
//! A word is cut into *runs* of letters, and the signs and digits between them. A run costs what
//! its pairs of letters do. Any run may be a foreign one, at a price.

use std::mem;

use super::{
    glyph::{Case, Glyph, Writing, joins_next, sign_cost},
    model::{self, Cost, Costs, ENGLISH, LANGUAGES, LanguageId, Letter, class_of, nats},
    priors::Rarities,
};

/// A run from another language than the text's, on top of that language's own rarity.
const FOREIGN_RUN: Cost = nats(7.0);
/// The same for a Western one in English, which so stands for a list of names too.
const WESTERN_NAME: Cost = nats(1.5);
/// A run of plain English is common in any text.
const ENGLISH_RUN: Cost = nats(1.5);

const CHANGE_OF_WRITING: Cost = nats(7.0);
/// The same, where one of the two has no spaces.
const CHANGE_WITHOUT_SPACES: Cost = nats(3.5);
const DIGIT: Cost = nats(2.5);
const DIGIT_BY_LETTER: Cost = nats(4.0);
const POINT: Cost = nats(3.0);
const LOOSE_POINT: Cost = nats(16.0);
/// A text in another script than Latin has longer words too, which outweigh this. A sign does not.
const LONE_LETTER: Cost = nats(2.5);
const UNJOINED_SHAPE: Cost = nats(8.0);
const THIRD_SAME_LETTER: Cost = nats(3.0);

const FIRST_CAPITAL: Cost = nats(1.0);
const SECOND_CAPITAL: Cost = nats(3.0);
const CAPITAL_AFTER_SMALL: Cost = nats(8.0);
const SMALL_AFTER_CAPITALS: Cost = nats(6.0);

/// A sign that costs more than this is odd, and one that costs less is no surprise.
const ODD_SIGN: Cost = nats(12.5);
const USUAL_SIGN: Cost = nats(7.0);

/// What a letter of prose may cost more than one of CLDR's names does, without surprise.
fn allowance(character: char, writing: Writing) -> Cost {
    match writing {
        Writing::EastAsian if class_of(character) == Some('가') => nats(0.75),
        Writing::EastAsian => nats(2.0),
        Writing::Thai => nats(0.375),
        _ => 0,
    }
}

#[derive(Clone)]
pub(super) struct Score {
    pub(super) costs: Costs,
    /// Whether the word has what people hardly write in any language, such as a sign between
    /// letters.
    pub(super) is_odd: bool,
    /// What it costs beyond the usual for its length. ASCII alone adds nothing to this.
    pub(super) surprise: Cost,
    /// The characters that `surprise` is for.
    pub(super) len: i32,
    /// The languages that have each of its letters beyond ASCII. A surprising sign is in none.
    pub(super) is_native: [bool; LANGUAGES],
    /// Whether it has two capitals in a row. The next word then probably has too.
    pub(super) is_in_capitals: bool,
}

impl Score {
    /// Adds a cost that is the same in every language.
    pub(super) fn add(&mut self, cost: Cost) {
        self.costs.iter_mut().for_each(|total| *total += cost);
    }
}

pub(super) fn score(
    word: impl Iterator<Item = char>,
    is_after_capitals: bool,
    rarities: &Rarities,
) -> Score {
    let score = Score {
        costs: [0; _],
        is_odd: false,
        is_native: [true; _],
        surprise: 0,
        len: 0,
        is_in_capitals: false,
    };
    let mut scorer = Scorer { score, run: None, common: 0, is_after_capitals, rarities };
    let mut glyphs = word.map(|character| (character, Glyph::of(character))).peekable();
    let (mut previous, mut before) = (' ', Glyph::Blank);
    while let Some((character, glyph)) = glyphs.next() {
        let (next, after) = glyphs.peek().copied().unwrap_or((' ', Glyph::Blank));
        if !matches!(glyph, Glyph::Letter { .. } | Glyph::Point(_)) {
            scorer.end_run();
        }
        match glyph {
            Glyph::Letter { letter, writing, case } => {
                scorer.add_letter(character, letter, writing, case);
                if previous == character && next == character && !character.is_ascii() {
                    scorer.add_unusual(THIRD_SAME_LETTER);
                }
                if joins_next(character) && !matches!(after, Glyph::Letter { .. }) {
                    scorer.add_odd(UNJOINED_SHAPE);
                }
            }
            Glyph::Point(writing) if scorer.writing() == Some(writing) => scorer.common += POINT,
            Glyph::Point(_) => scorer.add_odd(LOOSE_POINT),
            Glyph::Digit => {
                let touched =
                    [(previous, before), (next, after)].map(is_spaced_letter_beyond_ascii);
                scorer.common += DIGIT + DIGIT_BY_LETTER * Cost::from(touched.contains(&true));
            }
            Glyph::Sign(sign) => {
                scorer.add_sign(sign, sign_cost((previous, before), sign, (next, after)))
            }
            Glyph::Blank => {}
        }
        (previous, before) = (character, glyph);
    }
    scorer.end_run();
    scorer.score.add(scorer.common);
    scorer.score
}

fn is_spaced_letter_beyond_ascii((character, glyph): (char, Glyph)) -> bool {
    !character.is_ascii() && matches!(glyph, Glyph::Letter { writing, .. } if writing.has_spaces())
}

struct Scorer<'a> {
    score: Score,
    run: Option<Run>,
    /// What the word costs in every language alike.
    common: Cost,
    is_after_capitals: bool,
    rarities: &'a Rarities,
}

struct Run {
    writing: Writing,
    costs: Costs,
    /// The languages whose alphabets have each of its letters beyond ASCII.
    is_native: [bool; LANGUAGES],
    last: Letter,
    len: i32,
    is_ascii: bool,
    /// The capitals that it ends with, and whether the last letter with a case is ASCII.
    capitals: u32,
    last_cased: Option<char>,
}

impl Scorer<'_> {
    fn writing(&self) -> Option<Writing> {
        Some(self.run.as_ref()?.writing)
    }

    fn add_unusual(&mut self, cost: Cost) {
        self.common += cost;
        self.score.surprise += cost;
    }

    fn add_odd(&mut self, cost: Cost) {
        self.add_unusual(cost);
        self.score.is_odd = true;
    }

    fn add_sign(&mut self, sign: char, cost: Cost) {
        self.common += cost;
        if !sign.is_ascii() {
            self.score.surprise += (cost - USUAL_SIGN).max(0);
            self.score.len += 1;
            self.score.is_odd |= cost > ODD_SIGN;
            if cost > USUAL_SIGN {
                self.score.is_native = [false; _];
            }
        }
    }

    fn add_letter(&mut self, character: char, letter: Letter, writing: Writing, case: Case) {
        if let Some(other) = self.writing().filter(|&other| other != writing) {
            self.end_run();
            match other.has_spaces() && writing.has_spaces() {
                true => self.add_odd(CHANGE_OF_WRITING),
                false => self.add_unusual(CHANGE_WITHOUT_SPACES),
            }
        }
        let run = self.run.get_or_insert(Run {
            writing,
            costs: [0; _],
            is_native: [true; _],
            last: Letter::EDGE,
            len: 0,
            is_ascii: true,
            capitals: 0,
            last_cased: None,
        });
        letter.add_costs(mem::replace(&mut run.last, letter), &mut run.costs);
        run.len += 1;
        self.score.surprise -= allowance(character, writing);
        if !character.is_ascii() {
            run.is_ascii = false;
            (0..LANGUAGES).for_each(|id| run.is_native[id] &= letter.is_in(id));
        }
        if case == Case::None {
            return;
        }
        let capitals = run.capitals;
        run.capitals = if case == Case::Capital { capitals + 1 } else { 0 };
        let previous = run.last_cased.replace(character);
        // Names in programs change their case anywhere.
        let is_plain = character.is_ascii() && previous.is_some_and(|c| c.is_ascii());
        match (case, capitals) {
            (Case::Capital, 0) if previous.is_none() => self.common += FIRST_CAPITAL,
            (Case::Capital, 0) if is_plain => self.common += SECOND_CAPITAL,
            (Case::Capital, 0) => self.add_odd(CAPITAL_AFTER_SMALL),
            (Case::Capital, 1) => {
                self.common += if self.is_after_capitals { 0 } else { SECOND_CAPITAL };
                self.score.is_in_capitals = true;
            }
            (Case::Small, 2..) if is_plain => self.common += SECOND_CAPITAL,
            (Case::Small, 2..) => self.add_unusual(SMALL_AFTER_CAPITALS),
            _ => {}
        }
    }

    fn end_run(&mut self) {
        let Some(mut run) = self.run.take() else { return };
        Letter::EDGE.add_costs(run.last, &mut run.costs);
        let with_rarity = |id: LanguageId| run.costs[id] + self.rarities.costs[id];
        let best = (0..LANGUAGES).min_by_key(|&id| with_rarity(id)).unwrap_or(ENGLISH);
        let mut most = with_rarity(best) + FOREIGN_RUN;
        let as_name =
            (0..LANGUAGES).filter(|&id| self.rarities.is_western[id]).map(with_rarity).min();
        if run.is_ascii {
            most = most.min(run.costs[ENGLISH] + ENGLISH_RUN);
        } else {
            self.score.surprise += run.costs[best] - model::entropy(best) * (run.len + 1);
            self.score.len += run.len;
            self.score.is_odd |= !run.is_native.contains(&true);
            (0..LANGUAGES).for_each(|id| self.score.is_native[id] &= run.is_native[id]);
            if run.len == 1 && run.writing != Writing::Latin {
                self.common += LONE_LETTER;
            }
        }
        if let Some(as_name) = as_name {
            run.costs[ENGLISH] = run.costs[ENGLISH].min(as_name + WESTERN_NAME);
        }
        for (total, own) in self.score.costs.iter_mut().zip(run.costs) {
            *total += own.min(most);
        }
    }
}

/// What `text` costs in the language in which it is likeliest, with `if_odd` more if it has what
/// people hardly write.
pub(crate) fn least_cost(text: impl Iterator<Item = char>, if_odd: Cost) -> Cost {
    let rarities = Rarities::get();
    let Score { costs, is_odd, .. } = score(text, false, rarities);
    let least = (0..LANGUAGES).map(|id| costs[id] + rarities.costs[id]).min();
    least.unwrap_or_default() + if_odd * Cost::from(is_odd)
}

/// Whether `text` holds no surprise in some language. It is far quicker than a guess.
pub(crate) fn is_ordinary(text: &str) -> bool {
    let score = score(text.chars(), false, &Rarities::NONE);
    !score.is_odd && score.surprise <= 0 && score.is_native.contains(&true)
}
