//! What the system may do to a run: late errors, descriptors, containers and limits.

use std::{
    fs::{self, File},
    io::Write,
    os::fd::AsRawFd,
    process::Child,
};

use assert_cmd::assert::OutputAssertExt;
use rustix::process::{Pid, Signal, kill_process};

use crate::{
    faults::{SYSTEMS, injecting},
    files::as_ordinary_user,
    support::{Dir, Expect, expect_output, has, is_installed, wait_until, xlat},
};

#[test]
fn an_error_from_closing_the_output_is_a_failed_write() {
    if !is_installed("strace", "strace") {
        return;
    }
    let dir = Dir::new().with("f", "a").with("out", "");
    std::os::unix::fs::symlink(xlat(), dir.path("tr")).unwrap();
    let prefix = format!("{} -P $PWD/out", injecting(&["close:error=EDQUOT"]));
    for command in [
        "./tr a b <f",
        "./tr --version",
        "xlat tr a b f",
        "xlat text -o /dev/stdout f",
        "xlat text --upper --dry-run f",
        "xlat digits keygen",
    ] {
        dir.sh(&format!("{prefix} {command} >out")).fails(1, "cannot write to").says("quota");
    }
}

#[test]
fn an_error_from_closing_the_new_content_keeps_the_old() {
    if !is_installed("strace", "strace") {
        return;
    }
    for system in SYSTEMS {
        let command = "xlat tr --in-place --backup a b -- f";
        let count = format!(
            "{system} strace -o log -e close,/^rename {command}; sed /^rename/q log | grep -c ^close"
        );
        let count = Dir::new().with("f", "a").sh(&count).success().get_output().stdout.clone();
        let last_close = String::from_utf8(count).unwrap();
        let prefix = injecting(&[&format!("close:error=EDQUOT:when={}", last_close.trim())]);
        let dir = Dir::new().with("f", "a");
        dir.sh(&format!("{system} {prefix} {command}")).fails(1, "f is not replaced").says("quota");
        dir.holds(&[("f", "a")]);
    }
}

#[test]
fn without_any_sync_a_file_is_replaced_only_by_force() {
    if !is_installed("strace", "strace") {
        return;
    }
    for error in ["EOPNOTSUPP", "EINVAL"] {
        let dir = Dir::new().with("f", "a");
        let only_the_first = injecting(&[&format!("fsync:error={error}:when=1")]);
        dir.sh(&format!("{only_the_first} xlat tr --in-place a b -- f")).prints("");
        let all = injecting(&[&format!("fsync:error={error}")]);
        dir.sh(&format!("{all} xlat tr --in-place b c -- f")).fails(1, "no sync").says("--force");
        dir.holds(&[("f", "b")]);
        dir.sh(&format!("{all} xlat tr --in-place --force b c -- f")).prints("");
        let failing = injecting(&["fsync:error=EIO"]);
        dir.sh(&format!("{failing} xlat tr --in-place --force c d -- f")).fails(1, "cannot sync");
        dir.holds(&[("f", "c")]);
    }
}

#[test]
fn a_file_that_a_process_holds_is_appended_to() {
    let dir = Dir::new().with("f", "a").with("log", ">");
    let log = File::options().write(true).open(dir.path("log")).unwrap();
    let held = format!("/proc/{}/fd/{}", std::process::id(), log.as_raw_fd());
    dir.sh(&format!("xlat tr -o {held} a 1 f")).prints("");
    dir.sh(&format!("ln -s {held} link; xlat tr -o link a 2 f; rm link")).prints("");
    dir.sh("xlat tr -o /proc/thread-self/fd/3 a 3 f 3<>log").prints("");
    dir.sh("exec xlat tr -o /proc/$$/fd/3 a 4 f 3<>log").prints("");
    dir.sh(&format!("xlat tr -o {held} a b log")).fails(1, "also the output");
    dir.sh(&format!("xlat tr --in-place 1 x -- {held}")).fails(1, "needs a regular file");
    dir.sh("xlat tr -o /proc/thread-self/fd/1 a 5 f").prints("5");
    dir.holds(&[("f", "a"), ("log", ">1234")]);
    assert_eq!(log.metadata().unwrap().len(), 5);
}

#[test]
fn a_descriptor_is_read_only_if_it_was_open_at_the_start() {
    let dir = Dir::new().with("f", "a").with("out", "old");
    dir.sh("xlat tr a b /dev/fd/3 /dev/stdin 3<f <f; ln -s /dev/fd/3 link").prints("bb");
    for input in ["/dev/fd/3", "/dev/fd/4", "/proc/self/fd/3", "/proc/thread-self/fd/3", "link"] {
        for output in ["", "-o out"] {
            let script = format!("xlat tr {output} a b f {input} 3<&- 4<&-");
            dir.sh(&script).fails(1, "not open when xlat started");
        }
    }
    assert_eq!(fs::read(dir.path("out")).unwrap(), b"old");
}

/// Starts `command` as process 1, with its number outside. `.ci/run` knows the prefix `as_root_`.
fn as_first_process(dir: &Dir, command: &str) -> (Child, Pid) {
    let child = dir.spawn(&format!("env --default-signal unshare --pid --fork {command}"));
    let children = format!("/proc/{0}/task/{0}/children", child.id());
    let mut pid = None;
    wait_until(|| {
        pid = fs::read_to_string(&children).unwrap().trim().parse().ok();
        pid.is_some()
    });
    (child, Pid::from_raw(pid.unwrap()).unwrap())
}

#[test]
fn as_root_a_signal_ends_the_first_process_of_a_container() {
    let dir = Dir::new().with("f", "old");
    let can_unshare = dir.command("unshare --pid --fork true").output().unwrap().status.success();
    if !has("namespaces for processes", can_unshare) {
        return;
    }
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let (mut child, pid) = as_first_process(&dir, "xlat tr a b");
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(b"a").unwrap();
        expect_output(&mut child, "b");
        kill_process(pid, signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(128 + signal.as_raw()));

        let (mut child, pid) = as_first_process(&dir, &format!("{} xlat tr -o f a b", SYSTEMS[1]));
        let _still_open = child.stdin.take();
        wait_until(|| dir.listing().contains(".xlat-"));
        kill_process(pid, signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(128 + signal.as_raw()));
        dir.holds(&[("f", "old")]);
    }
    let (mut child, _) = as_first_process(&dir, "xlat tr a b /dev/zero");
    drop(child.stdout.take());
    child.wait_with_output().unwrap().assert().code(141).stderr("");
}

fn large_text() -> String {
    "Crème brûlée\n".repeat(600_000)
}

#[test]
fn a_run_needs_no_second_thread() {
    for system in SYSTEMS {
        let dir = Dir::new().with("text", large_text());
        let xlat =
            format!("{system} prlimit --nproc=1 xlat text --upper --progress=always --threads 4");
        let script =
            format!("cp text f; {xlat} --in-place f && {xlat} -o g text && cmp f g && tail -n 1 f");
        as_ordinary_user(&dir, &script).success().stdout("CRÈME BRÛLÉE\n");
    }
}

#[test]
fn threads_fail_no_run_that_has_the_memory_for_one() {
    let dir = Dir::new().with("f", large_text());
    let limited = |kib: usize, options: &str| {
        dir.sh(&format!("ulimit -v {kib}; xlat text --nfd --upper {options} -o /dev/null f"))
    };
    let mut limits = (4 << 10..).step_by(1 << 10);
    let fits_one = |&kib: &usize| limited(kib, "--threads 1").try_success().is_ok();
    let least = limits.find(fits_one).unwrap() + 256;
    for more in [0, 1, 2, 3, 4, 6, 10, 20, 40, 64, 128, 160, 200, 400] {
        limited(least + (more << 10), "--threads 16 --progress=always").success();
    }
}

#[test]
fn an_interrupted_read_is_made_again_and_a_failed_one_keeps_the_file() {
    if !is_installed("strace", "strace") {
        return;
    }
    let (old, new) = ("a".repeat(300_000) + "b", "a".repeat(300_000) + "c");
    let dir = Dir::new().with("f", &old);
    for number in 1..15 {
        let prefix = injecting(&[&format!("read:error=EIO:when={number}")]);
        dir.sh(&format!("{prefix} -P $PWD/f xlat tr --in-place b c -- f")).fails(1, "xlat: f: ");
        dir.holds(&[("f", &old)]);
    }
    let prefix = injecting(&["read:error=EINTR:when=1+2"]);
    dir.sh(&format!("{prefix} -P $PWD/f xlat tr --dry-run b c -- f")).success().stderr("");
    dir.sh(&format!("{prefix} -P $PWD/f xlat tr --in-place b c -- f")).prints("");
    dir.holds(&[("f", &new)]);
}

#[test]
fn the_old_content_leaves_the_cache_once_it_is_read_and_that_may_fail() {
    if !is_installed("strace", "strace") {
        return;
    }
    let trace = "strace -f -o log -e trace=/fadvise -e inject=/fadvise:error=ENOSYS";
    // Output that grows must not free what is still to be read.
    for (pair, calls) in [("a bb", "2\n"), ("a b", "2\n"), ("z y", "0\n")] {
        let dir = Dir::new().with("f", "a".repeat(17 << 20));
        let command = format!("xlat map --pair {pair}");
        dir.sh(&format!("{command} f >g; {trace} {command} --in-place f && cmp f g")).prints("");
        dir.sh("grep INJECTED log | wc -l").prints(calls);
    }
}
