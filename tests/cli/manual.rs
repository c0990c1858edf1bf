//! Help, completions and the manual page.

use crate::support::Dir;

fn stdout(script: &str) -> String {
    Dir::new().stdout(script)
}

#[test]
fn short_help_fits_a_screen_and_long_help_has_examples() {
    let verbs = ["digits", "keypad", "letters"]
        .map(|codec| ["", "encode", "decode", "keygen"].map(|verb| format!("{codec} {verb}")));
    let others = ["", "scan", "text", "tr", "map", "completions", "man"].map(String::from);
    for command in verbs.as_flattened().iter().chain(&others) {
        let short = stdout(&format!("COLUMNS=80 xlat {command} -h"));
        assert!(short.lines().count() <= 24, "{short}");
        assert!(short.lines().all(|line| line.chars().count() <= 80), "{short}");
        assert!(stdout(&format!("xlat {command} --help")).contains("Example"), "{command}");
    }
    assert_eq!(stdout("xlat --help").matches("not encryption").count(), 1);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(stdout(&format!("xlat completions {shell}")).contains("drop-unknown"), "{shell}");
    }
}

#[test]
fn the_manual_page_covers_every_subcommand() {
    let page = stdout("xlat man");
    for part in [
        ".TH xlat 1",
        "XLAT SCAN",
        "XLAT TEXT",
        "XLAT TR",
        "XLAT MAP",
        "XLAT LETTERS KEYGEN",
        r"\-\-in\-place",
    ] {
        assert!(page.contains(part), "{part}");
    }
}
