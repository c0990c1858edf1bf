//! `map` with whole words, any case, counts, and tables that are too large.

use std::fs::File;

use crate::support::{Dir, Expect};

#[test]
fn a_file_ends_a_word_and_else_a_match_goes_on() {
    let dir = Dir::new().with("1", "a").with("2", b"b \xC3").with("3", b"\xA9 a");
    dir.sh("xlat map -w --invalid keep --pair ab X --pair a Y --pair é Z 1 2 3")
        .success()
        .stdout(&b"Yb \xC3\xA9 Y"[..]);
    dir.sh("xlat map --ignore-case --invalid keep --pair AB X --pair É Z 1 2 3").prints("X Z a");
    dir.sh("xlat map --count --pair ab X 1 2").prints("1\tab\tX\n");
    dir.sh("xlat map --count -w --pair a X 1 1").prints("2\ta\tX\n");
}

#[test]
fn spellings_that_clash_name_both_rows_after_the_columns_are_swapped() {
    let dir = Dir::new().with("t", "a,x\nb,y\nA,z\nc,Y").with("f", "aAB");
    dir.sh("xlat map --ignore-case --table t f")
        .fails(1, "t:3: ")
        .says("at t:1")
        .says("--keep-case");
    dir.sh("xlat map --ignore-case --table t --invert f").fails(1, "t:4: ").says("at t:2");
    dir.sh("xlat map --ignore-case --keep-case --table t f").prints("xzY");
}

#[test]
fn an_invalid_byte_that_could_hide_a_key_is_an_error() {
    let dir = Dir::new().with("f", b"\xA9 Bob\n\x93Ann\x94 M\xFCller\n");
    for mode in ["", "--check", "--count"] {
        let beside = dir.sh(&format!("xlat map -w {mode} --pair Ann P1 f"));
        beside.fails(1, "f:2:2: the byte 0x93").says("--from").says("--invalid");
        dir.sh(&format!("xlat map --ignore-case {mode} --pair Müller P2 f")).fails(1, "f:1:1: ");
    }
    dir.sh("xlat map -w --pair Bob P3 f").prints(b"\xA9 P3\n\x93Ann\x94 M\xFCller\n");
    let pairs = "-w --pair Ann P1 --pair Müller Pü";
    dir.sh(&format!("xlat map {pairs} --from cp1252 f")).prints(b"\xA9 Bob\n\x93P1\x94 P\xFC\n");
    dir.sh(&format!("xlat map {pairs} --stray cp1252 f")).prints("© Bob\n“P1” Pü\n");
    dir.sh(&format!("xlat map {pairs} --invalid drop f")).prints(" Bob\nP1 Mller\n");
    for lenient in ["--invalid keep", "--raw"] {
        dir.sh(&format!("xlat map {pairs} {lenient} f | cmp - f")).prints("");
    }
}

#[test]
fn short_i_names_both_of_its_meanings() {
    for flags in ["-i", "-wi", "-i.bak"] {
        Dir::new()
            .sh(&format!("xlat map --pair a b {flags}"))
            .fails(2, "--ignore-case")
            .says("--in-place");
    }
    Dir::new().sh("printf -- -i | xlat map --pair -i x").prints("x");
}

#[test]
fn a_count_has_one_line_that_reads_back_as_a_pair() {
    let dir = Dir::new().with("f", b"\t\x1B[\x001\x7F\xC2\x85\xFF\xC2\xA0");
    let key = r"\t\33[\x001\x7F\u{85}\377";
    dir.sh(&format!(r"xlat map --count --pair '{key}' '\\\n\0' --pair '\u{{A0}}' '' f"))
        .prints(format!("1\t{key}\t{}\n1\t\u{A0}\t\n", r"\\\n\0"));
    dir.sh("xlat map --count --pair z y f").prints("");
    dir.sh("printf -- -a | xlat map --count --pair - =1 --pair a @")
        .prints("1\t-\t\\x3D1\n1\ta\t@\n");
}

#[test]
fn counts_never_replace_an_input() {
    let dir = Dir::new().with("f", "aa").with("t", "a,b");
    dir.sh("ln -s f link").success();
    for options in [
        "--in-place f",
        "--dry-run f",
        "--check f",
        "-o f f",
        "--force -o link t f",
        "-o f <f",
        "--print",
    ] {
        dir.sh(&format!("xlat map --count --table t {options}")).fails(2, "count");
    }
    dir.sh("xlat map --count --table t f >>f").fails(1, "the input is also the output");
    dir.sh("xlat map --count --table t -o t f").fails(1, "--force");
    dir.sh("xlat map --count --table t -o out f gone").fails(1, "gone");
    dir.sh("rm link; xlat map --count --table t -o counts f").prints("");
    dir.holds(&[("counts", "2\ta\tb\n"), ("f", "aa"), ("t", "a,b")]);
}

/// The threads stop at a long run with no fence, and what they have done after it is done again.
#[test]
fn counts_are_the_same_on_threads() {
    let part = format!("{}{} ", "Ab ab c\n".repeat(100_000), "c".repeat(150_000));
    let dir = Dir::new().with("f", part.repeat(10));
    for threads in [1, 2, 5] {
        dir.sh(&format!(
            "xlat map -w --keep-case --count --pair ab x --pair c y --threads {threads} f"
        ))
        .prints("2000000\tab\tx\n1000000\tc\ty\n");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let dir = Dir::new();
    let sparse = |len: u64| File::create(dir.path("t")).unwrap().set_len(len).unwrap();
    sparse((128 << 20) + 1);
    dir.sh("xlat map --table t").fails(1, "t: the table is over 128 MiB").says("--words");
    dir.sh("xlat text --table t").fails(1, "t: the table is over 128 MiB");
    dir.sh("xlat map --words --table t").fails(1, "t:1: the line is over 16 MiB");
    sparse((1 << 30) + 1);
    dir.sh("xlat map --words --table t").fails(1, "t: the table is over 1 GiB");
    dir.sh("yes '' | xlat map --table /dev/stdin /dev/null").fails(1, "over 128 MiB");
}
