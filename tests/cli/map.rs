//! The `map` subcommand.

use crate::support::{Dir, Expect};

#[test]
fn sources_mix_and_a_key_may_span_files() {
    let dir = Dir::new()
        .with("t.csv", "shch,щ\nsh,ш")
        .with("1", "-s")
        .with("2", "hc")
        .with("3", "h\r\nsh");
    dir.sh("xlat map --table t.csv --pair - -- --builtin lf 1 2 3").prints("--щ\nш");
    dir.sh("printf щш | xlat map --table t.csv --invert").prints("shchsh");
}

#[test]
fn a_conflict_names_both_places() {
    let dir = Dir::new().with("t.csv", "x,y\na,b");
    dir.sh("xlat map --table t.csv --pair a c").fails(1, "pair 1: ").says("t.csv:2");
    dir.sh("xlat map --table t.csv --builtin atbash").fails(1, "t.csv:1: ").says("built-in atbash");
}

#[test]
fn delimiter_and_header() {
    let dir = Dir::new().with("t", "de;en\n1,5;1.5").with("f", "de 1,5");
    for delimiter in ["semicolon", "';'"] {
        dir.sh(&format!("xlat map --table t --header --delimiter {delimiter} f")).prints("de 1.5");
    }
    dir.sh("xlat map --table t --header f").fails(1, "--delimiter");
}

#[test]
fn list_and_print() {
    let dir = Dir::new();
    dir.sh("xlat map --list").prints("rot13\nrot47\natbash\ndna\ncrlf\nlf\nquotes\n");
    dir.sh("xlat map --pair a , --invert --print").prints("from,to\n\",\",a\n");
    dir.sh("xlat map --builtin crlf --print -o t; printf 'a\\r' | xlat map --table t")
        .prints("a\r\n");
}

#[test]
fn a_bad_table_exits_1_and_a_bad_command_line_2() {
    for (args, status, message) in [
        ("--table gone", 1, "xlat: gone: No such file"),
        ("--table .", 1, "xlat: .: cannot read the table: Is a directory\n"),
        ("--table /dev/zero", 1, "xlat: /dev/zero: the table is over 16 MiB"),
        ("--pair '' x", 1, "xlat: pair 1: the key is empty"),
        (r"--pair '\q' x", 1, r"xlat: pair 1: '\q': this is no escape"),
        ("", 2, "required arguments were not provided"),
        ("--pair a", 2, "2 values required for '--pair"),
        ("--builtin rot14", 2, "invalid value 'rot14'"),
        ("--table t --delimiter x", 2, "invalid value 'x'"),
        ("--list --invert", 2, "'--list' cannot be used with"),
    ] {
        Dir::new().sh(&format!("xlat map {args}")).fails(status, message);
    }
}
