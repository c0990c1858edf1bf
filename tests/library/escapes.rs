//! The steps that take out a terminal's codes, HTML's entities and Unicode escapes.

use proptest::prelude::*;
use xlat::text::{Invalid, Step, Text};

use crate::{
    harness::{check, joined, large, seeded},
    oracle::{self, Outcome},
};

#[track_caller]
fn gives(step: Step, input: &str, output: &str) {
    assert_eq!(oracle::steps::run(step, "", input.as_bytes()), output.as_bytes(), "{input:?}");
    check(
        &Text::new().step(step).compile().unwrap(),
        input.as_bytes(),
        &Outcome::ok(output.into()),
    );
}

fn agrees_with_oracle(step: Step, input: &[u8]) {
    let filter = Text::new().invalid(Invalid::Keep).step(step).compile().unwrap();
    check(&filter, input, &Outcome::ok(oracle::steps::run(step, "", input)));
}

#[test]
fn codes_go_and_their_text_stays() {
    let cases = [
        ("\x1B[38;5;208mwarm\x1B[m \x1B[?25l\x1B[2 q", "warm "),
        ("\x1B]2;été\x07a\x1B]8;;file:///b\x1B\\b\x1B]8;;\x1B\\", "ab"),
        ("\x1B(B\x1B7a\x1B8\x1B=\x1BPq#0\x1B\\", "a"),
        ("\x1B]0;cut\x1B[0m off", "\x1B]0;cut off"),
    ];
    for (input, output) in cases {
        gives(Step::AnsiCodes, input, output);
    }
    for unfinished in ["a\x1B", "\x1B[1;", "\x1B[1\nm", "\x1B]0;a\rb\x07", "\x1B[1é", "\u{9B}1m"] {
        gives(Step::AnsiCodes, unfinished, unfinished);
    }
}

#[test]
fn a_code_may_have_4_kib() {
    let title = |len: usize| format!("\x1B]0;{}\x07", "t".repeat(len - 5));
    gives(Step::AnsiCodes, &title(4096), "");
    gives(Step::AnsiCodes, &title(4097), &title(4097));
}

#[test]
fn controls_takes_whole_codes_unless_esc_is_kept() {
    gives(Step::Controls, "\x1B[32mok\x1B[0m\x07 \x1B]0;cut\n", "ok ]0;cut\n");
    let keeping = Text::new().step(Step::Controls).keep(r"\033").compile().unwrap();
    assert_eq!(keeping.apply_str("\x1B[32mok\x07").unwrap(), "\x1B[32mok");
}

#[test]
fn entities_are_decoded_once() {
    gives(Step::Entities, "&amp;amp; &Eacute;&eacute; &nGt;", "&amp; Éé ≫\u{20D2}");
    gives(Step::Entities, "&#233;&#XE9;&#x0000e9 &#151;&#129;&#65", "ééé —\u{81}A");
    let others = "?a&copy=2 &notit; &EACUTE; &; &#; &#x; &#0; &#xDFFF; &#x110000; &#99999999999; &";
    gives(Step::Entities, others, others);
}

#[test]
fn every_name_of_html_is_known() {
    let names = htmlize::ENTITIES.entries().filter(|(name, _)| name.ends_with(b";"));
    let (input, output): (Vec<&[u8]>, Vec<&[u8]>) = names.unzip();
    assert_eq!(input.len(), 2125);
    let filter = Text::new().step(Step::Entities).compile().unwrap();
    assert_eq!(filter.apply(&input.concat()).unwrap(), output.concat());
}

#[test]
fn unicode_escapes_leave_json_valid() {
    gives(Step::UnicodeEscapes, r"\u00A0\u6771\uD83D\ude00 \\\u00e9", "\u{A0}東😀 \\\\é");
    let others = r"\u0022 \u009f \ude00\ud83d \ud83d\u0041 \\u6771 \U6771 \u677 \u";
    gives(Step::UnicodeEscapes, others, others);
}

const CODES: &[&[u8]] = &[
    b"\x1B",
    b"\x1B[",
    b"\x1B]",
    b"\x1B\\",
    b"\x07",
    b"1;",
    b"m",
    b" ",
    b"(",
    b"\n",
    b"\r",
    b"\xC3\xA9",
    b"\xFF",
];
const ENTITIES: &[&[u8]] =
    &[b"&", b"&#", b"x", b"amp", b"nGt", b";", b"0000000000", b"1", b"50", b"D8", b" "];
const ESCAPES: &[&[u8]] = &[br"\", br"\u", br"\ud83d", br"\uDE00", b"00", b"e9", b"22", b"u", b" "];

const GRAMMARS: [(Step, &[&[u8]]); 4] = [
    (Step::AnsiCodes, CODES),
    (Step::Controls, CODES),
    (Step::Entities, ENTITIES),
    (Step::UnicodeEscapes, ESCAPES),
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn each_step_agrees_with_its_oracle(
        (step, input) in prop::sample::select(&GRAMMARS[..])
            .prop_flat_map(|(step, pieces)| (Just(step), joined(pieces, 24))),
    ) {
        agrees_with_oracle(step, &input);
    }
}

#[test]
fn escapes_cross_the_edges_of_blocks_and_chunks() {
    for (step, pieces) in GRAMMARS {
        agrees_with_oracle(step, &large(pieces, 1));
    }
}
