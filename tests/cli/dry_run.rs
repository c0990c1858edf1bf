//! `--dry-run` and `--check`, and the files that `--in-place` leaves alone.

use crate::{
    files::{as_ordinary_user, is_root},
    support::{Dir, Expect, has, is_installed},
    volume::quick_or_full,
};

#[test]
fn the_first_difference_of_each_file_is_shown() {
    let files = [("a", "ok\nsee teh teh\n"), ("b", "fine"), ("c\x1B", "teh")];
    let dir = files.iter().fold(Dir::new(), |dir, (name, content)| dir.with(name, content));
    let shown = "a:2:6\n- see teh teh\n+ see the the\nc\\x1b:1:2\n- teh\n+ the\n";
    for options in ["--dry-run", "--in-place --dry-run", "--in-place --backup --dry-run"] {
        dir.sh(&format!("xlat map --pair teh the {options} * ./a")).prints(shown);
    }
    dir.sh("xlat map --pair teh the --check *").code(1).stderr("").stdout(shown);
    dir.sh("xlat map --pair teh the --check --dry-run b").prints("");
    dir.holds(&files);
}

#[test]
fn lines_are_clipped_and_escaped() {
    let long = format!("{0}-{0}\n", "é".repeat(100_000));
    let (before, after) = ("é".repeat(20), "é".repeat(29));
    let clipped = format!("1:200001\n- ...{before}-{after}...\n+ ...{before}+{after}...\n");
    let cases: [(&str, &[u8], &str); 8] = [
        ("map --pair - +", long.as_bytes(), &clipped),
        ("text --lf", b"a\r\nb", "1:2\n- a\\r\\n\n+ a\\n\n"),
        (r"map --pair '\t' '\\t'", b"\x1B\xFF\t", "1:3\n- \\x1b\\xff\\t\n+ \\x1b\\xff\\\\t\n"),
        ("text --invisible", "a\u{200B}b".as_bytes(), "1:2\n- a\\u{200b}b\n+ ab\n"),
        ("map --pair é è", "café".as_bytes(), "1:5\n- café\n+ cafè\n"),
        ("map --pair b ''", b"a\nb", "2:1\n- b\n+ \n"),
        ("map --pair b bc", b"ab", "1:3\n- ab\n+ abc\n"),
        ("digits", b"1 0 9012345678", "1:1\n- 1 0 9012345678\n+ 9\n"),
    ];
    for (command, content, shown) in cases {
        Dir::new()
            .with("f", content)
            .sh(&format!("xlat {command} --dry-run f"))
            .prints(format!("f:{shown}"));
    }
}

#[test]
fn a_dry_run_fails_as_the_real_run_does() {
    let setup = "for name in linked read-only taken.bak taken; do printf a >$name; done; \
                 ln linked other; chmod 444 read-only; mkfifo fifo; printf 'a\\n\\377' >late; \
                 mkdir shut; printf a >shut/f; chmod 555 shut";
    for operand in ["linked", "read-only", "--backup taken", "fifo", "late", "shut/f", "gone", "-"]
    {
        let [dry, real] = ["--dry-run", ""].map(|option| {
            let dir = Dir::new();
            let command = format!("xlat text --upper --in-place {option} {operand}");
            let run = as_ordinary_user(&dir, &format!("{setup}; {command}")).code(1).stdout("");
            dir.sh("chmod 755 shut").success();
            String::from_utf8(run.get_output().stderr.clone()).unwrap()
        });
        assert!(dry == real && !dry.is_empty(), "{dry} {real}");
    }
}

#[test]
fn as_root_a_dry_run_foresees_an_owner_that_cannot_be_kept() {
    let dir = Dir::new().with("f", "a");
    if has("root", is_root()) {
        as_ordinary_user(&dir, "xlat text --upper --check f").fails(1, "owner cannot be kept");
    }
}

#[test]
fn a_dry_run_takes_files_and_has_no_output_file() {
    let dir = Dir::new().with("f", "a").with("marked", b"\xFF\xFEA\0");
    dir.sh("xlat text --upper --check marked").prints("");
    dir.sh("xlat tr --check b c f").prints("");
    dir.sh("xlat tr --check -s a f marked").fails(1, "the set 'f' names a file");
    dir.sh("xlat text --dry-run <f").fails(1, "not standard input");
    dir.sh("xlat text --upper --dry-run f >>f").fails(1, "also the output");
    dir.sh("xlat text --upper --dry-run f >/dev/full").fails(1, "No space left");
    for args in ["--dry-run -o g f", "--check -o g f", "--check --print", "--check --backup f"] {
        dir.sh(&format!("xlat map --pair a b {args}")).fails(2, "error:");
    }
}

#[test]
fn a_file_that_stays_the_same_is_not_touched() {
    let dir = Dir::new().with("f", "a\n".repeat(5 << 20)).with("g", "a").with("empty", "");
    let state = "stat -c '%i %y %z' . f g empty";
    dir.sh(&format!(
        "ln g h; chmod 444 g; old=$({state}); xlat text --lf --in-place f g empty && test \"$old\" = \"$({state})\""
    ))
    .prints("");
    if is_installed("strace", "strace") {
        for command in ["--lf --in-place", "--upper --in-place --backup --dry-run"] {
            dir.sh(&format!("strace -f -o log xlat text {command} f >/dev/null")).prints("");
            dir.sh("! grep -E 'O_CREAT|O_TMPFILE|sync|rename|link(at)?\\(AT' log").prints("");
        }
    }
}

#[test]
fn a_change_anywhere_in_a_file_is_written_whole() {
    const LEN: usize = 9 << 20;
    let places = [0, 1, 4096, 128 << 10, (128 << 10) - 1, LEN / 2, LEN - 1];
    for place in places.into_iter().step_by(quick_or_full(3, 1)) {
        let mut content = b"abcdefg\n".repeat(LEN / 8);
        content[place] = b'x';
        for (value, threads) in [("", 1), ("y", 2), ("xx", 2)] {
            let command = format!("xlat map --pair x '{value}' --threads {threads}");
            let script =
                format!("{command} f >expected && {command} --in-place f && cmp f expected");
            Dir::new().with("f", &content).sh(&script).prints("");
        }
    }
}
