//! Compressed files, beside the real programs.

use std::{
    fs,
    io::Write,
    os::unix::{fs::MetadataExt, process::ExitStatusExt},
};

use assert_cmd::assert::OutputAssertExt;
use rustix::process::Signal;

use crate::{
    faults::{SYSTEMS, injecting, signal, stopped_in_mid_write},
    files::as_ordinary_user,
    pty::Session,
    support::{Dir, Expect, expect_output, has, is_installed, proc_field},
};

/// The program and the extension of each.
const PACKERS: [(&str, &str); 4] =
    [("gzip", "gz"), ("zstd", "zst"), ("xz", "xz"), ("bzip2", "bz2")];

#[track_caller]
fn has_programs(names: &str) -> bool {
    let is_there = |name| Dir::new().sh(&format!("command -v {name}")).try_success().is_ok();
    names.split(' ').all(|name| has(name, is_there(name)))
}

fn has_packers() -> bool {
    has_programs("gzip zstd xz bzip2")
}

/// Lines that pack to about a third.
fn lines(count: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    String::from_iter((0..count).map(|_| format!("Ann paid {} for café\r\n", rng.u64(..))))
}

#[test]
fn it_reads_what_the_real_programs_write() {
    if !has_packers() || !has_programs("pigz pzstd bgzip") {
        return;
    }
    let text = lines(12_000);
    let dir = Dir::new().with("text", &text).with("twice", text.replace("Ann", "P1").repeat(2));
    for program in [
        "gzip",
        "zstd",
        "xz -0",
        "xz -0 -T2 --block-size=99999",
        "bzip2 -1",
        "pigz",
        "pzstd -q",
        "bgzip",
    ] {
        dir.sh(&format!("{program} -c text >one && cat one one >f")).success();
        for (before, operands) in
            [("", "f"), ("", "<f"), ("", "one one"), ("cat f |", "--threads 1")]
        {
            dir.sh(&format!("{before} xlat map -w --pair Ann P1 {operands} >out && cmp out twice"))
                .prints("");
        }
    }
}

#[test]
fn the_real_programs_read_what_it_writes() {
    if !has_packers() || !has_programs("pigz pzstd bgzip") {
        return;
    }
    let dir = Dir::new().with("text", lines(20_000));
    for (program, extension) in
        PACKERS.into_iter().chain([("pigz", "GZ"), ("pzstd -q", "zst"), ("bgzip", "gz")])
    {
        let pack = format!("xlat text --threads 2 -o f.{extension} text");
        dir.sh(&format!("{pack} && {program} -dc <f.{extension} | cmp - text")).prints("");
    }
}

#[test]
fn only_text_and_map_pack_and_only_by_the_name_of_a_file() {
    if !has_packers() {
        return;
    }
    let dir = Dir::new().with("f", "ab");
    for command in ["map --raw --pair a c", "text --raw", "map --builtin rot13", "keypad encode"] {
        dir.sh(&format!("xlat {command} -o o.gz <f && xlat {command} <f | cmp - o.gz")).prints("");
    }
    dir.sh("xlat tr -o o.gz a b f && cat o.gz").prints("bb");
    dir.sh("xlat text f >o.gz && cat o.gz").prints("ab");
    dir.sh("xlat map --pair a c --count -o o.gz f && gzip -dc o.gz").prints("1\ta\tc\n");
    dir.sh("xlat map --pair a c --print -o o.xz && xz -dc o.xz | tail -n 1").prints("a,c\n");
    dir.sh("gzip f && xlat map --builtin rot13 f.gz | xlat map --builtin rot13 | cmp - f.gz")
        .prints("");
    dir.sh("xlat map --builtin rot13 --field 1 f.gz").prints("no");
    dir.sh("xlat text --invalid keep f.gz").prints("ab");
}

#[test]
fn a_file_keeps_its_packer_and_is_left_alone_if_its_text_stays() {
    if !has_packers() {
        return;
    }
    for (program, _) in PACKERS {
        let dir = Dir::new().with("text", lines(9000) + "Bob\n").with("new", lines(9000) + "P2\n");
        for option in ["--in-place", "-o f"] {
            let replace = format!("{program} -1 <text >f && xlat map --pair Bob P2 {option} f");
            dir.sh(&format!("{replace} && {program} -dc <f | cmp - new")).prints("");
        }
        dir.sh(&format!("{program} -1 <text >f && cp f g")).success();
        let inode = fs::metadata(dir.path("f")).unwrap().ino();
        dir.sh("xlat map --pair Eve P3 --in-place f && xlat map --pair Eve P3 --check f")
            .prints("");
        assert_eq!(fs::metadata(dir.path("f")).unwrap().ino(), inode);
        dir.sh("xlat map --pair Eve P3 --in-place --backup f && cmp f g && cmp f.bak g").prints("");
        dir.sh("xlat map --pair Bob P2 --dry-run f").prints("f:9001:1\n- Bob\n+ P2\n");
        dir.sh(r"xlat map --pair 'Bob\n' '' --check f").code(1).stdout("f:9001:1\n- Bob\n+ \n");
    }
}

#[test]
fn a_packed_file_gives_what_its_text_gives() {
    if !has_packers() {
        return;
    }
    let late_letters =
        [&b"plain\n".repeat(200_000)[..], b"Op\xB3ata za pr\xB9d, \xA3\xF3d\x9F\n"].concat();
    let japanese = b"\x82\xB1\x82\xEA\x82\xCD\x93\xFA\x96\x7B\x8C\xEA\x82\xCC\x95\x5C\x8E\xA6\x82\xC5\x82\xB7\n";
    let texts: [&[u8]; 8] = [
        &late_letters,
        japanese,
        b"\xFF\xFEa\0\r\0\n\0",
        "a,b\nx,“y”\n".as_bytes(),
        "Äîáðûé âå÷åð\n".as_bytes(),
        b"%PDF-1.4\na",
        b"a\0b\r\n",
        b"",
    ];
    let commands = [
        "text --quotes --lf",
        "text --from auto",
        "text --from cp1252",
        "text --invalid drop",
        r"map --pair '\\' /",
        "map --from auto --pair a b",
    ];
    for text in texts {
        let dir = Dir::new().with("text", text);
        let outcomes = |pack: &str, unpack: &str| {
            let run = |command| {
                format!(
                    "{pack} <text >f.csv; xlat {command} f.csv; xlat {command} --in-place f.csv; echo $?; {unpack} <f.csv"
                )
            };
            let scan = format!("{pack} <text >f.csv; xlat scan f.csv | sed 's/ in gzip//'");
            let script = format!("exec 2>&1; {scan}; {}", commands.map(run).join("; "));
            dir.sh(&script).get_output().stdout.clone()
        };
        assert!(
            outcomes("cat", "cat") == outcomes("gzip", "gzip -d"),
            "{:?}",
            &text[..text.len().min(20)]
        );
    }
}

#[test]
fn a_cut_stream_or_a_wrong_checksum_replaces_nothing() {
    if !has_packers() {
        return;
    }
    for (program, extension) in PACKERS {
        let dir = Dir::new().with("text", lines(12_000));
        let packed = dir.sh(&format!("{program} -1 <text")).get_output().stdout.clone();
        let mut wrong_checksum = packed.clone();
        wrong_checksum[packed.len() - if program == "gzip" { 8 } else { 2 }] ^= 1;
        let mut wrong_text = packed.clone();
        wrong_text[packed.len() / 2..][..40].fill(0x55);
        let cut = &packed[..packed.len() - 1];
        for (bytes, flaw) in
            [(cut, "cut short"), (&wrong_checksum, "corrupt"), (&wrong_text, "corrupt")]
        {
            let dir = Dir::new().with("f", bytes);
            let to_new = format!("text -o new.{extension} f");
            for command in
                ["text --lf --in-place f", "text --check f", &to_new, "text -o new <f", "scan f"]
            {
                dir.sh(&format!("xlat {command}"))
                    .fails(1, &format!(": the {program} data is {flaw}\n"));
            }
            assert!(dir.listing() == "f" && fs::read(dir.path("f")).unwrap() == bytes);
        }
    }
}

#[test]
fn bad_text_is_named_by_its_place_unless_the_packed_data_is_corrupt() {
    if !has_packers() {
        return;
    }
    let dir = Dir::new().with("text", [b"a\nb\xFF", lines(30_000).as_bytes()].concat());
    dir.sh("gzip -1 <text >f; xlat text f").fails(1, "xlat: f:2:2: ");
    dir.sh("(head -c -8 f; printf 12345678) | xlat text").fails(1, "the gzip data is corrupt");
}

#[test]
fn a_kill_or_a_full_disk_leaves_the_packed_file_whole() {
    if !has_packers() || !is_installed("strace", "strace") {
        return;
    }
    let dir = Dir::new().with("text", lines(100_000));
    let packed = dir.sh("gzip -1 <text").get_output().stdout.clone();
    let dir = Dir::new();
    let is_whole = || dir.listing() == "f" && fs::read(dir.path("f")).unwrap() == packed;
    for (system, sent) in
        [(SYSTEMS[0], Signal::KILL), (SYSTEMS[0], Signal::TERM), (SYSTEMS[1], Signal::TERM)]
    {
        let command = format!("{system} xlat text --lf --in-place f");
        let mut child = stopped_in_mid_write(&dir, &packed, &command);
        signal(&child, sent);
        signal(&child, Signal::CONT);
        assert_eq!(child.wait().unwrap().signal(), Some(sent.as_raw()));
        assert!(is_whole());
    }
    dir.sh("ulimit -f 100; xlat text --lf --in-place f")
        .fails(1, "cannot write to f: File too large");
    assert!(is_whole());

    // All of a short text is written only when its packer ends.
    for (program, _) in PACKERS {
        let dir = Dir::new();
        let full = injecting(&["write:error=ENOSPC:when=1"]);
        dir.sh(&format!(r"printf '\r\n' | {program} >f; cp f g")).success();
        for option in ["--in-place", "-o f"] {
            dir.sh(&format!("{full} xlat text --lf {option} f"))
                .fails(1, "cannot write to f: No space left");
            dir.sh("cmp f g && ls -A").prints("f\ng\n");
        }
    }
}

#[test]
fn an_output_that_is_given_up_has_no_end() {
    if !has_packers() {
        return;
    }
    let dir = Dir::new().with("text", [lines(20_000).as_bytes(), b"\xFF"].concat());
    dir.sh("ln -s /dev/stdout o.gz; xlat text --threads 1 -o o.gz text >f")
        .fails(1, "text:20001:1");
    dir.sh("gzip -t <f").failure();
}

#[test]
fn a_file_with_an_index_needs_force() {
    if !has_packers() || !has_programs("bgzip") {
        return;
    }
    let seek_table = r"printf '\136\052\115\030\011\0\0\0\0\0\0\0\0\261\352\222\217'";
    for pack in ["bgzip <text".to_owned(), format!("(zstd <text; {seek_table})")] {
        let dir = Dir::new().with("text", "a\r\n");
        dir.sh(&format!("{pack} >f; cp f g; xlat text --in-place f")).prints("");
        for options in ["--lf --in-place", "--lf --dry-run", "-o f"] {
            dir.sh(&format!("xlat text {options} f")).fails(1, "index void; --force");
        }
        dir.sh("cmp f g && xlat text --lf --in-place --force f && xlat text f").prints("a\n");
    }
}

#[test]
fn a_window_may_have_256_mib() {
    if !has_packers() {
        return;
    }
    let dir = Dir::new();
    dir.sh("echo a | zstd --long=28 | xlat text").prints("a\n");
    dir.sh("echo a | zstd --long=29 | xlat text")
        .fails(1, "the zstd data asks for a window of over 256 MiB");
    dir.sh("echo a | xz --lzma2=preset=0,mf=hc3,dict=256MiB | xlat text").prints("a\n");
    dir.sh("echo a | xz --lzma2=preset=0,mf=hc3,dict=257MiB | xlat text")
        .fails(1, "the xz data asks for a window");
}

#[test]
fn a_live_stream_does_not_lag_and_any_amount_of_text_takes_little_memory() {
    if !has_packers() {
        return;
    }
    for (program, _) in PACKERS {
        let dir = Dir::new().with("line", "Ann\n").with("long", "a".repeat(4 << 20));
        let [line, long] = ["line", "long"]
            .map(|name| dir.sh(&format!("{program} -1 <{name}")).get_output().stdout.clone());
        let mut child = dir.spawn("xlat map --pair a '' --pair Ann P1");
        for piece in [line.clone(), [long.repeat(8), line].concat()] {
            // The signature comes in pieces too.
            piece.chunks(3).for_each(|part| child.stdin.as_mut().unwrap().write_all(part).unwrap());
            expect_output(&mut child, "P1\n");
        }
        let peak = proc_field(&child, "status", "VmHWM:");
        assert!(peak.parse::<u32>().unwrap() < 20 * 1024, "{program}: {peak} KiB");
        child.wait_with_output().unwrap().assert().prints("");
    }
}

#[test]
fn packing_needs_no_second_thread() {
    if !has_packers() {
        return;
    }
    for (program, extension) in PACKERS {
        let dir = Dir::new().with("text", "Crème brûlée\n".repeat(60_000));
        let xlat = "prlimit --nproc=1 xlat text --threads 4";
        let script =
            format!("{xlat} -o f.{extension} text && {xlat} --upper --in-place f.{extension}");
        as_ordinary_user(&dir, &format!("{script} && {program} -dc f.{extension} | uniq"))
            .prints("CRÈME BRÛLÉE\n");
    }
}

#[test]
fn progress_is_of_the_packed_bytes() {
    if !has_packers() {
        return;
    }
    let dir = Dir::new().with("text", "a".repeat(100_000));
    let packed = dir.sh("gzip <text").get_output().stdout.clone();
    let mut session = Session::start(&dir, 80, "xlat text --progress=always -o out");
    session.child.stdin.as_mut().unwrap().write_all(&packed).unwrap();
    session.wait_for(&format!(" {} B ", packed.len()));
    session.finish();
}

#[test]
fn the_advice_of_scan_is_for_the_packed_file() {
    if !has_packers() {
        return;
    }
    let dir = Dir::new()
        .with("a.csv", "x\r\n")
        .with("b.html.txt", b"\x1B$)C\x0E\x30\x21\x0F\n")
        .with("c.html", "&amp;\n");
    dir.sh("gzip a.csv b.html.txt c.html").success();
    assert!(
        dir.stdout("xlat scan a.csv.gz").ends_with("xlat text --lf -o a.clean.csv.gz a.csv.gz\n")
    );
    assert!(
        dir.stdout("xlat scan b.html.txt.gz")
            .contains("gzip -dc b.html.txt.gz | iconv -f ISO-2022-KR")
    );
    assert!(!dir.stdout("xlat scan c.html.gz").contains("--entities"));
    dir.sh("{ xlat scan >/dev/null; cat; } <a.csv.gz").prints("");
}
