//! Nothing is allocated for each token, line or chunk.

use std::io;

use xlat::{Filter, digits, keypad, letters, map::Table, tr::Tr};

#[track_caller]
fn assert_constant(filter: &Filter, input: impl Fn(usize) -> String) {
    let measure = |repeats| {
        let input = input(repeats);
        allocation_counter::measure(|| filter.copy(input.as_bytes(), io::sink()).unwrap())
    };
    // Even the smaller input is enough to fill every buffer.
    let (small, large) = (measure(300_000), measure(900_000));
    assert_eq!(small.count_total, large.count_total);
    assert!(large.bytes_max < 3 << 20, "{large:?}");
}

#[test]
fn codecs() {
    let key = letters::Key::from_seed(1);
    let other = letters::Key::from_seed(2);
    let (phone, options) = (keypad::Key::default(), keypad::Options::new());
    assert_constant(&digits::encoder(&digits::Key::from_seed(1)), |n| "a 12\n".repeat(n));
    assert_constant(&digits::worksheet(), |n| format!("{n}\n{}0123456789", "7\u{A0}\n".repeat(n)));
    assert_constant(&keypad::encoder(&phone, &options), |n| "ab z\r\n".repeat(n));
    assert_constant(&keypad::decoder(&phone, &options), |n| "2#220\r\n".repeat(n));
    assert_constant(&keypad::worksheet(), |n| format!("23456789\n{}", " ab \r\n".repeat(n)));
    assert_constant(&letters::line_encoder(&key), |n| "a, b\n".repeat(n));
    assert_constant(&letters::decoder(), |n| format!("{key}01\n{other}02\n").repeat(n / 10));
    assert_constant(&letters::worksheet(), |n| {
        format!("{key}{}\n{key} {}", "07".repeat(n), "a ".repeat(n))
    });
}

#[test]
fn tr() {
    for utf8 in [false, true] {
        let tr = Tr::translate_and_squeeze("[:lower:]", "[:upper:]").utf8(utf8);
        assert_constant(&tr.compile().unwrap(), |n| "aa éé\n".repeat(n));
    }
}

#[test]
fn map() {
    for (key, value) in [("a", "xy".to_owned()), ("ab", "xy".to_owned()), ("a", "x".repeat(4096))] {
        let mut table = Table::new();
        table.insert(key, value).unwrap();
        assert_constant(&table.compile(), |n| "ab".repeat(n));
    }
}
