//! Splitting the work: between threads, and between processes by GNU parallel.

use crate::support::{Dir, Expect, is_installed};

/// Large enough for threads, with no two chunks alike, and not a whole number of them.
fn large() -> Dir {
    let lines: String = (0..900_000).map(|n| format!("{n}  café\n")).collect();
    Dir::new().with("f", lines)
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let dir = large();
    for (command, sets) in [
        ("tr", "0-9 a-j"),
        ("tr -d", "1c"),
        ("tr -s", "'0-9 ' --"),
        ("digits decode --key 9012345678", ""),
    ] {
        dir.sh(&format!("cat f f | xlat {command} {sets} - >expected")).success();
        for threads in [1, 2, 3, 1000] {
            let xlat = format!("xlat {command} --threads {threads}");
            dir.sh(&format!("{xlat} {sets} f f | cmp - expected")).prints("");
            dir.sh(&format!("{xlat} {sets} f - <f >out; cmp out expected")).prints("");
        }
    }
}

#[test]
fn a_run_is_squeezed_across_threads_and_files() {
    let dir = Dir::new().with("f", ["a".repeat(5 << 20), "b".repeat(4 << 20), "a".into()].concat());
    dir.sh("xlat tr --threads 3 -s ab -- f f").prints("ababa");
    dir.sh("xlat tr --threads 3 -ds b a f f").prints("a");
}

#[test]
fn threads_keep_the_shared_offset() {
    let dir = large();
    let script =
        "{ read -r _; xlat tr --threads 2 0 x >out; cat; } <f; tail -n +2 f | tr 0 x | cmp - out";
    dir.sh(script).prints("");
    dir.sh("tr 1 x <f >out; xlat tr --threads 2 1 x <f 1<>f; cmp f out").prints("");
}

#[test]
fn a_failed_write_stops_all_threads() {
    let dir = large();
    dir.sh("ulimit -f 4096; xlat tr --threads 4 0 x f >out").fails(1, "File too large");
    dir.sh("tr 0 x <f | head -c $(wc -c <out) | cmp - out").success();
    dir.sh("xlat tr --threads 4 0 x f | head -c 1").prints("x");
}

/// The recipe of `docs/performance.md`.
#[test]
fn gnu_parallel_gives_the_bytes_of_a_single_run() {
    if !is_installed("parallel", "GNU parallel") {
        return;
    }
    let dir = large();
    let commands = [
        "xlat tr --threads 1 a-z A-Z",
        "xlat tr -s ' '",
        "xlat tr --utf8 é e",
        "xlat map --pair 11 eleven",
        "xlat digits encode --key 9012345678",
        "xlat keypad encode --drop-unknown",
        "xlat letters encode --lines --key-file key",
    ];
    dir.sh("xlat letters keygen >key").success();
    for command in commands {
        let parallel = "HOME=$PWD parallel --pipepart --keep-order --block 3M -a f --quote";
        dir.sh(&format!("{command} <f >expected; {parallel} {command} | cmp - expected")).success();
    }
}
