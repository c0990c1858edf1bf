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
fn an_ambiguous_table_is_refused_with_both_ways_out() {
    for (table, ways_out) in [
        ("old,new\ng,G", [("--header", "Golden"), ("--no-header", "Gnewen")]),
        ("find_text;replace_text\nold;new", [("--header", "gnewen"), ("--no-header", "gnewen")]),
        (
            "T,\nkey,value\nold,new",
            [("--header --columns key,value", "gnewen"), ("--no-header", "gnewen")],
        ),
        ("a, b\nold,\tnew", [("--trim", "gnewen"), ("--delimiter comma", "g\tnewen")]),
    ] {
        let dir = Dir::new().with("t", table).with("f", "golden");
        for (options, output) in ways_out {
            let named = options.split(' ').next().unwrap();
            for command in ["map", "text", "map --force"] {
                dir.sh(&format!("xlat {command} --table t --in-place f"))
                    .fails(1, "xlat: t:")
                    .says(named);
            }
            dir.sh(&format!("xlat map --table t {options} f")).prints(output);
        }
        dir.holds(&[("f", "golden"), ("t", table)]);
    }
    for (table, advice) in [("l,,\nd,,", "quote a value"), ("\u{FEFF},\nl,\nd,", "byte order mark")]
    {
        let dir = Dir::new().with("t", table).with("f", "golden");
        dir.sh("xlat map --table t f").fails(1, advice).says("--delimiter");
        dir.sh("xlat map --table t --delimiter comma f").prints("goen");
    }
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
fn what_is_printed_has_no_formula_and_reads_back_with_no_option() {
    const ESCAPED: &str = "from (escaped),to (escaped)\n";
    for (options, printed) in [
        ("--pair - =", "from,to\n-,=\n".to_owned()),
        ("--pair a ' b' --pair c ' d'", "sep=,\nfrom,to\na, b\nc, d\n".to_owned()),
        ("--pair a - --pair b @x", format!("{ESCAPED}a,\\x2D\nb,\\x40x\n")),
        (r"--pair '\377' x", format!("{ESCAPED}\\377,x\n")),
        (r"--escapes --pair '\t' x", format!("{ESCAPED}\\t,x\n")),
    ] {
        let dir = Dir::new().with("f", b"abc-\t\xFF");
        dir.sh(&format!("xlat map --print {options} | tee t")).prints(printed);
        let pairs = options.trim_start_matches("--escapes");
        dir.sh(&format!("xlat map {pairs} f >expected; xlat map --table t f | cmp - expected"))
            .prints("");
    }
    let of_version_1 = Dir::new().with("t", "from,to\n\\377,\\x3D1\n");
    of_version_1.sh(r"printf '\377' | xlat map --table t --escapes").prints("=1");
}

#[test]
fn what_is_decoded_is_written_back_in_its_own_encoding() {
    for (encoding, bom, from) in [
        ("utf-16le", "--bom", ""),
        ("utf-16be", "--bom", "--from cp1252"),
        ("utf-32le", "--bom", "--invalid keep"),
        ("utf-32be", "--bom", ""),
        ("utf-8", "--bom", "--from cp1252"),
        ("utf-16be", "", "--from utf-16be"),
        ("shift_jis", "", "--from shift_jis"),
        ("iso-2022-jp", "", "--from iso-2022-jp"),
    ] {
        let dir = Dir::new().with("old", "表 a\\b\r\n").with("new", "表 日/b\n");
        let encode = format!("xlat text --to {encoding} {bom}");
        let map = format!(r"xlat map {from} --builtin lf --pair '\\' / --pair a 日");
        dir.sh(&format!("{encode} old >f; {encode} new >expected; cat f | {map} | cmp - expected"))
            .prints("");
        dir.sh(&format!("{encode} new new >twice; {map} f f | cmp - twice")).prints("");
        dir.sh(&format!("{map} --count f | grep -c .")).prints("3\n");
        dir.sh(&format!("{map} --in-place f && cmp f expected")).prints("");
    }
    let dir = Dir::new().with("wide", b"\xFF\xFEa\0").with("plain", "a");
    dir.sh("xlat map --pair a b plain wide plain").prints(b"b\xFF\xFEb\0b");
    dir.sh("xlat map --from latin1 --pair a € plain").fails(1, "has no U+20AC");
    dir.sh(r"xlat map --pair a '\377' wide").fails(1, "wide: pair 1: ").says("--raw");
    dir.sh(r"xlat map --from latin1 --pair '\377' a plain").fails(1, "--raw");
    dir.sh(r"xlat map --raw --pair '\377\376' X wide").prints("Xa\0");
    dir.sh("xlat map --from latin1 --invalid keep --pair a b").fails(2, "--invalid keep");
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_memory_cannot_hold_is_an_error() {
    let script =
        "seq -f %.0f,x 9999999 | (ulimit -v 60000; xlat map -w --table /dev/stdin /dev/null)";
    Dir::new().sh(script).fails(1, "xlat: out of memory");
}
