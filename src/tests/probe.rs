//! What the probe says of samples of every kind, and of those that only look alike.

use crate::{
    probe::{Content, Probe},
    text::{Encoding, Text},
};

pub(super) const TEXTS: [&str; 12] = [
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

pub(super) fn encoding(name: &str) -> Encoding {
    name.parse().unwrap()
}

fn try_encode(text: &str, name: &str) -> Option<Vec<u8>> {
    Text::new().encode_to(encoding(name)).compile().unwrap().apply(text.as_bytes()).ok()
}

pub(super) fn encoded(text: &str, name: &str) -> Vec<u8> {
    try_encode(text, name).unwrap()
}

fn content(sample: &[u8]) -> Content {
    Probe::of(sample, Encoding::UTF_8).content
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
        assert!(
            matches!(content(sample), Content::Format(format) if format.name == name),
            "{name}"
        );
    }
}

#[test]
fn text_that_starts_like_a_format_is_text() {
    let starts = "MZ BM ID3 BZh BZh#1AY&SY PK PAR1 DIRC PACK GIF89a %PDF %PDF- %! {\\rtf <html> #!";
    for start in starts.split(' ') {
        for rest in [" is a word\r\n", " has one\0 NUL\n", " is \x1B[1mbold\n"] {
            assert_eq!(
                content(format!("{start}{rest}").as_bytes()),
                Content::Text,
                "{start}{rest}"
            );
        }
    }
}

#[test]
fn wide_text_is_known_with_or_without_a_bom() {
    for name in ["utf-16le", "utf-16be", "utf-32le", "utf-32be"] {
        for text in TEXTS {
            let with_bom = [encoding(name).bom().unwrap().bytes(), &encoded(text, name)].concat();
            for sample in [encoded(text, name), encoded(&text.repeat(3000), name), with_bom] {
                assert_eq!(content(&sample), Content::Wide(encoding(name)), "{text}");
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
        assert_eq!(content(sample), Content::Text, "{sample:?}");
    }
    for name in ["utf-8", "cp1251", "gbk", "shift_jis", "euc-kr"] {
        for text in TEXTS.iter().filter(|text| try_encode(text, name).is_some()) {
            // In an encoding of two bytes, NUL and LF after each line are just what UTF-16 has.
            let lone_nul = if name == "utf-8" || name == "cp1251" { "\0\n" } else { "\0" };
            for end in ["\0", lone_nul, "\0\0\0\0\n"] {
                let sample = encoded(&format!("{text}{end}").repeat(50), name);
                assert!(!matches!(content(&sample), Content::Wide(_)), "{text} {end:?} in {name}");
            }
        }
    }
}

#[test]
fn other_encodings_and_binary_data_are_known_by_their_look() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..9000).map(|_| rng.u8(..)));
    let samples: [(&[u8], Content); 8] = [
        (&encoded("こんにちは\n", "iso-2022-jp"), Content::Iso2022Jp),
        (b"\x1B$)C\x0E>H3g\x0F\n", Content::Iso2022Kr),
        (b"\x1B(B\x1B[ma\n", Content::Text),
        ("\x1B$B é".as_bytes(), Content::Text),
        (&encoded("The quick brown fox, 1960", "ibm037"), Content::Ebcdic),
        (&noise, Content::Binary),
        (b"\x01\0\0\0\x07colour\0\x10\0\0\r\n\x03\0\0\0", Content::Binary),
        (&[0; 100], Content::Binary),
    ];
    for (sample, expected) in samples {
        assert_eq!(content(sample), expected, "{:?}", &sample[..sample.len().min(30)]);
    }
}
