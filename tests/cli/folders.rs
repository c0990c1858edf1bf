//! `-r`: which files it takes, their order, and the overview of `scan`.

use std::{fs, os::unix::process::ExitStatusExt};

use rustix::process::Signal;
use serde_json::Value;

use crate::{
    faults::{SYSTEMS, signal},
    files::as_ordinary_user,
    pty::Session,
    sentences,
    support::{Dir, Expect, is_installed, wait_until},
};

const PNG: &[u8] = b"\x89PNG\r\n\x1A\nteh";
const BLOB: &[u8] = b"\x01\0\0\0\x07\x02\x03teh\0\x10\0\0";

fn tree(files: &[(&str, &str)]) -> Dir {
    files.iter().fold(Dir::new(), |dir, (name, content)| dir.with(name, content))
}

/// The names that `scan -r` takes, in its order.
#[track_caller]
fn taken(dir: &Dir, script: &str) -> String {
    let name =
        |line| serde_json::from_str::<Value>(line).unwrap()["file"].as_str().unwrap().to_owned();
    Vec::from_iter(dir.stdout(script).lines().map(name)).join(" ")
}

#[test]
fn it_takes_text_and_leaves_out_the_rest() {
    let names = [
        ".hidden",
        "a",
        "d/b",
        "CVS/cv",
        "x.log",
        "out/c",
        ".git/c",
        "d/.git",
        "d/.hg/c",
        "d/CVS/Entries",
        "r.git/HEAD",
        "r.git/objects/c",
        "r.git/refs/c",
    ];
    let dir = tree(&names.map(|name| (name, "teh"))).with("p.png", PNG).with("blob", BLOB);
    let dir = dir
        .with(".gitignore", "*.log\n")
        .with(".ignore", "out/\n")
        .with("nul", "a line\0of text\n")
        .with("empty", "");
    dir.sh("mkfifo fifo; ln -s a link; ln -s d folder-link; ln -s gone dangling").success();
    let usual = ".gitignore .hidden .ignore CVS/cv a d/b empty nul";
    assert_eq!(taken(&dir, "xlat scan -r --json"), usual);
    assert_eq!(taken(&dir, "xlat scan -r --json --no-ignore"), format!("{usual} out/c x.log"));
    assert_eq!(taken(&dir, "xlat scan -r --json --glob '*.log' --glob b"), "d/b x.log");
    assert_eq!(
        taken(&dir, "xlat scan -r --json --glob '!.*' --glob '!d' --glob '!CVS/*'"),
        "a empty nul"
    );
    // An operand is taken whatever it is, and once.
    assert_eq!(
        taken(&dir, "xlat scan -r --json x.log out p.png folder-link d/ link"),
        "d/b link out/c p.png x.log"
    );

    let run = dir.sh("xlat map --pair teh the -r --in-place").success();
    run.stderr("xlat: 4 changed, 0 failed, 2 ignored (1 folder), 2 binary, 3 symbolic links\n");
    dir.sh("grep -rl the . | LC_ALL=C sort").prints("./.hidden\n./CVS/cv\n./a\n./d/b\n");
}

#[test]
fn binary_data_behind_a_head_of_text_is_left_out_but_a_log_with_a_hole_is_not() {
    let (head, mut payload) = ("# teh script\r\n".repeat(1000), vec![0; 50_000]);
    let log = [head.as_bytes(), &payload, b"end\n"].concat();
    fastrand::Rng::with_seed(1).fill(&mut payload);
    let installer = [head.as_bytes(), &payload].concat();
    let dir = Dir::new().with("installer", &installer).with("log", log);
    assert_eq!(taken(&dir, "xlat scan -r --json"), "log");
    dir.sh("xlat map -r --pair teh the --in-place")
        .success()
        .says("1 changed, 0 failed, 0 ignored, 1 binary");
    for options in ["", "--from auto", "--from cp1252 --lf"] {
        dir.sh(&format!("xlat text -r {options} --in-place")).prints("");
    }
    assert!(fs::read(dir.path("installer")).unwrap() == installer);
}

#[test]
fn binary_data_that_is_mostly_strings_is_left_out() {
    let strings = "Language: ab\nContent-Type: text/plain; charset=UTF-8\n".repeat(9);
    let catalogue = [b"\xDE\x12\x04\x95\0\0\0\0\x01\0\0\0\x1C\0\0\0", strings.as_bytes()].concat();
    // As UTF-16, these instructions are letters and spaces.
    let code = (0..900_u32).flat_map(|index| [b'd', (index % 30) as u8, 0, b' ', b'i', 1]);
    let python = Vec::from_iter(b"\xCB\r\r\n\0\0\0\0\x80\x16\xCF\x12".iter().copied().chain(code));
    let dir = Dir::new().with("a.mo", catalogue).with("a.pyc", python);
    let dir = dir
        .with("coloured", b"\x1B[1mcaf\xE9\0 and a line of text\n")
        .with("wide", b"\x1F\x04@\x048\x042\x045\x04B\x04\n\0");
    assert_eq!(taken(&dir, "xlat scan -r --json"), "coloured wide");
    dir.sh("xlat text --from auto --in-place a.pyc").fails(1, "binary");
}

#[test]
fn ignore_files_mean_what_they_mean_to_git() {
    if !is_installed("git", "git") {
        return;
    }
    let rules = b"\xEF\xBB\xBF/top\r\n# caf\xE9\r\n*.log\r\n!keep.log\r\nd/e/deep\r\nbuild/\r\n";
    let names = [
        "top",
        "d/top",
        "d/a.log",
        "d/keep.log",
        "d/e/deep",
        "d/e/own",
        "d/own",
        "d/build/a",
        "d/e/build",
    ];
    let dir = names.iter().fold(Dir::new(), |dir, name| dir.with(format!("repo/{name}"), "a"));
    let dir = dir
        .with(".gitignore", "*\n")
        .with("repo/.gitignore", rules)
        .with("repo/d/e/.gitignore", "/own\n");
    dir.sh("git init -q repo").success();
    for (folder, operand) in
        [("repo", ""), ("repo", "d"), ("repo/d", ""), ("repo/d", "e"), ("repo/d/e", "../e")]
    {
        let of_git = dir.stdout(&format!(
            "cd {folder}; git -c core.excludesFile= ls-files -o --exclude-standard {operand}"
        ));
        let ours = taken(&dir, &format!("cd {folder}; xlat scan -r --json {operand}"))
            .replace("../e/", "");
        assert_eq!(ours, Vec::from_iter(of_git.lines()).join(" "), "{folder}, {operand}");
    }
}

#[test]
fn the_commands_own_files_are_left_out() {
    let dir = tree(&[("a", "teh"), ("old.bak", "teh"), ("t.csv", "teh,the\n")]);
    let map = "xlat map --table t.csv -r";
    dir.sh(&format!("echo teh >counts; {map} --count -o counts --glob '!*.bak'; cat counts"))
        .prints("1\tteh\tthe\n");
    dir.sh(&format!("rm counts; {map} --dry-run >log 2>&1; grep -c : log; rm log")).prints("2\n");
    dir.sh(&format!("{map} --in-place --backup")).success().says("1 changed, 0 failed, 1 ignored");
    dir.holds(&[("a", "the"), ("a.bak", "teh"), ("old.bak", "teh"), ("t.csv", "teh,the\n")]);
}

#[test]
fn it_needs_a_target_and_a_folder_needs_it() {
    let dir = tree(&[("d/a", "a")]);
    for command in ["text -r d", "text -r -o out d", "map --pair a b -r"] {
        dir.sh(&format!("xlat {command}")).fails(2, "-r needs --in-place");
    }
    for command in ["scan --glob a d", "scan --no-ignore d", "map --pair a b -r --print"] {
        dir.sh(&format!("xlat {command}")).fails(2, "--recursive");
    }
    dir.sh("xlat scan -r --glob 'a{'").fails(2, "--glob: ");
    for command in ["scan", "text", "text --raw --check", "map --pair a b --count"] {
        dir.sh(&format!("xlat {command} d")).fails(1, "d: Is a directory; -r takes");
    }
    assert_eq!(dir.listing(), "d");
}

#[test]
fn output_is_in_the_order_of_the_paths_on_any_number_of_threads() {
    let mut names = Vec::from_iter((0..400).map(|number| format!("{}/{number}", number % 7)));
    names.sort();
    let content = |index: usize| match index % 50 {
        0 => [&b"a\r\n"[..], &b"long\n".repeat(60_000)].concat(),
        1 => b"\xFF".to_vec(),
        _ => b"a\r\n".to_vec(),
    };
    let dir = names
        .iter()
        .enumerate()
        .fold(Dir::new(), |dir, (index, name)| dir.with(name, content(index)));
    let one_by_one = format!("xlat text --lf --dry-run {} 2>&1", names.join(" "));
    let expected = dir.sh(&one_by_one).code(1).get_output().stdout.clone();
    for threads in [1, 2, 16] {
        dir.sh(&format!("xlat text --lf --dry-run -r --threads {threads} 2>&1"))
            .code(1)
            .stdout(expected.clone());
        assert_eq!(
            taken(&dir, &format!("xlat scan -r --json --threads {threads} 6 0 1 2 3 4 5")),
            names.join(" ")
        );
        let count = format!("xlat map --pair a b --count -r --threads {threads}");
        dir.sh(&count).prints("392\ta\tb\n");
    }
}

#[test]
fn a_folder_in_many_encodings_is_converted_and_counted_with_one_command() {
    let (mut dir, mut texts) = (Dir::new(), Vec::new());
    for (row, sentences::Sentences { language, encodings, lines }) in sentences::all().enumerate() {
        let text = lines.join("\n") + "\n";
        for (index, encoding) in encodings.into_iter().enumerate() {
            let filter =
                xlat::text::Text::new().encode_to(encoding.parse().unwrap()).compile().unwrap();
            let name = format!("{language}{row}/{index}");
            dir = dir.with(&name, filter.apply(text.as_bytes()).unwrap());
            texts.push((name, text.clone()));
        }
    }
    let spaces: usize = texts.iter().map(|(_, text)| text.matches(' ').count()).sum();
    dir.sh("for f in */1; do xlat text --from latin1 --to latin1 --force -o $f.gz $f && mv $f.gz $f; done").success();
    dir.sh("xlat map -r --from auto --pair ' ' _ --count --threads 8")
        .prints(format!("{spaces}\t \t_\n"));
    dir.sh("xlat text -r --from auto --in-place --threads 8").prints("");
    for (name, text) in texts {
        dir.sh(&format!("xlat text {name}")).prints(text);
    }
}

#[test]
fn what_fails_is_named_and_counts_for_nothing() {
    let dir = tree(&[("a", "teh"), ("closed/b", "teh"), ("secret", "teh"), ("z", "teh")]);
    let dir = dir.with("cut", b"\x1F\x8B\x08\0").with("mixed", b"teh \xE9");
    dir.sh("chmod 0 closed secret").success();
    let run = as_ordinary_user(&dir, "xlat map -w --pair teh the --pair é e -r --count . gone");
    dir.sh("chmod 700 closed").success();
    let run = run.code(1).stdout("2\tteh\tthe\n");
    let messages = String::from_utf8_lossy(&run.get_output().stderr);
    let names = messages.lines().map(|line| line.split(':').nth(1).unwrap().trim());
    assert_eq!(Vec::from_iter(names), ["./closed", "./cut", "./mixed", "./secret", "gone"]);
}

#[test]
fn each_name_of_a_hard_link_is_replaced_once_and_in_its_turn() {
    let dir = Dir::new().with("0", "a".repeat(100_000));
    dir.sh("for n in 1 2 3 4 5 6 7; do ln 0 $n; done").success();
    dir.sh("xlat map --pair a aa -r --in-place").fails(1, "8 hard links");
    dir.sh("xlat map --pair a aa -r --in-place --force --threads 8 . ./ 3 && cat * | wc -c")
        .prints("1600000\n");
}

#[test]
fn a_signal_leaves_each_file_old_or_new_and_nothing_else() {
    let (old, new) = ("a".repeat(1 << 20), "b".repeat(1 << 20));
    let mut was_in_time = false;
    while !was_in_time {
        let dir = (0..24).fold(Dir::new(), |dir, name| dir.with(name.to_string(), &old));
        let before = dir.listing();
        let mut child =
            dir.spawn(&format!("{} xlat map --pair aa bb -r --in-place --threads 8", SYSTEMS[1]));
        wait_until(|| {
            dir.listing().matches(".xlat-").count() > 1 || child.try_wait().unwrap().is_some()
        });
        if child.try_wait().unwrap().is_none() {
            signal(&child, Signal::TERM);
        }
        was_in_time = child.wait().unwrap().signal().is_some();
        assert_eq!(dir.listing(), before);
        for name in before.split(' ') {
            assert!([&old, &new].contains(&&fs::read_to_string(dir.path(name)).unwrap()));
        }
    }
}

#[test]
fn the_last_line_shows_on_a_terminal() {
    let dir = tree(&[("a", "a\r\n"), ("b", "b\n"), ("empty", "")])
        .with("c", b"\xFF\xFEc\0")
        .with("p", PNG);
    let screen = |command| Session::start(&dir, 80, command).finish();
    dir.sh("xlat text -r --lf --dry-run; xlat scan -r").success().stderr("");
    assert_eq!(screen("xlat scan -r"), "xlat: 4 scanned, 0 failed, 0 ignored, 1 binary\r\n");
    assert_eq!(
        screen("xlat text -r --lf --check"),
        "xlat: 1 would change, 0 failed, 0 ignored, 1 binary\r\n"
    );
    assert_eq!(
        screen("xlat text -r --from auto --lf --in-place"),
        "xlat: c: read as utf-16le\r\nxlat: 2 changed, 0 failed, 0 ignored, 1 binary\r\n"
    );
}

#[test]
fn the_overview_has_a_line_for_each_fault_and_a_command_that_mends_them() {
    let dir = tree(&[
        ("-d/clean", "“é”\n"),
        ("-d/crlf", "a\r\nb\n"),
        ("-d/mixed", "\u{FEFF}cafÃ©\n1\u{A0}km\u{A0}\u{2009}\r\n"),
    ]);
    let dir =
        dir.with("-d/pl", b"Op\xB3ata za pr\xB9d, \xA3\xF3d\x9F\n").with("-d/skip.md", "\r\n");
    let scan = "xlat scan -r --check --glob '!*.md' -- -d";
    let report = "\
-d/crlf: ASCII; 1 LF, 1 CRLF
-d/mixed: UTF-8 with a BOM; 1 LF, 1 CRLF, 1 garbled line at 1:4, 3 special spaces (U+00A0, ...) at 2:2
-d/pl: windows-1250

4 text files, 3 not clean:
  2 with CRLF
  1 in UTF-8 with a BOM
  1 in windows-1250
  1 with garbled lines
  1 with special spaces

`xlat scan FILE` has the details of one file, and its own command.
To see the repairs that are safe for all (--in-place makes them):
  xlat text -r --from auto --mojibake --lf --spaces --glob='!*.md' --dry-run ./-d
";
    dir.sh(scan).code(1).stdout(report);
    dir.sh(&report.lines().last().unwrap().replace("--dry-run", "--in-place")).prints("");
    dir.sh(scan).prints("4 text files, all clean\n");
}

#[test]
fn a_repair_that_may_harm_any_file_is_left_out() {
    let cases = [
        ("a\r\n", "f", "a\rb\n", "--lf"),
        ("a\r\n", "f.BAT", "a\r\n", "--lf"),
        ("a\u{200B}\n", "f", "שלום\u{200F}\n", "--invisible"),
        ("a\u{A0}\n", "f", "Äîáðûé\u{A0}âå÷åð\n", "--spaces"),
        ("e\u{301}\n", "f", "\u{FA10}本\n", "--nfc"),
        ("a\0b\n", "f", "one name\0another\0", r"--pair '\0' ''"),
    ];
    for (faulty, name, at_risk, option) in cases {
        let dir = tree(&[("a", faulty), ("codes", "\x1B[1ma\n")]);
        let command = |report: &str| report.lines().last().unwrap().to_owned();
        assert_eq!(
            command(&dir.stdout("xlat scan -r")),
            format!("  xlat text -r --ansi-codes {option} --dry-run")
        );
        let report = dir.with(name, at_risk).stdout("xlat scan -r");
        assert_eq!(command(&report), "  xlat text -r --ansi-codes --dry-run");
        assert!(report.contains(&format!("{option} is left out: {name} has")), "{report}");
    }
}

#[test]
fn a_file_has_the_same_report_among_others_as_alone() {
    let texts = [
        "é\u{301}",
        "e",
        "\u{301}é\n",
        "cafÃ©",
        "\x1B[",
        "1m é\n",
        r#"{"a": "\u00e9\ud83d"}"#,
        r#"{"a": "é"}"#,
        "Äîáðûé âå÷åð",
        "&amp;\r",
        "\n",
    ];
    let names = Vec::from_iter((0..2 * texts.len()).map(|number| format!("{number:02}")));
    let dir = names
        .iter()
        .zip(texts.iter().cycle())
        .fold(Dir::new(), |dir, (name, text)| dir.with(name, text));
    let alone =
        dir.stdout(r#"for f in *; do cat $f | xlat scan --json | sed "s/\"-\"/\"$f\"/"; done"#);
    dir.sh("xlat scan -r --json --threads 1").prints(alone);
    assert_eq!(dir.stdout("xlat scan -r --all"), dir.stdout("xlat scan --all *"));
}
