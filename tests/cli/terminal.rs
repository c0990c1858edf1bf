//! What shows only on a terminal: the progress bar, the hints, and colour.

use std::io::Write;

use crate::{
    pty::Session,
    support::{Dir, Expect},
};

const CLEAR_LINE: &str = "\r\x1b[2K";

#[test]
fn a_long_run_shows_progress_only_for_a_file_and_on_a_terminal() {
    let dir = Dir::new();
    std::os::unix::fs::symlink(crate::support::xlat(), dir.path("tr")).unwrap();
    let start = |command| {
        let mut session = Session::start(&dir, 80, command);
        session.child.stdin.as_mut().unwrap().write_all(&[b'a'; 2048]).unwrap();
        session
    };
    let silent = [
        "xlat tr a b",
        "xlat tr a b >/dev/null",
        "xlat tr a b >1 2>log",
        "xlat tr --progress=never a b >2",
        "./tr a b >3",
        "env TERM=dumb xlat tr a b >4",
    ]
    .map(start);
    // These start last, so by the time that they show, the others have run for over a second too.
    for mut session in ["xlat tr a b >5", "xlat map --builtin lf -o 6"].map(start) {
        session.wait_for("2.0 KiB");
        session.wait_for("B/s");
        assert!(session.finish().ends_with(CLEAR_LINE));
    }
    assert_eq!(silent.map(Session::finish), [""; 6]);
    dir.sh("cat log").prints("");
}

#[test]
fn a_short_run_shows_nothing() {
    let dir = Dir::new().with("f", "a");
    assert_eq!(Session::start(&dir, 80, "xlat tr a b f >out").finish(), "");
}

#[test]
fn the_bar_fits_any_width() {
    for columns in [20, 50, 160] {
        let dir = Dir::new().with("f", "a".repeat(3000));
        let screen =
            Session::start(&dir, columns, "xlat tr --progress=always --in-place a b -- f").finish();
        assert!(screen.contains(" left") && screen.ends_with(CLEAR_LINE), "{screen:?}");
        assert!(screen.split(CLEAR_LINE).all(|line| line.len() < columns.into()), "{screen:?}");
    }
}

#[test]
fn a_message_takes_the_place_of_the_bar() {
    let dir = Dir::new();
    let mut session = Session::start(&dir, 80, "xlat tr --progress=always a b - gone");
    session.wait_for("B/s");
    assert!(
        session
            .finish()
            .ends_with(&format!("{CLEAR_LINE}xlat: gone: No such file or directory\r\n"))
    );
}

#[test]
fn always_needs_no_terminal() {
    Dir::new()
        .with("f", "a")
        .sh("xlat tr --progress=always a b f")
        .success()
        .stdout("b")
        .says("left");
}

#[test]
fn a_signal_clears_the_bar() {
    let dir = Dir::new();
    let mut session = Session::start(&dir, 80, "xlat tr --progress=always a b");
    session.wait_for("B/s");
    dir.sh(&format!("kill {}", session.child.id())).success();
    assert!(session.finish().ends_with(CLEAR_LINE));
}

#[test]
fn hints() {
    let dir = Dir::new().with("f", "é");
    assert!(Session::start(&dir, 80, "xlat tr é e f").finish().contains("--utf8"));
    assert_eq!(Session::start(&dir, 80, "xlat tr --utf8 é e f").finish(), "");
    dir.sh("xlat tr é e f").prints("ee");

    let mut session = Session::start(&dir, 80, "xlat tr -s ' ' f <&2");
    session.wait_for("'f' is taken as a set");
    session.terminal.write_all(b"\x04").unwrap();
    assert!(session.child.wait().unwrap().success());
    assert_eq!(Session::start(&dir, 80, "xlat tr -s ' ' f").finish(), "");
}

#[test]
fn byte_mode_tr_has_its_doubts_here_but_not_under_the_name_tr() {
    let dir = Dir::new().with("f", b"\x1F\x8B\x08");
    std::os::unix::fs::symlink(crate::support::xlat(), dir.path("tr")).unwrap();
    let screen = |command| Session::start(&dir, 80, command).finish();
    assert!(screen("xlat tr -d a f").contains("warning: f: this is gzip"));
    assert!(screen(r"xlat tr -d '\x00'").contains(r"write \000"));
    assert_eq!(screen(r"xlat tr --force -d '\x00' f"), "");
    assert_eq!(screen(r"./tr -d '\x00é' <f"), "");
}

#[test]
fn an_error_starts_on_a_line_of_its_own() {
    let dir = Dir::new().with("open", "a!").with("closed", "a\n!");
    let screen = |command| Session::start(&dir, 80, command).finish();
    assert!(screen("xlat keypad encode open >&2").starts_with("2\r\nxlat: open:1:2"));
    assert!(screen("xlat keypad encode closed >&2").starts_with("2\r\nxlat: closed:2:1"));
    assert!(screen("xlat keypad encode open").starts_with("xlat: open:1:2"));
}

#[test]
fn a_scan_has_colour_only_here_and_never_with_no_color() {
    let dir = Dir::new().with("f", "a\u{A0}");
    let has_colour = |command| Session::start(&dir, 80, command).finish().contains('\x1B');
    assert!(has_colour("env -u NO_COLOR xlat scan f >&2"));
    assert!(!has_colour("env NO_COLOR=1 xlat scan f >&2"));
    assert!(!has_colour("env TERM=dumb xlat scan f >&2"));
    assert!(!has_colour("xlat scan --json f >&2"));
    assert!(!dir.stdout("CLICOLOR_FORCE=1 xlat scan f").contains('\x1B'));
}

#[test]
fn a_scan_fits_any_width() {
    let dir = Dir::new().with("f", "„a\u{202F}中文\u{202A}\r\n");
    for columns in [30, 45, 60, 200] {
        let screen = Session::start(&dir, columns, "env NO_COLOR=1 xlat scan f >&2").finish();
        let (command, lines): (Vec<_>, Vec<_>) =
            screen.lines().partition(|line| line.contains(" -o "));
        assert_eq!(command, ["  xlat text --lf --invisible --spaces -o f.clean f"]);
        let width = unicode_width::UnicodeWidthStr::width;
        assert!(lines.into_iter().all(|line| width(line) <= columns.into()), "{screen}");
        assert!(screen.contains("U+202F") && screen.contains("Han"), "{screen}");
    }
}
