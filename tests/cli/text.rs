//! `xlat text`: its command line, several files, and what it keeps or refuses in place.

use std::{fs, io::Write};

use crate::support::{Dir, Expect, expect_output};

#[test]
fn steps_run_in_the_order_typed_and_may_repeat() {
    let dir = Dir::new().with("f", "щ ab").with("t.csv", "A;x\n");
    dir.sh("xlat text --ascii --upper f").prints("SHCH AB");
    dir.sh("xlat text --upper f --ascii").prints("Shch AB");
    dir.sh("xlat text --upper --lower --upper --table t.csv --lower f").prints("щ xb");
}

#[test]
fn neighbouring_pairs_and_tables_make_one_table() {
    let dir = Dir::new().with("f", "ab-").with("t.csv", "old,new\nb,a\n");
    dir.sh("xlat text --pair a b --header --table t.csv --pair - -- f").prints("ba--");
    dir.sh("xlat text --pair a b --lf --pair b c f").prints("cc-");
    dir.sh("xlat text --pair a b --pair a c f").fails(1, "the key 'a' becomes 'c' here");
    dir.sh(r"xlat text --pair '\377' a f").fails(1, "is not UTF-8");
}

#[test]
fn keep_shields_wherever_it_stands() {
    let dir = Dir::new().with("f", "äöü–é");
    dir.sh("xlat text --keep ä --ascii --keep '–ü' --upper f").prints("ÄOÜ–E");
}

#[test]
fn a_bad_command_line_names_the_option() {
    for (args, part) in [
        (
            "--from cp1525",
            "no encoding 'cp1525'; --from auto finds an input's encoding, and --list",
        ),
        ("--from ANSI", "different countries; --from auto"),
        ("--to ascii//TRANSLIT", "--unmappable ascii"),
        ("--to utf-8//IGNORE", "--invalid drop"),
        ("--to cesu-8", "--to: CESU-8 is only read"),
        ("--invalid skip", "error, drop, replace, keep"),
        ("--invalid keep --from latin1", "--invalid keep: "),
        ("--bom --to gb18030", "--bom: "),
        ("--stray cp1252 --from latin1", "--stray: only input in UTF-8"),
        ("--stray gbk", "--stray: the encoding that is mixed with UTF-8 must"),
        ("--keep z-a", "--keep: "),
        ("--header", "--table"),
    ] {
        Dir::new().sh(&format!("xlat text {args}")).fails(2, part);
    }
}

#[test]
fn each_file_is_decoded_alone_and_the_steps_see_one_stream() {
    let dir = Dir::new().with("a", b"\xFE\xFF\0\r").with("b", "\u{FEFF}\ne").with("c", b"\xEC");
    dir.sh("xlat text --from cp1258 --lf --nfc a b c").prints("\né");
    let dir = Dir::new().with("a", b"x\xC3").with("b", b"\xA9");
    dir.sh("xlat text a b").fails(1, "a:1:2: the byte 0xC3 is not valid UTF-8").stdout("x");
    dir.sh("xlat text --invalid replace a b").prints("x\u{FFFD}\u{FFFD}");
}

#[test]
fn a_character_that_the_output_lacks_is_placed_in_its_own_file() {
    let dir = Dir::new().with("a", "1\n2\n€").with("b", "\n\n\n€").with("c", "x");
    dir.sh("xlat text --nfc --to latin1 a b").fails(1, "a:3:1: iso-8859-1 has no U+20AC '€'");
    dir.sh("xlat text --nfc --to latin1 c b").fails(1, "b:4:1: ").stdout("x\n\n\n");
}

#[test]
fn in_place_keeps_each_mark_and_encoding_unless_one_is_named() {
    let files: [(&str, &[u8]); 4] = [
        ("big", b"\xFE\xFF\0a"),
        ("little", b"\xFF\xFEa\0"),
        ("marked", b"\xEF\xBB\xBFa"),
        ("plain", b"a"),
    ];
    let after = |options: &str| {
        let dir = files.iter().fold(Dir::new(), |dir, (name, content)| dir.with(name, content));
        dir.sh(&format!("xlat text --upper --in-place {options} *")).prints("");
        files.map(|(name, _)| fs::read(dir.path(name)).unwrap())
    };
    let kept = files.map(|(_, content)| content.to_ascii_uppercase());
    assert_eq!(after(""), kept);
    assert_eq!(after("--invalid keep"), kept);
    assert_eq!(after("--bom"), [0, 1, 2, 2].map(|index| kept[index].clone()));
    assert_eq!(after("--to utf-8"), [b"A"; 4]);
    assert_eq!(after("--from cp1252"), [b"A"; 4]);
}

#[test]
fn converting_twice_is_refused() {
    for (from, content) in
        [("cp1252", "é"), ("ibm037", "abc"), ("utf-16le", "abcd"), ("gbk", "中文")]
    {
        let dir = Dir::new().with("f", content);
        for options in ["--in-place f", "--in-place --backup f", "-o f f", "-o f <f"] {
            dir.sh(&format!("xlat text --from {from} {options}")).fails(1, "valid UTF-8 already");
            dir.holds(&[("f", content)]);
        }
        let to_stdout = dir.sh(&format!("xlat text --from {from} f"));
        to_stdout.code(i32::from(!content.is_ascii()));
        dir.sh(&format!("xlat text --from {from} --force f >new")).prints("");
        dir.sh(&format!("xlat text --from {from} --in-place --force f && cmp f new")).prints("");
    }
    for (from, content, result) in [
        ("cp1252", "abc", "abc"),
        ("ibm037", "", ""),
        ("utf-16le", "a\0", "a"),
        ("utf-16le", "?\x04@\x04", "пр"),
    ] {
        let dir = Dir::new().with("f", content);
        dir.sh(&format!("xlat text --from {from} --in-place f")).prints("");
        dir.holds(&[("f", result)]);
    }
}

#[test]
fn a_packed_file_needs_force_and_a_backup_is_not_enough() {
    let dir = Dir::new().with("f", "PK\x03\x04\r");
    dir.sh("xlat text --lf --in-place --backup f").fails(1, "f: this is zip data");
    dir.holds(&[("f", "PK\x03\x04\r")]);
    dir.sh("xlat text --lf --force f").prints("PK\x03\x04\n");
}

#[test]
fn a_live_stream_gets_each_line_as_it_ends() {
    let mut child = Dir::new().spawn("xlat text --lf --nfc --unaccent --lower --to latin1");
    for (line, result) in [("É\n", "e\n"), ("B\r", "b\n")] {
        child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        expect_output(&mut child, result);
    }
    drop(child.stdin.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn every_listed_encoding_can_be_used() {
    let script = r#"xlat text --list-encodings | grep -v ^cesu-8 | while read -r name _; do
        echo Hi | xlat text --to "$name" | xlat text --from "$name"; done | sort | uniq -c"#;
    Dir::new().sh(&format!("{script} | xargs")).prints("111 Hi\n");
}

#[test]
fn the_list_of_encodings_has_every_name() {
    let list = Dir::new().stdout("xlat text --list-encodings");
    assert_eq!(list, include_str!("../data/encodings.txt"));
}
