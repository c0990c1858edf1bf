//! `-o`, `--in-place`, and the catches for input that is also the output.

use std::{
    ffi::OsStr,
    fs,
    os::unix::{ffi::OsStrExt, fs::MetadataExt, process::CommandExt},
};

use assert_cmd::assert::{Assert, OutputAssertExt};

use crate::{
    process::FILTERS,
    support::{Dir, Expect, has, is_installed},
};

const ROT13: &str = "xlat map --builtin rot13";
const NOBODY: u32 = 65534;

fn dir() -> Dir {
    Dir::new().with("f", "abc")
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Runs as a user whom permissions bind. Root hands the directory, but not its files, to one.
pub fn as_ordinary_user(dir: &Dir, script: &str) -> Assert {
    if !is_root() {
        return dir.sh(script);
    }
    // The build may lie where that user cannot reach. `cp` writes the copy, since a child of
    // another test could inherit a descriptor of ours, and make the file busy.
    let bin = Dir::new();
    bin.sh("cp $(command -v xlat) .; chmod 755 . xlat").success();
    std::os::unix::fs::chown(dir.path("."), Some(NOBODY), None).unwrap();
    let mut command = dir.command(&format!("PATH={}:$PATH; {script}", bin.path("").display()));
    command.uid(NOBODY).gid(NOBODY).output().unwrap().assert()
}

#[test]
fn every_subcommand_writes_and_replaces_files() {
    let worksheets = [("xlat digits", "1 5 9012345678"), ("xlat keypad", "23456789 b")];
    let verbs =
        FILTERS.iter().filter(|filter| !filter.contains("letters")).map(|&filter| (filter, "2"));
    for (filter, input) in verbs.chain(worksheets) {
        let dir = Dir::new().with("a", input).with("b", input).with("c", input);
        let expected = dir.sh(&format!("{filter} a")).success().get_output().stdout.clone();
        let expected = str::from_utf8(&expected).unwrap();
        for (option, file) in
            [("-o new", "a"), ("--output a", "a"), ("-o b", "<b"), ("--in-place", "c")]
        {
            let command = match filter.strip_prefix("xlat tr") {
                Some(sets) => format!("xlat tr {option} {sets} -- {file}"),
                None => format!("{filter} {option} {file}"),
            };
            dir.sh(&command).prints("");
        }
        dir.holds(&[("a", expected), ("b", expected), ("c", expected), ("new", expected)]);
    }
}

#[test]
fn descriptors_devices_and_fifos_are_written_directly() {
    for name in ["-", "/dev/stdout", "/dev/fd/1", "/dev/fd/5", "/proc/self/fd/5", "link"] {
        let script = format!(
            "ln -s /dev/stdout link; printf '>' >log; {ROT13} -o {name} f >>log 5>&1; cat log"
        );
        dir().sh(&script).prints(">nop");
    }
    dir().sh(&format!("mkfifo p; cat p & {ROT13} -o p f; wait; test -p p")).prints("nop");
    dir().sh(&format!("{ROT13} -o /dev/null f; test -c /dev/null")).prints("");
    dir().sh(&format!("{ROT13} -o /dev/fd/9 f 9>&-")).fails(1, "Bad file descriptor");
    dir().sh(&format!("{ROT13} f >&-")).prints("");
    dir().sh(&format!("{ROT13} --progress=always -o g f <&- >&- 2>&-; cat g")).prints("nop");
}

#[test]
fn a_name_that_cannot_be_a_file_is_refused() {
    let dir = dir();
    for name in [".", "new/", "gone/new", "f/new"] {
        dir.sh(&format!("{ROT13} -o {name} f")).fails(1, &format!("xlat: {name}: "));
    }
    dir.holds(&[("f", "abc")]);
}

#[test]
fn a_file_that_fails_is_named_and_the_others_run() {
    let dir = Dir::new().with("a", "a").with("bad", "a!").with("c", "c");
    dir.sh("xlat keypad encode --in-place a bad gone - c")
        .fails(1, "bad:1:2")
        .says("gone: No such")
        .says("standard input");
    dir.holds(&[("a", "2"), ("bad", "a!"), ("c", "222")]);
    dir.sh("xlat keypad decode -o a c gone").fails(1, "gone: No such");
    dir.holds(&[("a", "2"), ("bad", "a!"), ("c", "222")]);
}

#[test]
fn in_place_takes_only_regular_files() {
    for file in ["", "<f", "/dev/null", "p", "/dev/stdin <f"] {
        dir().sh(&format!("mkfifo p; {ROT13} --in-place {file}")).fails(1, "--in-place needs");
    }
    dir().sh("xlat tr --in-place a b -- .").fails(1, "--in-place needs");
    dir().sh(&format!("{ROT13} --in-place .")).fails(1, ".: Is a directory; -r takes");
}

#[test]
fn a_file_named_twice_is_transformed_once_and_links_stay_links() {
    let dir = dir();
    dir.sh(&format!("ln -s f l; ln -s l m; {ROT13} --in-place m f ./f l; test -L l -a -L m"))
        .prints("");
    dir.holds(&[("f", "nop"), ("l", "nop"), ("m", "nop")]);
    dir.sh(&format!("mkdir d; ln -s ../new d/l; {ROT13} -o d/l f; test -L d/l && cat new"))
        .prints("abc");
}

#[test]
fn backups() {
    let dir = dir();
    dir.sh(&format!("{ROT13} --in-place --backup f")).prints("");
    dir.sh(&format!("{ROT13} --in-place --backup --force f")).fails(1, "the backup f.bak exists");
    dir.sh(&format!("{ROT13} --in-place --backup=~ f")).prints("");
    for args in [
        "--backup",
        "--backup -o g",
        "--in-place -o g",
        "--in-place --backup=",
        "--in-place --backup=/x",
    ] {
        dir.sh(&format!("{ROT13} {args} f")).code(2);
    }
    dir.holds(&[("f", "abc"), ("f.bak", "abc"), ("f~", "nop")]);
}

#[test]
fn owner_mode_and_attributes_are_kept() {
    let dir = dir();
    // An ordinary user cannot give a file away, and so keeps its own.
    if is_root() {
        dir.sh("chown 123:456 f").success();
    }
    dir.sh("chmod 6754 f").success();
    let is_set = xattr::set(dir.path("f"), "user.note", b"kept").is_ok();
    let has_attributes = has("extended attributes in the temporary directory", is_set);
    let facts = || {
        let metadata = fs::metadata(dir.path("f")).unwrap();
        let note = has_attributes.then(|| xattr::get(dir.path("f"), "user.note").unwrap());
        (metadata.uid(), metadata.gid(), metadata.mode(), note)
    };
    let before = facts();
    dir.sh(&format!("umask 777; {ROT13} --in-place f; cat f")).prints("nop");
    assert_eq!(facts(), before);
    dir.sh(&format!("umask 027; {ROT13} -o new f; stat -c %a new")).prints("640\n");
}

#[test]
fn an_acl_is_kept_and_none_is_gained() {
    let dir = dir().with("g", "abc");
    if is_installed("setfacl", "setfacl") {
        let script = format!(
            "setfacl -m u:123:r g; setfacl -dm u:456:rw .; before=$(getfacl f g); \
             {ROT13} --in-place f g && test \"$before\" = \"$(getfacl f g)\""
        );
        dir.sh(&script).prints("");
    }
}

#[test]
fn hard_links_and_read_only_files_need_force() {
    let dir = dir().with("r", "abc");
    dir.sh(&format!("ln f g; chmod 444 r; {ROT13} --in-place f r"))
        .fails(1, "2 hard links")
        .says("read-only");
    dir.sh(&format!("{ROT13} -o r f")).fails(1, "--force");
    dir.holds(&[("f", "abc"), ("g", "abc"), ("r", "abc")]);
    dir.sh(&format!("{ROT13} --in-place --force f r; stat -c %a r")).prints("444\n");
    dir.holds(&[("f", "nop"), ("g", "abc"), ("r", "nop")]);
}

/// Only root can make a file that its user could not make again. `.ci/run` knows the prefix.
#[test]
fn as_root_an_owner_or_attribute_that_cannot_be_kept_needs_force() {
    if !has("root", is_root()) {
        return;
    }
    let dir = dir().with("g", "abc");
    dir.sh(&format!("chmod 4666 f; chown {NOBODY}:{NOBODY} g")).success();
    xattr::set(dir.path("g"), "security.xlat", b"root's").unwrap();
    let run = as_ordinary_user(&dir, &format!("{ROT13} --in-place f g"));
    run.fails(1, "owner cannot be kept").says("attributes cannot be kept");
    dir.holds(&[("f", "abc"), ("g", "abc")]);
    as_ordinary_user(&dir, &format!("{ROT13} --in-place --force f g; stat -c %a f"))
        .prints("666\n");
    dir.holds(&[("f", "nop"), ("g", "nop")]);
}

#[test]
fn likely_damage_needs_force_and_a_meant_loss_at_least_a_backup() {
    let cases: [(&str, &str, &[u8], &str); 3] = [
        ("tr", "é e --", "é".as_bytes(), "--utf8"),
        ("tr", r"-d '\r' --", b"\xFF\xFEa\0\r\0", "xlat text"),
        ("letters encode", "", b"a, b", "drops all but the letters"),
    ];
    for (command, sets, content, reason) in cases {
        let dir = Dir::new().with("f", content).with("g", content);
        for (option, file) in [("--in-place", "f"), ("-o f", "f"), ("-o f", "<f")] {
            dir.sh(&format!("xlat {command} {option} {sets} {file}")).fails(1, reason);
        }
        dir.sh(&format!("cmp f g && xlat {command} -o new {sets} f")).prints("");
        let force = if command == "tr" { "--force" } else { "" };
        dir.sh(&format!("xlat {command} --in-place --backup {force} {sets} f && cmp f.bak g"))
            .prints("");
        dir.sh(&format!("xlat {command} --in-place --force {sets} g && ! cmp -s f.bak g"))
            .prints("");
    }
}

#[test]
fn output_into_an_input_is_refused_before_any_writing() {
    let dir = dir().with("g", "abc");
    for command in [ROT13, "xlat tr a x", "xlat tr --utf8 a é"] {
        for files in ["g f >>f", "<f >>f", "f 1<>f", "g - <f 1<>f"] {
            dir.sh(&format!("{command} {files}")).fails(1, "the input is also the output");
        }
    }
    dir.sh(&format!("{ROT13} <f 1<>f")).fails(1, "also the output");
    dir.sh(&format!("{ROT13} -o /dev/fd/3 f 3>>f")).fails(1, "also the output");
    dir.sh("xlat tr --utf8 a é <f 1<>f").fails(1, "also the output");
    dir.sh("xlat tr a x <g 1<>g").prints("");
    dir.holds(&[("f", "abc"), ("g", "xbc")]);
}

#[test]
fn a_file_that_the_shell_emptied_is_reported() {
    for (script, code) in [
        (&*format!("{ROT13} f"), 1),
        (&format!("{ROT13} <f"), 1),
        ("xlat tr a b f", 1),
        ("xlat tr a b <f", 0),
    ] {
        dir().sh(&format!("{script} >f")).fails(code, "the shell emptied it").says("--in-place");
    }
}

#[test]
fn any_name_works_and_is_escaped_in_messages() {
    let (odd, long) = (OsStr::from_bytes(b"\xFF\x1B\n"), "n".repeat(255));
    let dir = Dir::new().with(odd, "a").with(&long, "b");
    let listing = dir.listing();
    dir.sh("xlat keypad encode --in-place *").prints("");
    dir.sh("xlat keypad encode --in-place *").fails(1, r"xlat: \xff\x1b\n:1:1: found '2'");
    dir.sh("xlat keypad ???").fails(1, r"xlat: \xff\x1b\n:1:1: ");
    dir.sh("xlat keypad keygen ???").fails(2, r"\x1b\n'");
    assert_eq!((fs::read(dir.path(odd)).unwrap(), dir.listing()), (b"2".to_vec(), listing));
}

#[test]
fn content_is_synced_before_the_rename_and_the_directory_after() {
    if is_installed("strace", "strace") {
        let trace = format!("strace -o log -e trace=fsync,/^rename {ROT13} --in-place f");
        dir()
            .sh(&format!("{trace}; grep -oE '^(fsync|rename)' log"))
            .prints("fsync\nrename\nfsync\n");
    }
}

#[test]
fn only_a_replacement_goes_to_the_disk_early_and_that_may_fail() {
    if !is_installed("strace", "strace") {
        return;
    }
    let dir = Dir::new().with("f", "a".repeat(17 << 20));
    let trace = "strace -f -o log -e trace=sync_file_range -e inject=sync_file_range:error=ENOSYS";
    for (output, calls) in [("-o g", "2\n"), (">g", "0\n")] {
        dir.sh(&format!("{trace} xlat tr {output} a b f && tr a b <f | cmp - g")).prints("");
        dir.sh("grep INJECTED log | wc -l").prints(calls);
    }
}

#[test]
fn each_name_of_a_hard_link_is_transformed_once() {
    let dir = dir();
    dir.sh(&format!("ln f g; ln f h; {ROT13} --in-place --force f g ./f h g h")).prints("");
    dir.holds(&[("f", "nop"), ("g", "nop"), ("h", "nop")]);
}
