//! What the program adds to the library's messages: the option or command that helps.

use crate::support::{Dir, Expect};

#[test]
fn a_fault_names_its_remedy() {
    let cases: [(&str, &[u8], &str); 18] = [
        ("keypad encode f", b"!", "or a line end; --drop-unknown skips the rest\n"),
        ("keypad encode f", b"\xFF\xFE", "; convert the input with `xlat text`\n"),
        ("text f", b"\xFF", "with --stray, or use --invalid drop, replace or keep\n"),
        (
            "text --from ascii f",
            b"\xFF",
            "--from auto finds the input's encoding, or use --invalid drop or replace\n",
        ),
        ("text --to ascii f", b"\xC3\xA9", "use --unmappable drop, replace or ascii\n"),
        ("text f", b"\x04\x22\x4D\x18", "; unpack it first; --force goes on anyway\n"),
        ("keypad decode f", b"\xFF\xFE\0\0", "; convert the input with `xlat text`\n"),
        ("keypad f", b"23456789 a b", "; `xlat keypad encode` types spaces too\n"),
        ("tr a '' f", b"", "SET2 is empty; use -d to delete\n"),
        ("tr '[:lower:]1' '[:upper:]' f", b"", "end it with a character, or use -t\n"),
        ("tr -c '[:alpha:]' xy f", b"", "give just that character, without -t\n"),
        ("map --table f", b"Title\na,b", "f:1: found 1 cell, expected 2; --header skips a title\n"),
        ("map --table f", b"a\tb\tc", "holds one; --columns chooses two\n"),
        ("map --table f", b"a|b", "deletes a key, and --delimiter names another delimiter\n"),
        ("map --table f", b"a,\"\nb,\"", "or give --delimiter if this is meant\n"),
        ("map --columns a,b --table f", b"Title\na,b", "found 'Title'; --header skips a title"),
        ("map --table f", b"a,b;c", "two cells; choose with --delimiter\n"),
        ("map --table f", b"\xE9,e", "or convert it, as with `xlat text --from auto`\n"),
    ];
    for (args, file, advice) in cases {
        Dir::new().with("f", file).sh(&format!("xlat {args}")).fails(1, advice);
    }
}
