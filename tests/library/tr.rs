//! `tr` on bytes and characters. The set language is compared with GNU tr in `tests/cli/gnu.rs`.

use std::cell::Cell;

use proptest::prelude::*;
use xlat::tr::{SetErrorKind, Tr};

use crate::{
    harness::{check, joined, large, seeded},
    io_faults::live_output,
    oracle::{
        Outcome,
        tr::{Spec, symbols},
    },
    volume::quick_or_full,
};

/// Characters of every length, and bytes that make or break one beside others.
#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"a", b"a", b"b", b" ", b"\0", b"\x01", b"\xC3\xA9", b"\xC3\xA9", b"\xC3\xA8", b"\xD1\x8F",
    b"\xE2\x82\xAC", b"\xF0\x9F\x98\x80", b"\xF0\x9F\x98\x81", b"\xC3", b"\xA9", b"\xE2\x82", b"\xFF",
    b"\xED\xA0\x80", b"\xC0\x80", b"a run of plain text that is longer than a vector",
];

fn spec() -> impl Strategy<Value = Spec> {
    let set = || joined(&PIECES[..PIECES.len() - 1], 4);
    (set(), set(), any::<[bool; 5]>()).prop_map(|(set1, set2, flags)| {
        let [complement, delete, squeeze, utf8, bytes] = flags;
        let utf8 = utf8 || !bytes;
        let set2 = Some(symbols(&set2, utf8)).filter(|set| !set.is_empty());
        let squeeze = if set2.is_some() { squeeze } else { !delete };
        Spec { set1: symbols(&set1, utf8), set2, complement, delete, squeeze, utf8 }
    })
}

fn check_spec(spec: &Spec, input: &[u8]) {
    check(&spec.to_tr().compile().unwrap(), input, &Outcome::ok(spec.run(input)));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn small_inputs(spec in spec(), input in joined(PIECES, 40)) {
        check_spec(&spec, &input);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn large_inputs(spec in spec(), seed: u64) {
        check_spec(&spec, &large(PIECES, seed));
    }
}

#[test]
fn on_ascii_the_two_modes_agree() {
    let ascii: Vec<u8> = (0..128).collect();
    let class_count = |set: &[u8]| set.iter().filter(|&&byte| byte == b':').count() / 2;
    let set1 = joined(&[b"a", b"1-3", b"[b*2]", b"[:lower:]", b"[:upper:]"], 3);
    let set2 = joined(&[b"x", b"4-6", b"[y*]", b"[:lower:]", b"[:upper:]"], 4);
    let compared = Cell::new(0);
    let compared_with_classes = Cell::new(0);
    proptest!(seeded(4000), |(set1 in set1, set2 in set2)| {
        let tr = Tr::translate_and_squeeze(&set1, &set2);
        // With as many classes on each side, none is mapped member by member.
        if class_count(&set1) == class_count(&set2) && let Ok(on_bytes) = tr.compile() {
            let on_characters = tr.utf8(true).compile().unwrap();
            prop_assert_eq!(on_characters.apply(&ascii).unwrap(), on_bytes.apply(&ascii).unwrap());
            compared.update(|count| count + 1);
            compared_with_classes.update(|count| count + class_count(&set1).min(1));
        }
    });
    assert!(compared.get() >= 300, "only {compared:?} pairs of sets were compared");
    assert!(compared_with_classes.get() >= 50, "only {compared_with_classes:?} held a class");
}

#[track_caller]
fn assert_utf8(tr: Tr, input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) {
    check(&tr.utf8(true).compile().unwrap(), input.as_ref(), &Outcome::ok(output.as_ref().into()));
}

#[test]
fn ranges_run_in_code_point_order() {
    assert_utf8(Tr::translate("а-я", "А-Я"), "мир ё", "МИР ё");
    assert_utf8(Tr::translate(r"\u{D7FF}-\u{E001}", "a-z"), "\u{D7FF}\u{E000}\u{E001}", "abc");
    assert_utf8(Tr::translate("a-c", r"\u{D7FF}-\u{E001}"), "abc", "\u{D7FF}\u{E000}\u{E001}");
    assert_utf8(Tr::delete(r"\0-\377"), b"a\xFF\xC3\xA9\xA9", "é");
    assert_utf8(Tr::delete(r"\u{80}-\377"), b"a\xFF\xC3\xA9\xA9", "a");
    assert_utf8(Tr::translate("[=é=][ß*2]x", "[€*]y"), "éßx", "€€y");
}

#[test]
fn case_classes_use_the_simple_mapping() {
    let (lower, upper) = ("[:lower:]", "[:upper:]");
    assert_utf8(Tr::translate(lower, upper), "éßıᾳɐ𐐨z", "ÉßIᾼⱯ𐐀Z");
    assert_utf8(Tr::translate(upper, lower), "İẞ\u{212A}Σ", "ißkσ");
    assert_utf8(Tr::translate("[:upper:]1[:lower:]2", "[:lower:][x*][:upper:]y"), "Éa12", "éAxy");
    assert_utf8(Tr::translate_and_squeeze(lower, upper), "éÉé11", "É11");
}

#[test]
fn classes_follow_uts_18() {
    let sample = "aZ5f٢é世 \t\n\u{85}\u{A0}\u{2028}\u{200B}+€«Ⓐ\u{378}\u{E000}";
    let classes = [
        ("alnum", "aZ5fé世Ⓐ"),
        ("alpha", "aZfé世Ⓐ"),
        ("blank", " \t\u{A0}"),
        ("cntrl", "\t\n\u{85}"),
        ("digit", "5"),
        ("graph", "aZ5f٢é世\u{200B}+€«Ⓐ\u{E000}"),
        ("lower", "afé"),
        ("print", "aZ5f٢é世 \u{A0}\u{200B}+€«Ⓐ\u{E000}"),
        ("punct", "+€«"),
        ("space", " \t\n\u{85}\u{A0}\u{2028}"),
        ("upper", "ZⒶ"),
        ("xdigit", "a5f"),
    ];
    let ascii: Vec<u8> = (0..128).collect();
    for (name, members) in classes {
        let keep = Tr::delete(format!("[:{name}:]")).complement(true);
        assert_utf8(keep.clone(), &ascii, keep.compile().unwrap().apply(&ascii).unwrap());
        assert_utf8(keep, [sample.as_bytes(), b"\xFF"].concat(), members);
    }
    assert_utf8(Tr::translate("[:space:]", "a-z"), "\t \u{85}\u{A0}", "afgh");
}

#[test]
fn every_character_survives_the_cache() {
    let all: String = ('\0'..=char::MAX).collect();
    let shifted: String = ('\u{1}'..=char::MAX).chain([char::MAX]).collect();
    let filter = Tr::translate(r"\0-\u{10FFFF}", r"\1-\u{10FFFF}").utf8(true).compile().unwrap();
    assert!(filter.apply(all.repeat(2).as_bytes()).unwrap() == shifted.repeat(2).as_bytes());
}

#[test]
fn huge_repeats_cost_nothing() {
    let tr = Tr::translate("[a*18446744073709551612]bc", "[x*18446744073709551613]y");
    assert_eq!(tr.compile().unwrap().apply(b"abc").unwrap(), b"xxy");
}

#[test]
fn only_a_cut_character_is_held_back() {
    let filter = Tr::translate_and_squeeze("é", "è").utf8(true).compile().unwrap();
    assert_eq!(live_output(&filter, &["aé", "é", "b\r"]), ["aè", "", "b\r"]);
}

#[test]
fn errors_point_at_the_fault() {
    use SetErrorKind::*;
    let cases = [
        (Tr::delete("a[:vowel:]b"), Syntax, 1, 1..10),
        (Tr::delete("[=ab=]"), Syntax, 1, 0..6),
        (Tr::translate("a", "x[y*09]"), Syntax, 2, 1..7),
        (Tr::delete(r"a\u{D800}").utf8(true), Syntax, 1, 1..9),
        (Tr::delete(r"\u{41").utf8(true), Syntax, 1, 0..5),
        (Tr::squeeze("a[b*]"), NotAllowed, 1, 1..5),
        (Tr::translate("a-e", "[x*][y*]"), NotAllowed, 2, 4..8),
        (Tr::translate("a", "[:digit:]"), NotAllowed, 2, 0..9),
        (Tr::translate("a-z", "x[:upper:]"), Mismatch, 2, 1..10),
        (Tr::translate("[:lower:]1", "[:upper:]"), Mismatch, 2, 0..9),
        (Tr::translate("[:alpha:]", "xy").complement(true), Mismatch, 2, 0..2),
    ];
    for (tr, kind, set, span) in cases {
        let error = tr.compile().unwrap_err();
        assert_eq!((error.kind(), error.set(), error.span()), (kind, set, span), "{error}");
    }
}

#[test]
fn carets_stand_under_wide_escaped_and_distant_faults() {
    let picture = |set: &str| {
        let message = Tr::delete(set).utf8(true).compile().unwrap_err().to_string();
        message.split_once('\n').unwrap().1.to_owned()
    };
    assert_eq!(picture("世\nя-а"), "  SET1: 世\\nя-а\n            ^^^");
    let (far, near) = ("x".repeat(500), "x".repeat(32));
    let expected = format!("  SET1: ...{near}z-a{near}...\n{}^^^", " ".repeat(43));
    assert_eq!(picture(&format!("{far}z-a{far}")), expected);
}

#[test]
fn characters_are_named_in_hexadecimal() {
    assert_utf8(Tr::delete(r"\u200B"), "Café 2000\u{200B} user", "Café 2000 user");
    assert_utf8(Tr::delete(r"\x00-\x08\x7f"), "x10\0\x08\t\x7F", "x10\t");
    assert_utf8(Tr::translate(r"\u00e90\x2D\x5A", r"\u20AC1-3"), "é0-Z", "€123");
    assert_utf8(Tr::translate(r"\q\z\U\\x", "1-5"), r"qzU\x", "12345");
    let in_byte_mode = Tr::delete(r"\x41\u00e9\p{L}\s").compile().unwrap();
    assert_eq!(in_byte_mode.apply(b"Ax41ue9p{L}s ").unwrap(), b"A ");
}

#[test]
fn a_doubtful_escape_is_refused_with_what_was_meant() {
    let cases = [
        (r"\xA0", r"write \u{A0} for the character, or \240 for the byte"),
        (r"\x4", r"as in \x1B"),
        (r"\x{41}", r"\u{1F600} takes up to six"),
        (r"\u20", r"as in \u200B"),
        (r"\u{}", "names no character"),
        (r"\uD800", "this is a surrogate;"),
        (r"\uD83D\uDE00", r"write \u{1F600}"),
        (r"\pL", r"as in \p{L}"),
        (r"\P{L", r"as in \p{L}"),
        (r"\p{Nope}", "no property 'Nope'"),
        (r"\p{}", "no property ''"),
        (r"\p{sc=Lu}", "no property 'sc=Lu'"),
        (r"_-\p{L}", r"write \- for a hyphen"),
        (r"[\p{L}*2]", "not a property"),
        (r"[=\p{L}=]", "exactly one character"),
        (r"[:u\p{L}per:]", "no such class"),
        (r"\s", "[:space:]"),
        (r"\S", "[:space:]"),
        (r"\d", "[:digit:]"),
        (r"\D", "[:digit:]"),
        (r"\w", "[:alnum:]_"),
        (r"\W", "[:alnum:]_"),
        (r"\h", "[:blank:]"),
        (r"\e", r"\033"),
    ];
    for (set, fix) in cases {
        let error = Tr::delete(set).utf8(true).compile().unwrap_err();
        assert!(error.kind() == SetErrorKind::Syntax && error.to_string().contains(fix), "{error}");
    }
}

#[test]
fn a_property_and_its_opposite_share_out_the_characters() {
    let sample = "aZ5 \u{301}\u{200B}\u{2028}α世€😀\u{378}";
    let properties = [
        ("M|Mn|mark|nonspacing mark|gc=Mn", "\u{301}"),
        ("Cf|CF|General_Category=Format", "\u{200B}"),
        ("L|Letter|LETTER|Alphabetic|alpha", "aZα世"),
        ("Sc", "€"),
        ("C", "\u{200B}\u{378}"),
        ("Cs", ""),
        ("Greek|greek|Grek|sc=Greek|Script=greek", "α"),
        ("Han", "世"),
        ("White_Space|whitespace|WSpace|space", " \u{2028}"),
        ("Emoji", "5😀"),
        ("emoji-presentation", "😀"),
        ("ASCII", "aZ5 "),
        ("Assigned", sample.strip_suffix('\u{378}').unwrap()),
        ("Any", sample),
    ];
    let with_stray = |text: &str| [text.as_bytes(), b"\xFF"].concat();
    for (names, members) in properties {
        let others = sample.replace(|character| members.contains(character), "");
        for name in names.split('|') {
            for (letter, left) in [('p', &*others), ('P', members)] {
                let delete = Tr::delete(format!(r"\{letter}{{{name}}}")).utf8(true);
                let output = delete.compile().unwrap().apply(&with_stray(sample)).unwrap();
                assert_eq!(output, with_stray(left), "{letter} {name}");
            }
        }
    }
}

#[test]
fn a_property_stands_wherever_a_class_may() {
    assert_utf8(Tr::translate(r"\p{Cs}x\p{Nd}", "Xa-k"), "x09٠", "Xajk");
    assert_utf8(Tr::delete(r"\p{Lu}-z"), "A-yz", "y");
    assert_utf8(Tr::delete_and_squeeze(r"\p{M}", r"\p{Z}"), "a \u{301} b", "a b");
    let words = Tr::translate_and_squeeze(r"\p{L}\p{M}", r"\n").complement(true);
    assert_utf8(words, "हिन्दी, e\u{301}", "हिन्दी\ne\u{301}");
    let kind = |tr: Tr| tr.utf8(true).compile().unwrap_err().kind();
    assert_eq!(kind(Tr::translate("a", r"\p{Lu}")), SetErrorKind::NotAllowed);
    assert_eq!(kind(Tr::translate(r"\p{L}", "xy").complement(true)), SetErrorKind::Mismatch);
}

/// A parser that searches again for each bracket would take hours on these.
#[test]
fn very_many_open_brackets_are_parsed() {
    for (part, end, left) in
        [("[:", "", "a*=]"), ("[=", "", "a*:]"), ("[a*", "", ":=]"), ("[:*1]", ":]", "a[*=")]
    {
        let filter =
            Tr::delete(part.repeat(quick_or_full(200_000, 1_000_000)) + end).compile().unwrap();
        assert_eq!(filter.apply(b"a[*:=]").unwrap(), left.as_bytes());
    }
}
