//! Decoders and chains of steps against their oracles. A byte each chooses the cut, the encoding,
//! the policy, how often the text is repeated, and three steps. Then comes the text.

#![no_main]

use xlat::text::{Invalid, Step, Text};
use xlat_fuzz::{
    check,
    oracle::{Fault, Outcome, decoding, steps},
};

const ENCODINGS: [&str; 8] =
    ["utf-8", "utf-16le", "utf-16be", "windows-1253", "gb18030", "big5", "euc-jp", "iso-2022-jp"];

const KEPT: &str = "ö\u{323}";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[cut, encoding, policy, repeats, chosen @ ..], text)) =
        data.split_first_chunk::<7>()
    else {
        return;
    };
    // The stages change their ways only after some thousand bytes.
    let input = text.repeat(if repeats < 240 { 1 } else { 20_000 / text.len().max(1) });
    let name = *ENCODINGS.get(usize::from(encoding % 16)).unwrap_or(&"utf-8");
    let policies = [Invalid::Error, Invalid::Drop, Invalid::Replace, Invalid::Keep];
    let invalid = policies[usize::from(policy) % if name == "utf-8" { 4 } else { 3 }];

    let mut text = Text::new().decode_from(name.parse().unwrap()).invalid(invalid);
    let library = encoding_rs::Encoding::for_label(name.as_bytes()).unwrap();
    let (mut output, fault) = decoding::decode(library, invalid, &input);
    // A few values choose no step, so that shorter chains are tried too.
    let choices = Step::ALL.len() + 4;
    for &step in chosen.iter().filter_map(|&index| Step::ALL.get(usize::from(index) % choices)) {
        if steps::has_long_run(&output) {
            break;
        }
        text = text.step(step);
        output = steps::run(step, KEPT, &output);
    }
    let filter = text.keep(KEPT).allow_packed(true).compile().unwrap();
    check(&filter, &input, cut, &Outcome { output, fault: fault.map(Fault::At) });
});
