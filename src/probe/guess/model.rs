//! The language model, which knows letters and no encoding. `tools/make_model.py` counts it from
//! Unicode's CLDR, and `model.LICENSE` has Unicode's notice.
//!
//! It is read where it lies, so it costs nothing until it is used. The file has these sections,
//! each after its length in four bytes. Numbers and UTF-16 are little-endian, and a [`Cost`] is one
//! byte.
//!
//! | section | content |
//! |---|---|
//! | names | A line for each language: its locale in CLDR, and then its codes in ISO 639. |
//! | sizes | The length of each language's alphabet. Place 0 is the edge of a word, and place 1 any foreign letter. |
//! | entropies | For each language, the mean cost of a letter or an edge in its own words. |
//! | letters | The small letters of all alphabets, sorted, in UTF-16. |
//! | places | For each letter, its place in each alphabet. |
//! | pairs | For each language, the cost of each place after each place. |
//! | members | The characters of Chinese, Japanese and Korean, sorted, in UTF-16. Their *class*, such as hiragana, acts as their letter. |
//! | member costs | For each of those, its cost within its class in each of the last languages, or 255. |

use std::{fmt, str::FromStr};

use crate::unicode::display::Excerpt;

/// The negative logarithm of a probability, in eighths of a nat. The likelier, the less it costs.
pub(crate) type Cost = i32;

pub(super) const STEPS_PER_NAT: f32 = 8.0;

pub(crate) const fn nats(nats: f32) -> Cost {
    (nats * STEPS_PER_NAT) as Cost
}

const fn section(index: usize) -> &'static [u8] {
    static FILE: &[u8] = include_bytes!("model.bin");
    let (mut rest, mut left) = (FILE, index);
    loop {
        let (len, after) = rest.split_first_chunk().expect("the model has the section");
        let (section, after) = after.split_at(u32::from_le_bytes(*len) as usize);
        if left == 0 {
            return section;
        }
        (rest, left) = (after, left - 1);
    }
}

const NAMES: &[u8] = section(0);
const SIZES: &[u8] = section(1);
const ENTROPIES: &[u8] = section(2);
const LETTERS: &[[u8; 2]] = section(3).as_chunks().0;
const PLACES: &[[u8; LANGUAGES]] = section(4).as_chunks().0;
const PAIRS: &[u8] = section(5);
const MEMBERS: &[[u8; 2]] = section(6).as_chunks().0;
const MEMBER_COSTS: &[[u8; WITH_CLASSES]] = section(7).as_chunks().0;

pub(super) const LANGUAGES: usize = SIZES.len();
const WITH_CLASSES: usize = section(7).len() / MEMBERS.len();

/// The index of a language in the model.
pub(super) type LanguageId = usize;

pub(super) const ENGLISH: LanguageId = 0;

/// One cost for each language.
pub(super) type Costs = [Cost; LANGUAGES];

/// Where each language's pairs start.
const PAIR_STARTS: [usize; LANGUAGES] = {
    let mut starts = [0; LANGUAGES];
    let mut id = 1;
    while id < LANGUAGES {
        starts[id] = starts[id - 1] + (SIZES[id - 1] as usize).pow(2);
        id += 1;
    }
    starts
};

const FOREIGN_PLACE: u8 = 1;

/// The cost of a member of a class that CLDR does not have for a language.
const RARE_MEMBER: Cost = nats(13.0);

/// A letter as all languages see it, or the edge of a word.
#[derive(Clone, Copy)]
pub(super) struct Letter {
    places: &'static [u8; LANGUAGES],
    /// These are only for a member of a class.
    member_costs: Option<&'static [u8; WITH_CLASSES]>,
}

impl Letter {
    pub(super) const EDGE: Letter = Letter { places: &[0; _], member_costs: None };

    /// `small` is in lower case, if it has a case.
    pub(super) fn new(small: char) -> Letter {
        let class = class_of(small);
        let places = find(LETTERS, class.unwrap_or(small)).map(|index| &PLACES[index]);
        let member_costs =
            class.map(|_| find(MEMBERS, small).map_or(&[u8::MAX; _], |index| &MEMBER_COSTS[index]));
        Letter { places: places.unwrap_or(&[FOREIGN_PLACE; _]), member_costs }
    }

    pub(super) fn is_in(self, language: LanguageId) -> bool {
        self.places[language] != FOREIGN_PLACE
    }

    /// Adds what it costs after `before`.
    pub(super) fn add_costs(self, before: Letter, costs: &mut Costs) {
        for (id, cost) in costs.iter_mut().enumerate() {
            let row = PAIR_STARTS[id] + usize::from(before.places[id]) * usize::from(SIZES[id]);
            *cost += Cost::from(PAIRS[row + usize::from(self.places[id])]);
        }
        let with_classes = costs[LANGUAGES - WITH_CLASSES..].iter_mut();
        for (cost, &own) in with_classes.zip(self.member_costs.into_iter().flatten()) {
            *cost += Cost::from(own).min(RARE_MEMBER);
        }
    }
}

/// The letter that stands for a class: ideographs, hiragana, katakana, Hangul or narrow katakana.
pub(super) fn class_of(character: char) -> Option<char> {
    match character {
        '一'..='鿿' => Some('一'),
        'ぁ'..='ゟ' => Some('ぁ'),
        'ァ'..='ヿ' => Some('ァ'),
        '가'..='힣' => Some('가'),
        'ｦ'..='ﾟ' => Some('ｦ'),
        _ => None,
    }
}

fn find(sorted: &[[u8; 2]], character: char) -> Option<usize> {
    sorted.binary_search_by_key(&character.into(), |&unit| u32::from(u16::from_le_bytes(unit))).ok()
}

pub(super) fn entropy(language: LanguageId) -> Cost {
    ENTROPIES[language].into()
}

/// For each language, its locale and its codes.
pub(super) fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = str::from_utf8(NAMES).expect("the names are ASCII").lines();
    lines.map(|line| line.split_once(' ').expect("a language has a code"))
}

/// A language that a guess can be told to expect. It parses from a code of ISO 639, in any case,
/// and displays as its shortest. A region or a script after the code is ignored.
///
/// ```
/// use xlat::guess::Language;
///
/// assert_eq!("pol".parse::<Language>()?.to_string(), "pl");
/// assert_eq!("pt-BR".parse::<Language>()?.to_string(), "pt");
/// # Ok::<(), xlat::guess::UnknownLanguageError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language {
    /// Chinese and Hebrew are two languages of the model each, with the same codes.
    pub(super) codes: &'static str,
}

impl Language {
    /// Every language, in the order of their codes. A later version may have more.
    ///
    /// ```
    /// assert!(xlat::guess::Language::all().any(|language| language.to_string() == "lt"));
    /// ```
    pub fn all() -> impl Iterator<Item = Language> {
        let codes = std::collections::BTreeSet::from_iter(names().map(|(_, codes)| codes));
        codes.into_iter().map(|codes| Language { codes })
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.codes.split(' ').next().unwrap_or_default())
    }
}

impl FromStr for Language {
    type Err = UnknownLanguageError;

    fn from_str(tag: &str) -> Result<Language, UnknownLanguageError> {
        let code = tag.split(['-', '_']).next().unwrap_or_default();
        let has_code = |language: &Language| {
            language.codes.split(' ').any(|known| known.eq_ignore_ascii_case(code))
        };
        Language::all().find(has_code).ok_or_else(|| UnknownLanguageError { tag: tag.to_owned() })
    }
}

/// A code of no [`Language`].
///
/// ```
/// let error = "qq".parse::<xlat::guess::Language>().unwrap_err();
/// assert_eq!(error.to_string(), "the guess knows no language 'qq'");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the guess knows no language {}", Excerpt(tag.as_bytes()))]
pub struct UnknownLanguageError {
    tag: String,
}
