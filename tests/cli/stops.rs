//! Commands that would almost surely give a wrong result: they stop, unless they are forced.

use std::io::{BufRead, Write};

use crate::support::{Dir, Expect, expect_output, xlat};

const GZIP: &[u8] = b"\x1F\x8B\x08\0ab\r\n";
const LZ4: &[u8] = b"\x04\x22\x4D\x18ab\r\n";
const PDF: &[u8] = b"%PDF-1.4\r\nab\r\n";
const BINARY: &[u8] = b"\x01\0\0\0\x07ab1\0\x10\0\0\r\n";
const MARKED: &[u8] = b"\xFF\xFEa\0\r\0\n\0";
const UNMARKED: &[u8] = b"a\0\r\0\n\0";
const ISO_2022: &[u8] = b"\x1B$B$3$s\x1B(Ba\r\n";
const LONE_QUOTES: &str = "from,to\n“,\"\n”,\"\n";

/// A command, what follows its options, an input, and what the message names.
type Case = (&'static str, &'static str, &'static [u8], &'static str);

const ALWAYS: [Case; 19] = [
    ("tr --utf8", "a b --", MARKED, "`xlat text"),
    ("tr --utf8", "a b --", UNMARKED, "--from utf-16le"),
    ("map --pair a b", "", UNMARKED, "--from utf-16le"),
    ("map --builtin crlf", "", b"\0a\0\r\0\n", "--from utf-16be"),
    ("map --builtin crlf", "", b"a\0\n\0b\0", "--from utf-16le"),
    ("text --lf", "", UNMARKED, "--from utf-16le"),
    ("text --lower", "", b"\x1F\x04@\x048\x042\x045\x04B\x04", "--from utf-16le"),
    ("text --upper", "", b"a\0\0\0\n\0\0\0", "--from utf-32le"),
    ("text --from latin1 --upper --crlf", "", UNMARKED, "--from utf-16le"),
    ("text --lower", "", ISO_2022, "--from iso-2022-jp"),
    ("text --lf", "", PDF, "PDF"),
    ("map --builtin lf", "", LZ4, "lz4"),
    ("map --builtin dna", "", b"PK\x03\x04U", "zip"),
    ("tr --utf8", "-d a --", b"\x28\xB5\x2F\xFDa", "zstd"),
    ("tr --utf8", r"'x\303\207' C --", b"x", r"\u{C7}"),
    ("text --ascii --keep '\\342\\202\\254'", "", "€".as_bytes(), r"\u{20AC}"),
    ("text --from cp1252", "", "café".as_bytes(), "--stray windows-1252"),
    ("text --from cp1252", "", b"caf\xE9\ncaf\xC3\xA9\n", "UTF-8"),
    ("map --from cp1252 --pair c C", "", "café".as_bytes(), "UTF-8"),
];

const IF_REPLACED: [Case; 16] = [
    ("tr", "a b --", MARKED, "`xlat text"),
    ("tr", "a b --", UNMARKED, "--from utf-16le"),
    ("tr", "a-z A-Z --", ISO_2022, "ISO-2022-JP"),
    ("tr", r"-d '\r' --", GZIP, "gzip"),
    ("tr", r"-d '\r' --", BINARY, "binary"),
    ("map --builtin lf", "", BINARY, "binary"),
    ("text --lf", "", BINARY, "binary"),
    ("map --raw --builtin lf", "", PDF, "PDF"),
    ("text --raw --lf", "", PDF, "PDF"),
    ("tr", r"-d '\xA0' --", b"xA", r"\240"),
    ("tr", r"a '\x2c' --", b"a", r"\054"),
    ("tr", r"-d '\u200B' --", b"2000", "--utf8"),
    ("tr", r"-d '\u{A0}' --", b"A", "--utf8"),
    ("tr", r"-d '\p{L}' --", b"L", "--utf8"),
    ("tr", r"-d '\P{L}' --", b"L", "--utf8"),
    ("keypad encode --drop-unknown", "", GZIP, "gzip"),
];

fn dir_with(content: &[u8]) -> Dir {
    Dir::new().with("f", content).with("g", content).with("quotes", LONE_QUOTES)
}

#[test]
fn a_stop_is_one_message_and_writes_nothing() {
    for (command, sets, content, named) in ALWAYS {
        let dir = dir_with(content);
        dir.sh(&format!("xlat {command} --force {sets} f")).success().stderr("");
        for (pipe, option, input) in
            [("", "", "f"), ("", "", "<f"), ("cat f |", "", ""), ("", "-o new", "f")]
        {
            let run = dir.sh(&format!("{pipe} xlat {command} {option} {sets} {input}"));
            let run = run.fails(1, named).says("--force").stdout("");
            assert_eq!(run.get_output().stderr.lines().count(), 1, "{run}");
        }
        assert_eq!(dir.listing(), "f g quotes");
        if !command.starts_with("tr") && !command.contains("map --from") {
            dir.sh(&format!("xlat {command} --raw f")).success().stderr("");
        }
    }
    for (command, sets, content, _) in IF_REPLACED {
        dir_with(content).sh(&format!("xlat {command} {sets} f")).success().stderr("");
    }
}

#[test]
fn a_file_that_is_stopped_is_replaced_only_with_force() {
    for (command, sets, content, named) in ALWAYS.into_iter().chain(IF_REPLACED) {
        let dir = dir_with(content);
        for option in ["--in-place", "--in-place --backup", "-o f", "--dry-run"] {
            let run = dir.sh(&format!("xlat {command} {option} {sets} f"));
            let run = run.fails(1, "xlat: f: ").says(named).says("--force").stdout("");
            assert_eq!(run.get_output().stderr.lines().count(), 1, "{run}");
        }
        assert_eq!(dir.listing(), "f g quotes");
        dir.sh(&format!("cmp f g && xlat {command} --in-place --force {sets} f")).prints("");
        dir.sh("! cmp -s f g").prints("");
    }
}

#[test]
fn what_is_right_is_not_stopped() {
    let late_nul = [&[b'a'; 8191][..], b"\r\0\n"].concat();
    let cases: [(&str, &str, &[u8]); 22] = [
        ("map --builtin rot13", "", GZIP),
        ("map --builtin rot13", "", BINARY),
        ("tr --utf8", "ab ba --", GZIP),
        ("digits encode --key 9012345678", "", b"\x1F\x8B\x081"),
        ("digits encode --key 9012345678", "", BINARY),
        ("map --builtin lf", "", b"BZh is text\r\n"),
        ("map --builtin lf", "", b"PK\r\n"),
        ("map --builtin lf", "", &late_nul),
        (r"map --builtin crlf --pair '\0' ' '", "", b"one name\0\n\0another\0"),
        ("tr", r"'\0' '\n' --", b"one name\0another\0"),
        ("text --controls --to utf-16", "", b"Ann\0\0\0\0Bob\0\0\0\0\n"),
        ("map --pair a b", "", MARKED),
        ("text --lf --to utf-8", "", MARKED),
        ("text --from utf-16le --lf", "", UNMARKED),
        ("text --from iso-2022-jp", "", ISO_2022),
        ("text --from gbk", "", b"\xD7\xB4\xCC\xAC"),
        ("text --from ascii --invalid drop", "", "café".as_bytes()),
        ("tr", r"-d '\\x41\xg\u12\p' --", b"x"),
        ("tr --utf8", r"-d '\300-\337\200-\277' --", b"\xC3"),
        ("tr --utf8", r"-d '\303\207-\207\351\350' --", b"\xC3"),
        ("map --table quotes --delimiter comma", "", "“".as_bytes()),
        ("map --builtin lf", "", b""),
    ];
    for (command, sets, content) in cases {
        let dir = dir_with(content);
        dir.sh(&format!("xlat {command} {sets} f >out")).prints("");
        dir.sh(&format!("xlat {command} --in-place {sets} f && cmp f out")).prints("");
    }
}

#[test]
fn a_binary_file_that_would_not_change_is_passed_over_unless_text_may_hide_in_it() {
    let dir = dir_with(LZ4).with("binary", BINARY).with("text", "zz");
    dir.sh("xlat tr --in-place z y -- f binary text && cmp f g && cat text").prints("yy");
    dir.sh("xlat tr -o f z y -- f && cmp f g && xlat map --pair zz y --check binary").prints("");
    dir.sh("xlat map --pair yy x --in-place f text").fails(1, "xlat: f: this is lz4");
    dir.sh("cmp f g && cat text").prints("x");
}

#[test]
fn the_inputs_before_a_stop_are_written_whole() {
    let large = [LZ4, &b"a\n".repeat(5 << 20)].concat();
    let dir = Dir::new().with("a", "xa").with("b", large);
    let run = dir.sh("xlat map --pair ab y --threads 2 a a b a");
    run.fails(1, "xlat: b: this is lz4").stdout("xaxa");
}

#[test]
fn a_doubt_about_the_command_line_is_named_first() {
    for option in ["", "--in-place"] {
        dir_with(GZIP).sh(&format!(r"xlat tr --utf8 {option} '\303\207' C -- f")).fails(1, "u{C7}");
    }
}

#[test]
fn utf8_is_seen_after_any_amount_of_ascii() {
    for len in [8190, 8191, 65_534, 131_071, 3 << 20] {
        let dir = Dir::new().with("f", " ".repeat(len - 3) + "café\n");
        for command in ["xlat text --from cp1252 f", "cat f | xlat text --from cp1252"] {
            let run = dir.sh(command).fails(1, "valid UTF-8 already");
            assert!(run.get_output().stdout.is_ascii(), "{len}");
        }
    }
}

#[test]
fn only_a_file_that_would_be_replaced_is_searched_to_its_end_for_utf8() {
    let dir = Dir::new().with("f", [&b"caf\xE9\n".repeat(300_000)[..], "café".as_bytes()].concat());
    dir.sh("xlat text --from cp1252 --check f").fails(1, "valid UTF-8 already");
    dir.sh("xlat text --from cp1252 f | tail -n 2").prints("café\ncafÃ©");
}

#[test]
fn a_live_stream_is_probed_without_a_wait() {
    for (command, pieces) in [
        ("map --pair a b", [(&b"P"[..], "P"), (b"a", "b")]),
        ("tr --utf8 a b", [(b"%PDF", "%PDF"), (b"a", "b")]),
        ("text --from cp1252", [(b"a", "a"), (b"caf\xE9", "café")]),
    ] {
        let mut child = Dir::new().spawn(&format!("xlat {command}"));
        for (piece, result) in pieces {
            child.stdin.as_mut().unwrap().write_all(piece).unwrap();
            expect_output(&mut child, result);
        }
        drop(child.stdin.take());
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_live_stream_is_stopped_as_soon_as_it_shows() {
    let mut child = Dir::new().spawn("timeout 60 xlat text --from cp1252");
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"caf\xE9\n").unwrap();
    expect_output(&mut child, "café\n");
    stdin.write_all("café\n".as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(1), Vec::new()));
}

#[test]
fn the_sample_of_standard_input_starts_at_its_offset() {
    let dir = Dir::new().with("f", "%PDF-1.4\nab");
    dir.sh("{ read -r _; xlat map --pair a b; } <f").prints("bb");
}

#[test]
fn a_command_does_not_replace_its_own_table_or_key() {
    let dir = Dir::new().with("data", "a1").with("key", "9012345678").with("table", "a,b");
    for command in ["map --table table", "text --table table"] {
        dir.sh(&format!("xlat {command} -o table data")).fails(1, "own table or key");
    }
    dir.sh("xlat map --table table --in-place *")
        .fails(1, "xlat: table: this is the command's own");
    dir.sh("xlat digits encode --key-file key --in-place *").fails(1, "xlat: key: ");
    dir.holds(&[("data", "b0"), ("key", "9012345678"), ("table", "a,b")]);
}

#[test]
fn under_the_name_tr_there_are_none() {
    let dir = dir_with(GZIP);
    std::os::unix::fs::symlink(xlat(), dir.path("tr")).unwrap();
    dir.sh(r"./tr -cd '\x61b' <f").prints("b");
}
