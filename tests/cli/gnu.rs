//! Random command lines and inputs, against the installed GNU tr.

use std::{
    ffi::OsString,
    fs::File,
    os::unix::{ffi::OsStringExt, process::CommandExt},
    process::Command,
};

use bstr::ByteSlice;
use fastrand::Rng;

use crate::{
    support::{Dir, is_installed, xlat},
    volume::quick_or_full,
};

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "-c", "-C", "-d", "-s", "-t", "-cs", "-ds", "-cd", "-ct", "-A", "--c", "--del", "--sq", "--t", "--",
];

/// Whole constructs, which mostly make valid sets.
#[rustfmt::skip]
const CONSTRUCTS: &[&[u8]] = &[
    b"a", b"b", b"A", b"x", b" ", b"a-e", b"A-Z", b"0-9", br"\n", br"\0-\37", b"\x80-\xFF", b"\xC3\xA9",
    b"[:lower:]", b"[:upper:]", b"[:lower:]", b"[:upper:]", b"[:alpha:]", b"[:space:]", b"[:punct:]",
    b"[=a=]", b"[x*]", b"[y*3]", b"[z*0]", b"[a*026]", b"[b*204]", b"[c*300]",
];

/// Fragments of syntax, which meet in ways that no one would write.
#[rustfmt::skip]
const FRAGMENTS: &[&[u8]] = &[
    b"[", b"[", b"]", b"]", b":", b"=", b"*", b"-", b"-", b"\\", b"[:", b":]", b"[=", b"=]", b"*]", b"0", b"4",
    b"7", b"8", b"+", b" ", b"a", b"z", b"n", b"u{41}", b"digit", b"upper", br"\4", br"\\", b"\xFF",
];

fn set(rng: &mut Rng) -> OsString {
    let (odd, most) = [(0, 3), (0, 3), (3, 4), (9, 9)][rng.usize(..4)];
    let pieces = (0..rng.usize(..=most)).flat_map(|_| {
        let pieces = if rng.u8(..10) < odd { FRAGMENTS } else { CONSTRUCTS };
        pieces[rng.usize(..pieces.len())]
    });
    OsString::from_vec(pieces.copied().collect())
}

#[test]
fn random_command_lines_agree() {
    if !is_installed("tr", "GNU coreutils") {
        return;
    }
    let mut rng = Rng::with_seed(1);
    let runs = (0..600).flat_map(|_| vec![rng.u8(..); rng.usize(1..4)]);
    let dir = Dir::new()
        .with("input", (0..=255).flat_map(|byte| [byte; 2]).chain(runs).collect::<Vec<u8>>());
    let backends: Vec<_> = xlat::Backend::available().map(|backend| backend.to_string()).collect();
    let cases = quick_or_full(400, 20_000);
    let mut accepted = 0;
    for case in 0..cases {
        let flags = (0..rng.usize(..3)).map(|_| OsString::from(FLAGS[rng.usize(..FLAGS.len())]));
        let mut args: Vec<OsString> = flags.collect();
        let sets = if rng.u8(..4) == 0 { 1 } else { 2 };
        args.extend((0..sets).map(|_| set(&mut rng)));
        let run = |command: &mut Command| {
            command.args(&args).env("XLAT_SIMD", &backends[case % backends.len()]);
            let output = command.stdin(File::open(dir.path("input")).unwrap()).output().unwrap();
            (output.status.code(), output.stderr.is_empty(), output.stdout.as_bstr().to_owned())
        };
        let gnu = run(Command::new("tr").env("LC_ALL", "C"));
        assert_eq!(
            run(Command::new(xlat()).arg0("tr").env("LC_ALL", "en_US.UTF-8")),
            gnu,
            "tr {args:?}"
        );
        if gnu.0 == Some(0) {
            assert_eq!(run(Command::new(xlat()).arg("tr")), gnu, "xlat tr {args:?}");
            accepted += 1;
        }
    }
    assert!(accepted > cases / 5, "only {accepted} command lines were valid");
}
