//! `scan` on threads, against one thread.

use std::{io::Read, num::NonZeroUsize, sync::atomic::AtomicU64};

use super::threads::{SIZES, file_of};
use crate::{
    scan::Scanner,
    stream::driver::{Opened, Threads},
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
                100..110 => input.extend(rng.char('😀'..='😐').to_string().bytes()),
                _ => input.push(b"ab \r\n"[rng.usize(..5)]),
            }
        }
        let encoding = ["utf-8", "windows-1253", "gbk"][case % 3].parse().unwrap();
        let scanner = Scanner::new().decode_from(encoding).all(rng.bool());
        let threads =
            Threads { count: NonZeroUsize::new(rng.usize(2..=4)), has_pipe: false, sizes: SIZES };
        let shared =
            scanner.scan_source(Opened::File(file_of(&input)), threads, &AtomicU64::new(7));
        assert_eq!(shared.unwrap(), scanner.scan(&input[..]).unwrap(), "case {case}");
    }
}

#[test]
fn a_format_that_is_not_decoded_is_named_however_it_arrives() {
    let starts: [(&[u8], _); 5] = [
        (b"\x1F\x8B\x08\0", Some("gzip")),
        (b"BZh91AY&SY", Some("bzip2")),
        (b"BZh9 is text", None),
        (b"\xFF\xFE\0\0a\0\0\0", Some("UTF-32")),
        (b"\0\0\xFE\xFF\0\0\0a", Some("UTF-32")),
    ];
    for (bytes, format) in starts {
        for cut in 0..bytes.len() {
            let (first, rest) = bytes.split_at(cut);
            let report = Scanner::new().scan(first.chain(rest)).unwrap();
            assert_eq!((report.format(), report.bom()), (format, None));
        }
    }
}
