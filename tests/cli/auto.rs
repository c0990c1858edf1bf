//! `--from auto`, the stops that a guess makes possible, and what `scan` says of its guess.

use std::{fs, io::Write};

use serde_json::{Value, json};

use crate::support::{Dir, Expect, expect_output};

const POLISH: &str = "Proszę przesłać odpowiedź, Łódź\n";
const POLISH_1250: &[u8] = b"Prosz\xEA przes\xB3a\xE6 odpowied\x9F, \xA3\xF3d\x9F\n";
const RUSSIAN: &str = "Её брат учится в школе\n";
const RUSSIAN_1251: &[u8] =
    b"\xC5\xB8 \xE1\xF0\xE0\xF2 \xF3\xF7\xE8\xF2\xF1\xFF \xE2 \xF8\xEA\xEE\xEB\xE5\n";
const UNSURE: &[u8] = b"x \xD7\xFE\xA6 y\n";

fn files() -> Dir {
    Dir::new().with("pl", POLISH_1250).with("ru", RUSSIAN_1251).with("odd", UNSURE)
}

#[test]
fn each_input_has_its_own_guess_and_they_are_one_stream() {
    let dir = files().with("wide", b"\xFF\xFEa\0\r\0").with("end", "\n");
    let all = format!("{POLISH}{RUSSIAN}{POLISH}a\n");
    dir.sh("cat ru | xlat text --from auto --lf pl - pl wide end").prints(&all);
    dir.sh("xlat text --from auto --bom pl ru").prints(format!("\u{FEFF}{POLISH}{RUSSIAN}"));
    dir.sh("cat ru pl >both; (read -r _; xlat text --from auto) <both").prints(POLISH);
}

#[test]
fn an_unsure_input_shows_its_candidates_and_nothing_lifts_that() {
    let dir = files();
    for options in ["", "--force", "--raw", "--invalid drop"] {
        let run = dir.sh(&format!("xlat text --from auto --in-place {options} odd pl"));
        let run = run.fails(1, "odd: the encoding is not sure").says("--from auto:LANG");
        assert_eq!(
            String::from_utf8_lossy(&run.get_output().stderr).matches("\n  --from ").count(),
            3
        );
        assert_eq!(fs::read(dir.path("odd")).unwrap(), UNSURE);
        dir.sh("cat pl").prints(POLISH);
    }
    dir.sh("cat odd | xlat map --from auto --pair x y").fails(1, "not sure").stdout("");
    dir.sh(r"printf '%%PDF-1.4\n' | xlat text --from auto --force").fails(1, "binary PDF data");
    dir.sh("head -c 99 /dev/zero | xlat text --from auto --raw").fails(1, "binary data");
}

#[test]
fn utf8_that_is_cut_off_is_left_to_the_option_for_invalid_bytes() {
    let dir = Dir::new().with("f", b"d\xC3\xA9j\xC3\xA0 pr\xC3");
    dir.sh("xlat text --from auto f")
        .fails(1, "1:10: the byte 0xC3 is not valid UTF-8; the text is");
    dir.sh("cat f | xlat text --from auto --invalid replace").prints("déjà pr\u{FFFD}");
}

#[test]
fn a_language_is_a_hint_and_an_unknown_one_is_refused() {
    let dir = Dir::new().with("f", b"pi\xF9");
    dir.sh("xlat text --from auto f").fails(1, "not sure");
    dir.sh("xlat text --from AUTO:ita f").prints("più");
    dir.sh("xlat scan --from auto:qq f").fails(2, "no language 'qq'; it has af ar");
    dir.sh("xlat text --to auto f").fails(2, "only an input's encoding is guessed");
    dir.sh("xlat text --from auto --stray cp1252 f").fails(2, "leave out one");
}

#[test]
fn map_writes_each_input_back_as_it_came() {
    let dir = files()
        .with("wide", b"\xFE\xFF\0a\0,")
        .with("mixed", [POLISH_1250, POLISH.as_bytes()].concat());
    let map = "xlat map --from auto --pair Łódź Płock --pair брат сын";
    let to_utf8 = "xlat text --from auto";
    dir.sh(&format!("{map} --in-place pl ru wide")).prints("");
    dir.sh("xlat text --from cp1250 pl").prints(POLISH.replace("Łódź", "Płock"));
    dir.sh("xlat text --from cp1251 ru").prints(RUSSIAN.replace("брат", "сын"));
    dir.sh(&format!("cat wide | {map}")).prints(b"\xFE\xFF\0a\0,");
    dir.sh(&format!("{map} mixed")).prints(POLISH.replace("Łódź", "Płock").repeat(2));
    dir.sh(&format!("cat ru | xlat map --from auto --pair сын брат | {to_utf8}")).prints(RUSSIAN);
    dir.sh("xlat map --from auto --count --pair ł l --pair в v pl ru").prints("2\tł\tl\n1\tв\tv\n");
}

#[test]
fn a_live_pipe_passes_ascii_at_once_and_a_sure_line_without_its_end() {
    type InputAndOutput = (&'static [u8], &'static str);
    let steps: [(&str, &[InputAndOutput]); 2] = [
        (
            "text --upper",
            &[(b"a", "A"), (b"\nK\xF6ln, M\xFCnchen\n", "\nKÖLN, MÜNCHEN\n"), (b"f\xFCr", "FÜR")],
        ),
        (
            "map --pair ö o --pair ü u",
            &[(b"a\n", "a\n"), (b"K\xF6ln, M\xFCnchen\n", "Koln, Munchen\n")],
        ),
    ];
    for (command, steps) in steps {
        let dir = Dir::new();
        let mut child = dir.spawn(&format!("xlat {command} --from auto"));
        for (input, output) in steps {
            child.stdin.as_mut().unwrap().write_all(input).unwrap();
            expect_output(&mut child, output);
        }
        drop(child.stdin.take());
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn map_on_a_pipe_stops_if_it_has_written_utf8_before_a_code_page_comes() {
    let dir = Dir::new();
    for (pair, first_output, message) in [
        ("a ę", "ę\n", "proves to be windows-1250"),
        ("z я", "a\n", "<stdin>:2:5: windows-1250 has no"),
    ] {
        let mut child = dir.spawn(&format!("xlat map --from auto --pair {pair}"));
        child.stdin.as_mut().unwrap().write_all(b"a\n").unwrap();
        expect_output(&mut child, first_output);
        child.stdin.as_mut().unwrap().write_all(POLISH_1250).unwrap();
        assert_cmd::assert::Assert::new(child.wait_with_output().unwrap()).fails(1, message);
    }
}

#[test]
fn threads_and_pipes_follow_a_late_change_of_the_reading() {
    let [early, late] =
        ["Szép kék ég, öt óra\n".repeat(500_000), "előtt idő tűz\n".repeat(200_000)];
    let dir = Dir::new().with("utf8", [early, late].concat());
    dir.sh("xlat text --to cp1250 -o f utf8").prints("");
    for command in
        ["xlat text --from auto --threads 3 f", "cat f | xlat text --from auto --threads 3"]
    {
        dir.sh(&format!("{command} | cmp - utf8")).prints("");
    }
}

#[test]
fn a_dry_run_names_the_encoding() {
    let output = files().stdout("xlat text --from auto --dry-run pl");
    assert!(output.starts_with("pl: read as windows-1250\npl:1:6\n"), "{output}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_is_told_each_encoding_once() {
    let dir = files();
    for command in ["text --from auto pl - >out <ru", "text --from auto --in-place pl ru"] {
        let screen = crate::pty::Session::start(&dir, 80, &format!("xlat {command}")).finish();
        let second = if command.contains('<') { "<stdin>" } else { "ru" };
        assert_eq!(
            screen,
            format!("xlat: pl: read as windows-1250\r\nxlat: {second}: read as windows-1251\r\n")
        );
    }
}

#[test]
fn a_file_is_not_replaced_where_invalid_bytes_are_its_text() {
    let dir = files().with("junk", b"d\xC3\xA9j\xC3\xA0 vu \xFF\n");
    for command in [
        "text --invalid drop --in-place",
        "text --invalid keep --upper --in-place",
        "text --invalid replace -o pl",
        "text --invalid drop --from cp1253 --in-place",
        "map --invalid drop --pair a b --in-place",
    ] {
        dir.sh(&format!("xlat {command} pl")).fails(1, "pl: this is windows-1250");
        assert_eq!(fs::read(dir.path("pl")).unwrap(), POLISH_1250);
    }
    dir.sh("xlat text --invalid keep --in-place pl && xlat text --invalid drop ru").success();
    dir.sh("xlat text --invalid drop --in-place junk odd && cat junk").prints("déjà vu \n");
    dir.sh("xlat text --invalid drop --from cp1250 --in-place pl && cat pl").prints(POLISH);
    dir.sh("xlat text --invalid drop --force --in-place ru").prints("");
}

#[test]
fn a_key_may_not_match_half_a_character_of_a_file_that_is_replaced() {
    let dir = Dir::new().with("utf8", "この表はソフトで表示できます。 a\\b,c\n");
    dir.sh("xlat text --to cp932 -o f utf8").prints("");
    dir.sh(r"xlat map --pair '\\' / --in-place f").fails(1, "read it with --from shift_jis");
    dir.sh("xlat map --pair , ';' --in-place f").prints("");
    dir.sh(r"xlat map --from auto --pair '\\' / --in-place f").prints("");
    dir.sh("xlat text --from cp932 f").prints("この表はソフトで表示できます。 a/b;c\n");
}

#[test]
fn a_declaration_follows_the_conversion_but_not_under_raw_or_in_place() {
    let page = |name: &str| format!("<?xml version='1.0' encoding='{name}'?><a>{POLISH}</a>");
    let dir = Dir::new().with("utf8", page("utf-8"));
    dir.sh("xlat text --to cp1250 -o f utf8 && xlat text --to utf-16 -o wide utf8").prints("");
    dir.sh("xlat text --from auto f utf8").prints(page("UTF-8") + &page("utf-8"));
    dir.sh("xlat text --from auto --raw f").prints(page("windows-1250"));
    dir.sh("xlat map --from auto --pair a a f | cmp - f").prints("");
    dir.sh("xlat text --crlf --in-place wide && xlat text --raw --lf wide").prints(page("UTF-16"));
}

#[test]
fn scan_shows_words_and_a_command_for_each_candidate() {
    let dir = files().with("mixed", [RUSSIAN_1251, RUSSIAN.as_bytes()].concat());
    for scan in ["xlat scan pl", "cat pl | xlat scan"] {
        let report = dir.stdout(scan);
        assert!(report.contains("32 bytes of windows-1250") && report.contains("Łódź"), "{report}");
        assert!(report.contains("  xlat text --from windows-1250 -o "), "{report}");
    }
    let report = dir.stdout("xlat scan odd");
    assert_eq!(report.matches("\n  xlat text --from ").count(), 3, "{report}");
    assert!(report.contains("uncertain encoding") && !report.contains("0x"), "{report}");
    let command = dir.stdout("xlat scan mixed | tail -1");
    assert!(command.contains("--stray-lines windows-1251"), "{command}");
    dir.sh(&format!("{} && cat mixed.clean", command.trim())).prints(RUSSIAN.repeat(2));
    dir.sh("xlat map --stray-lines cp1251 --pair a b mixed").prints(RUSSIAN.repeat(2));
    dir.sh("xlat scan --check mixed").code(1);
}

#[test]
fn json_has_the_guess_and_counts_as_it_is_told() {
    let dir =
        files().with("mixed", [POLISH_1250, POLISH.as_bytes()].concat()).with("zeros", [0; 9]);
    let json_of = |script: &str| serde_json::from_str::<Value>(&dir.stdout(script)).unwrap();
    for scan in ["xlat scan --json pl", "cat pl | xlat scan --json"] {
        let found = json_of(scan);
        assert_eq!(
            (&found["guess"]["encoding"], &found["guess"]["sure"]),
            (&json!("windows-1250"), &json!(true))
        );
        assert_eq!((&found["bytes"], &found["chars"]), (&json!(32), &json!([])));
    }
    assert_eq!(json_of("xlat scan --json --from auto pl")["invalid"], json!([]));
    assert_eq!(json_of("xlat scan --json mixed")["guess"]["stray"], "windows-1250");
    assert_eq!(json_of("xlat scan --json odd")["guess"]["sure"], false);
    assert_eq!(json_of("xlat scan --json zeros")["guess"], Value::Null);
}
