//! CSV and JSON: how each input is taken, and what `scan` sees in them.

use std::io::Write;

use crate::support::{Dir, Expect, expect_output};

#[test]
fn the_name_or_the_start_gives_the_format() {
    let dir =
        Dir::new().with("a.CSV", "a,“b”\n").with("a.txt", "a,“b”\n").with("lines.csv", "“b”\n");
    dir.sh("xlat text --quotes a.CSV a.txt lines.csv").prints("a,\"\"\"b\"\"\"\na,\"b\"\n\"b\"\n");
    dir.sh("xlat text --quotes < a.CSV").prints("a,\"b\"\n");
    dir.sh("xlat text --quotes --raw a.CSV").prints("a,\"b\"\n");
    dir.sh("xlat text --quotes --field-delimiter , < a.CSV").prints("a,\"\"\"b\"\"\"\n");
    let json = r#"printf '%20000s[ {\n"“": 1}]'"#;
    for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030"] {
        let script =
            format!("{json} | xlat text --to {encoding} | xlat text --from {encoding} --quotes");
        dir.sh(&format!("{script} | tr -d ' '")).prints("[{\n\"\\\"\":1}]");
    }
    let ebcdic = r#"printf '{"text": "the quick brown fox\\njumps over the lazy dog"}' | xlat text --to ibm037"#;
    let upper = r#"{"TEXT": "THE QUICK BROWN FOX\nJUMPS OVER THE LAZY DOG"}"#;
    dir.sh(&format!("{ebcdic} | xlat text --from ibm037 --upper")).prints(upper);
    dir.sh(&format!("{ebcdic} > e; xlat text --from auto --upper e")).prints(upper);
    dir.sh(&format!("{ebcdic} | xlat text --from auto --upper")).prints(upper);
}

#[test]
fn a_named_field_makes_any_input_one_with_fields() {
    let dir =
        Dir::new().with("a.tsv", "{\"b\"\t\"c\n").with("b", "B;a\nx;y\n").with("c", r#"{"b":"x"}"#);
    dir.sh("xlat text --upper --field 2 a.tsv").prints("{\"b\"\t\"C\n");
    dir.sh("xlat text --upper --field b b c b").prints("B;a\nX;y\n{\"b\":\"X\"}B;a\nX;y\n");
    dir.sh("xlat map --pair x z --field b --count b c").prints("2\tx\tz\n");
    dir.sh("xlat text --upper --field b --dry-run b").prints("b:2:1\n- x;y\n+ X;y\n");
    dir.sh("xlat text --field b --format text b").fails(2, "has no fields");
    dir.sh("xlat text --field-delimiter , --format json b").fails(2, "only for --format csv");
    dir.sh("xlat text --field-delimiter x b").fails(2, "punctuation");
}

#[test]
fn inputs_of_several_formats_have_one_byte_order_mark() {
    let dir = Dir::new().with("a.json", "[\"a\"]").with("b", "b");
    dir.sh("xlat text --upper --bom a.json b a.json").prints("\u{FEFF}[\"A\"]B[\"A\"]");
    let dir = Dir::new().with("a.json", b"\xFF\xFEa\0").with("b", b"\xFF\xFEa\0");
    dir.sh("xlat map --pair a b a.json b").prints(b"\xFF\xFEb\0b\0");
}

#[test]
fn a_table_may_be_about_the_syntax() {
    let dir = Dir::new().with("a.csv", "a;“b”\r\n").with("a.json", "{\"a\":\t\"“\\n\"}\n");
    let taken = [
        ("map --pair ';' , a.csv", "a,“b”\r\n"),
        ("map --pair 'a;' x --pair b y a.csv", "x“y”\r\n"),
        (r#"text --lf --pair ';' '";"' a.csv"#, "a\";\"“b”\n"),
        ("map --pair a ';' --pair ';' a a.csv", ";a“b”\r\n"),
        ("map -w --pair a 'x;y' a.csv", "\"x;y\";“b”\r\n"),
        ("map --builtin quotes a.csv", "a;\"\"\"b\"\"\"\r\n"),
        ("map --builtin quotes --pair n x a.json", "{\"a\":\t\"\\\"\\n\"}\n"),
        ("map --builtin crlf a.json", "{\"a\":\t\"“\\n\"}\r\n"),
        ("map --builtin rot13 a.json", "{\"n\":\t\"“\\a\"}\n"),
        ("map --pair a 'x;y' --count a.csv", "1\ta\tx;y\n"),
    ];
    for (command, output) in taken {
        dir.sh(&format!("xlat {command}")).prints(output);
    }
    let stopped = [
        ("map --pair a 'x;y' a.csv", "the value 'x;y'", "--format csv"),
        ("text --quotes --pair ';' , a.csv", "the key ';'", "--format csv"),
        (r#"map -w --pair a '"' --in-place a.json"#, "the value '\"'", "--format json"),
        (r"text --upper --pair '\t' ' ' a.json", r"the key '\t'", "--format json"),
    ];
    for (command, cause, option) in stopped {
        dir.sh(&format!("xlat {command}"))
            .fails(1, cause)
            .says(option)
            .says("--format text")
            .stdout("");
    }
}

#[test]
fn after_a_fault_nothing_is_replaced() {
    let wide = format!("a,{}\n“,b\n", "x".repeat(20_000));
    let files =
        [("a.csv", &*wide), ("b.jsonl", "{\"a\":\"x\"}\n{\"a\":"), ("c.jsonl", "{\"b\":\"x\"}")];
    let dir = files.iter().fold(Dir::new(), |dir, (name, content)| dir.with(name, content));
    dir.sh("xlat text --upper --field a --in-place b.jsonl c.jsonl")
        .fails(1, "b.jsonl:2:6: this is not JSON")
        .says("c.jsonl:1:10: there is no field 'a'; the records have 'b'");
    dir.holds(&files);
    dir.sh("xlat text --quotes --in-place a.csv; tail -n 1 a.csv").prints("\"\"\"\",b\n");
    dir.sh(r#"{ printf '["'; tr '\0' x < /dev/zero; } 2>/dev/null | xlat text --upper"#)
        .fails(1, "1:2: this field is longer than 64 MiB")
        .says("--format text");
}

#[test]
fn records_of_a_live_stream_are_not_held_up() {
    let cases = [
        ("--upper", "{\"a\": \"b\\n\"}\n", "{\"A\": \"B\\n\"}\n"),
        ("--upper --field a", "{\"a\": \"b\"}\n", "{\"a\": \"B\"}\n"),
        ("--upper --field b --field-delimiter ,", "a,b\nc,d\n", "a,b\nc,D\n"),
        ("--upper", "[1", "[1"),
    ];
    for (options, input, output) in cases {
        let mut child = Dir::new().spawn(&format!("xlat text {options}"));
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        expect_output(&mut child, output);
        assert!(child.wait().unwrap().success());
    }
}

/// Runs the last command of the report, and gives the file that it writes.
fn mended(name: &str, content: &str) -> String {
    let script = format!("xlat scan {name} | grep '^  xlat text' | tail -n 1 | sh && cat *clean*");
    Dir::new().with(name, content).stdout(&script)
}

#[test]
fn the_advice_of_scan_suits_the_format() {
    let garbled = "{\"a\":\"caf\\u00c3\\u00a9\\u200b\\u0000\\ud83d\",\"b\":\"\\u001b[1mx\"}\r\n";
    assert_eq!(mended("a", garbled), "{\"a\":\"caf\\u00e9\",\"b\":\"x\"}\n");
    assert_eq!(mended("a.csv", "a,\"b\rc\u{A0}\"\r\n"), "a,\"b\rc \"\n");
    assert_eq!(mended("a.csv", "a,b\u{2028}c\n"), "a,\"b\nc\"\n");
    let misread = "{\"a\": \"\\u00cf\\u00f0\\u00e8\\u00e2\\u00e5\\u00f2, \\u00ea\\u00e0\\u00ea \\u00e4\\u00e5\\u00eb\\u00e0 \\u00f3 \\u00f2\\u00e5\\u00e1\\u00ff\"}\n";
    assert_eq!(mended("a.jsonl", misread), "{\"a\": \"Привет, как дела у тебя\"}\n");

    let dir = Dir::new().with("a.json", r#"["\u201c\ud83d"]"#).with("b.txt", "“");
    let report = dir.stdout("xlat scan a.json");
    assert!(report.contains("of ASCII JSON") && report.contains("half of a pair"), "{report}");
    assert!(report.contains("--quotes straightens the quotes.\n"), "{report}");
    assert!(dir.stdout("xlat scan b.txt").contains("can break quoted fields"));
    assert!(
        dir.stdout("xlat scan --json a.json")
            .contains(r#""lone_surrogates": {"count": 1, "line": 1}"#)
    );
    dir.sh("xlat scan --check a.json").code(1);
    dir.sh("xlat scan --check --raw a.json").code(0);
}
