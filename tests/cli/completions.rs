//! The completion scripts, with Tab pressed in real shells.

use std::{fs, io::Write};

use crate::{
    pty::Session,
    support::{Dir, is_installed},
};

/// What is typed after `xlat`, and the arguments that the program then gets.
const CASES: [(&str, &str); 23] = [
    ("sc\t", "scan"),
    ("scan --js\t", "scan|--json"),
    ("scan --from koi8-u\tx", "scan|--from|koi8-u|x"),
    ("keypad enc\t", "keypad|encode"),
    ("keypad encode --drop\t", "keypad|encode|--drop-unknown"),
    ("keypad encode two\t", "keypad|encode|two words.txt"),
    ("keypad --in-p\ttwo\t", "keypad|--in-place|two words.txt"),
    ("digits decode --key-file two\t", "digits|decode|--key-file|two words.txt"),
    ("pesho encode --li\t", "pesho|encode|--lines"),
    ("text --unac\t--nfkd --invis\t", "text|--unaccent|--nfkd|--invisible"),
    ("text --lf --from shif\t--to macin\t", "text|--lf|--from|shift_jis|--to|macintosh"),
    ("text --stray=cp1258\tx", "text|--stray=cp1258|x"),
    ("text --invalid=rep\t", "text|--invalid=replace"),
    ("text --unmappable as\t", "text|--unmappable|ascii"),
    ("text two\t", "text|two words.txt"),
    ("text fol\tin\t", "text|folder/inner.csv"),
    ("text -o my\tdee\t", "text|-o|my folder/deep.txt"),
    ("text --output=fol\tin\t", "text|--output=folder/inner.csv"),
    ("map --builtin atb\t", "map|--builtin|atbash"),
    (
        "map --table fol\t\t --delimiter semi\t",
        "map|--table|folder/inner.csv|--delimiter|semicolon",
    ),
    ("map --pair a b --wor\t", "map|--pair|a|b|--words"),
    ("map --in-place --backup two\t", "map|--in-place|--backup|two words.txt"),
    ("tr --sq\ta -- two\t", "tr|--squeeze-repeats|a|--|two words.txt"),
];

/// Stands in for the program, and notes its arguments.
const RECORDER: &str = "#!/bin/sh\nIFS='|'; echo \"$*\" >>log; echo RECORDED\n";

/// `set_up` loads the completions, which are in the file `_xlat`.
fn check(shell: &str, start: &str, set_up: &str, cases: &[(&str, &str)]) {
    let dir = Dir::new().with("two words.txt", "").with("xlat", RECORDER);
    dir.sh(&format!("xlat completions {shell} >_xlat && chmod +x xlat")).success();
    dir.sh("mkdir folder 'my folder' && touch folder/inner.csv 'my folder/deep.txt'").success();
    let command = format!(r#"env -i TERM=xterm HOME="$PWD" PATH="$PWD:$PATH" {start} <&2 >&2"#);
    let mut session = Session::start(&dir, 200, &format!("setsid --ctty --wait {command}"));
    writeln!(session.terminal, "{set_up}; xlat ready").unwrap();
    for (typed, _) in cases {
        session.wait_for("RECORDED");
        session.forget_screen();
        writeln!(session.terminal, "xlat {typed}").unwrap();
    }
    session.wait_for("RECORDED");
    writeln!(session.terminal, "exit").unwrap();
    session.finish();
    let log = fs::read_to_string(dir.path("log")).unwrap();
    let expected = Vec::from_iter(cases.iter().map(|&(_, arguments)| arguments));
    assert_eq!(Vec::from_iter(log.lines().skip(1)), expected);
}

/// These go beyond what the script for fish, which is `clap_complete`'s, can do.
fn with_operands() -> Vec<(&'static str, &'static str)> {
    let more = [
        ("keypad two\t", "keypad|two words.txt"),
        ("help key\t", "help|keypad"),
        ("completions zs\t", "completions|zsh"),
        ("text --threads fol\t", "text|--threads|fol"),
        ("text -- --unac\t", "text|--|--unac"),
    ];
    [&CASES[..], &more].concat()
}

#[test]
fn bash() {
    if is_installed("bash", "GNU bash") {
        check("bash", "bash --norc", "set -u; source _xlat", &with_operands());
    }
}

#[test]
fn zsh_from_a_sourced_script_and_from_its_path() {
    if is_installed("zsh", "zsh") {
        // By default, a Tab with more input waiting is taken for pasted text.
        let start = "zstyle '*' insert-tab false; autoload compinit; compinit -u -D";
        check("zsh", "zsh -f", &format!("{start}; source ./_xlat"), &with_operands());
        check("zsh", "zsh -f", &format!("fpath=($PWD $fpath); {start}"), &with_operands());
    }
}

#[test]
fn fish() {
    if is_installed("fish", "fish") {
        check("fish", "fish --no-config", "source _xlat", &CASES);
    }
}
