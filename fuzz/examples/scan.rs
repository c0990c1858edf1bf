//! `scan` against its oracle. A byte each chooses the cut, the encoding, and how often the text is
//! repeated. Then comes the text.

#![no_main]

use std::io::Read;

use xlat::{Backend, scan::Scanner};
use xlat_fuzz::oracle::scan::{Findings, scan_as};

const ENCODINGS: [&str; 8] =
    ["utf-8", "utf-16le", "utf-16be", "windows-1253", "gb18030", "big5", "euc-jp", "iso-2022-jp"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[cut, encoding, repeats], text)) = data.split_first_chunk() else { return };
    // The stage changes its way only after a block.
    let input = text.repeat(if repeats < 240 { 1 } else { 20_000 / text.len().max(1) });
    let name = *ENCODINGS.get(usize::from(encoding % 16)).unwrap_or(&"utf-8");
    let all = encoding >= 128;
    let is_json = encoding & 64 != 0;
    let library = encoding_rs::Encoding::for_label(name.as_bytes()).unwrap();
    let expected = scan_as(library, all, is_json, &input);
    let scanner = Scanner::new().decode_from(name.parse().unwrap()).all(all).json(is_json);
    for (turn, backend) in Backend::available().enumerate() {
        let (head, tail) = input.split_at(turn * usize::from(cut) % (input.len() + 1));
        let report = scanner.clone().with_backend(backend).scan(head.chain(tail)).unwrap();
        assert_eq!(Findings::from(report), expected, "{backend}");
    }
});
