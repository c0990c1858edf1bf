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
    let two_builtins = dir.sh("xlat map --builtin rot13 --builtin atbash");
    two_builtins.fails(1, "built-in atbash: ").says("built-in rot13");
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
        ("--table /dev/zero", 1, "xlat: /dev/zero:1: the line is over 16 MiB"),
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

#[test]
fn the_options_for_tables_serve_map_and_text() {
    let dir = Dir::new().with("t", "id | Old | New\n1 | \\t | \"a|b\"\n").with("f", "x\ty");
    for command in ["map", "text"] {
        let options = "--delimiter '|' --columns old,new --trim --escapes";
        dir.sh(&format!("xlat {command} --table t {options} f")).prints("xa|by");
        for (options, message) in [
            ("--table t --columns 0,1", "--columns: found '0,1'"),
            ("--table t --columns a,b --no-header", "takes numbers"),
            ("--table t --header --no-header", "cannot be used with"),
            ("--table t --delimiter '\"'", "but the quote"),
            ("--pair a b --trim", "--table"),
            ("--pair a b --escapes", "--table"),
        ] {
            dir.sh(&format!("xlat {command} {options} f")).fails(2, message);
        }
    }
}

#[test]
fn what_may_be_meant_draws_a_warning_and_no_refusal() {
    for (table, output, advice, settled) in [
        ("Old,New\nold,new", "gnewen", "--header skips it, and --no-header", "--no-header"),
        ("find_text;replace_text\nold;new", "gnewen", "--header", "--header"),
        ("Title,\nkey,value\nold,new", "gnewen", "--columns", "--header --columns key,value"),
        ("l,,\nd,,", "goen", "quote a value that is a comma", "--delimiter comma"),
        ("a, b\nold,\tnew", "g\tnewen", "--trim", "--trim"),
    ] {
        let dir = Dir::new().with("t", table).with("f", "golden");
        dir.sh(&format!("xlat map --table t {settled} f")).success().stderr("");
        dir.sh("xlat map --table t --in-place f").fails(0, "xlat: warning: t:").says(advice);
        dir.holds(&[("f", output), ("t", table)]);
    }
    Dir::new().with("t", "\u{FEFF},\na,b").sh("xlat map --table t").fails(0, "byte order mark");
    for table in [
        "old,new",
        "from,to\nold,new\na,b",
        "old town,new town\na,b",
        "a, b",
        "a,b,\nc,,",
        "a, b\nc,d",
        "a, b\nc, ",
        "a,\" b\"\nc,\" d\"",
        "\u{FEFF},\r\na,b\r\n",
    ] {
        Dir::new().with("t", table).sh("xlat map --table t").prints("");
    }
}

#[test]
fn printing_warns_of_formulas_unless_it_escapes_them() {
    let dir = Dir::new();
    dir.sh("xlat map --print --pair a - --pair b @x").fails(0, "pair 2: ").says("--escapes");
    dir.sh("xlat map --print --pair - =").prints("from,to\n-,=\n");
    dir.sh(r"xlat map --print --pair '\377' x").fails(1, "--escapes");
    dir.sh(r"xlat map --print --escapes --pair '\377' =1 | tee t")
        .prints("from,to\n\\377,\\x3D1\n");
    dir.sh(r"printf '\377' | xlat map --table t --escapes").prints("=1");
}
