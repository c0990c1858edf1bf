//! Repairing mojibake, leaving right text, and what a scan says of both.

use std::io::Read;

use proptest::prelude::*;
use xlat::{
    Backend,
    scan::Scanner,
    text::{Invalid, Step, Text},
};

use crate::{
    harness::{Cut, check, joined, large, seeded},
    oracle::{
        self, Outcome,
        mojibake::{PAGES, read_in},
    },
    sentences,
};

#[track_caller]
fn becomes(input: &str, output: &str) {
    let filter = Text::new().step(Step::Mojibake).compile().unwrap();
    check(&filter, input.as_bytes(), &Outcome::ok(output.into()));
    let is_garbled = Scanner::new().scan(input.as_bytes()).unwrap().garbled().is_some();
    assert_eq!(is_garbled, input != output, "{input:?}");
}

fn garbled(text: &str) -> String {
    read_in("cp1252", text.as_bytes())
}

fn all_sentences() -> String {
    sentences::all().flat_map(|language| language.lines).flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn each_language_comes_back_from_each_page() {
    let right = all_sentences();
    for page in PAGES {
        becomes(&read_in(page, right.as_bytes()), &right);
    }
}

#[test]
fn three_layers_of_any_pages_come_off() {
    let right = all_sentences();
    for layers in [
        ["cp1252"; 3],
        ["latin1"; 3],
        ["cp1252", "macintosh", "cp1251"],
        ["cp437", "cp1252", "cp1252"],
    ] {
        becomes(
            &layers.iter().fold(right.clone(), |text, page| read_in(page, text.as_bytes())),
            &right,
        );
    }
}

#[test]
fn right_text_stays() {
    let right = [
        "NESTLÉ®",
        "CAFÉ…",
        "DÉCONSEILLÉ\u{A0}!",
        "IRMÃ E MAÇÃ",
        "AMANHÃ…",
        "A IRMÃ’S",
        "PÅ VEJ",
        "Gruß“",
        "ВІЧІ",
        "МІНІМІЗАЦІЯ",
        "дії",
        "Ні",
        "Её",
        "В\u{A0}Microsoft Word",
        "П\u{FFFD}",
        "l’état d’être",
        "%100’ü",
        "fermé\u{A0}»",
        "BĚŁY",
        "ŻÓŁĆ",
        "Úžasný",
        "ıçin",
        "┌┬┐ ├┤ ┬─┐",
        "─┤ menu ├─",
        "█░░ 50%",
        "█▓▒░",
        "█│█│█│█│",
        "2√π",
        "3×£4",
        "(`¬´)",
        "one\u{85}two",
    ];
    for line in right {
        becomes(line, line);
    }
    for text in [all_sentences(), all_sentences().to_uppercase()] {
        becomes(&text, &text);
        let words = text.replace(' ', "\n");
        becomes(&words, &words);
    }
}

#[test]
fn damage_is_repaired_beside_right_text() {
    becomes("Kraków, MÃ¡laga, 北京", "Kraków, Málaga, 北京");
    becomes("cafÃ© crÃ¨me NESTLÉ®", "café crème NESTLÉ®");
    becomes("cafÃ© CAFÉ… IRMÃ E AMANHÃ… PÅ VEJ", "café CAFÉ… IRMÃ E AMANHÃ… PÅ VEJ");
    for right in ["CAFÉ…", "IRMÃ E", "JOSÉ’S", "PÅ VEJ", "Gruß…", "fermé\u{A0}»"] {
        becomes(&format!("crÃ¨me {right}"), &format!("crème {right}"));
    }
    becomes("«Ã©tÃ©» Ð¼Ð¸Ñ€ caf├®", "«été» мир café");
    becomes("ÐŸÑ€Ð¸Ð²ÐµÑ", "ПривеÑ");
}

#[test]
fn a_space_may_stand_for_the_byte_a0() {
    becomes("voilÃ  tout", "voilà tout");
    becomes("dÃ©jÃ vu, Ã la", "déjà vu, à la");
    becomes("informaÃ§Ã£o Ã s mÃ£es", "informação às mães");
    becomes("phim hÃ i má»›i", "phim hài mới");
    becomes("Ð Ð¾Ð´Ð¸Ð½Ð°", "Родина");
    becomes("\"cittÃ \", dÃ©jÃ Ã \"Rome\"", "\"città\", déjà à \"Rome\"");
    becomes("5Â km Ã  pied", "5\u{A0}km à pied");
}

#[test]
fn a_lost_byte_is_restored_only_where_it_can_be_known() {
    becomes("â€œyesâ€\u{FFFD}", "“yes”");
    becomes("Р\u{FFFD}РІР°РЅ", "Иван");
    becomes("Ð¼Ð¾Ñ\u{FFFD}Ñ‚", "мо\u{FFFD}т");
    becomes("cafÃ© donâ€?t", "café don\u{FFFD}t");
}

#[test]
fn surrogates_controls_and_a_byte_order_mark_are_repaired() {
    becomes("hi í\u{A0}½í¸‰", "hi 😉");
    becomes("don\u{92}t\u{85} \u{81}", "don’t… \u{81}");
    becomes("itÂ’s", "it’s");
    becomes("ï»¿id,name", "\u{FEFF}id,name");
}

#[test]
fn a_long_line_is_never_cut_inside_a_character() {
    for word in ["été, ", "é", "日本語", "😀", "да "] {
        for start in 0..4 {
            let right = "x".repeat(start) + &word.repeat(30_000 / word.len());
            becomes(&garbled(&right), &right);
            becomes(&garbled(&garbled(&garbled(&right))), &right);
        }
    }
}

/// Damage, right text that looks like it, and halves of both.
const PIECES: &[&[u8]] = &[
    b"a",
    b"E",
    b" ",
    b"?",
    b"\n",
    b"\r",
    b"\xFF",
    b"\x1B[1m",
    b"\x1B]",
    b"\x07",
    b"&lt;",
    br"\u00e9",
    "Ã©".as_bytes(),
    "Ã".as_bytes(),
    "©".as_bytes(),
    "Â".as_bytes(),
    "ƒ".as_bytes(),
    "â€".as_bytes(),
    "™".as_bytes(),
    "\u{92}".as_bytes(),
    "\u{FFFD}".as_bytes(),
    "Рі".as_bytes(),
    "вії".as_bytes(),
    "√π".as_bytes(),
    "├".as_bytes(),
    "é".as_bytes(),
    "😀".as_bytes(),
];

/// How many lines `step` changes, and the number of the first.
fn changed_lines(step: Step, input: &[u8]) -> Option<(u64, u64)> {
    let output = oracle::steps::run(step, "", input);
    let lines = input.split(|&byte| byte == b'\n').zip(output.split(|&byte| byte == b'\n'));
    let changed = Vec::from_iter((1..).zip(lines).filter(|(_, (old, new))| old != new));
    Some((changed.len() as u64, changed.first()?.0))
}

fn agrees_at_any_cut(input: &[u8]) {
    let filter = Text::new().invalid(Invalid::Keep).step(Step::Mojibake).compile().unwrap();
    check(&filter, input, &Outcome::ok(oracle::mojibake::repaired(input)));
    let report = Scanner::new().scan(input).unwrap();
    for (backend, later) in Backend::available().zip([1, 5, 333, 4099]) {
        let cut = Cut { bytes: input, first: later, later: later * (1 + input.len() / 50_000) };
        assert_eq!(Scanner::new().with_backend(backend).scan(cut).unwrap(), report);
    }
    let lines = |found: xlat::scan::Occurrences| (found.count, found.line);
    assert_eq!(report.garbled().map(lines), changed_lines(Step::Mojibake, input));
    assert_eq!(report.escape_codes().map(lines), changed_lines(Step::AnsiCodes, input));
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_line_is_judged_alone_and_a_scan_agrees(input in joined(PIECES, 20)) {
        agrees_at_any_cut(&[b"\xFF\n", &input[..]].concat());
    }
}

#[test]
fn so_are_many_lines_and_endless_ones() {
    agrees_at_any_cut(&large(PIECES, 1));
    // A scan has three bytes for an invalid one, so it would cut other pieces.
    let in_one_line = PIECES.iter().copied().filter(|piece| !b"\n\r\xFF".contains(&piece[0]));
    agrees_at_any_cut(&large(&Vec::from_iter(in_one_line), 2));
}

#[test]
fn a_scan_finds_a_code_page_that_was_read_as_another() {
    for language in
        sentences::all().filter(|it| ["ru", "el", "he", "pl", "cs", "ja"].contains(&it.language))
    {
        let right = format!("1\n{}\n", language.lines.join("\n"));
        let encoder = Text::new().encode_to(language.encodings[0].parse().unwrap());
        let misread =
            read_in("cp1252", &encoder.compile().unwrap().apply(right.as_bytes()).unwrap());
        let (head, tail) = misread.as_bytes().split_at(9);
        let lines =
            Scanner::new().scan(head.chain(tail)).unwrap().garbled().expect(language.language);
        assert_eq!((lines.count, lines.line), (language.lines.len() as u64, 2));
    }
    // The guess lacks Turkmen, Kurdish and Friulian.
    for right in ["Finlýandiýa Respublikasy", "Komara Bûrûndî û Fîjî", "poleârs invertîts"]
    {
        assert_eq!(Scanner::new().scan(right.as_bytes()).unwrap().garbled(), None);
    }
}
