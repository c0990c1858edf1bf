//! Splitting the work: between threads, and between processes by GNU parallel.

use std::{fs::File, io::Write, os::unix::fs::FileExt, thread};

use crate::{
    support::{Dir, Expect, expect_output, is_installed},
    volume::quick_or_full,
};

/// Large enough for threads, with no two chunks alike, and not a whole number of them.
fn large() -> Dir {
    let lines: String = (0..620_000).map(|n| format!("{n}  café\n")).collect();
    Dir::new().with("f", lines)
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let dir = large();
    dir.sh("xlat letters keygen >key").success();
    let jobs = [
        ("tr", "0-9 a-j"),
        ("tr -d", "1c"),
        ("tr -s", "'0-9 ' --"),
        ("tr --utf8 -s", "'é ' è_"),
        ("map --pair 1 one", ""),
        ("map --pair 11 eleven --pair 'é\\n8' ''", ""),
        ("map --words --pair 11 eleven --pair '7  café' ''", ""),
        ("map --keep-case --pair CAFÉ tea --pair 12 ''", ""),
        ("text --crlf --nfd --upper", ""),
        ("text --force --from latin1 --unaccent --lower --to utf-16", ""),
        ("text --force --from gbk --to ibm037 --unmappable ascii", ""),
        ("digits decode --key 9012345678", ""),
        ("keypad encode --drop-unknown", ""),
        ("letters encode --lines --key-file key", ""),
        ("letters encode --key-file key", ""),
    ];
    for (index, (command, sets)) in jobs.into_iter().enumerate() {
        dir.sh(&format!("cat f f | xlat {command} --threads 1 {sets} - >expected")).success();
        let mut scripts =
            vec![format!("cat f f | xlat {command} --threads 3 {sets} - | cmp - expected")];
        for threads in [1, 2, 3, 1000] {
            let xlat = format!("xlat {command} --threads {threads}");
            scripts.push(format!("{xlat} {sets} f f | cmp - expected"));
            scripts.push(format!("{xlat} {sets} f - <f >out; cmp out expected"));
        }
        // In a quick run, the jobs take turns at the scripts.
        for script in quick_or_full(&scripts[index % scripts.len()..][..1], &scripts) {
            dir.sh(script).prints("");
        }
    }
}

#[test]
fn threads_are_started_only_where_they_pay() {
    if !is_installed("strace", "strace") {
        return;
    }
    let dir = large().with("small", "a\n");
    let starts = |command: &str| {
        dir.sh(&format!("strace -o trace -e clone,clone3 {command} >/dev/null")).success();
        std::fs::read_to_string(dir.path("trace")).unwrap().matches("CLONE_THREAD").count()
    };
    assert_eq!(starts("xlat tr --threads 3 a b f"), 2);
    assert_eq!(starts("xlat keypad encode --drop-unknown --threads 3 <f"), 2);
    assert_eq!(starts("xlat text --lf --nfc --lower --to cp1252 --threads 3 f"), 2);
    assert_eq!(starts("xlat tr --threads 1 a b f"), 0);
    assert_eq!(starts("xlat tr --threads 3 a b small"), 0);
    assert_eq!(starts("xlat letters encode --threads 3 f"), 2);
    assert_eq!(starts("xlat text --to iso-2022-jp --unmappable drop --threads 3 f"), 0);
    dir.sh("{ echo 23456789; yes abc | head -c 9M; } >keypad").success();
    assert_eq!(starts("xlat keypad --threads 3 keypad"), 2);
    // In each of two passes, a second thread reads.
    dir.sh("{ echo 4718592; yes 1 | head -c 9M; echo 9012345678; } >digits").success();
    assert_eq!(starts("xlat digits --threads 3 digits"), 2);
}

/// The 32 MiB that a test writes to a pipe before it pauses.
fn burst() -> String {
    "ab\n".repeat((32 << 20) / 3)
}

#[test]
fn a_pipe_that_pauses_under_threads_does_not_lag() {
    let dir = Dir::new();
    let mut child = dir.spawn("xlat keypad encode --threads 3");
    let mut stdin = child.stdin.take().unwrap();
    for _ in 0..2 {
        let expected = burst().replace("ab", "2#22") + "2";
        thread::scope(|scope| {
            scope.spawn(|| stdin.write_all((burst() + "a").as_bytes()).unwrap());
            expect_output(&mut child, &expected);
        });
        stdin.write_all(b"\n").unwrap();
        expect_output(&mut child, "\n");
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_fault_ends_the_threads_while_the_pipe_stays_open() {
    let dir = Dir::new();
    let mut child = dir.spawn("xlat keypad encode --threads 3 -o /dev/null");
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all((burst() + "a!\n").as_bytes()).unwrap();
    let result = child.wait_with_output().unwrap();
    let place = format!("<stdin>:{}:2: found '!'", burst().len() / 3 + 1);
    assert!(String::from_utf8_lossy(&result.stderr).contains(&place), "{result:?}");
}

#[test]
fn a_fault_has_the_same_place_and_output_with_threads() {
    let line = "abc xyz\n";
    // In the first chunk, on both sides of the edge of a later one, and in the tail.
    for lines in [5, (40 << 14) - 1, 40 << 14, 1_099_990] {
        let text = [&line.repeat(lines), "ab!\n", &line.repeat(1_100_000 - lines)].concat();
        let dir = Dir::new().with("first", "a\n").with("f", text);
        let expected = "2\n".to_owned() + &"2#22#222099#999#9999\n".repeat(lines) + "2#22";
        dir.sh("xlat keypad encode --threads 3 first f >out")
            .fails(1, &format!("f:{}:3: found '!'", lines + 1));
        assert!(std::fs::read(dir.path("out")).unwrap() == expected.as_bytes(), "{lines}");
    }
}

#[test]
fn a_long_stretch_without_a_fence_changes_nothing() {
    let (lines, long) = ("ab\n".repeat(1 << 20), "a".repeat(3 << 20));
    let dir = Dir::new().with("f", format!("{lines}{long}\n{lines}"));
    for (command, sets) in [("keypad encode", ""), ("tr -s", "a --"), ("map --pair aaa x", "")] {
        dir.sh(&format!("cat f | xlat {command} --threads 1 {sets} - >expected")).success();
        dir.sh(&format!("xlat {command} --threads 3 {sets} f | cmp - expected")).prints("");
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

/// The output of two threads, for a file that `change` is done to while they wait for the pipe.
fn output_while_changed(change: impl FnOnce(&File)) -> Vec<u8> {
    let dir = Dir::new().with("f", "a\n".repeat(8 << 20));
    let mut child = dir.spawn("xlat tr --threads 2 ab AB f");
    // More than the first chunk, which one thread does alone.
    let start = "A\n".repeat(1 << 19);
    expect_output(&mut child, &start);
    change(&File::options().write(true).open(dir.path("f")).unwrap());
    let rest = child.wait_with_output().unwrap();
    assert!(rest.status.success() && rest.stderr.is_empty(), "{}", rest.status);
    [start.as_bytes(), &rest.stdout].concat()
}

#[test]
fn a_file_that_shrinks_or_changes_under_threads_is_read_as_it_then_is() {
    let shrunk = output_while_changed(|file| file.set_len((12 << 20) + 1).unwrap());
    assert!(shrunk == ("A\n".repeat(6 << 20) + "A").as_bytes());

    let new_end = "b".repeat(6 << 20);
    let changed =
        output_while_changed(|file| file.write_all_at(new_end.as_bytes(), 12 << 20).unwrap());
    assert!(changed == ("A\n".repeat(6 << 20) + &new_end.to_uppercase()).as_bytes());
}

#[test]
fn a_failed_write_stops_all_threads() {
    let dir = large();
    dir.sh("ulimit -f 4096; xlat tr --threads 4 0 x f >out").fails(1, "File too large");
    dir.sh("tr 0 x <f | head -c $(wc -c <out) | cmp - out").success();
    dir.sh("xlat tr --threads 4 0 x f | head -c 1").prints("x");
    dir.sh("ulimit -f 4096; xlat map --pair 0 zero --threads 4 f >out").fails(1, "File too large");
    dir.sh("sed s/0/zero/g f | head -c $(wc -c <out) | cmp - out").success();
}

/// Jobs that `docs/parallel.md` calls safe to split.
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
        "xlat map --words --keep-case --pair CAFÉ tea",
        "xlat text --crlf --nfd --upper --pair '1 ' one --to utf-16le",
        "xlat text --force --from gbk --invalid replace --lower --to latin1 --unmappable ascii",
        "xlat digits encode --key 9012345678",
        "xlat keypad encode --drop-unknown",
        "xlat letters encode --lines --key-file key",
    ];
    dir.sh("xlat letters keygen >key").success();
    for command in commands.into_iter().step_by(quick_or_full(3, 1)) {
        std::fs::write(dir.path("job"), command).unwrap();
        let parallel = "HOME=$PWD parallel --pipepart --keep-order --block 3M -a f sh job";
        dir.sh(&format!("sh job <f >expected && {parallel} | cmp - expected")).success();
    }
}
