//! The steps of `text`, each on a whole text at once. Unicode's data is ICU4X's here too.

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{
        CaseIgnorable, GeneralCategory, GeneralCategoryGroup, GraphemeClusterBreak, Ideographic,
        Script,
    },
};
use xlat::text::Step;

use super::{escapes, mojibake};

/// Invalid bytes stay, and part the text around them.
pub fn run(step: Step, kept: &str, text: &[u8]) -> Vec<u8> {
    let text = &match step {
        Step::Mojibake => return mojibake::repaired(text),
        Step::AnsiCodes => return escapes::without_codes(text),
        Step::Entities => return escapes::without_entities(text),
        Step::UnicodeEscapes => return escapes::without_unicode_escapes(text),
        Step::Controls if !kept.contains('\x1B') => escapes::without_codes(text),
        _ => text.to_vec(),
    };
    let mut output = Vec::new();
    for chunk in text.utf8_chunks() {
        output.extend(on_valid(step, kept, chunk.valid()).bytes());
        output.extend(chunk.invalid());
    }
    output
}

/// Whether `text` may have more marks or case-ignorable characters in a row than the steps promise
/// to follow.
pub fn has_long_run(text: &[u8]) -> bool {
    let may_go_on = |c: char| {
        let part = CodePointMapData::<GraphemeClusterBreak>::new().get(c);
        CodePointSetData::new::<CaseIgnorable>().contains(c)
            || GeneralCategoryGroup::Mark.contains(category(c))
            || [GraphemeClusterBreak::V, GraphemeClusterBreak::T].contains(&part)
            || on_valid(Step::Nfkd, "", &c.to_string())
                .starts_with(|c| ('\u{1161}'..='\u{11FF}').contains(&c))
    };
    String::from_utf8_lossy(text).split(|c| !may_go_on(c)).any(|run| run.chars().count() > 64)
}

fn on_valid(step: Step, kept: &str, text: &str) -> String {
    let replace = |is_hit: &dyn Fn(char) -> bool, result: &str| {
        text.replace(|c| is_hit(c) && !kept.contains(c), result)
    };
    let no_language = &"und".parse().unwrap();
    match step {
        Step::Lf => {
            let ends = ["\r\r\r\r\n", "\r\r\r\n", "\r\r\n", "\r\n", "\r"].map(|end| (end, "\n"));
            String::from_utf8(super::map::replace(&ends, text.as_bytes())).unwrap()
        }
        Step::Crlf => on_valid(Step::Lf, kept, text).replace('\n', "\r\n"),
        Step::Quotes => replace(&|c| "‘’‚‛".contains(c), "'")
            .replace(|c| "“”„‟".contains(c) && !kept.contains(c), "\""),
        Step::Spaces => replace(&|c| category(c) == GeneralCategory::SpaceSeparator, " "),
        Step::Dashes => replace(&|c| "‐‑‒–—―−﹘﹣－".contains(c), "-"),
        Step::Invisible => replace(&is_invisible, ""),
        Step::Controls => {
            replace(&|c| category(c) == GeneralCategory::Control && !"\t\n\r\u{85}".contains(c), "")
        }
        Step::Lower => CaseMapper::new().lowercase_to_string(text, no_language).into(),
        Step::Upper => CaseMapper::new().uppercase_to_string(text, no_language).into(),
        Step::Fold => CaseMapper::new().fold_string(text).into(),
        Step::Nfc => ComposingNormalizer::new_nfc().normalize(text).into(),
        Step::Nfd => DecomposingNormalizer::new_nfd().normalize(text).into(),
        Step::Nfkc => ComposingNormalizer::new_nfkc().normalize(text).into(),
        Step::Nfkd => DecomposingNormalizer::new_nfkd().normalize(text).into(),
        Step::Unaccent => unaccent(kept, text),
        Step::Ascii => {
            let text = with_quantities_apart(text, |c| !kept.contains(c));
            text.chars().map(|c| if kept.contains(c) { c.into() } else { ascii(c) }).collect()
        }
        _ => panic!("{step:?} has no oracle"),
    }
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

fn is_invisible(c: char) -> bool {
    "\u{AD}\u{61C}\u{180E}\u{200B}\u{200E}\u{200F}\u{FEFF}".contains(c)
        || ('\u{202A}'..='\u{202E}').contains(&c)
        || ('\u{2060}'..='\u{206F}').contains(&c) && c != '\u{2065}'
}

/// What Unicode 17 and 18 added where `any_ascii` has no spelling, and cuneiform, which it lacks.
const UNSPELLED: &str = "558-58C 5C8-5C9 88F B53-B54 C5C CDC 1ACF-1AF0 208F-20C4 2B96 2E60-2E63 \
    A7CE-A7F1 AB6C-AB6D FBC3-FBD2 FD90-FDCE 107BB-107BF 10940-10959 10EC5-10EFB 11B0A-11B67 \
    11DB0-11DF1 12000-12686 16EA0-16ED3 1B123-1B168 1CCFA-1CCFC 1CEBA-1CEFD 1D127-1D128 \
    1D1EB-1D281 1D6A6 1DB00-1DB1C 1DF1F-1DFFF 1E6C0-1E6FF 1F1AE 1F6D8-1F8D8 1FA54-1FAFA 1FBFA";

fn is_unspelled(c: char) -> bool {
    UNSPELLED.split(' ').any(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let [first, last] = [first, last].map(|end| u32::from_str_radix(end, 16).unwrap());
        (first..=last).contains(&c.into())
    })
}

pub fn ascii(c: char) -> String {
    let spelling = any_ascii::any_ascii_char(c);
    let is_unknown = [GeneralCategory::Unassigned, GeneralCategory::PrivateUse]
        .contains(&category(c))
        || spelling.is_empty()
            && (CodePointSetData::new::<Ideographic>().contains(c) || is_unspelled(c));
    match c {
        '\u{85}' => "\n".to_owned(),
        _ if is_unknown => "?".to_owned(),
        _ => spelling.to_owned(),
    }
}

/// Puts a space between a digit and a fraction, and a `^` between a digit and an exponent.
pub fn with_quantities_apart(text: &str, is_spelled: impl Fn(char) -> bool) -> String {
    let is_fraction = |c| matches!(c, '¼'..='¾' | '⅐'..='⅟' | '↉');
    let is_superscript = |c: &char| matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁻');
    let mut output = String::new();
    for (at, c) in text.char_indices() {
        if text[..at].ends_with(|before: char| before.is_ascii_digit()) {
            let run = String::from_iter(text[at..].chars().take(8).take_while(is_superscript));
            if is_fraction(c) && is_spelled(c) {
                output.push(' ');
            } else if run.contains(&is_spelled) {
                output.push(if text[at + run.len()..].starts_with('⁄') { ' ' } else { '^' });
            }
        }
        output.push(c);
    }
    output
}

fn unaccent(kept: &str, text: &str) -> String {
    let is_accent = |c: char| ('\u{300}'..='\u{36F}').contains(&c);
    let mut output = String::new();
    let mut is_after_letter = false;
    for c in text.chars() {
        if is_accent(c) {
            output.extend((!is_after_letter || kept.contains(c)).then_some(c));
            continue;
        }
        let script = CodePointMapData::<Script>::new().get(c);
        is_after_letter = [Script::Latin, Script::Greek].contains(&script)
            && GeneralCategoryGroup::Letter.contains(category(c))
            && !kept.contains(c);
        if !is_after_letter {
            output.push(c);
            continue;
        }
        let parts = on_valid(Step::Nfd, "", &c.to_string());
        let bare = if parts.contains(is_accent) { parts.replace(is_accent, "") } else { c.into() };
        for letter in bare.chars() {
            let stroked = "øłđħŧıØŁĐĦŦ".chars().position(|other| other == letter);
            let plain = stroked.and_then(|index| "oldhtiOLDHT".chars().nth(index));
            output.push(plain.filter(|_| !kept.contains(letter)).unwrap_or(letter));
        }
    }
    output
}
