//! What `xlat tr` adds to GNU's command line, and how it behaves as a process.

use std::io::Write;

use assert_cmd::assert::OutputAssertExt;

use crate::support::{Dir, Expect, expect_output, xlat};

fn dir() -> Dir {
    Dir::new().with("f", "aa  b ").with("g", " c")
}

#[test]
fn files_follow_the_sets_and_are_one_stream() {
    dir().sh("xlat tr a-c A-C f g").prints("AA  B  C");
    dir().sh("xlat tr -s ' ' -- f - g <g").prints("aa b c c");
    dir().sh("xlat tr -s ' ' _ f g").prints("aa_b_c");
    dir().sh("xlat tr -d -- -a -- f").prints("  b ");
    dir().with("-d", "a").with("--", "a").sh("xlat tr a b -- -d --").prints("bb");
    let halves = Dir::new().with("1", b"\xC3\xA9\xC3").with("2", b"\xA9\xC3");
    halves.sh("xlat tr --utf8 -s é € 1 2").prints(b"\xE2\x82\xAC\xC3");
}

#[test]
fn dashes_are_set2_only_where_gnu_has_them_so() {
    dir().sh("xlat tr -s a -- <f").prints("-  b ");
    dir().sh("xlat tr -d a -- <f").prints("  b ");
    dir().sh("xlat tr -o - -s a -- <f").prints("a  b ");
    dir().sh("xlat tr a -- f").fails(1, "SET2 is missing");
    dir().sh("xlat tr -d a f -- g").fails(1, "'f' is one operand too many");
}

#[test]
fn a_file_name_never_becomes_a_set_that_writes() {
    let dir = dir();
    dir.sh("xlat tr --in-place a f g").fails(1, "needs -- between");
    dir.sh("xlat tr -o g -s ' ' f").fails(1, "the set 'f' names a file");
    dir.sh("xlat tr a b f --in-place").fails(1, "options go before the sets").stdout("");
    dir.holds(&[("f", "aa  b "), ("g", " c")]);
    dir.sh("printf ./f | xlat tr -o - . /").prints("//f");
    dir.sh("printf f | xlat tr -o - f g --").prints("g");
}

#[test]
fn every_error_exits_1() {
    for args in ["", "--bogus a b", "--backup a b", "--threads 0 a b", "z-a b"] {
        dir().sh(&format!("xlat tr {args}")).code(1).stdout("");
    }
    dir().sh("xlat tr -d 'z-a'").fails(1, "swap its ends").says("\n  SET1: z-a\n        ^^^\n");
}

#[test]
fn every_abbreviation_of_gnu_works() {
    let options =
        [("complement", "aa____"), ("squeeze-repeats", "_  b "), ("truncate-set1", "__  b ")];
    for (option, output) in options {
        for len in 1..=option.len() {
            dir().sh(&format!("xlat tr --{} a _ f", &option[..len])).prints(output);
        }
    }
    for option in ["--h", "--help", "--v", "--version"] {
        dir()
            .sh(&format!("ln -s $(command -v xlat) tr; ./tr {option} && xlat tr {option}"))
            .success()
            .stderr("");
    }
}

#[test]
fn under_the_name_tr_there_are_no_additions() {
    let dir = dir();
    std::os::unix::fs::symlink(xlat(), dir.path("tr")).unwrap();
    for args in ["a b f", "a b -- f", "--utf8 a b", "-o out a b", "--progress=never a b", "-h"] {
        dir.sh(&format!("./tr {args} <f")).code(1).stdout("");
    }
    dir.sh("./tr a").fails(1, "tr: SET2 is missing");
    dir.sh("./tr a x <f 1<>f; cat f; ./tr a b <g >g").prints("xx  b ");
}

#[test]
fn input_starts_at_the_shared_offset_and_leaves_it_at_the_end() {
    Dir::new().with("f", "a\nb\n").sh("{ read -r _; xlat tr a-z A-Z; cat; } <f").prints("B\n");
}

#[test]
fn output_follows_each_read_and_squeezing_carries_over() {
    let dir = Dir::new();
    let mut child = dir.spawn("xlat tr -s a-z A-Z");
    for (input, output) in [("aa", "A"), ("ab", "B"), ("bb\r", "\r")] {
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        expect_output(&mut child, output);
    }
    child.wait_with_output().unwrap().assert().prints("");
}
