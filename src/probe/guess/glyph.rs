//! What a character is to the guess: a letter, whose cost the model has, or a sign, whose cost is
//! the same in all languages and depends on its neighbours.
//!
//! The costs of signs are estimates of how often people write them, in nats.

use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::props::{EnumeratedProperty, GeneralCategory, GeneralCategoryGroup, Script};

use super::model::{Cost, Letter, class_of, nats};
use crate::unicode::special::is_frame;

#[derive(Clone, Copy)]
pub(super) enum Glyph {
    Letter {
        letter: Letter,
        writing: Writing,
        case: Case,
    },
    /// A vowel point of Hebrew or Arabic, which the model steps over.
    Point(Writing),
    Digit,
    Sign(char),
    /// The edge of a word.
    Blank,
}

/// The letters of one of these follow each other within a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writing {
    Latin,
    Greek,
    Cyrillic,
    Hebrew,
    Arabic,
    Thai,
    EastAsian,
}

impl Writing {
    /// If it has none, signs and foreign words touch its letters.
    pub(super) fn has_spaces(self) -> bool {
        !matches!(self, Writing::Thai | Writing::EastAsian)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Small,
    Capital,
    None,
}

impl Glyph {
    pub(super) fn of(character: char) -> Glyph {
        let writing = match character {
            '0'..='9' => return Glyph::Digit,
            '\0'..=' ' => return Glyph::Blank,
            'ª' | 'º' | 'µ' | 'ƒ' | 'ⁿ' | '・' => return Glyph::Sign(character),
            'A'..='Z' | 'a'..='z' | '\u{300}'..='\u{323}' => Writing::Latin,
            '\u{5B0}'..='\u{5BD}' | '\u{5C1}' | '\u{5C2}' => return Glyph::Point(Writing::Hebrew),
            '\u{640}' | '\u{64B}'..='\u{652}' => return Glyph::Point(Writing::Arabic),
            // Page 864 has the shapes of the Arabic letters.
            '\u{FE81}'..='\u{FEFC}' => return Glyph::of(without_shape(character)),
            _ if character == '々' || class_of(character).is_some() => Writing::EastAsian,
            _ if !is_letter_or_mark(character) => return Glyph::Sign(character),
            _ => match Script::for_char(character) {
                Script::Latin if character < '\u{2000}' => Writing::Latin,
                Script::Greek => Writing::Greek,
                Script::Cyrillic => Writing::Cyrillic,
                Script::Hebrew => Writing::Hebrew,
                Script::Arabic => Writing::Arabic,
                Script::Thai => Writing::Thai,
                _ => return Glyph::Sign(character),
            },
        };
        let small = character.to_lowercase().next().unwrap_or(character);
        let case = match character {
            _ if small != character => Case::Capital,
            // Words in capitals have this letter too.
            'ß' => Case::None,
            _ if character.is_lowercase() => Case::Small,
            _ => Case::None,
        };
        Glyph::Letter { letter: Letter::new(small), writing, case }
    }

    /// Whether it is a letter that a sign would seldom touch.
    fn is_in_spaced_word(self) -> bool {
        match self {
            Glyph::Letter { writing, .. } | Glyph::Point(writing) => writing.has_spaces(),
            Glyph::Digit | Glyph::Sign(_) | Glyph::Blank => false,
        }
    }
}

fn is_letter_or_mark(character: char) -> bool {
    let letters = GeneralCategoryGroup::Letter.union(GeneralCategoryGroup::Mark);
    letters.contains(GeneralCategory::for_char(character))
}

fn without_shape(shape: char) -> char {
    let nfkd = DecomposingNormalizerBorrowed::new_nfkd();
    nfkd.normalize_iter([shape].into_iter()).next().unwrap_or(shape)
}

/// Whether it is the initial or the medial shape of an Arabic letter, which are its third and
/// fourth.
pub(super) fn joins_next(shape: char) -> bool {
    let two_before = || char::from_u32(u32::from(shape) - 2).map(without_shape);
    matches!(shape, '\u{FE8B}'..='\u{FEF4}') && two_before() == Some(without_shape(shape))
}

/// What `sign` costs between its neighbours.
pub(super) fn sign_cost(
    (previous, before): (char, Glyph),
    sign: char,
    (next, after): (char, Glyph),
) -> Cost {
    let [alone, after_letter, before_letter, between_letters, by_digit] = sign_costs(sign);
    let in_place = match (before.is_in_spaced_word(), after.is_in_spaced_word()) {
        (true, false) if previous == 'm' && matches!(sign, '²' | '³') => 5.0,
        (false, true) if sign == '°' && matches!(next, 'C' | 'F') => 1.5,
        (false, true) if sign == '’' && !next.is_ascii() => 11.0,
        (true, false) => after_letter,
        (false, true) => before_letter,
        // English and the Romance languages elide only before these.
        (true, true)
            if sign == '’' && next.is_ascii_lowercase() && !"stdmlrvnaeiouyh".contains(next) =>
        {
            8.0
        }
        (true, true) => between_letters,
        _ if matches!(before, Glyph::Digit) || matches!(after, Glyph::Digit) => by_digit,
        _ => alone,
    };
    let in_place = in_place + loose_arms(previous, sign, next) * LOOSE_ARM;
    let Glyph::Sign(neighbour) = before else { return nats(in_place) };
    nats(match sign {
        '\u{80}'..='\u{9F}' | '\u{E000}'..='\u{F8FF}' | '\u{FFFD}' => in_place,
        _ if is_frame(neighbour) && is_frame(sign) => frame_cost(neighbour, sign),
        _ if neighbour == sign && !"‚„‘“‹›".contains(sign) && !after.is_in_spaced_word() => {
            1.5
        }
        // These are the letters of other scripts, wide letters, and series such as digits.
        '\u{530}'..='\u{1FFF}' | '\u{2100}'.. if neighbour as u32 >> 7 == sign as u32 >> 7 => {
            in_place.min(4.0)
        }
        _ => in_place,
    })
}

/// The costs of a sign alone, after a letter, before one, between two, and beside a digit.
#[rustfmt::skip]
fn sign_costs(sign: char) -> [f32; 5] {
    match sign {
        '_' | ',' | '.' | '-' | '/' | ':' | '\''  => [ 4.0,  4.0,  4.0,  4.0,  4.0],
        '"' | '(' | ')' | '[' | ']' | '{' | '}'   => [ 4.0,  4.5,  4.5,  7.0,  4.0],
        '!' | ';' | '?'                           => [ 6.0,  4.0,  8.0,  9.0,  6.0],
        '#' | '$'                                 => [ 5.0,  8.0,  6.0,  9.0,  4.0],
        '@' | '\\' | '|'                          => [ 5.5,  7.0,  7.0,  7.0,  6.0],
        '\0'..='\x7E'                             => [ 7.0,  8.0,  8.0,  9.0,  7.0],
        '’'                                       => [ 6.0,  4.5,  7.5,  3.0,  5.0],
        '‘'                                       => [ 6.0,  6.5,  5.0,  9.0,  6.0],
        '´'                                       => [ 9.0,  8.5, 10.0,  7.5,  9.0],
        '“' | '«'                                 => [ 4.5,  6.0,  4.0, 12.0,  5.0],
        '”' | '»'                                 => [ 4.5,  4.0,  6.5, 12.0,  5.0],
        '„'                                       => [ 7.0, 11.0,  4.5, 14.0,  6.0],
        '¿' | '¡'                                 => [ 9.0, 13.0,  5.5, 15.0,  9.0],
        '‚' | '‹' | '›'                           => [ 9.0, 10.0, 10.0, 16.0, 10.0],
        '–' | '—'                                 => [ 3.5,  8.0,  8.0,  7.0,  3.5],
        '\u{A0}'                                  => [ 7.0,  6.0,  6.0,  6.0,  3.5],
        '\u{AD}'                                  => [10.0, 10.0, 10.0,  7.5, 10.0],
        '…'                                       => [ 5.5,  6.5,  9.0, 10.0,  6.5],
        '€' | '£'                                 => [ 4.5,  9.0, 10.0, 15.0,  3.0],
        '¤'                                       => [12.5, 15.0, 15.0, 18.0, 12.0],
        '¥' | '¢' | '₪' | '฿' | '₫'               => [ 8.0, 12.0, 12.0, 16.0,  6.5],
        '°'                                       => [ 6.0,  7.0,  6.0, 12.0,  3.5],
        'º' | 'ª'                                 => [ 8.0,  6.5,  9.0, 13.0,  5.0],
        '²' | '³'                                 => [ 8.0, 10.0, 12.0, 15.0,  6.0],
        '©' | '•'                                 => [ 4.5, 12.0,  8.5, 14.0,  6.0],
        '®' | '™'                                 => [ 7.0,  6.0, 11.0, 14.0,  7.0],
        '·'                                       => [ 6.0,  9.0,  9.0,  9.0,  7.0],
        '§' | '№'                                 => [ 6.0, 12.0, 11.0, 15.0,  5.0],
        '×' | '±' | '½' | '¼' | '¾' | '÷' | '‰'   => [ 7.0, 11.5, 11.5, 15.0,  6.0],
        'µ'                                       => [ 8.0, 12.0,  7.0, 13.0,  6.0],
        '،' | '؛' | '؟'                           => [ 4.5,  3.0,  7.0,  8.0,  5.0],
        '׳' | '״' | '־' | '\u{200C}'..='\u{200F}' => [ 8.0,  7.0,  8.0,  7.0,  8.0],
        '、' | '。' | '，'                        => [ 3.0,  6.0,  6.0,  8.0,  4.0],
        '\u{3000}' | '・' | '〈'..='】' | '！'..='？' | '～' | '｡'..='･'
                                                  => [ 5.5,  8.0,  8.0, 10.0,  6.0],
        '─'..='▓' | '■'                           => [ 7.0, 11.0, 11.0, 15.0,  8.0],
        '←'..='↓' | '○'..='●' | '―' | '★' | '☆' | '※' | '①'..='⑳' | '□'..='◇' | 'Ａ'..='ｚ'
                                                  => [ 8.0, 11.0, 11.0, 14.0,  8.0],
        '\x7F'..='\u{9F}' | '\u{E000}'..='\u{F8FF}' => [22.0; 5],
        '\u{FFFD}'                               => [25.0; 5],
        // These are rare ideographs, and parts of Hangul.
        '\u{3100}'..='\u{4DFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..
                                                  => [13.0, 16.0, 16.0, 18.0, 13.0],
        _ if sign.is_alphabetic()                 => [13.0, 15.0, 15.0, 18.0, 13.0],
        _                                         => [10.5, 13.5, 13.5, 17.0, 10.5],
    }
}

/// The frames with a thin line to one side, and those with a double one.
const RIGHT_ARMS: [&str; 2] = ["─┌└├┬┴┼╓╙╟╥╨╫━┏┗┣┳┻╋", "═╔╚╠╦╩╬╒╘╞╤╧╪"];
const LEFT_ARMS: [&str; 2] = ["─┐┘┤┬┴┼╖╜╢╥╨╫━┓┛┫┳┻╋", "═╗╝╣╦╩╬╕╛╡╤╧╪"];

const LOOSE_ARM: f32 = 6.0;

fn arm(frame: char, arms: [&str; 2]) -> Option<usize> {
    arms.iter().position(|frames| is_frame(frame) && frames.contains(frame))
}

/// How many arms of a corner or a junction meet nothing. A plain line may end anywhere.
fn loose_arms(previous: char, sign: char, next: char) -> f32 {
    let is_loose = |arms, neighbour| arm(sign, arms).is_some() && !is_frame(neighbour);
    let count = u8::from(is_loose(LEFT_ARMS, previous)) + u8::from(is_loose(RIGHT_ARMS, next));
    if matches!(sign, '─' | '═' | '━') { 0.0 } else { count.into() }
}

/// Lines must meet. Capitals of another code page are frames too, but a jumble of them.
fn frame_cost(left: char, right: char) -> f32 {
    let (right_arm, left_arm) = (arm(left, RIGHT_ARMS), arm(right, LEFT_ARMS));
    let is_block = |sign: char| sign >= '▀';
    match right {
        _ if right_arm != left_arm => 11.0,
        _ if left == right && (is_block(right) || matches!(right, '─' | '═' | '━')) => 0.5,
        _ if is_block(left) && is_block(right) || right_arm.is_some() => 2.5,
        _ => 6.0,
    }
}
