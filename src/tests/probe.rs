//! What the probe says of samples of every kind, and of those that only look alike.

use crate::{
    probe::{Iso2022, Kind, Probe, Utf8Evidence},
    text::{Encoding, Text},
};

const TEXTS: [&str; 12] = [
    "a\n",
    "привет",
    "Ann and Bob\r\n",
    "Zażółć gęślą jaźń\n",
    "Καλημέρα κόσμε",
    "שלום עולם",
    "สวัสดีครับ",
    "नमस्ते दुनिया",
    "こんにちは、世界\n",
    "今天天气很好，我们去公园散步。\n",
    "안녕하세요 여러분\n",
    "id\tname 😀\n",
];

fn encoding(name: &str) -> Encoding {
    name.parse().unwrap()
}

fn try_encode(text: &str, name: &str) -> Option<Vec<u8>> {
    Text::new().encode_to(encoding(name)).compile().unwrap().apply(text.as_bytes()).ok()
}

fn encoded(text: &str, name: &str) -> Vec<u8> {
    try_encode(text, name).unwrap()
}

fn kind(sample: &[u8]) -> Kind {
    Probe::of(sample, Encoding::UTF_8).kind
}

#[test]
fn a_format_is_known_by_its_signature() {
    let tar = [&b"name"[..], &[0; 253], b"ustar\x0000"].concat();
    let samples: [(&[u8], &str); 11] = [
        (&tar, "tar"),
        (b"%PDF-1.4\r\n1 0 obj\r\n", "PDF"),
        (b"SQLite format 3\0", "SQLite"),
        (b"\x7FELF\x02\x01", "ELF"),
        (b"DIRC\0\0\0\x02", "git index"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"!<arch>\ndebian-binary", "ar"),
        (b"ID3\x04\0\0", "MP3"),
        (b"BZh91AY&SY", "bzip2"),
        (b"GIF89a\x01\0\x01\0\x80\0\0", "image/gif"),
        (b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0", "audio/x-wav"),
    ];
    for (sample, name) in samples {
        assert!(matches!(kind(sample), Kind::Format(format) if format.name == name), "{name}");
    }
}

#[test]
fn text_that_starts_like_a_format_is_text() {
    let starts = "MZ BM ID3 BZh BZh#1AY&SY PK PAR1 DIRC PACK GIF89a %PDF %PDF- %! {\\rtf <html> #!";
    for start in starts.split(' ') {
        for rest in [" is a word\r\n", " has one\0 NUL\n", " is \x1B[1mbold\n"] {
            assert_eq!(kind(format!("{start}{rest}").as_bytes()), Kind::Text, "{start}{rest}");
        }
    }
}

#[test]
fn wide_text_is_known_with_or_without_a_mark() {
    for name in ["utf-16le", "utf-16be", "utf-32le", "utf-32be"] {
        for text in TEXTS {
            let marked = [encoding(name).bom().unwrap().bytes(), &encoded(text, name)].concat();
            for sample in [encoded(text, name), encoded(&text.repeat(3000), name), marked] {
                assert_eq!(kind(&sample), Kind::Wide(encoding(name)), "{text}");
            }
        }
    }
}

#[test]
fn narrow_text_with_nuls_or_delimiters_is_not_wide() {
    let samples: [&[u8]; 9] = [
        b"a\0b\0cd",
        b"Ann\0\0\0\0\0\0\0\0Bob\0\0\0\0\0\0\0\0\n",
        b"a\0\0\0",
        b"one name\0\n\0another\0",
        b"a\0b\0c",
        b"./a\0./bc\0./d\0./e\0",
        b"a\x01b\x01c\x01d\n",
        b"1\t2\t3\t4\t5\x0C",
        b"abcde\r\n\0",
    ];
    for sample in samples {
        assert_eq!(kind(sample), Kind::Text, "{sample:?}");
    }
    for name in ["utf-8", "cp1251", "gbk", "shift_jis", "euc-kr"] {
        for text in TEXTS.iter().filter(|text| try_encode(text, name).is_some()) {
            // In an encoding of two bytes, NUL and LF after each line are just what UTF-16 has.
            let lone_nul = if name == "utf-8" || name == "cp1251" { "\0\n" } else { "\0" };
            for end in ["\0", lone_nul, "\0\0\0\0\n"] {
                let sample = encoded(&format!("{text}{end}").repeat(50), name);
                assert!(!matches!(kind(&sample), Kind::Wide(_)), "{text} {end:?} in {name}");
            }
        }
    }
}

#[test]
fn other_encodings_and_binary_data_are_known_by_their_look() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..9000).map(|_| rng.u8(..)));
    let samples: [(&[u8], Kind); 8] = [
        (&encoded("こんにちは\n", "iso-2022-jp"), Kind::Iso2022(Iso2022::Japanese)),
        (b"\x1B$)C\x0E>H3g\x0F\n", Kind::Iso2022(Iso2022::Korean)),
        (b"\x1B(B\x1B[ma\n", Kind::Text),
        ("\x1B$B é".as_bytes(), Kind::Text),
        (&encoded("The quick brown fox, 1960", "ibm037"), Kind::Ebcdic),
        (&noise, Kind::Binary),
        (b"\x01\0\0\0\x07colour\0\x10\0\0\r\n\x03\0\0\0", Kind::Binary),
        (&[0; 100], Kind::Binary),
    ];
    for (sample, expected) in samples {
        assert_eq!(kind(sample), expected, "{:?}", &sample[..sample.len().min(30)]);
    }
}

fn is_surely_utf8(bytes: &[u8], named: &str) -> bool {
    let mut evidence = Utf8Evidence::against(encoding(named)).unwrap();
    evidence.add(bytes);
    evidence.is_sure()
}

#[test]
fn utf8_is_seen_under_any_other_name() {
    let short = ["café", "é", "Über", "CAFÉ", "it’s", "5 €", "中文"];
    for text in short.into_iter().chain(TEXTS.into_iter().filter(|text| !text.is_ascii())) {
        for named in ["cp1252", "latin1", "cp1250", "cp850"] {
            assert!(is_surely_utf8(text.as_bytes(), named), "{text} as {named}");
        }
    }
    for (text, named) in [
        ("привет", "cp1251"),
        ("привет", "koi8-r"),
        ("中文", "gbk"),
        ("café", "gbk"),
        ("日本語", "shift_jis"),
    ] {
        assert!(is_surely_utf8(text.as_bytes(), named), "{text} as {named}");
    }
    for offset in 0..100 {
        let text = format!("{0}é{0}", "\n".repeat(offset));
        assert!(is_surely_utf8(text.as_bytes(), "cp1252"), "at {offset}");
    }
    let legacy = b"d\xE9j\xE0 vu\n".repeat(1000);
    assert!(is_surely_utf8(&[&legacy, "un café\n".as_bytes(), &legacy].concat(), "cp1252"));
    assert!(is_surely_utf8(b"caf\xC3\xA9, 5 \x80\n", "cp1252"));
}

#[test]
fn what_is_valid_by_chance_is_not_utf8() {
    for (text, named) in [
        ("状态", "gbk"),
        ("模式", "gbk"),
        ("Ні, це не так", "cp1251"),
        ("Ні", "cp1251"),
        ("ВІЧІ", "cp1251"),
        ("“IRMÃ”", "cp1252"),
        ("CAFÉ\u{A0}!", "cp1252"),
        ("weiß…", "cp1252"),
        ("PROHLÍŽEČ", "cp1250"),
        ("atěžština", "cp1250"),
        ("только", "cp866"),
        ("git目录", "gbk"),
        ("plain", "cp1252"),
    ] {
        assert!(!is_surely_utf8(&encoded(text, named), named), "{text}");
    }
}
