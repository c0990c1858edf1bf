//! The promise that threads rest on, for every filter that makes it.

use bstr::ByteSlice;
use fastrand::Rng;

use super::{Chunk, Locator, Output};
use crate::{Backend, Filter, keypad, letters, map::Table, tr::Tr};

/// Cuts random texts of `pieces` after every fence, and deals the parts out to three states.
#[track_caller]
fn check_fences(filter: &Filter, pieces: &[&[u8]]) {
    let (mut rng, mut cuts) = (Rng::with_seed(1), 0);
    for _ in 0..300 {
        let text = (0..rng.usize(..30)).flat_map(|_| pieces[rng.usize(..pieces.len())]);
        let text: Vec<u8> = text.copied().collect();
        let mut states = [(); 3].map(|()| (filter.start)());
        let (mut written, locator) = (Vec::new(), &Locator::new(false));
        let mut out = Output::new(&mut written);
        let mut rest = &text[..];
        loop {
            let end = rest.iter().position(|&byte| states[0].is_fence(byte)).map(|at| at + 1);
            let (part, after) = rest.split_at(end.unwrap_or(rest.len()));
            let (bytes, last) = (&mut part.to_vec(), end.is_none());
            let chunk = Chunk { bytes, last, backend: Backend::best(), locator };
            let consumed = states[rng.usize(..3)].step(chunk, &mut out).unwrap();
            assert_eq!(consumed, part.len(), "{:?}", text.as_bstr());
            if last {
                break;
            }
            (rest, cuts) = (after, cuts + 1);
        }
        out.flush().unwrap();
        out.abandon();
        let expected = filter.apply(&text).unwrap();
        assert_eq!(written.as_bstr(), expected.as_bstr(), "{:?}", text.as_bstr());
    }
    assert!(cuts > 0, "the filter has no fence");
}

const TEXT: [&[u8]; 9] = [b"a", b"b", b"c", b" ", b"\r", b"\n", b"\xC3\xA9", b"\xC3", b"\xA9"];

#[test]
fn tr_may_be_cut_at_its_fences() {
    let commands = [
        Tr::translate("aé", "éb"),
        Tr::delete("aé"),
        Tr::squeeze("a"),
        Tr::squeeze("é"),
        Tr::translate_and_squeeze("ab", "c"),
        Tr::translate_and_squeeze("ab", "é"),
        Tr::translate_and_squeeze("a-c", r"\n").complement(true),
        Tr::delete_and_squeeze("a", "b"),
        Tr::delete_and_squeeze("a", "é"),
        Tr::delete_and_squeeze("é", "a"),
    ];
    for tr in commands {
        for utf8 in [false, true] {
            check_fences(&tr.clone().utf8(utf8).compile().unwrap(), &TEXT);
        }
    }
}

#[test]
fn map_may_be_cut_at_its_fences() {
    for keys in [&["a"][..], &["a", "ab", "abc"], &["\r", "\r\n"], &["aa", "é", "c b"]] {
        let mut table = Table::new();
        for (number, key) in keys.iter().enumerate() {
            table.insert(key, format!("<{number}>")).unwrap();
        }
        check_fences(&table.compile(), &TEXT);
    }
}

#[test]
fn codecs_may_be_cut_at_their_fences() {
    let (phone, options) = (keypad::Key::default(), keypad::Options::new());
    check_fences(&keypad::encoder(&phone, &options), &[b"a", b"b", b"d", b" ", b"\n", b"\r\n"]);
    check_fences(&keypad::decoder(&phone, &options), &[b"2#", b"33\n", b"0", b"\r\n"]);
    check_fences(&keypad::encoder(&phone, &options.separate_all(true).drop_unknown(true)), &TEXT);
    let [one, other] = [1, 2].map(letters::Key::from_seed);
    check_fences(&letters::line_encoder(&one), &TEXT);
    let lines = [format!("{one}0102\n"), format!("{other}03 \r\n"), " ".into(), "\n".into()];
    check_fences(&letters::decoder(), &lines.each_ref().map(String::as_bytes));
}
