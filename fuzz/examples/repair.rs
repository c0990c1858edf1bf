//! The repairs against their oracles, and `scan` against the repairs. A byte each chooses the cut,
//! the step, a page to garble the text in, and how often the text is repeated. Then comes the text.

#![no_main]

use xlat::{
    scan::Scanner,
    text::{Invalid, Step, Text},
};
use xlat_fuzz::{
    check,
    oracle::{
        Outcome,
        mojibake::{PAGES, read_in},
        steps,
    },
};

const STEPS: [Step; 5] =
    [Step::Mojibake, Step::Mojibake, Step::AnsiCodes, Step::Entities, Step::UnicodeEscapes];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[cut, step, page, repeats], text)) = data.split_first_chunk() else { return };
    let garbled = PAGES.get(usize::from(page) % 16).map(|page| read_in(page, text));
    let text = garbled.as_ref().map_or(text, String::as_bytes);
    // A long line goes in pieces. The first line end keeps out byte order marks and signatures.
    let input =
        [b"\n", &text.repeat(if repeats < 240 { 1 } else { 10_000 / text.len().max(1) })[..]]
            .concat();
    let step = STEPS[usize::from(step) % STEPS.len()];
    let output = steps::run(step, "", &input);

    let report = Scanner::new().json(false).scan(&input[..]).unwrap();
    if step == Step::AnsiCodes && str::from_utf8(&input).is_ok() {
        assert_eq!(report.escape_codes().is_some(), output != input);
    } else if step == Step::Mojibake && input.len() < 1000 {
        assert!(report.garbled().is_some() || output == input);
    }
    let text = Text::new().invalid(Invalid::Keep).keep_declaration(true).step(step);
    check(&text.compile().unwrap(), &input, cut, &Outcome::ok(output));
});
