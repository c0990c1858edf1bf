//! Commands that are almost surely mistakes: a warning, or a refusal where a file would be replaced.

use std::io::{BufRead, BufReader, Read, Write};

use crate::support::{Dir, Expect, xlat};

const GZIP: &[u8] = b"\x1F\x8B\x08\0ab\r\n";
const MARKED: &[u8] = b"\xFF\xFEa\0\r\0\n\0";
const UNMARKED: &[u8] = b"a\0\r\0\n\0";
const LONE_QUOTES: &str = "from,to\n“,\"\n”,\"\n";

/// A command, what follows its options, an input, and what the message names.
type Case = (&'static str, &'static str, &'static [u8], &'static str);

const WITH_A_WARNING: [Case; 15] = [
    ("map --pair a b", "", MARKED, "`xlat text`"),
    ("map --builtin rot13", "", b"\xFE\xFF\0a", "`xlat text`"),
    ("tr --utf8", "a b --", MARKED, "`xlat text`"),
    ("map --builtin lf", "", UNMARKED, "--from utf-16le"),
    ("map --builtin crlf", "", b"\0a\0\r\0\n", "--from utf-16le"),
    ("map --builtin crlf", "", b"a\0\n\0b\0", "--from utf-16le"),
    ("text --lf", "", UNMARKED, "--from utf-16le"),
    ("text --from latin1 --upper --crlf", "", UNMARKED, "--from utf-16le"),
    ("map --builtin lf", "", GZIP, "gzip"),
    ("map --builtin dna", "", b"PK\x03\x04U", "zip"),
    ("tr --utf8", "-d a --", b"\x28\xB5\x2F\xFDa", "zstd"),
    ("tr --utf8", r"'x\303\207' C --", b"x", r"\u{C7}"),
    ("text --ascii --keep '\\342\\202\\254'", "", "€".as_bytes(), r"\u{20AC}"),
    ("map --table quotes", "", "“".as_bytes(), r#""""""#),
    ("text --table quotes", "", "“".as_bytes(), r#""""""#),
];

/// Byte-mode `tr` warns only on a terminal, and a codec never.
const WITHOUT_A_WARNING: [Case; 9] = [
    ("tr", "a b --", MARKED, "`xlat text`"),
    ("tr", r"-d '\r' --", GZIP, "gzip"),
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
fn a_doubt_is_one_warning_and_changes_nothing_else() {
    for (command, sets, content, named) in WITH_A_WARNING {
        let dir = dir_with(content);
        let forced = dir.sh(&format!("xlat {command} --force {sets} f")).success().stderr("");
        for (pipe, input) in [("", "f"), ("", "<f"), ("cat f |", "")] {
            let run = dir.sh(&format!("{pipe} xlat {command} {sets} {input}"));
            let run = run.fails(0, "xlat: warning: ").says(named);
            assert_eq!(run.get_output().stdout, forced.get_output().stdout);
            assert_eq!(run.get_output().stderr.lines().count(), 1, "{run}");
        }
    }
    for (command, sets, content, _) in WITHOUT_A_WARNING {
        dir_with(content).sh(&format!("xlat {command} {sets} f")).success().stderr("");
    }
}

#[test]
fn a_file_in_doubt_is_replaced_only_with_force_or_a_backup() {
    for (command, sets, content, named) in WITH_A_WARNING.into_iter().chain(WITHOUT_A_WARNING) {
        let dir = dir_with(content);
        for option in ["--in-place", "-o f", "--dry-run"] {
            let run = dir.sh(&format!("xlat {command} {option} {sets} f"));
            let run = run.fails(1, "xlat: f: ").says(named).says("--force").stdout("");
            assert_eq!(run.get_output().stderr.lines().count(), 1, "{run}");
        }
        dir.sh(&format!("cmp f g && xlat {command} --in-place --backup {sets} f")).prints("");
        dir.sh(&format!("cmp f.bak g && xlat {command} --in-place --force {sets} g")).prints("");
        dir.sh("cmp f g && ! cmp -s f f.bak").prints("");
    }
}

#[test]
fn what_is_right_draws_no_doubt() {
    let late_nul = [&[b'a'; 4094][..], b"\r\0\n"].concat();
    let cases: [(&str, &str, &[u8]); 15] = [
        ("map --builtin rot13", "", GZIP),
        ("tr --utf8", "ab ba --", GZIP),
        ("digits encode --key 9012345678", "", b"\x1F\x8B\x081"),
        ("map --builtin lf", "", b"BZh is text\r\n"),
        ("map --builtin lf", "", b"PK\r\n"),
        ("map --builtin lf", "", &late_nul),
        ("map --builtin crlf", "", b"one name\0\n\0another\0"),
        ("map --pair a b", "", UNMARKED),
        ("text --lf --to utf-8", "", MARKED),
        ("text --from utf-16le --lf", "", UNMARKED),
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
fn an_archive_that_would_not_change_is_passed_over() {
    let dir = dir_with(GZIP).with("text", "zz");
    dir.sh("xlat map --pair zz y --in-place f text && cmp f g && cat text").prints("y");
    dir.sh("xlat map --pair zz y --check f").prints("");
}

#[test]
fn each_input_has_its_own_warning_and_threads_do_not_hide_it() {
    let large = [GZIP, &b"a\n".repeat(5 << 20)].concat();
    let dir = Dir::new().with("a", "a").with("b", MARKED).with("c", large);
    dir.sh("xlat map --builtin lf --threads 2 a b c 2>&1 >/dev/null | cut -d: -f3")
        .prints(" b\n c\n");
}

#[test]
fn a_slow_stream_is_warned_of_as_soon_as_it_shows() {
    let dir = Dir::new();
    let mut child = dir.spawn("xlat map --pair a b");
    for byte in [b"\x1F", b"\x8B", b"\x08"] {
        child.stdin.as_mut().unwrap().write_all(byte).unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    }
    let warning = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(warning.contains("<stdin>: this is gzip"), "{warning}");
    assert!(child.wait().unwrap().success());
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
