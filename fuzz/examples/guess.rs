//! The guess, which must be one on every back end, and must take valid UTF-8 for that. And the
//! decoder of mixed lines against its oracle. A byte each chooses the cut and how often the text is
//! repeated. Then comes the text.

#![no_main]

use xlat::{
    Backend,
    guess::{Candidate, Guesser},
    text::{Encoding, Text},
};
use xlat_fuzz::{
    check,
    oracle::{Outcome, decoding::by_lines},
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[cut, repeats], text)) = data.split_first_chunk() else { return };
    // Words are picked in other ways after the first blocks.
    let input = text.repeat(if repeats < 250 { 1 } else { 20_000 / text.len().max(1) });
    let guess = Guesser::new().guess(&input);
    for backend in Backend::available().step_by(2) {
        assert_eq!(Guesser::new().with_backend(backend).guess(&input), guess, "{backend}");
    }
    // Valid UTF-8 is taken for that, unless it looks like binary data, wide text, EBCDIC or ISO-2022.
    let reads_ascii = |candidate: &Candidate| {
        let decoder = Text::new().decode_as(candidate).compile().unwrap();
        decoder.apply(b"text").is_ok_and(|text| text == b"text")
    };
    if guess.candidates().first().is_some_and(reads_ascii)
        && str::from_utf8(&input).is_ok_and(|text| !text.contains('\x1B'))
    {
        assert!(guess.confirms(Encoding::UTF_8));
    }
    for candidate in guess.candidates() {
        assert_eq!(candidate.words().len(), guess.candidates()[0].words().len());
        Text::new().decode_as(candidate).compile().unwrap();
    }

    // The start keeps the text from being taken for a format, or for XML.
    let lines = [b"a", &text[..text.len().min(4000)]].concat();
    let filter = Text::new().stray_lines(Encoding::WINDOWS_1251).compile().unwrap();
    check(&filter, &lines, cut, &Outcome::ok(by_lines(encoding_rs::WINDOWS_1251, &lines)));
});
