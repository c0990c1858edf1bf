//! `scan` on threads, against one thread.

use std::io::Read;

use super::threads::{file_of, threads};
use crate::{
    probe::Probe,
    scan::{Scanner, totals::Totals},
    stream::{io::WriterSink, threads::copy_regular_file},
};

/// The long run of `中` has no fence, so the threads' work on the parts after it is thrown away.
#[test]
fn threads_give_the_same_report() {
    let unbroken = "中".repeat(30);
    let mut rng = fastrand::Rng::with_seed(1);
    for case in 0..300 {
        let mut input = Vec::new();
        for _ in 0..rng.usize(..400) {
            match rng.u16(..400) {
                0 => input.extend(unbroken.bytes()),
                1..40 => input.push(rng.u8(..)),
                40..100 => input.extend(rng.char('а'..='я').to_string().bytes()),
                113..125 if case % 2 == 0 => {
                    input.extend(["Ã©", "Â\u{A0}", "\x1B[1m", "&lt;"][rng.usize(..4)].bytes())
                }
                125..160 if case % 4 == 0 => input.extend(
                    ["\"", r"\", r"\n", r"\u00c3\u00a9", r"\ud83d"][rng.usize(..5)].bytes(),
                ),
                110..113 => input.extend("\u{301}".bytes()),
                100..110 => input.extend(rng.char('😀'..='😐').to_string().bytes()),
                _ => input.push(b"ab \r\n"[rng.usize(..5)]),
            }
        }
        let is_json = case % 4 == 0;
        let encoding = ["utf-8", "windows-1253", "gbk"][case % 3].parse().unwrap();
        let scanner = Scanner::new().decode_from(encoding).all(rng.bool()).json(is_json);
        let mut totals = Totals::default();
        let threads = threads(rng.usize(2..=4));
        let mut sink = WriterSink::new(&mut totals);
        let result =
            copy_regular_file(&scanner.filter(), &file_of(&input), &mut sink, threads, &|_| {});
        sink.close(result).unwrap();
        let shared = totals.into_report(input.len() as u64, Probe::of(&input, encoding), is_json);
        assert_eq!(shared, scanner.scan(&input[..]).unwrap(), "case {case}");
    }
}

#[test]
fn a_format_that_is_not_decoded_is_named_however_it_arrives() {
    let starts: [(&[u8], _); 3] = [
        (b"\x1F\x8B\x08\0", Some("gzip")),
        (b"BZh91AY&SY", Some("bzip2")),
        (b"BZh9 is text", None),
    ];
    for (bytes, format) in starts {
        for cut in 0..bytes.len() {
            let (first, rest) = bytes.split_at(cut);
            let report = Scanner::new().scan(first.chain(rest)).unwrap();
            let found = report.format();
            assert_eq!((found, report.bom()), (format, None));
        }
    }
}

#[test]
fn accents_and_long_line_ends_are_judged_alike_at_every_cut() {
    let cases = [
        ("e\u{301}", true, (0, 0)),
        ("é\u{323}", true, (0, 0)),
        ("\u{1112}\u{1161}", true, (0, 0)),
        ("за\u{301}мок e\n\u{301} ẹ\u{301} \u{2126}", false, (0, 0)),
        ("a\r\r\nb\r\r\r\n\r\rc\r\n", false, (3, 2)),
        ("\r\r\r\r\r\r\n", false, (3, 3)),
    ];
    for (text, is_composable, extra_crs) in cases {
        for cut in 0..text.len() {
            let (first, rest) = text.as_bytes().split_at(cut);
            let report = Scanner::new().scan(first.chain(rest)).unwrap();
            let long = report.long_line_ends;
            assert_eq!(report.has_composable_accent, is_composable, "{text:?} at {cut}");
            assert_eq!((long.extra_crs, long.max_extra_crs), extra_crs, "{text:?} at {cut}");
        }
    }
}
