//! The codecs: oracles, round trips, saved forms and the places of faults.

use proptest::{prelude::*, sample::select};
use xlat::{Filter, digits, keypad, letters};

use crate::{
    harness::{CHUNK, Cut, check, damaged, joined, large, run, seeded},
    oracle::{self, Outcome, keypad::Style},
};

type Pieces = &'static [&'static [u8]];

const KEY: &str = "EcdPMfrnoxKDeyCvAXzajmVTQhIsFNlHJYupbSWkZUGqwBOgRtLi";
const NBSP: &[u8] = "\u{A0}".as_bytes();
const WORDS: Pieces = &[b"a", b"c", b"S", b"zz", b"The", b"quickbrownfox", b" ", b"\n", b"\r\n"];
const PRESSES: Pieces = &[b"2#", b"33 ", b"7", b"5-", b"999", b"0", b"4|,", b"6\n", b"8\r\n"];
const SPACED_DIGITS: Pieces =
    &[b"0", b"1 ", b"2,", b"345;", b"6\t", b"7\r\n", b"8\r", b"9\xC2\xA0"];
const MESSAGES: Pieces = &[b"a", b"Zs", b"klor", b"\n", b"\r\n", b"\r", b" \n", b"\n\t\xC2\xA0"];
const PAIRS: Pieces = &[b"00", b"09", b"15", b"16", b"31", b"32", b"4748", b"51"];
const FAULTS: Pieces = &[
    b"1",
    b"7777",
    b"x",
    b"!",
    b" ",
    b"\r",
    b"\n",
    b"\0",
    b"\xC3\xA9",
    b"\xE2\x82",
    b"\x80",
    NBSP,
];

fn keypad_key() -> impl Strategy<Value = String> {
    let digits = select(&["23456789", "123456789"][..]).prop_map(|key| key.as_bytes().to_vec());
    digits.prop_shuffle().prop_map(|key| String::from_utf8(key).unwrap())
}

fn style() -> impl Strategy<Value = Style> {
    const SEPARATORS: Pieces = &[b"#", b" ", b"x", b"\0", b"::", "→".as_bytes(), b"<-->"];
    (select(SEPARATORS), any::<bool>(), any::<bool>()).prop_map(|(separator, all, drop)| Style {
        separator: separator.to_vec(),
        separate_all: all,
        drop_unknown: drop,
    })
}

fn check_keypad(key: &str, style: &Style, text: &[u8], presses: &[u8]) {
    let options = keypad::Options::new().separator(&style.separator).unwrap();
    let options = options.separate_all(style.separate_all).drop_unknown(style.drop_unknown);
    let encoder = keypad::encoder(&key.parse().unwrap(), &options);
    let decoder = keypad::decoder(&key.parse().unwrap(), &options);
    let encoded = oracle::keypad::encode(key.as_bytes(), style, text);
    check(&encoder, text, &encoded);
    check(&decoder, presses, &oracle::keypad::decode(key.as_bytes(), &style.separator, presses));
    if encoded.fault.is_none() {
        let mut plain = text.to_ascii_lowercase();
        plain.retain(|byte| matches!(byte, b'a'..=b'z' | b' ' | b'\n'));
        assert_eq!(decoder.apply(&encoded.output).unwrap(), plain);
    }
}

fn check_letters_encoders(key: &letters::Key, text: &[u8]) {
    let written = key.to_string().into_bytes();
    let whole = oracle::letters::encode(&written, text);
    check(&letters::encoder(key), text, &Outcome::ok(whole.clone()));
    let lines = oracle::letters::encode_lines(&written, text);
    check(&letters::line_encoder(key), text, &Outcome::ok(lines));
    let plain: Vec<u8> = text.iter().copied().filter(u8::is_ascii_alphabetic).collect();
    assert_eq!(letters::decoder().apply(&whole).unwrap(), [&plain[..], b"\n"].concat());
}

fn digits_worksheet(digits: &[u8]) -> Vec<u8> {
    let count = digits.iter().filter(|byte| byte.is_ascii_digit()).count();
    [format!("Übung 1\n{count}\n").as_bytes(), digits, b"\n9 0 1 2 3 4 5 6 7 8"].concat()
}

fn ciphertext() -> impl Strategy<Value = Vec<u8>> {
    let ends: Pieces = &[b"\n", b"\r\n", b" \n\n\t"];
    (0..2_u64, joined(PAIRS, 40), select(ends)).prop_map(|(seed, pairs, end)| {
        [letters::Key::from_seed(seed).to_string().as_bytes(), &pairs, end].concat()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn digits_verbs(seed: u64, text in damaged(joined(SPACED_DIGITS, 100), FAULTS)) {
        let key = digits::Key::from_seed(seed);
        let encoded = oracle::digits::encode(key.to_string().as_bytes(), &text);
        check(&digits::decoder(&key), &encoded, &Outcome::ok(text.clone()));
        check(&digits::encoder(&key), &text, &Outcome::ok(encoded));
    }

    #[test]
    fn digits_worksheets(
        sheet in damaged(joined(SPACED_DIGITS, 80).prop_map(|d| digits_worksheet(&d)), FAULTS),
    ) {
        check(&digits::worksheet(), &sheet, &oracle::digits::worksheet(&sheet));
    }

    #[test]
    fn keypad_verbs(
        key in keypad_key(),
        style in style(),
        text in damaged(joined(WORDS, 90), FAULTS),
        presses in damaged(joined(PRESSES, 90), FAULTS),
    ) {
        check_keypad(&key, &style, &text, &presses);
    }

    #[test]
    fn keypad_worksheets(
        sheet in damaged(
            (keypad_key(), joined(MESSAGES, 90)).prop_map(|(k, m)| [k.as_bytes(), &m].concat()),
            FAULTS,
        ),
    ) {
        check(&keypad::worksheet(), &sheet, &oracle::keypad::worksheet(&sheet));
    }

    #[test]
    fn letters_encoders(seed: u64, text in damaged(joined(WORDS, 60), FAULTS)) {
        check_letters_encoders(&letters::Key::from_seed(seed), &text);
    }

    #[test]
    fn letters_ciphertexts(
        text in damaged(prop::collection::vec(ciphertext(), 0..4).prop_map(|c| c.concat()), FAULTS),
    ) {
        check(&letters::decoder(), &text, &oracle::letters::decode(&text));
        check(&letters::worksheet(), &text, &oracle::letters::worksheet(&text));
    }
}

/// `text` as it is, and with a fault on each side of the edges of a block and of a chunk.
fn with_faults_at_edges(text: &[u8], fault: &[u8]) -> Vec<Vec<u8>> {
    let edges = [6 * 1024 - 1, 6 * 1024, CHUNK - 1, CHUNK];
    edges
        .map(|at| [&text[..at], fault, &text[at..]].concat())
        .into_iter()
        .chain([text.to_vec()])
        .collect()
}

#[test]
fn large_digits() {
    for sheet in with_faults_at_edges(&digits_worksheet(&large(SPACED_DIGITS, 1)), "é".as_bytes())
    {
        check(&digits::worksheet(), &sheet, &oracle::digits::worksheet(&sheet));
    }
}

#[test]
fn large_keypad() {
    let presses = oracle::keypad::encode(b"789123654", &Style::default(), &large(WORDS, 2)).output;
    let texts = with_faults_at_edges(&large(WORDS, 1), b"\r");
    for (text, presses) in texts.iter().zip(with_faults_at_edges(&presses, b"33333")) {
        check_keypad("789123654", &Style::default(), text, &presses);
    }
    for sheet in with_faults_at_edges(&[b"34567892 ", &large(MESSAGES, 3)[..]].concat(), NBSP) {
        check(&keypad::worksheet(), &sheet, &oracle::keypad::worksheet(&sheet));
    }
}

#[test]
fn large_letters() {
    let text = large(WORDS, 1);
    check_letters_encoders(&KEY.parse().unwrap(), &text);
    let sheet = [KEY.as_bytes(), &large(PAIRS, 2), b"\n", KEY.as_bytes(), b" ", &text].concat();
    for sheet in with_faults_at_edges(&sheet, b"9") {
        check(&letters::worksheet(), &sheet, &oracle::letters::worksheet(&sheet));
    }
    for lines in with_faults_at_edges(&oracle::letters::encode_lines(KEY.as_bytes(), &text), b"9") {
        check(&letters::decoder(), &lines, &oracle::letters::decode(&lines));
    }
}

#[test]
fn worksheets_as_people_save_them() {
    let sheets = [
        (digits::worksheet(), "3\n0 2 0\n9 0 1 2 3 4 5 6 7 8\n".to_owned(), "9 1 9\n".to_owned()),
        (keypad::worksheet(), "2 3 4 5 6 7 8 9\nab\nc\n".to_owned(), "2#22\n222\n".to_owned()),
        (letters::worksheet(), format!("{KEY}24\n{KEY} e\n"), format!("H\n{KEY}12\n")),
    ];
    for (filter, clean, answer) in sheets {
        let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{FEFF}{clean}").encode_utf16().flat_map(order).collect()
        };
        let texts = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \t\n\n\u{202F}"),
            clean.replace(' ', "\u{A0}"),
            format!("\u{FEFF}{}", clean.trim_end()),
        ];
        let forms = texts.map(String::into_bytes).into_iter();
        for form in forms.chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
            check(&filter, &form, &Outcome::ok(answer.clone().into_bytes()));
        }
    }
}

#[test]
fn faults_say_where_and_what() {
    let (key, options) = (keypad::Key::default(), keypad::Options::new());
    let (encode, decode) = (keypad::encoder(&key, &options), keypad::decoder(&key, &options));
    let (digits, keypad, letters) = (digits::worksheet(), keypad::worksheet(), letters::decoder());
    let cases: &[(&Filter, &str, &str)] = &[
        (&digits, "", "1:1: found the end of the input, expected the count"),
        (&digits, "1\r2.5\r", "2:2: found '.', expected a digit"),
        (&digits, "\u{FEFF}-1", "1:1: found '-', expected the count"),
        (&digits, "\n2\n1\n9012345678", "2:1: found 11 digits after the count, expected 12"),
        (&digits, "1\n1 2\n9012345678", "3:10: found 12 digits after the count, expected 11"),
        (&digits, "1\r\n1\r\n90 93456781", "3:4: the key repeats '9'"),
        (&digits, "18446744073709551626\n", "1:1: the count is too large"),
        (&keypad, "Title\n2345678\nab", "2:1: the key lacks '9'"),
        (&keypad, "2345 0", "1:6: the key holds '0'"),
        (&keypad, "23456789\n1ab", "2:1: found '1', expected a letter"),
        (&keypad, "23456789\n\n", "3:1: found the end of the input, expected a message"),
        (&keypad, "23456789\nab \t c", "2:3: found a space in a message"),
        (&keypad, "23456789\n\u{A0}aé", "2:4: found 'é', expected a letter"),
        (&encode, "\u{FEFF}a\u{1b}", r"1:2: found '\x1b', expected a letter"),
        (&decode, "0\n32222", "2:2: found more than 3 presses of '2'"),
        (&decode, "21", "1:2: found '1', expected a key that has letters"),
        (&letters, &format!("\n{KEY}0052"), "2:55: found the pair '52'"),
        (&letters, &format!("{KEY}123\n"), "1:55: found half a pair, '3'"),
        (&letters, &format!("{KEY}\n{KEY}x"), "2:53: the key repeats 'x'"),
        (&letters, &format!("{}00", &KEY[1..]), "1:52: the key lacks 'E'"),
        (&letters, &format!("{KEY}00 11"), "1:56: found '1', expected a line end"),
    ];
    for (filter, input, start) in cases {
        for later in [1, CHUNK] {
            let message = run(filter, Cut { bytes: input.as_bytes(), first: later, later }).1;
            assert!(
                message.as_ref().is_some_and(|m| m.starts_with(start)),
                "{input:?}: {message:?}"
            );
        }
    }
}

#[test]
fn verbs_mind_byte_order_marks() {
    let digits = digits::encoder(&"9012345678".parse().unwrap());
    check(&digits, "\u{FEFF}1".as_bytes(), &Outcome::ok("\u{FEFF}0".into()));
    check(&digits, b"\xFF1", &Outcome::ok(b"\xFF0".into()));
    check(&letters::decoder(), format!("\u{FEFF}{KEY}24").as_bytes(), &Outcome::ok(b"H\n".into()));
    for filter in [digits, letters::encoder(&KEY.parse().unwrap()), letters::decoder()] {
        let (output, message) = run(&filter, Cut { bytes: b"\xFE\xFF\x001", first: 1, later: 1 });
        assert!(output.is_empty() && message.unwrap().contains("UTF-16 byte order mark"));
    }
}

#[test]
fn a_title_that_could_hold_the_count_is_ambiguous() {
    let sheet = |start: &str| format!("{start}\n9012345678\n").into_bytes();
    for start in [
        "Count: 4\n3 1 4 1",
        "Sheet 1\r\nn,4,,\r\n\r\n3,1,4,1",
        "N=04\u{A0}\n3\u{A0}1\n4 1",
        "Count 12\n10 0123456789",
        "Count: 4\n2 1 4 1",
    ] {
        check(&digits::worksheet(), &sheet(start), &oracle::digits::worksheet(&sheet(start)));
        let error = digits::worksheet().apply(&sheet(start)).unwrap_err();
        assert!(error.to_string().contains("ambiguous: the title ends in"), "{error}");
    }
    for start in
        ["Count: 4\n3 ,\n1 4 1", "Sheet 14\n3 1 4 1", "No 4\nSheet\n3 1 4 1", "A 4b\n3 141"]
    {
        check(&digits::worksheet(), &sheet(start), &Outcome::ok(b"0 3 0\n".into()));
    }
}

#[test]
fn a_message_above_its_key_is_diagnosed() {
    for (filter, sheet, message) in [
        (keypad::worksheet(), "klor\n23456789\n".to_owned(), "put it below the key"),
        (keypad::worksheet(), "klor 23456789\n".to_owned(), "the message comes after the key"),
        (letters::worksheet(), format!("{KEY}24\nHello\n{KEY}"), "key comes before its message"),
    ] {
        let error = filter.apply(sheet.as_bytes()).unwrap_err();
        assert!(error.to_string().ends_with(message), "{error}");
    }
}
