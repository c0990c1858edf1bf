//! Which chains run on threads.

use super::threads::is_shared;
use crate::{
    Filter, digits, keypad, letters,
    map::{Map, Table},
    text::{Step, Text},
    tr::Tr,
};

fn tr(tr: Tr) -> Filter {
    tr.compile().unwrap()
}

fn map(key: &str, value: &str) -> Filter {
    table(key, value).compile()
}

fn table(key: &str, value: &str) -> Table {
    let mut table = Table::new();
    table.insert(key, value).unwrap();
    table
}

fn step(step: Step) -> Filter {
    Text::new().step(step).compile().unwrap()
}

fn keypad_encoder() -> Filter {
    keypad::encoder(&keypad::Key::default(), &keypad::Options::new())
}

/// Its only fence is LF.
fn line_encoder() -> Filter {
    letters::line_encoder(&letters::Key::from_seed(1))
}

fn is_shared_on(filter: &Filter, repeated: &str) -> bool {
    is_shared(filter, repeated.repeat(200).as_bytes())
}

#[test]
fn a_filter_is_shared_if_the_input_has_its_fences() {
    let cases = [
        (tr(Tr::squeeze("a")), "ab", "a"),
        (tr(Tr::translate("é", "€").utf8(true)), "éa", "€"),
        (map("aab", "x"), "ab", "a"),
        (Map::new(table("a b", "x")).words(true).compile().unwrap(), "a b.", "a bc"),
        (Map::new(table("ab", "x")).ignore_case(true).compile().unwrap(), "AB", "Aé"),
        (keypad_encoder(), "ab", "!"),
        (keypad::decoder(&keypad::Key::default(), &keypad::Options::new()), "2#", "23"),
        (line_encoder(), "ab\n", "ab"),
        (step(Step::Mojibake), "Ã©\n", "Ã© "),
        (step(Step::AnsiCodes), "\x1B[m\r", "\x1B[m "),
        (step(Step::Entities), "&lt; ", "&lt;"),
        (step(Step::UnicodeEscapes), r"\u00e9,", r"\u00e9"),
    ];
    for (filter, with_fences, without) in cases {
        assert!(is_shared_on(&filter, with_fences), "{with_fences:?}");
        assert!(!is_shared_on(&filter, without), "{without:?}");
    }
    assert!(is_shared_on(&digits::encoder(&digits::Key::from_seed(1)), "1"));
}

#[test]
fn one_long_message_is_shared() {
    let key = letters::Key::from_seed(1);
    let message = "ab".repeat(200);
    assert!(is_shared(&letters::encoder(&key), message.as_bytes()));
    assert!(is_shared(&keypad::worksheet(), format!("23456789 {message}").as_bytes()));
}

#[test]
fn a_byte_that_becomes_a_fence_is_a_fence() {
    for first in [tr(Tr::translate(".", r"\n")), map(".", "a\n"), map("b.", "\n")] {
        assert!(is_shared_on(&first.then(line_encoder()), "ab\n"));
    }
    for first in [tr(Tr::translate(".", r"\n")), map(".", "a\n")] {
        assert!(is_shared_on(&first.then(line_encoder()), "ab."));
    }
}

#[test]
fn a_fence_that_is_changed_or_deleted_is_none() {
    for first in [tr(Tr::translate(r"\n", "a")), tr(Tr::delete(r"\n")), map("b\n", "\na")] {
        assert!(!is_shared_on(&first.then(line_encoder()), "ab\n"));
    }
}

#[test]
fn any_output_suits_a_stage_that_remembers_nothing() {
    let chain = tr(Tr::delete("a")).then(tr(Tr::translate("b", "c")));
    assert!(is_shared_on(&chain, "a"));
}
