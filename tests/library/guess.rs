//! The guess: that it is right, and that it is not sure where it cannot be.

use proptest::{prelude::*, sample::Index};
use xlat::{
    Backend,
    guess::{Guess, Guesser},
    text::{Encoding, Text},
};

use crate::{
    harness::{CHUNK, Cut, check, joined, seeded},
    oracle::{self, Outcome},
    sentences,
};

fn encoded(text: &str, name: &str) -> Vec<u8> {
    let filter = Text::new().encode_to(name.parse().unwrap()).compile().unwrap();
    filter.apply(text.as_bytes()).unwrap()
}

fn text_in(language: &str) -> String {
    sentences::all().find(|it| it.language == language).unwrap().lines.join("\n") + "\n"
}

fn guess(input: &[u8]) -> Guess {
    Guesser::new().guess(input)
}

/// What the input is read as, if the guess is sure.
fn read(input: &[u8]) -> Option<String> {
    let filter = Text::new().decode_as(guess(input).sure()?).keep_declaration(true).compile();
    Some(String::from_utf8(filter.unwrap().apply(input).unwrap()).unwrap())
}

fn sure_name(input: &[u8]) -> Option<String> {
    guess(input).sure().map(|sure| sure.encoding().to_string())
}

#[test]
fn three_sentences_come_back_from_each_encoding_of_their_language() {
    let mut unsure = Vec::new();
    for sentences in sentences::all() {
        let text = sentences.lines.join("\n") + "\n";
        for name in sentences.encodings {
            match read(&encoded(&text, name)) {
                Some(found) => assert_eq!(found, text, "{name}"),
                None => unsure.push((sentences.language, name)),
            }
        }
    }
    assert_eq!(unsure, []);
}

/// Parts of UTF-8, of legacy encodings and of escape sequences.
const PIECES: &[&[u8]] = &[
    b"a",
    b" ",
    b"\n",
    b"\xC3\xA9",
    b"\xE9",
    b"\xE2\x82",
    b"\x81\x30",
    b"@\xC8\x85",
    b"\x1B$B",
    b"\xD0\xB0\xD0\xB1",
    b"\xED\xA0\xBD",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn five_or_more_words_in_a_table_come_back_or_are_unsure(
        (row, encoding) in any::<(Index, Index)>(),
        (seed, count) in (any::<u64>(), 5..12_usize),
        in_capitals in prop::bool::weighted(0.1),
    ) {
        let all = Vec::from_iter(sentences::all());
        let sentences = row.get(&all);
        let words = sentences.lines.iter().flat_map(|line| line.split(' '));
        let words = words.filter(|word| !word.is_ascii());
        let picks = fastrand::Rng::with_seed(seed).choose_multiple(words, count);
        let row = |(id, word)| format!("{id};{word};Smith\n");
        let text = String::from_iter(picks.iter().enumerate().map(row));
        let text = if in_capitals { text.to_uppercase() } else { text };
        let writer = Text::new().encode_to(encoding.get(&sentences.encodings).parse().unwrap());
        // A few pages lack a capital.
        if let Ok(input) = writer.compile().unwrap().apply(text.as_bytes()) {
            prop_assert!(read(&input).is_none_or(|found| found == text), "{text}");
        }
    }

    #[test]
    fn any_bytes_have_one_guess_on_every_back_end_and_from_any_reader(
        input in joined(PIECES, 90),
    ) {
        let expected = guess(&input);
        for backend in Backend::available() {
            let reader = Cut { bytes: &input, first: 1, later: 3 };
            let guesser = Guesser::new().with_backend(backend);
            prop_assert_eq!(&guesser.guess_reader(reader).unwrap(), &expected);
        }
    }

    #[test]
    fn a_line_with_a_stray_byte_is_read_in_its_page(
        input in joined(&[b"a", b"\n", b"\r", b"\xC5\xB8", b"\xE2\x82\xAC", b"\xE2\x82", b"\xE4"], 24),
    ) {
        let filter = Text::new().stray_lines(Encoding::WINDOWS_1251).compile().unwrap();
        let expected = oracle::decoding::by_lines(encoding_rs::WINDOWS_1251, &input);
        check(&filter, &input, &Outcome::ok(expected));
    }
}

#[test]
fn a_stray_byte_reaches_back_four_kib_in_its_line() {
    let filter = Text::new().stray_lines(Encoding::WINDOWS_1251).compile().unwrap();
    let input = [&b"\xC5\xB8".repeat(CHUNK)[..], b"a\xE4", &b"\xC5\xB8".repeat(9000)].concat();
    let expected = ["Ÿ".repeat(CHUNK - 2047), "Её".repeat(2047), "aд".into(), "Её".repeat(9000)];
    check(&filter, &input, &Outcome::ok(expected.concat().into()));
}

#[test]
fn encodings_that_give_one_text_are_named_by_the_commonest() {
    for (text, written, named) in [
        (text_in("de"), "iso-8859-15", "windows-1252"),
        (text_in("hu"), "iso-8859-2", "windows-1250"),
        (text_in("zh"), "gb18030", "gbk"),
        (text_in("zh") + "😀", "gb18030", "gb18030"),
        ("Hello, world [1]\nand more of it!\n".into(), "ibm037-lf", "ibm037-lf"),
        ("Price: 5 €\n".into(), "windows-1252", "windows-1252"),
        ("It’s 25°C\n".into(), "windows-1252", "windows-1252"),
        ("┌────┐\n│ ab │\n└────┘\n".into(), "cp437", "cp850"),
        ("これはとても面白い本です".into(), "utf-16be", "utf-16be"),
    ] {
        assert_eq!(sure_name(&encoded(&text, written)).as_deref(), Some(named), "{text}");
    }
}

#[test]
fn one_word_at_the_end_of_a_long_input_counts() {
    let ascii = "plain text\n".repeat(CHUNK / 4);
    for (start, end, name) in [
        (ascii.clone(), text_in("ru"), "koi8-r"),
        (ascii, text_in("ja"), "iso-2022-jp"),
        // Up to their last line, these two are Windows-1252 and 1250 as well.
        (text_in("fr").repeat(2000), "œuf à 5 €\n".into(), "iso-8859-15"),
        (text_in("hu").repeat(2000), "Košice, Žilina, Piešťany\n".into(), "iso-8859-2"),
    ] {
        assert_eq!(sure_name(&encoded(&(start + &end), name)).as_deref(), Some(name));
    }
}

#[test]
fn utf8_mixed_with_a_page_comes_back_in_any_proportion() {
    for (language, page) in [("pl", "cp1250"), ("fr", "cp1252"), ("ru", "cp866"), ("uk", "cp1251")]
    {
        let text = text_in(language);
        let [legacy, utf8] = [encoded(&text, page), text.clone().into()];
        for (first, second) in [(&legacy, &utf8), (&utf8, &legacy)] {
            for times in [1, 3000] {
                let input = [&first.repeat(times)[..], second].concat();
                assert!(read(&input) == Some(text.repeat(times + 1)), "{language}, {times} times");
            }
        }
    }
    assert_eq!(read(b"1,Gr\xC3\xB6\xC3\x9Fe,K\xF6ln\n").unwrap(), "1,Größe,Köln\n");
}

#[test]
fn a_mixed_input_is_unsure_if_no_reading_is_right_for_all_its_lines() {
    let many_words = String::from_iter((0..200).map(|number| format!("{number}โรงเรียน\n")));
    let thai = encoded(&text_in("th"), "cp874");
    let mixed = [&thai[..], many_words.as_bytes(), &thai].concat();
    assert!(guess(&mixed).sure().is_some());
    let valid_by_chance = encoded("เตตวน\n", "cp874");
    assert!(str::from_utf8(&valid_by_chance).is_ok());
    assert!(guess(&[mixed, valid_by_chance].concat()).sure().is_none());

    let russian = text_in("ru");
    let mixed = [&encoded(&russian, "cp866")[..], russian.as_bytes()].concat();
    assert!(guess(&mixed).sure().is_some());
    assert!(guess(&[&mixed, &russian.as_bytes()[..14]].concat()).sure().is_none());
}

#[test]
fn no_letter_is_invented_for_a_character_that_is_cut_off() {
    for language in ["fr", "pl", "ru", "el", "th", "zh"] {
        let text = text_in(language);
        for cut in (0..text.len()).filter(|&at| !text.is_char_boundary(at)) {
            let (start, end) = text.as_bytes().split_at(cut);
            let whole = text.as_bytes();
            for input in [[whole, start, b""], [start, b"\n", whole], [end, whole, b""]] {
                let guess = guess(&input.concat());
                let sure = guess.sure().map(|sure| (sure.encoding(), sure.stray()));
                assert_eq!(sure, Some((Encoding::UTF_8, None)), "{language}, cut at {cut}");
            }
        }
    }
}

#[test]
fn what_no_encoding_of_ours_reads_well_is_unsure() {
    let [russian, french] = ["ru", "fr"].map(text_in);
    let swapped = |name, from: u8, to: u8| {
        let bytes = encoded(&russian, name).into_iter();
        Vec::from_iter(bytes.map(|byte| if byte == from { to } else { byte }))
    };
    let shuffled = encoded(&russian, "cp1251").into_iter().map(|byte| match byte {
        0xC0.. => byte & 0xE0 | byte.wrapping_mul(7) & 0x1F,
        _ => byte,
    });
    for input in [
        shuffled.collect(),
        // A variant of a page has another letter in one place.
        swapped("cp1251", 0xEE, 0xB6),
        [encoded(&russian, "cp1251"), encoded(&russian, "koi8-r")].concat(),
        [encoded(&french, "cp1252").repeat(9000), encoded(&russian, "cp866").repeat(4000)].concat(),
        [encoded(&text_in("ja"), "cp932"), text_in("ja").into()].concat(),
        [text_in("de").as_bytes(), b"\xFF"].concat()[text_in("de").len() - 4..].into(),
        b"\x1B$)C\x0EGQ19\x0F\n".into(),
    ] {
        let guess = guess(&input);
        assert!(guess.sure().is_none(), "{guess:?}");
        assert!((1..=3).contains(&guess.candidates().len()));
    }
}

#[test]
fn foreign_words_and_odd_signs_leave_a_long_text_sure() {
    let text = text_in("fr") + "Ångström, Þórður, São Tomé, Müller, 3×4, 5µm\n";
    let text = text + &text_in("de") + &text_in("es");
    assert_eq!(read(&encoded(&text, "cp1252")), Some(text));
}

#[test]
fn a_list_of_names_from_many_countries_is_sure() {
    let names = "José\nMüller\nBjørn\nFrançois\nSøren\nZoë\nJoão\nNiccolò\n";
    for name in ["cp1252", "macintosh"] {
        assert_eq!(read(&encoded(names, name)).as_deref(), Some(names), "{name}");
    }
}

#[test]
fn a_hint_or_a_declaration_decides_a_close_case_and_no_clear_one() {
    let russian = encoded(&text_in("ru"), "cp1251");
    let with_hint = |code: &str, input: &[u8]| {
        let guess = Guesser::new().language(code.parse().unwrap()).guess(input);
        guess.sure().map(|sure| sure.encoding().to_string())
    };
    assert_eq!(sure_name(b"pi\xF9"), None);
    assert_eq!(with_hint("it", b"pi\xF9").unwrap(), "windows-1252");
    assert_eq!(with_hint("it", &russian).unwrap(), "windows-1251");
    assert_eq!(sure_name(b"<meta charset=cp1252>pi\xF9").unwrap(), "windows-1252");
    let false_declaration = [b"<?xml version='1.0' encoding='latin1'?>", &russian[..]].concat();
    assert_eq!(sure_name(&false_declaration).unwrap(), "windows-1251");
}

#[test]
fn structure_comes_before_language() {
    for (input, name) in [
        (&b"\xEF\xBB\xBFcaf\xE9"[..], "utf-8"),
        (b"\xFF\xFE\0\0a\0\0\0", "utf-32le"),
        (b"\xD7\xB4\xCC\xAC", "utf-8"),
        (b"d\xC3\xA9j\xC3\xA0 \xED\xA0\xBD\xED\xB8\x80", "cesu-8"),
    ] {
        assert_eq!(sure_name(input).unwrap(), name);
    }
    let marked = guess(format!("\u{FEFF}{}", text_in("de").repeat(99)).as_bytes());
    assert!(marked.confirms(Encoding::UTF_8) && !marked.confirms(Encoding::WINDOWS_1252));
    let binary = guess(&Vec::from_iter(0..=255));
    assert_eq!(binary.candidates(), []);
}
