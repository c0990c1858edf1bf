//! The ranges and classes of `tr --utf8`, on every code point.

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{
        Alphabetic, BinaryProperty, GeneralCategory, GeneralCategoryGroup, Lowercase, Uppercase,
    },
};
use xlat::{Backend, tr::Tr};

use crate::harness::code_points;

/// Asserts that `tr` turns each character into `expected` of it, on every back end.
#[track_caller]
fn assert_every_character(tr: Tr, expected: impl Fn(char) -> Option<char>) {
    let input: String = code_points().collect();
    let expected: String = input.chars().filter_map(expected).collect();
    let filter = tr.clone().utf8(true).compile().unwrap();
    for backend in Backend::available() {
        let output = filter.clone().with_backend(backend).apply(input.as_bytes()).unwrap();
        let output = String::from_utf8(output).unwrap();
        let first_difference = output.chars().zip(expected.chars()).find(|(a, b)| a != b);
        assert!(output == expected, "{tr:?} on {backend}: {first_difference:?}");
    }
}

#[track_caller]
fn assert_members(set: &str, is_member: impl Fn(char) -> bool) {
    assert_every_character(Tr::delete(set), |c| (!is_member(c)).then_some(c));
    assert_every_character(Tr::delete(set).complement(true), |c| is_member(c).then_some(c));
}

fn has<P: BinaryProperty>(c: char) -> bool {
    CodePointSetData::new::<P>().contains(c)
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// The definitions of UTS #18, Annex C, in their POSIX-compatible form.
fn is_in_class(name: &str, c: char) -> bool {
    let is = |name| is_in_class(name, c);
    let is_in = |group: GeneralCategoryGroup| group.contains(category(c));
    match name {
        "alnum" => is("alpha") || is("digit"),
        "alpha" => has::<Alphabetic>(c),
        "blank" => c == '\t' || category(c) == GeneralCategory::SpaceSeparator,
        "cntrl" => category(c) == GeneralCategory::Control,
        "digit" => c.is_ascii_digit(),
        "graph" => !is("space") && !is("cntrl") && category(c) != GeneralCategory::Unassigned,
        "lower" => has::<Lowercase>(c),
        "print" => (is("graph") || is("blank")) && !is("cntrl"),
        "punct" => {
            is_in(GeneralCategoryGroup::Punctuation)
                || is_in(GeneralCategoryGroup::Symbol) && !is("alpha")
        }
        "space" => c.is_whitespace(),
        "upper" => has::<Uppercase>(c),
        "xdigit" => c.is_ascii_hexdigit(),
        _ => panic!("there is no class {name}"),
    }
}

#[test]
fn classes_hold_what_their_definitions_say() {
    for name in
        "alnum alpha blank cntrl digit graph lower print punct space upper xdigit".split(' ')
    {
        assert_members(&format!("[:{name}:]"), |c| is_in_class(name, c));
    }
}

#[test]
fn case_classes_give_each_member_its_simple_mapping() {
    let mapper = icu_casemap::CaseMapper::new();
    let to_upper = |c| Some(if has::<Lowercase>(c) { mapper.simple_uppercase(c) } else { c });
    let to_lower = |c| Some(if has::<Uppercase>(c) { mapper.simple_lowercase(c) } else { c });
    assert_every_character(Tr::translate("[:lower:]", "[:upper:]"), to_upper);
    assert_every_character(Tr::translate("[:upper:]", "[:lower:]"), to_lower);
}

/// Each crosses a change in the length of UTF-8, or the gap of the surrogates.
const RANGES: [(char, char); 5] = [
    ('a', '\u{17F}'),
    ('\u{7C1}', '\u{1001}'),
    ('\u{D000}', '\u{E0FF}'),
    ('\u{FFF0}', '\u{4003F}'),
    ('\u{80}', char::MAX),
];

fn written((first, last): (char, char)) -> String {
    format!("{}-{}", first.escape_unicode(), last.escape_unicode())
}

#[test]
fn a_range_holds_the_characters_between_its_ends() {
    for (first, last) in RANGES {
        assert_members(&written((first, last)), |c| (first..=last).contains(&c));
    }
}

#[test]
fn ranges_pair_off_in_order_and_the_last_character_pads() {
    for (from, to) in RANGES.into_iter().zip(RANGES.into_iter().cycle().skip(2)) {
        let sources: Vec<char> = (from.0..=from.1).collect();
        let targets: Vec<char> = (to.0..=to.1).collect();
        let expected = |c| match sources.binary_search(&c) {
            Ok(place) => Some(*targets.get(place).unwrap_or(&to.1)),
            Err(_) => Some(c),
        };
        assert_every_character(Tr::translate(written(from), written(to)), expected);
    }
}
