//! The steps of `text`, alone and in chains.

use bstr::ByteSlice;
use fastrand::Rng;
use proptest::{prelude::*, sample::select};
use xlat::{
    Backend, Filter,
    map::Table,
    text::{Invalid, Step, Text, TextErrorKind, Unmappable},
};

use crate::{
    harness::{check, joined, large, seeded},
    oracle::{self, Outcome},
    volume::quick_or_full,
};

/// What the steps change, and what stands near that. No run of marks in them gets long.
const PIECES: &[&[u8]] = &[
    b"a",
    b"E",
    b" ",
    b"'",
    b"\r",
    b"\n",
    b"\x01",
    b"=",
    "é".as_bytes(),
    "Ö".as_bytes(),
    "ǿ".as_bytes(),
    "ø".as_bytes(),
    "ß".as_bytes(),
    "İ".as_bytes(),
    "\u{301}".as_bytes(),
    "\u{323}".as_bytes(),
    "\u{338}".as_bytes(),
    "\u{345}".as_bytes(),
    "Σ".as_bytes(),
    "ς".as_bytes(),
    "Ά".as_bytes(),
    "Щ".as_bytes(),
    "й".as_bytes(),
    "\u{85}".as_bytes(),
    "\u{A0}".as_bytes(),
    "\u{200B}".as_bytes(),
    "’".as_bytes(),
    "—".as_bytes(),
    "ﬁ".as_bytes(),
    "Å".as_bytes(),
    "ﷺ".as_bytes(),
    "ｶﾞ".as_bytes(),
    "क्".as_bytes(),
    "\u{93C}".as_bytes(),
    "한".as_bytes(),
    "ᄀ".as_bytes(),
    "ᅡ".as_bytes(),
    "ᆨ".as_bytes(),
    "北".as_bytes(),
    "😀".as_bytes(),
    "𐐀".as_bytes(),
    "𠀀".as_bytes(),
];

/// Deleting what stands between them joins some of these into a character.
const WITH_STRAYS: &[&[u8]] = &[
    b"\xC3",
    b"\xA9",
    b"\xCC",
    b"\x81",
    b"\xCE",
    b"\xA3",
    b"\x01",
    b"e",
    b"\r",
    b"\xE2\x80",
    b"\x8B",
];

const KEPT: &str = "Öø\u{323}’\u{A0}北";

#[derive(Clone, Copy, Debug)]
enum Action {
    Step(Step),
    Table(&'static [(&'static str, &'static str)]),
}

/// Of single characters, of ASCII, of strings, and with a long value.
const TABLES: [&[(&str, &str)]; 4] = [
    &[("é", "ΣΑ"), ("a", "\u{301}"), ("😀", ""), ("Щ", "щ")],
    &[("a", "E"), ("E", "")],
    &[("aE", "é"), ("éé", "\r")],
    &[("ß", "a value that no entry has room for, by far")],
];

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let all = Step::ALL.iter().copied().map(Action::Step).chain(TABLES.map(Action::Table));
    prop::collection::vec(select(Vec::from_iter(all)), 1..=5)
}

fn compile(actions: &[Action], kept: &str, invalid: Invalid) -> Filter {
    let mut text = Text::new().keep(kept).invalid(invalid);
    for &action in actions {
        text = match action {
            Action::Step(step) => text.step(step),
            Action::Table(pairs) => {
                let mut table = Table::new();
                pairs.iter().for_each(|(key, value)| table.insert(key, value).unwrap());
                text.table(table)
            }
        };
    }
    text.compile().unwrap()
}

fn expected(actions: &[Action], kept: &str, input: &[u8]) -> Outcome {
    Outcome::ok(actions.iter().fold(input.to_vec(), |text, &action| match action {
        Action::Step(step) => oracle::steps::run(step, kept, &text),
        Action::Table(pairs) => oracle::map::replace(pairs, &text),
    }))
}

#[test]
fn each_step_is_right_on_every_code_point_alone_and_after_a_letter() {
    // In groups, so that no run of marks is longer than the steps promise to follow.
    let all: Vec<char> = crate::harness::code_points().collect();
    let mut input: String = all.chunks(32).flat_map(|group| group.iter().chain(&['.'])).collect();
    input.extend(all[..quick_or_full(0x3400, 0x2_0000)].iter().flat_map(|&c| ['e', c, 'Σ', ' ']));
    for &step in Step::ALL {
        let expected = oracle::steps::run(step, "", input.as_bytes());
        for backend in Backend::available() {
            let filter = Text::new().step(step).compile().unwrap().with_backend(backend);
            let output = filter.apply(input.as_bytes()).unwrap();
            let difference = || output.chars().zip(expected.chars()).find(|(a, b)| a != b);
            assert!(output == expected, "{step:?} on {backend}: {:?}", difference());
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_chain_gives_what_its_steps_give_one_by_one(
        actions in actions(),
        kept in select(&["", KEPT][..]),
        input in joined(PIECES, 30),
    ) {
        let expected = expected(&actions, kept, &input);
        check(&compile(&actions, kept, Invalid::Error), &input, &expected);
        let each_alone = actions.iter().map(|&action| compile(&[action], kept, Invalid::Error));
        let unfused = each_alone.reduce(Filter::then).unwrap();
        prop_assert_eq!(unfused.apply(&input).unwrap(), expected.output);
    }

    #[test]
    fn kept_bytes_pass_every_step(actions in actions(), input in joined(WITH_STRAYS, 20)) {
        check(&compile(&actions, "", Invalid::Keep), &input, &expected(&actions, "", &input));
    }
}

/// The stages learn from the text and change their ways, so each section has another few pieces,
/// sparse or dense.
#[test]
fn a_text_whose_script_and_density_change_gives_the_same() {
    let mut rng = Rng::with_seed(1);
    let mut input = Vec::new();
    for _ in 0..quick_or_full(10, 24) {
        let pieces = rng.choose_multiple(PIECES.iter().chain(WITH_STRAYS), 4);
        let ascii = b"Some plain words. ".repeat(4);
        let gap = [0, 2, 12, 70][rng.usize(..4)];
        for count in 0..20_000 / (gap + 3) {
            input.extend(*pieces[rng.usize(..pieces.len())]);
            input.extend(&ascii[..rng.usize(..=gap).max(usize::from(count % 16 == 0))]);
        }
    }
    for action in Step::ALL.iter().copied().map(Action::Step).chain(TABLES.map(Action::Table)) {
        check(&compile(&[action], "", Invalid::Keep), &input, &expected(&[action], "", &input));
    }
}

#[test]
fn whole_alphabets_change_case_and_lose_accents() {
    for (first, last) in [('Ѐ', 'ӿ'), ('А', 'я'), ('Ά', 'ώ'), ('À', 'ſ'), ('Ա', 'և'), ('Ḁ', 'ỹ')]
    {
        let letters: Vec<String> =
            (first..=last).chain([' ', '’', 'Q']).map(String::from).collect();
        let input = large(&Vec::from_iter(letters.iter().map(String::as_bytes)), 1);
        let steps = [Step::Upper, Step::Unaccent, Step::Lower, Step::Nfd];
        for &step in &steps[..quick_or_full(2, 4)] {
            let actions = [Action::Step(Step::Quotes), Action::Step(step)];
            check(&compile(&actions, "", Invalid::Error), &input, &expected(&actions, "", &input));
        }
    }
}

const LINE_ENDS: &[&[u8]] =
    &[b"\r", b"\r", b"\r\r\r", b"\n", b"a", b"a line of more than a vector or two"];

const QUANTITIES: &[&[u8]] = &[
    b"1",
    b"0",
    b" ",
    "½".as_bytes(),
    "⅓".as_bytes(),
    "³".as_bytes(),
    "⁻".as_bytes(),
    "⁴⁴⁴⁴".as_bytes(),
    "⁄".as_bytes(),
    "°".as_bytes(),
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn runs_of_crs_end_lines_as_the_oracle_says(input in joined(LINE_ENDS, 16), crlf: bool) {
        let actions = [Action::Step(if crlf { Step::Crlf } else { Step::Lf })];
        check(&compile(&actions, "", Invalid::Error), &input, &expected(&actions, "", &input));
    }

    #[test]
    fn quantities_are_spelled_as_the_oracle_says(
        input in joined(QUANTITIES, 14),
        kept in select(&["", "½³"][..]),
    ) {
        let actions = [Action::Step(Step::Ascii)];
        check(&compile(&actions, kept, Invalid::Error), &input, &expected(&actions, kept, &input));
    }
}

#[test]
fn up_to_four_crs_are_one_line_end_with_their_lf() {
    let filter = Text::new().step(Step::Lf).compile().unwrap();
    let input = b"a\r\r\nb\r\r\r\r\nc\r\r\r\r\r\nd\r\re\r\r";
    check(&filter, input, &Outcome::ok(b"a\nb\nc\n\nd\n\ne\n\n".into()));
    let input = large(LINE_ENDS, 1);
    check(&filter, &input, &expected(&[Action::Step(Step::Lf)], "", &input));
}

#[test]
fn a_number_stays_apart_from_its_fraction_or_exponent() {
    let input = "1½ ½ 10³ 10⁻¹² m² 1⅓ 10¹⁴ 2¹⁄₁₆".as_bytes();
    let ascii = Text::new().step(Step::Ascii).compile().unwrap();
    check(&ascii, input, &Outcome::ok(b"1 1/2 1/2 10^3 10^-12 m2 1 1/3 10^14 2 1/16".into()));
    let latin1 = Text::new().encode_to("latin1".parse().unwrap()).unmappable(Unmappable::Ascii);
    let spelled = b"1\xBD \xBD 10\xB3 10^-\xB9\xB2 m\xB2 1 1/3 10^\xB94 2\xB9/16";
    check(&latin1.compile().unwrap(), input, &Outcome::ok(spelled.into()));
}

#[test]
fn a_hundred_steps_run_and_more_are_refused() {
    let text = (0..50).fold(Text::new(), |text, _| text.step(Step::Nfkd).step(Step::Lower));
    assert_eq!(text.compile().unwrap().apply("Ａ".as_bytes()).unwrap(), b"a");
    assert_eq!(text.step(Step::Lf).compile().unwrap_err().kind(), TextErrorKind::Conflict);
}

#[test]
fn a_sigma_sees_a_letter_past_a_hundred_accents() {
    let filter = Text::new().step(Step::Lower).compile().unwrap();
    let accents = "\u{301}".repeat(100);
    for (input, output) in [("A_Σ_B", "a_σ_b"), ("A_Σ_.", "a_ς_."), (" _Σ_", " _σ_")] {
        let output = Outcome::ok(output.replace('_', &accents).into());
        check(&filter, input.replace('_', &accents).as_bytes(), &output);
    }
}

#[test]
fn tables_that_multiply_are_not_built_whole() {
    let mut table = Table::new();
    table.insert("é", "é".repeat(2048)).unwrap();
    let tables = Text::new().table(table.clone()).table(table.clone());
    assert_eq!(tables.compile().unwrap().apply("é".as_bytes()).unwrap().len(), 2 * 2048 * 2048);
    let many = (0..8).fold(Text::new(), |text, _| text.table(table.clone()));
    assert_eq!(many.compile().unwrap().apply(b"plain").unwrap(), b"plain");
}

#[test]
fn more_long_results_than_a_table_keeps_are_still_right() {
    let keys = '\u{4E00}'..='\u{9FFF}';
    let value = |key: char| format!("{:032}", u32::from(key));
    let mut table = Table::new();
    keys.clone().for_each(|key| table.insert(key.to_string(), value(key)).unwrap());
    let input = String::from_iter(keys).repeat(2);
    let expected: String = input.chars().map(value).collect();
    check(&table.compile(), input.as_bytes(), &Outcome::ok(expected.into()));
}
