//! The codecs' subcommands.

use crate::support::{Dir, Expect};

const KEY: &str = "EcdPMfrnoxKDeyCvAXzajmVTQhIsFNlHJYupbSWkZUGqwBOgRtLi";

#[test]
fn files_are_one_stream_and_each_may_have_a_mark() {
    let dir = Dir::new().with("a", "\u{FEFF}a").with("cr", "b\r").with("lf", "\nc");
    dir.sh("printf b | xlat keypad encode a - a cr lf").prints("2#22#2#22\n222");
}

#[test]
fn the_end_of_a_file_ends_a_line_for_the_decoders() {
    let dir = Dir::new().with("two", "2").with("line", "22\n").with("h", format!("{KEY}24"));
    dir.sh("xlat keypad decode two two line two").prints("a\na\nb\na");
    dir.sh("xlat pesho decode h h").prints("H\nH\n");
}

#[test]
fn a_fault_names_its_own_file_and_line() {
    let dir =
        Dir::new().with("good", "a\nb").with("bad", "c!").with("cr", "a\nb\r").with("empty", "");
    dir.sh("xlat keypad encode good bad").fails(1, "xlat: bad:1:2: found '!'").stdout("2\n22#222");
    dir.sh("xlat keypad encode cr empty good").fails(1, r"xlat: cr:2:2: found '\r'");
    dir.sh("xlat keypad encode good - <bad").fails(1, "xlat: <stdin>:1:2: ");
    dir.sh("xlat keypad encode good gone good")
        .code(1)
        .stderr("xlat: gone: No such file or directory\n")
        .stdout("2\n22");
}

#[test]
fn key_files_as_people_save_them() {
    let utf16: Vec<u8> =
        "\u{FEFF}90123\r\n45678\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let dir = Dir::new().with("utf16", utf16).with("bad", "\u{FEFF}90123\n4567x");
    dir.sh("printf 12 | xlat digits encode --key-file utf16").prints("01");
    dir.sh("xlat digits encode --key-file bad").fails(1, "xlat: bad:2:5: the key holds 'x'");
    dir.sh("xlat digits encode --key-file /dev/zero").fails(1, "no key file");
    dir.sh("xlat digits encode --key 1").fails(1, "xlat: --key:1:2: the key lacks '0'");
}

#[test]
fn generated_keys_work() {
    let dir = Dir::new();
    dir.sh("xlat digits keygen --seed 1").prints("4281930675\n");
    for codec in ["digits", "keypad"] {
        let (encode, decode) = (format!("xlat {codec} encode"), format!("xlat {codec} decode"));
        let text = if codec == "digits" { "0123" } else { "busy fox" };
        dir.sh(&format!("xlat {codec} keygen >k; printf '{text}' | {encode} --key-file k | {decode} --key-file k"))
            .prints(text);
    }
    dir.sh("printf 'Hi!\\nyou' | xlat letters encode --lines | xlat letters decode")
        .prints("Hi\nyou\n");
}

#[test]
fn a_bad_command_line_exits_2() {
    let dir = Dir::new().with("encode", "23456789 a");
    dir.sh("xlat keypad ./encode").prints("2\n");
    dir.sh("xlat keypad encrypt").fails(2, "the verbs are encode, decode and keygen");
    dir.sh("xlat keypad encode --separator 1").fails(2, "no digit");
    dir.sh("xlat digits decode").fails(2, "--key");
    dir.sh("xlat digits decode --key 0123456789 --key-file k").fails(2, "cannot be used with");
    dir.sh("XLAT_SIMD=mmx xlat keypad encode").fails(2, "choose from scalar");
}

/// A worksheet that is too large to be kept in memory.
pub fn large_worksheet() -> (String, String) {
    let sheet = format!("1000000\n{}\n9012345678\n", "1 2 ".repeat(500_000));
    (sheet, format!("{}\n", "0 1 ".repeat(500_000).trim_end()))
}

#[test]
fn only_a_large_worksheet_from_a_pipe_touches_the_disk() {
    let (sheet, answer) = large_worksheet();
    let small = format!("20000\n{}\n0123456789", "7, ".repeat(20_000));
    let dir = Dir::new().with("large", sheet).with("small", small);
    dir.sh("mkdir spool; cat large | TMPDIR=spool xlat digits; rmdir spool").prints(&answer);
    dir.sh("TMPDIR=gone xlat digits <large").prints(&answer);
    dir.sh("cat small | TMPDIR=gone xlat digits").success();
    dir.sh("cat large | TMPDIR=gone xlat digits").fails(1, "in gone; set TMPDIR").stdout("");
}

#[test]
fn a_worksheet_is_read_again_from_where_it_started() {
    let dir = Dir::new().with("sheet", "9 9\n1 5 9012345678\n");
    dir.sh("{ read -r _; xlat digits; cat; } <sheet").prints("4\n");
}

#[test]
fn several_worksheets_are_solved_each_on_its_own() {
    let dir = Dir::new()
        .with("1.in", "23456789 klor")
        .with("2.in", "\u{FEFF}34567892\na\n")
        .with("bad", "2");
    dir.sh("xlat keypad 1.in - 2.in <2.in").prints("55#555666777\n9\n9\n");
    dir.sh("xlat keypad 2.in bad 1.in").fails(1, "xlat: bad:1:1: ").stdout("9\n");
    dir.sh("xlat keypad -o 1.in 2.in bad").fails(1, "bad");
    dir.sh("xlat keypad --in-place 1.in bad 2.in").fails(1, "bad");
    dir.holds(&[("1.in", "55#555666777\n"), ("2.in", "9\n"), ("bad", "2")]);
    let dir = Dir::new().with("d", "1 0 9012345678").with("l", format!("{KEY}24 {KEY} H"));
    dir.sh("printf '1 1 9012345678' | xlat digits d - d").prints("9\n0\n9\n");
    dir.sh("xlat letters l l").prints(format!("H\n{KEY}24\n").repeat(2));
}

#[test]
fn a_key_or_a_verb_in_the_wrong_place_is_pointed_out() {
    let dir = Dir::new().with("f", "a");
    for args in ["keypad --key 23456789", "digits f --key-file f", "letters --key=x encode"] {
        dir.sh(&format!("xlat {args}")).fails(2, "write the verb encode");
    }
    dir.sh("xlat keypad f encode").fails(2, "come before any option or file");
}
