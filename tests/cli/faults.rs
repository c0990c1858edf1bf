//! Faults in the middle of replacing a file. After each, the original is whole and alone.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    os::unix::{fs::MetadataExt, process::ExitStatusExt},
    process::Child,
    time::Instant,
};

use assert_cmd::assert::OutputAssertExt;
use rustix::process::{Pid, Signal, kill_process};

use crate::{
    files::as_ordinary_user,
    support::{Dir, Expect, is_installed, proc_field, wait_until},
    volume::quick_or_full,
};

/// Prefixes for a command: with an unnamed temporary file, and as on a system that has none.
pub const SYSTEMS: [&str; 2] = ["env", "env XLAT_TEST_NAMED_TEMP=1"];

pub fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// The temporary file that `child` has open in `dir`, once it has content.
fn temp_file(child: &Child, dir: &Dir) -> Option<fs::Metadata> {
    let is_temp =
        |path: &std::path::Path| path.parent() == dir.path("f").parent() && !path.ends_with("f");
    let mut open = fs::read_dir(format!("/proc/{}/fd", child.id())).ok()?.flatten();
    let temp = open.find(|fd| fs::read_link(fd.path()).is_ok_and(|path| is_temp(&path)))?;
    fs::metadata(temp.path()).ok().filter(|metadata| metadata.len() > 0)
}

/// Starts to replace `f` from a pipe, and returns when it waits in mid-write.
fn paused_in_mid_write(dir: &Dir, prefix: &str) -> Child {
    let mut child = dir.spawn(&format!("{prefix} xlat tr -o f a b"));
    child.stdin.as_mut().unwrap().write_all(b"aaa").unwrap();
    wait_until(|| temp_file(&child, dir).is_some());
    child
}

/// Starts to replace a large `f` in place, and returns when it is stopped in mid-write.
fn stopped_in_place(dir: &Dir, content: &str) -> Child {
    stopped_in_mid_write(dir, content.as_bytes(), "xlat map --pair aa bb --in-place f")
}

/// The same for any `command` whose result is about as long as `content`.
pub fn stopped_in_mid_write(dir: &Dir, content: &[u8], command: &str) -> Child {
    loop {
        fs::write(dir.path("f"), content).unwrap();
        let mut child = dir.spawn(command);
        let mut has_ended = false;
        wait_until(|| {
            has_ended = child.try_wait().unwrap().is_some();
            has_ended || temp_file(&child, dir).is_some()
        });
        if !has_ended {
            signal(&child, Signal::STOP);
            wait_until(|| ["T", "Z"].contains(&&*proc_field(&child, "status", "State:")));
            if temp_file(&child, dir).is_some_and(|temp| temp.len() < content.len() as u64) {
                return child;
            }
            signal(&child, Signal::CONT);
        }
        child.wait().unwrap();
    }
}

#[test]
fn bad_data_half_way() {
    let text = format!("{0}!{0}", "a".repeat(500_000));
    let dir = Dir::new().with("f", &text);
    for system in SYSTEMS {
        for option in ["--in-place", "--in-place --backup", "-o f", "-o new"] {
            dir.sh(&format!("{system} xlat keypad encode {option} f")).fails(1, "f:1:500001");
            dir.holds(&[("f", &text)]);
        }
    }
}

#[test]
fn a_full_device_or_a_size_limit() {
    let text = "a".repeat(500_000);
    let dir = Dir::new().with("f", &text);
    dir.sh("xlat tr -o /dev/full a b f").fails(1, "cannot write to /dev/full: No space left");
    for system in SYSTEMS {
        dir.sh(&format!("ulimit -f 100; {system} xlat tr --in-place a b -- f"))
            .fails(1, "File too large");
        dir.holds(&[("f", &text)]);
    }
}

/// A prefix for a command, under which the system calls that `faults` name misbehave.
pub fn injecting(faults: &[&str]) -> String {
    let options: String = faults.iter().map(|fault| format!(" -e inject={fault}")).collect();
    format!("strace -o /dev/null{options}")
}

/// The first link is the backup's. This is what a FAT file system answers.
const NO_LINKS: &str = "linkat:error=EPERM:when=1";

#[test]
fn a_failure_at_each_step_of_a_replacement() {
    if !is_installed("strace", "strace") {
        return;
    }
    let dir = Dir::new().with("f", "a");
    for (faults, message) in [
        (&["write:error=ENOSPC:when=1"][..], "cannot write to f: No space left"),
        (&["fsync:error=EIO"], "f is not replaced: cannot sync"),
        (&["/^rename:error=EIO"], "f is not replaced: cannot rename"),
        (&[NO_LINKS, "fsync:error=ENOSPC:when=2"], "cannot make the backup f.bak: No space left"),
    ] {
        for system in SYSTEMS {
            let prefix = format!("{system} {}", injecting(faults));
            dir.sh(&format!("{prefix} xlat tr --in-place --backup a b -- f")).fails(1, message);
            dir.holds(&[("f", "a")]);
        }
    }
}

#[test]
fn a_backup_is_copied_where_there_are_no_links() {
    if !is_installed("strace", "strace") {
        return;
    }
    let (dir, prefix) = (Dir::new().with("f", "a"), injecting(&[NO_LINKS]));
    dir.sh("chmod 640 f; touch -d @1000000000 f").success();
    let inode = fs::metadata(dir.path("f")).unwrap().ino();
    dir.sh(&format!("{prefix} xlat tr --in-place --backup a b -- f")).prints("");
    dir.holds(&[("f", "b"), ("f.bak", "a")]);
    let backup = fs::metadata(dir.path("f.bak")).unwrap();
    assert_eq!((backup.mode() & 0o777, backup.mtime()), (0o640, 1_000_000_000));
    assert_ne!(backup.ino(), inode);
}

#[test]
fn a_change_while_the_backup_is_copied() {
    if !is_installed("strace", "strace") {
        return;
    }
    // The copy's sync is the second, and stops the program until the test lets it go on.
    let prefix = injecting(&[NO_LINKS, "fsync:signal=STOP:when=2"]);
    let dir = Dir::new().with("f", "a");
    let script = "sh -c 'echo $$; exec xlat tr --in-place --backup a b -- f'";
    let mut child = dir.spawn(&format!("{prefix} {script}"));
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    wait_until(|| dir.listing().contains(".xlat-"));
    dir.sh("printf x >>f").success();
    let pid = Pid::from_raw(line.parse().unwrap()).unwrap();
    wait_until(|| kill_process(pid, Signal::CONT).is_err());
    child.wait_with_output().unwrap().assert().fails(1, "the file changed");
    dir.holds(&[("f", "ax")]);
}

#[test]
fn a_directory_that_cannot_be_written() {
    let dir = Dir::new().with("f", "a");
    let run = as_ordinary_user(&dir, "chmod 555 .; xlat tr --in-place --force a b -- f");
    dir.sh("chmod 755 .").success();
    run.fails(1, "f: cannot create a file in the directory .: Permission denied");
    dir.holds(&[("f", "a")]);
}

#[test]
fn a_named_temporary_file_is_private_and_takes_the_place() {
    let dir = Dir::new().with("f", "old");
    let child = paused_in_mid_write(&dir, SYSTEMS[1]);
    assert_eq!(temp_file(&child, &dir).unwrap().mode() & 0o777, 0o600);
    child.wait_with_output().unwrap().assert().prints("");
    dir.holds(&[("f", "bbb")]);
}

/// The input ends right after the signal, as when Ctrl-C kills a whole pipeline.
#[test]
fn signals_in_mid_write() {
    let caught = [Signal::INT, Signal::TERM, Signal::HUP];
    let cases = SYSTEMS.iter().flat_map(|&system| caught.map(|signal| (system, signal)));
    for (system, sent) in cases.chain([(SYSTEMS[0], Signal::KILL)]) {
        let dir = Dir::new().with("f", "old");
        // The tests themselves may run in the background, where SIGINT is ignored.
        let mut child = paused_in_mid_write(&dir, &format!("env --default-signal {system}"));
        signal(&child, sent);
        assert_eq!(child.wait().unwrap().signal(), Some(sent.as_raw()));
        dir.holds(&[("f", "old")]);
    }
}

#[test]
fn a_signal_ends_a_run_that_waits_for_input() {
    let dir = Dir::new().with("f", "old");
    let mut child = paused_in_mid_write(&dir, SYSTEMS[1]);
    let _still_open = child.stdin.take();
    signal(&child, Signal::TERM);
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    dir.holds(&[("f", "old")]);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let dir = Dir::new().with("f", "old");
    let child = paused_in_mid_write(&dir, "nohup");
    signal(&child, Signal::HUP);
    child.wait_with_output().unwrap().assert().success();
    dir.holds(&[("f", "bbb")]);
}

#[test]
fn a_signal_or_a_change_during_an_in_place_run() {
    let (dir, old) = (Dir::new(), "a".repeat(8 << 20));
    let mut child = stopped_in_place(&dir, &old);
    signal(&child, Signal::TERM);
    signal(&child, Signal::CONT);
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    dir.holds(&[("f", &old)]);

    for (change, content) in [
        ("printf x >>f", old.clone() + "x"),
        ("touch -d 2001-01-01 f", old.clone()),
        ("cp -p f g; mv g f", old.clone()),
    ] {
        let child = stopped_in_place(&dir, &old);
        dir.sh(change).success();
        signal(&child, Signal::CONT);
        child.wait_with_output().unwrap().assert().fails(1, "f is not replaced: the file changed");
        dir.holds(&[("f", &content)]);
    }
}

#[test]
fn a_process_that_has_the_file_open_keeps_the_old_copy() {
    let dir = Dir::new().with("f", "a");
    let mut log = File::options().append(true).open(dir.path("f")).unwrap();
    dir.sh("xlat tr --in-place a b -- f").prints("");
    log.write_all(b"late").unwrap();
    dir.holds(&[("f", "b")]);
}

#[test]
fn kills_at_random_moments() {
    let (old, new) = ("a".repeat(1 << 20), "b".repeat(1 << 20));
    let start = || {
        let dir = Dir::new().with("f", &old);
        (dir.spawn("xlat tr --in-place a b -- f"), dir, Instant::now())
    };
    let (mut child, _dir, started) = start();
    assert!(child.wait().unwrap().success());
    let (mut whole_run, mut rng) = (started.elapsed(), fastrand::Rng::with_seed(1));
    let mut kills = 0;
    while kills < quick_or_full(50, 200) {
        let (mut child, dir, _) = start();
        // This sleep is the random moment, and synchronises nothing.
        std::thread::sleep(whole_run.mul_f64(rng.f64()));
        child.kill().unwrap();
        let was_killed = !child.wait().unwrap().success();
        kills += usize::from(was_killed);
        // The length of a run follows the load on the machine, so the estimate does too.
        whole_run = whole_run.mul_f64(if was_killed { 1.03 } else { 0.85 });
        let content = fs::read_to_string(dir.path("f")).unwrap();
        assert!(content == old || content == new, "the file is neither old nor new");
    }
}
