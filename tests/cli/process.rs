//! The program among its neighbours: pipes, descriptors and memory.

use std::{
    fs,
    io::{self, Write},
    os::unix::process::ExitStatusExt,
};

use assert_cmd::assert::OutputAssertExt;

use crate::{
    codecs::large_worksheet,
    support::{Dir, Expect, expect_output},
};

/// One of each way to read data, all of which accept the input `2`.
pub const FILTERS: &[&str] = &[
    "xlat digits encode --key 9012345678",
    "xlat keypad decode",
    "xlat letters encode",
    "xlat map --pair 2 two",
    "xlat tr 2 x",
    "xlat tr --utf8 2 é",
];

#[test]
fn a_closed_pipe_ends_the_program_silently() {
    let dir = Dir::new().with("f", "2");
    for filter in FILTERS {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = dir.command(&format!("exec {filter} f"));
        // Other tests' children may hold the reader for a moment, between fork and exec.
        while (&writer).write(b"x").is_ok() {}
        let output = command.stdout(writer).output().unwrap();
        assert_eq!((output.status.signal(), output.stderr), (Some(13), Vec::new()), "{filter}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_exits_1() {
    let dir = Dir::new().with("f", "2");
    let others = ["xlat digits keygen", "xlat --help", "xlat --version"];
    for command in FILTERS.iter().chain(&others) {
        dir.sh(&format!("{command} <f >/dev/full")).fails(1, "No space left on device");
    }
}

#[test]
fn a_directory_as_input_exits_1() {
    for filter in FILTERS {
        Dir::new().sh(&format!("{filter} <.")).fails(1, "<stdin>: Is a directory");
        Dir::new().sh(&format!("{filter} .")).fails(1, ".: Is a directory");
    }
}

#[test]
fn a_live_pipe_does_not_lag() {
    let dir = Dir::new();
    let mut child = dir.spawn("xlat keypad encode");
    for (text, presses) in [("a", "2"), ("b\n", "#22\n")] {
        child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
        expect_output(&mut child, presses);
    }
    child.wait_with_output().unwrap().assert().prints("");
}

#[test]
fn the_version_names_the_back_end() {
    for backend in xlat::Backend::available() {
        let run = Dir::new().sh(&format!("XLAT_SIMD={backend} xlat --version")).success();
        let version = String::from_utf8_lossy(&run.get_output().stdout);
        assert!(version.contains(&format!("back end {backend}")), "{version}");
    }
}

#[test]
fn a_worksheet_that_changes_while_it_is_read_is_an_error() {
    let (sheet, _) = large_worksheet();
    let dir = Dir::new().with("sheet", &sheet);
    let mut child = dir.spawn("xlat digits sheet");
    // The second pass has begun, and cannot end before the pipe is drained.
    expect_output(&mut child, "0 1");
    fs::write(dir.path("sheet"), sheet.replace("1 2", "2 1") + "\n").unwrap();
    child.wait_with_output().unwrap().assert().fails(1, "sheet: the file changed");
}

#[cfg(target_os = "linux")]
#[test]
fn one_endless_line_takes_little_memory() {
    let key = xlat::letters::Key::from_seed(1).to_string();
    let jobs = [
        ("xlat digits", "67108864 ", b'7', " 0123456789".to_owned()),
        ("xlat keypad", "23456789 ", b'z', String::new()),
        ("xlat letters", key.as_str(), b'1', format!(" {key} end")),
        ("xlat tr --utf8 a é", "", b'a', String::new()),
        ("xlat map --pair aaaa 0123456789", "", b'a', String::new()),
    ];
    for (command, head, byte, tail) in jobs {
        let dir = Dir::new();
        let mut child = dir.spawn(&format!("{command} >/dev/null"));
        let stdin = child.stdin.as_mut().unwrap();
        stdin.write_all(head.as_bytes()).unwrap();
        io::copy(&mut io::Read::take(io::repeat(byte), 64 << 20), stdin).unwrap();
        stdin.write_all(tail.as_bytes()).unwrap();
        let peak = crate::support::proc_field(&child, "status", "VmHWM:");
        assert!(peak.parse::<u32>().unwrap() < 16 * 1024, "{command}: {peak} KiB");
        child.wait_with_output().unwrap().assert().prints("");
    }
}

/// The shortest rows cost the most for their size, and more if their keys must be folded.
#[cfg(target_os = "linux")]
#[test]
fn a_table_of_short_rows_stays_within_its_memory() {
    let symbols = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let base = symbols.len();
    let key = |number: usize| [3, 2, 1, 0].map(|place| symbols[number / base.pow(place) % base]);
    let rows = (0..base.pow(4) / crate::volume::quick_or_full(2, 1))
        .flat_map(|number| key(number).into_iter().chain(*b",\n"));
    let table: Vec<u8> = rows.collect();
    let dir = Dir::new().with("short.csv", &table);
    for (options, factor) in [("--words --keep-case", 4), ("", 12)] {
        let mut child = dir.spawn(&format!("xlat map {options} --table short.csv >/dev/null"));
        // This is more than a pipe holds, so the table has been loaded when it is written.
        child.stdin.as_mut().unwrap().write_all(&b"ABCD abcde ".repeat(200_000)).unwrap();
        let peak = crate::support::proc_field(&child, "status", "VmHWM:");
        let limit = factor * table.len() / 1024 + 16 * 1024;
        assert!(peak.parse::<usize>().unwrap() <= limit, "{options}: {peak} KiB");
        child.wait_with_output().unwrap().assert().prints("");
    }
}

/// The child must sleep in `poll`, and not fail, while its input is empty and its output full.
#[cfg(target_os = "linux")]
#[test]
fn non_blocking_descriptors_are_waited_on() {
    use crate::support::{proc_field, wait_until};
    use rustix::fs::{OFlags, fcntl_setfl};

    let ((stdin, mut feed), (mut drain, stdout)) = (io::pipe().unwrap(), io::pipe().unwrap());
    fcntl_setfl(&stdin, OFlags::NONBLOCK)
        .and_then(|()| fcntl_setfl(&stdout, OFlags::NONBLOCK))
        .unwrap();
    let dir = Dir::new();
    let script = format!("exec xlat map --pair a {}", "x".repeat(4096));
    let child = dir.command(&script).stdin(stdin).stdout(stdout).spawn().unwrap();
    let sleeps = || {
        proc_field(&child, "status", "Name:") == "xlat"
            && proc_field(&child, "status", "State:") == "S"
    };
    wait_until(sleeps);
    feed.write_all(&[b'a'; 1000]).unwrap();
    drop(feed);
    wait_until(|| rustix::io::ioctl_fionread(&drain).unwrap() > 0 && sleeps());
    assert_eq!(io::copy(&mut drain, &mut io::sink()).unwrap(), 1000 * 4096);
    child.wait_with_output().unwrap().assert().success();
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_long_stream_grows_its_pipe() {
    for (len, grows) in [(1000, false), (4 << 20, true)] {
        let dir = Dir::new().with("f", vec![b'a'; len]);
        let mut child = dir.spawn("xlat tr a b f");
        let mut stdout = child.stdout.take().unwrap();
        io::copy(&mut stdout, &mut io::sink()).unwrap();
        assert_eq!(rustix::pipe::fcntl_getpipe_size(&stdout).unwrap() == 1 << 20, grows);
        assert!(child.wait().unwrap().success());
    }
}
