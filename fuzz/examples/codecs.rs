//! Every codec against its oracle. The first bytes choose the codec, its options and a cut.

#![no_main]

use xlat::{digits, keypad, letters};
use xlat_fuzz::{
    check,
    oracle::{self, Outcome, keypad::Style},
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, flags, cut, text @ ..] = data else { return };
    // The oracles know no byte order marks.
    let boms = [&b"\xEF\xBB\xBF"[..], b"\xFF\xFE", b"\xFE\xFF", b"\0\0\xFE\xFF"];
    if boms.iter().any(|bom| text.starts_with(bom)) {
        return;
    }
    // No fuzzer guesses a key of 52 letters, so `@` stands for one.
    let key = letters::Key::from_seed((*flags).into());
    let written = key.to_string().into_bytes();
    let input = text.split(|&byte| byte == b'@').collect::<Vec<_>>().join(&written[..]);

    let phone = ["65497823", "789123654"][usize::from(flags & 1)];
    let separator = [&b"#"[..], b"x", "→".as_bytes(), b"::"][usize::from(flags >> 6)].to_vec();
    let style = Style { separator, separate_all: flags & 2 != 0, drop_unknown: flags & 4 != 0 };
    let options = keypad::Options::new().separator(&style.separator).unwrap();
    let options = options.separate_all(style.separate_all).drop_unknown(style.drop_unknown);

    let (filter, expected) = match choice % 8 {
        0 => (digits::worksheet(), oracle::digits::worksheet(&input)),
        1 => (keypad::worksheet(), oracle::keypad::worksheet(&input)),
        2 => (
            keypad::encoder(&phone.parse().unwrap(), &options),
            oracle::keypad::encode(phone.as_bytes(), &style, &input),
        ),
        3 => (
            keypad::decoder(&phone.parse().unwrap(), &options),
            oracle::keypad::decode(phone.as_bytes(), &style.separator, &input),
        ),
        4 => (letters::worksheet(), oracle::letters::worksheet(&input)),
        5 => (letters::decoder(), oracle::letters::decode(&input)),
        6 => (letters::encoder(&key), Outcome::ok(oracle::letters::encode(&written, &input))),
        _ => (
            letters::line_encoder(&key),
            Outcome::ok(oracle::letters::encode_lines(&written, &input)),
        ),
    };
    check(&filter, &input, *cut, &expected);
});
