//! Damaged text, from the report of `scan` to its repair.

use std::{fs, io::Write};

use fastrand::Rng;
use xlat::text::Text;

use crate::{
    oracle::mojibake::{PAGES, read_in},
    sentences::{self, Sentences},
    support::{Dir, Expect},
    volume::quick_or_full,
};

/// The last command of the report.
fn advice(dir: &Dir, name: &str) -> String {
    let report = dir.stdout(&format!("xlat scan {name}"));
    report
        .lines()
        .rfind(|line| line.starts_with("  xlat text"))
        .unwrap_or_default()
        .trim()
        .to_owned()
}

fn encoded(text: &str, encoding: &str) -> Option<Vec<u8>> {
    Text::new().encode_to(encoding.parse().unwrap()).compile().unwrap().apply(text.as_bytes()).ok()
}

/// The sentences, as some programs and people have left them.
fn damaged(language: &Sentences, rng: &mut Rng) -> Vec<u8> {
    let own_encoding = language.encodings[0];
    let mut lines = Vec::from_iter(language.lines.iter().map(|&line| line.to_owned()));
    let mut each_line = |change: &mut dyn FnMut(&str) -> String| {
        lines.iter_mut().for_each(|line| *line = change(line));
    };
    let kind = rng.usize(..4);
    if kind < 2 && rng.bool() {
        each_line(&mut |line| line.replacen(' ', "\u{A0}", 1));
    }
    if kind == 1 {
        for _ in 0..rng.usize(1..=2) {
            let page = PAGES[rng.usize(..PAGES.len())];
            each_line(&mut |line| {
                if rng.usize(..4) > 0 { read_in(page, line.as_bytes()) } else { line.into() }
            });
        }
    } else if kind == 2 && ["ru", "uk", "bg", "el", "he", "pl", "cs"].contains(&language.language) {
        each_line(&mut |line| read_in("cp1252", &encoded(line, own_encoding).unwrap()));
    }
    if rng.bool() {
        each_line(&mut |line| {
            format!("\x1B]0;job\x07\x1B[1;32m{}\x1B[0m", line.replacen(' ', "\x1B[m ", 1))
        });
    }
    let line_end = ["\n", "\r\n", "\r", "\r\r\n"][rng.usize(..4)];
    let text = lines.join(line_end) + line_end;
    let is_guessable = kind == 3 && language.language != "ro";
    let encoding =
        if is_guessable { own_encoding } else { ["utf-8", "utf-8-sig", "utf-16"][rng.usize(..3)] };
    encoded(&text, encoding).unwrap()
}

#[test]
fn the_suggested_command_gives_the_right_text_and_leaves_it_clean() {
    let mut rng = Rng::with_seed(1);
    for language in sentences::all().filter(|language| language.language != "vi") {
        for _ in 0..quick_or_full(6, 60) {
            let input = damaged(&language, &mut rng);
            let dir = Dir::new().with("f", &input);
            let command = Some(advice(&dir, "f")).filter(|command| !command.is_empty());
            let command = command.unwrap_or("cp f f.clean".to_owned());
            dir.sh(&command).prints("");
            let result = String::from_utf8(fs::read(dir.path("f.clean")).unwrap()).unwrap();
            assert_eq!(
                result,
                language.lines.join("\n") + "\n",
                "{command} on {}",
                input.escape_ascii()
            );
            dir.sh("xlat scan --check f.clean").success();
        }
    }
}

#[test]
fn what_is_part_of_damage_is_not_listed_again() {
    let dir = Dir::new().with("f", "ok\n\x1B[1mMartÃ\u{AD}n\x1B[0m\r\nitâ€™s\u{200B}\n");
    dir.sh("xlat scan f").prints(
        "f: 37 bytes of UTF-8; 2 LF, 1 CRLF

kind          count  first  what
garbled           2    2:9  lines with MartÃ\\u{ad}n for Martín
escape codes      1    2:1  line with a terminal's colours or other codes
invisible         1   3:12  U+200B    ZERO WIDTH SPACE

To clean it up into a new file:
  xlat text --ansi-codes --mojibake --lf --invisible -o f.clean f
",
    );
    dir.sh("xlat scan --check f").code(1);
    let json = dir.stdout("xlat scan --json f");
    assert!(json.contains(
        r#""garbled": {"count": 2, "line": 2}, "escape_codes": {"count": 1, "line": 2}"#
    ));
    assert!(json.contains("SOFT HYPHEN"));
}

#[test]
fn the_command_mends_what_the_repair_brings_out() {
    let cases = [
        ("5Â\u{A0}km", "--mojibake --spaces"),
        ("ï»¿id", "--mojibake --invisible"),
        ("cafeÌ\u{81}", "--mojibake --nfc"),
        ("ï»¿×©×œ×•×\u{9D}", r"--mojibake --pair '\uFEFF' ''"),
    ];
    for (text, steps) in cases {
        let dir = Dir::new().with("f", text);
        assert_eq!(advice(&dir, "f"), format!("xlat text {steps} -o f.clean f"));
    }
}

#[test]
fn colours_do_not_hide_the_encoding_and_go_even_if_it_is_unsure() {
    let dir = Dir::new()
        .with("sure", b"\x1B[1;32m\xC9t\xE9\x1B[m \x1B[1m\xC9cole")
        .with("unsure", b"\x1B[1mK\xF8benhavn");
    assert!(dir.stdout("xlat scan sure").contains("words: Été École\n"));
    assert_eq!(
        advice(&dir, "unsure"),
        "xlat text --from cp850 --ansi-codes -o unsure.clean unsure"
    );
}

#[test]
fn a_misread_page_gets_a_pipe_only_if_all_of_the_file_fits() {
    let misread = read_in("cp1252", &encoded("Завтра будет дождь.\r\n", "cp1251").unwrap());
    let french = "Il a déjà été élevé à côté de l'église, où ça gèle.\n".repeat(200);
    let dir = Dir::new().with("f", &misread).with("mixed", misread + &french);
    let pipe = "xlat text --to windows-1252 f | xlat text --from windows-1251 --lf -o f.clean";
    assert_eq!(advice(&dir, "f"), pipe);
    assert_eq!(advice(&dir, "mixed"), "xlat text --lf -o mixed.clean mixed");
}

#[test]
fn escapes_are_remarked_on_outside_their_formats_and_are_clean() {
    let cases = [
        ("a.txt", "salt &amp; vinegar", "--entities"),
        ("a.txt", r"caf\u00e9", "--unicode-escapes"),
        ("a.txt", r"AT&T; \\u00e9 \u0041", ""),
        ("a.txt", " <p>salt &amp; vinegar", ""),
        ("a.HTML", "salt &amp; vinegar", ""),
        ("a.txt", r#"[{"a": "caf\u00e9"}]"#, ""),
        ("a.jsonl", r#""caf\u00e9""#, ""),
    ];
    for (name, text, step) in cases {
        let dir = Dir::new().with(name, text);
        assert_eq!(advice(&dir, name).split(' ').nth(2).unwrap_or_default(), step, "{text}");
        dir.sh(&format!("xlat scan --check {name}")).success();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_endless_line_of_damage_takes_little_memory() {
    for damage in ["ÃƒÂ©", "cafÃ© ", "\x1B]0;title", "\x1B[1;", "&#00", r"\ud83d"] {
        for command in ["text --ansi-codes --entities --unicode-escapes --mojibake", "scan"] {
            let dir = Dir::new();
            let mut child = dir.spawn(&format!("xlat {command} >/dev/null"));
            let mebibyte = damage.repeat((1 << 20) / damage.len());
            for _ in 0..quick_or_full(2, 24) {
                child.stdin.as_mut().unwrap().write_all(mebibyte.as_bytes()).unwrap();
            }
            let peak = crate::support::proc_field(&child, "status", "VmHWM:");
            assert!(
                peak.parse::<u32>().unwrap() < 16 * 1024,
                "{command} on {damage:?}: {peak} KiB"
            );
            assert!(child.wait_with_output().unwrap().status.success());
        }
    }
}
