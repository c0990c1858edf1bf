//! The jobs whose throughput is measured.

use crate::{
    data::{self, DIGITS_KEY, KEYPAD_KEY, LETTERS_KEY},
    oracle,
};

pub struct Job {
    pub name: &'static str,
    pub args: &'static [&'static str],
    pub input: fn(usize) -> Vec<u8>,
    pub against: Against,
}

pub enum Against {
    /// The faster of GNU tr and uutils tr with these arguments, which must give the same output.
    Peer(&'static [&'static str]),
    /// GNU `tr a-z A-Z` on the same input. The output must be this oracle's.
    Yardstick(fn(&[u8]) -> Vec<u8>),
}

use Against::{Peer, Yardstick};

pub const JOBS: &[Job] = &[
    Job {
        name: "digits encode",
        args: &["digits", "encode", "--key", DIGITS_KEY],
        input: data::digits,
        against: Peer(&["0-9", DIGITS_KEY]),
    },
    Job {
        name: "digits decode",
        args: &["digits", "decode", "--key", DIGITS_KEY],
        input: data::digits,
        against: Peer(&[DIGITS_KEY, "0-9"]),
    },
    Job {
        name: "digits worksheet",
        args: &["digits"],
        input: data::digits_worksheet,
        against: Yardstick(|input| oracle::digits::worksheet(input).output),
    },
    Job {
        name: "keypad encode",
        args: &["keypad", "encode", "--key", KEYPAD_KEY],
        input: data::words,
        against: Yardstick(|input| {
            oracle::keypad::encode(KEYPAD_KEY.as_bytes(), &Default::default(), input).output
        }),
    },
    Job {
        name: "keypad worksheet",
        args: &["keypad"],
        input: data::keypad_worksheet,
        against: Yardstick(|input| oracle::keypad::worksheet(input).output),
    },
    Job {
        name: "keypad decode",
        args: &["keypad", "decode", "--key", KEYPAD_KEY],
        input: data::presses,
        against: Yardstick(|input| {
            oracle::keypad::decode(KEYPAD_KEY.as_bytes(), b"#", input).output
        }),
    },
    Job {
        name: "letters encode",
        args: &["letters", "encode", "--key", LETTERS_KEY],
        input: data::text,
        against: Yardstick(|input| oracle::letters::encode(LETTERS_KEY.as_bytes(), input)),
    },
    Job {
        name: "letters worksheet",
        args: &["letters"],
        input: data::letters_worksheet,
        against: Yardstick(|input| oracle::letters::worksheet(input).output),
    },
    Job {
        name: "letters decode",
        args: &["letters", "decode"],
        input: data::ciphertext,
        against: Yardstick(|input| oracle::letters::decode(input).output),
    },
    tr("tr a-z A-Z", &["tr", "a-z", "A-Z"], data::text),
    tr("tr ' ' _", &["tr", " ", "_"], data::text),
    tr("tr, all 256 bytes shifted", &["tr", r"\0-\377", r"\145-\377\0-\144"], data::random),
    tr("tr, all 256 bytes shuffled", &["tr", r"\0-\377", SHUFFLED], data::random),
    tr(r"tr -d '\n'", &["tr", "-d", r"\n"], data::text),
    tr("tr -d aeiou", &["tr", "-d", "aeiou"], data::text),
    tr("tr -s ' '", &["tr", "-s", " "], data::text),
    tr(r"tr -cs a-zA-Z '\n'", &["tr", "-cs", "a-zA-Z", r"\n"], data::text),
    Job {
        name: "tr --utf8, 0.8% not ASCII",
        args: UPPER_CASE,
        input: data::accented,
        against: Yardstick(upper_case),
    },
    Job {
        name: "tr --utf8, Cyrillic",
        args: UPPER_CASE,
        input: data::cyrillic,
        against: Yardstick(upper_case),
    },
    Job {
        name: "map, HTML entities",
        args: ENTITIES,
        input: data::markup,
        against: Yardstick(|input| oracle::map::replace(&data::ENTITIES, input)),
    },
];

pub const UPPER_CASE: &[&str] = &["tr", "--utf8", "[:lower:]", "[:upper:]"];
pub const ENTITIES: &[&str] =
    &["map", "--pair", "&", "&amp;", "--pair", "<", "&lt;", "--pair", ">", "&gt;"];

/// Every byte in octal, in an order that changes them all and leaves no range whole.
const SHUFFLED: &str = {
    const SET: [[u8; 4]; 256] = {
        let (mut set, mut at) = ([[0; 4]; 256], 0);
        while at < 256 {
            let byte = (at * 167 + 13) as u8;
            set[at] = [b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)];
            at += 1;
        }
        set
    };
    let Ok(set) = str::from_utf8(SET.as_flattened()) else { unreachable!() };
    set
};

/// For the letters of these inputs, the full mapping of std is the simple one.
fn upper_case(input: &[u8]) -> Vec<u8> {
    str::from_utf8(input).unwrap().to_uppercase().into_bytes()
}

const fn tr(name: &'static str, args: &'static [&'static str], input: fn(usize) -> Vec<u8>) -> Job {
    Job { name, args, input, against: Peer(args.split_at(1).1) }
}
