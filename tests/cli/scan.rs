//! `xlat scan`: its report, the commands that it suggests, and its JSON.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt};

use serde_json::{Value, json};

use crate::support::{Dir, Expect, has, is_installed};

const VENDOR: &str = "\u{FEFF}id,name\r\n1,Jose\u{301}\u{A0}Ruiz\u{200B}\r\n2,5–7 北京\r\n";

/// It has every kind of trouble.
fn worst() -> Vec<u8> {
    let text = "“a” ‘b’ c\u{AD}\u{200D}\u{2009}—\u{323}\u{FFFD}\0\x1F\u{85}\u{93}ж\r";
    [VENDOR.as_bytes(), text.as_bytes(), b"\xE9\x93\n"].concat()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn json_of(dir: &Dir, script: &str) -> Value {
    serde_json::from_str(&dir.stdout(script)).unwrap()
}

/// Runs the last line of `scan`'s report in bash, and gives that line and its output.
#[track_caller]
fn run_suggestion(dir: &Dir, scan: &str) -> (String, String) {
    let command = dir.stdout(scan).lines().last().unwrap().trim().to_owned();
    let mut bash = dir.command(r#"bash -c "$SUGGESTED""#);
    let output = bash.env("SUGGESTED", &command).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    (command, String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_suggested_command_gives_a_clean_file() {
    let cases: [(&[u8], &str, &str); 9] = [
        (VENDOR.as_bytes(), "", "id,name\n1,José Ruiz\n2,5–7 北京\n"),
        (&utf16(VENDOR), "", "id,name\n1,José Ruiz\n2,5–7 北京\n"),
        (b"caf\xE9\r\n", "", "café\n"),
        (b"a\r\r\nb\r\r\n", "", "a\nb\n"),
        (b"name,city\nAnn\0,Oslo\r\n", "", "name,city\nAnn,Oslo\n"),
        (
            &[&b"\xE9 \xE9 \xE9\n".repeat(9)[..], "café\n".as_bytes()].concat(),
            "",
            &("é é é\n".repeat(9) + "café\n"),
        ),
        (b"\xE9t\xE9 \xC3\xA9\n", "", "été é\n"),
        (b"\xE4\xE0\xA0\x96\r", "--from cp1251", "да –\n"),
        (b"\xC8\x89\x25", "--from ibm037", "Hi\n"),
    ];
    for (content, options, cleaned) in cases {
        let dir = Dir::new().with("a.csv", content);
        let (command, _) = run_suggestion(&dir, &format!("xlat scan {options} a.csv"));
        assert_eq!(fs::read(dir.path("a.csv")).unwrap(), content);
        dir.sh("cat a.clean.csv").prints(cleaned);
        let in_place = command.replace("-o a.clean.csv", "--in-place");
        // These three bytes of EBCDIC are plain UTF-8 by chance.
        let force = if cleaned == "Hi\n" { "--force" } else { "" };
        dir.sh(&format!("{in_place} {force} && cmp a.csv a.clean.csv")).prints("");
        let report = dir.stdout("xlat scan --check a.clean.csv");
        assert!(report.starts_with("a.clean.csv: clean, ") && report.lines().count() == 1);
    }
}

#[test]
fn risky_steps_are_offered_apart() {
    let dir = Dir::new().with("f", "\"a “b”\"\x1Fc\u{2028}\r\n").with("g", "“b”\n");
    let report = dir.stdout("xlat scan f");
    for part in ["--quotes", "quoted fields", "--controls", "delimiters", r"--pair '\u2028' '\n'"] {
        assert!(report.contains(part), "{report}");
    }
    assert_eq!(run_suggestion(&dir, "xlat scan f").0, "xlat text --lf -o f.clean f");
    // With nothing else to do, the offer is the command.
    assert!(dir.stdout("xlat scan g").contains("can break quoted fields:\n"));
    run_suggestion(&dir, "xlat scan g");
    dir.sh("cat g.clean").prints("\"b\"\n");
}

#[test]
fn the_suggested_command_leaves_what_may_be_meant() {
    for (content, cleaned, offer) in [
        ("a–b\r\n", "a–b\n", "--dashes"),
        ("שלום\u{200F} (1)\r\n", "שלום\u{200F} (1)\n", "--invisible"),
        ("ไทย\u{200B}ไทย\r\n", "ไทย\u{200B}ไทย\n", "--invisible"),
        ("a,\"b\rc\"\r\nd\r\r\n", "a,\"b\rc\"\nd\n", "--lf"),
    ] {
        let dir = Dir::new().with("f", content);
        assert!(dir.stdout("xlat scan f").contains(&format!("Adding {offer} ")));
        run_suggestion(&dir, "xlat scan f");
        dir.sh("cat f.clean").prints(cleaned);
    }
}

#[test]
fn check_fails_unless_every_file_is_clean() {
    let clean = [
        "“Grüße” – it’s 1–2\n",
        "за\u{301}мок\n",
        "❤\u{FE0F} 👩\u{200D}💻 1\u{FE0F}\u{20E3}\n",
        "می\u{200C}روم\u{200F}\n",
        "क्\u{200D}ष\n",
    ];
    let unclean = [
        "\u{FEFF}id\n",
        "id\r\n",
        "/v1/\u{200D}items\n",
        "© a\u{200D}b\n",
        "Jose\u{301}\n",
        "שלום\u{202E}txt\n",
        "a\u{A0}b\n",
        "a\0\n\0",
        "%PDF-1.4\n",
    ];
    for (contents, status) in [(&clean[..], 0), (&unclean[..], 1)] {
        for content in contents {
            let dir = Dir::new().with("f", content).with("g", "plain\n");
            dir.sh("xlat scan f g").success();
            dir.sh("xlat scan --check f g").code(status).stderr("");
            dir.sh("xlat scan --check --json f g").code(status).stderr("");
        }
    }
}

#[test]
fn the_suggested_command_replaces_no_file() {
    let dir = Dir::new().with("a.txt", "a\r\n").with("a.clean.txt", "mine");
    dir.sh("ln -s gone a.clean2.txt").success();
    assert_eq!(run_suggestion(&dir, "xlat scan a.txt").0, "xlat text --lf -o a.clean3.txt a.txt");
    for piped in ["xlat scan <a.txt", "xlat scan /dev/stdin <a.txt"] {
        assert!(dir.stdout(piped).ends_with("the same input:\n  xlat text --lf -o clean.txt\n"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn any_file_name_is_quoted_for_the_shell_and_the_terminal() {
    let names: [&[u8]; 8] = [
        b"two words",
        b"it's $(touch x) `touch y` \\ \"!\" *",
        b"-o",
        b"~",
        b"\x1B[2J'\\1\n",
        b"\xFF7",
        "a\u{202E}b\u{9B}".as_bytes(),
        "名前".as_bytes(),
    ];
    for name in names {
        let dir = Dir::new().with(OsStr::from_bytes(name), "a\r\n");
        for scan in ["xlat scan -- *", "xlat scan --json -- *"] {
            assert!(!dir.stdout(scan).contains(['\x1B', '\u{9B}', '\u{202E}']));
        }
        run_suggestion(&dir, "xlat scan -- *");
        assert_eq!(
            fs::read(dir.path(OsStr::from_bytes(&[name, b".clean"].concat()))).unwrap(),
            b"a\n"
        );
        assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_clean_file_takes_one_line_in_any_script() {
    let dir =
        Dir::new().with("a", "plain\n").with("b", "").with("c", "हिन्दी\n").with("d", "中中文");
    dir.sh("xlat scan a b c d").prints(
        "a: clean, 6 bytes of ASCII; 1 LF\n\
         b: clean, 0 bytes of ASCII; no line end\n\
         c: clean, 19 bytes of UTF-8; 1 LF; 6 Devanagari (द न ह)\n\
         d: clean, 9 bytes of UTF-8; no line end; 3 Han (中 文)\n",
    );
}

#[test]
fn a_report_fits_a_screen_and_has_every_kind() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..100_000).map(|_| rng.u8(..)).collect();
    let every = String::from_iter('\0'..='\u{1FFFF}');
    let dir = Dir::new().with("worst", worst()).with("noise", noise).with("every", every);
    for file in ["worst", "noise", "every"] {
        let report = dir.stdout(&format!("xlat scan {file}"));
        assert!(report.lines().count() < 24, "{report}");
        let mut lines = report.lines().filter(|line| !line.starts_with("  xlat"));
        assert!(lines.all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80), "{report}");
        assert!(report.contains("--all lists them"));
    }
    let report = dir.stdout("xlat scan worst");
    for kind in ["invalid", "control", "invisible", "space", "quote", "dash", "combining", "lost"] {
        assert!(report.contains(&format!("\n{kind} ")), "{kind} is not in\n{report}");
    }
}

#[test]
fn all_lists_every_character_and_none_acts_on_the_terminal() {
    let dir = Dir::new().with("f", String::from_iter('\0'..='\u{FFFF}'));
    let report = dir.stdout("xlat scan --all f");
    assert_eq!(report.matches("  U+").count(), 0x1_0000 - 0x800);
    for output in [report, dir.stdout("xlat scan --all --json f")] {
        let acts =
            |c: char| c.is_control() && c != '\n' || "\u{202E}\u{2066}\u{200F}\u{2028}".contains(c);
        assert!(!output.contains(acts));
    }
}

#[test]
fn names_line_up_after_narrow_wide_and_combining_characters() {
    let report = Dir::new().with("f", "é中\u{301}😀\0").stdout("xlat scan --all f");
    let expected = "\
control        1   1:12  U+0000     NULL
combining      1    1:6  U+0301  ◌\u{301}  COMBINING ACUTE ACCENT
Latin          1    1:1  U+00E9  é  LATIN SMALL LETTER E WITH ACUTE
Han            1    1:3  U+4E2D  中 CJK UNIFIED IDEOGRAPH-4E2D
symbols        1    1:8  U+1F600 😀 GRINNING FACE
";
    assert!(report.contains(expected), "{report}");
}

#[test]
fn a_compressed_file_is_named_and_the_suggested_command_scans_what_is_packed_twice() {
    if !is_installed("gzip", "gzip") {
        return;
    }
    let dir = Dir::new().with("f", "plain\n");
    dir.sh("gzip f && gzip <f.gz >twice").success();
    assert_eq!(dir.stdout("xlat scan f.gz"), "f.gz: clean, 6 bytes of ASCII in gzip; 1 LF\n");
    assert_eq!(json_of(&dir, "xlat scan --json f.gz")["format"], "gzip");
    assert!(dir.stdout("xlat scan twice").starts_with("twice: 28 bytes of gzip data in gzip\n"));
    assert!(run_suggestion(&dir, "xlat scan twice").1.starts_with("<stdin>: clean"));
}

#[test]
fn what_is_no_text_is_named_and_gets_no_clean_up() {
    let text = "Да, this is a line\r\n".repeat(9);
    let big_endian: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let dir = Dir::new().with("le", utf16(&text)).with("be", big_endian);

    for order in ["le", "be"] {
        let (command, _) = run_suggestion(&dir, &format!("xlat scan {order}"));
        assert_eq!(
            command,
            format!("xlat text --from utf-16{order} --lf -o {order}.clean {order}")
        );
        assert!(dir.stdout(&format!("xlat scan {order}")).contains("9 CRLF"));
        let (command, _) = run_suggestion(&dir, &format!("xlat scan --from utf-8 {order}"));
        assert_eq!(command, format!("xlat scan --from utf-16{order} {order}"));
    }
    dir.sh("echo 'The quick brown fox, 1960' | xlat text --to ibm037 >host").success();
    assert_eq!(
        run_suggestion(&dir, "xlat scan host").0,
        "xlat text --from ibm037 -o host.clean host"
    );
    dir.sh("printf 'Съешь же ещё этих мягких булок' | xlat text --to cp1251 >ru").success();
    assert!(dir.stdout("xlat scan ru").contains("  xlat text --from "));
    dir.sh("echo café >done").success();
    assert_eq!(run_suggestion(&dir, "xlat scan --from cp1252 done").0, "xlat scan done");
    let report = dir.stdout(r#"head -c 99999 "$(command -v xlat)" | xlat scan"#);
    assert!(report.contains("binary data") && !report.contains("xlat text"), "{report}");
}

#[test]
fn json_has_each_field() {
    let dir =
        Dir::new().with("a\"b", b"\xEF\xBB\xBF\x1B\r\n\xFF\xF0\x97\x80\x80\xF3\xA0\x81\x81\r");
    let expected = json!({
        "file": "a\"b", "bytes": 16, "bom": "utf-8", "format": null,
        "guess": {"encoding": "utf-8", "sure": true, "others": []},
        "line_ends": {"lf": 0, "crlf": 1, "cr": 1},
        "garbled": null, "escape_codes": null,
        "invalid": [{"byte": 255, "count": 1, "line": 2, "column": 1}],
        "chars": [
            {"code": 27, "char": "\x1B", "name": null, "count": 1, "line": 1, "column": 1},
            {"code": 0x17000, "char": "\u{17000}", "name": "TANGUT IDEOGRAPH-17000",
             "count": 1, "line": 2, "column": 2},
            {"code": 0xE0041, "char": "\u{E0041}", "name": "TAG LATIN CAPITAL LETTER A",
             "count": 1, "line": 2, "column": 6},
        ],
    });
    assert_eq!(json_of(&dir, "xlat scan --json *"), expected);
    assert_eq!(json_of(&dir, "cat * | xlat scan --json")["file"], "-");
}

#[test]
fn names_are_those_of_unicode() {
    let data = fs::read_to_string("/usr/share/unicode/UnicodeData.txt").unwrap_or_default();
    if !has("Debian's unicode-data", !data.is_empty()) {
        return;
    }
    let rows = data.lines().map(|line| Vec::from_iter(line.split(';')));
    let named = Vec::from_iter(rows.filter(|row| !row[1].starts_with('<')));
    let character = |code| char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap();
    let dir = Dir::new().with("f", String::from_iter(named.iter().map(|row| character(row[0]))));
    let report = json_of(&dir, "xlat scan --json --all f");
    let names = report["chars"].as_array().unwrap().iter().map(|entry| entry["name"].as_str());
    assert!(names.eq(named.iter().map(|row| Some(row[1]))));
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_others_still_run() {
    let dir = Dir::new().with("a", "").with("b", "");
    let run =
        dir.sh("xlat scan a gone . b").fails(1, "gone: No such file").says(".: Is a directory");
    assert_eq!(run.get_output().stdout.iter().filter(|&&byte| byte == b'\n').count(), 2);
    dir.sh("xlat scan a b >b").fails(1, "b: the input is also the output");
    dir.sh("xlat scan --from nonesuch a").fails(2, "--list-encodings of `xlat text`");
    if cfg!(target_os = "linux") {
        dir.sh("xlat scan a >/dev/full").fails(1, "cannot write to standard output");
    }
}

#[test]
fn threads_and_pipes_give_the_same_report() {
    let content = [&worst().repeat(100_000)[..], "ö".as_bytes(), &worst().repeat(9_000)].concat();
    let dir = Dir::new().with("f", &content);
    let expected = json_of(&dir, "cat f | xlat scan --json");
    assert_eq!(expected["bytes"], content.len());
    for threads in [1, 2, 5] {
        assert_eq!(json_of(&dir, &format!("xlat scan --json --threads {threads} <f")), expected);
    }
}
