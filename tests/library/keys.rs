//! Reading and making keys.

use std::collections::HashSet;

use xlat::{digits, keypad, letters};

/// Users keep seeds in place of keys, so these must never change.
#[test]
fn seeds_are_pinned() {
    assert_eq!(digits::Key::from_seed(1).to_string(), "4281930675");
    assert_eq!(digits::Key::from_seed(u64::MAX).to_string(), "3427508196");
    assert_eq!(keypad::Key::from_seed(1).to_string(), "65497823");
    assert_eq!(keypad::Key::from_seed(u64::MAX).to_string(), "95764832");
    assert_eq!(
        letters::Key::from_seed(u64::MAX).to_string(),
        "kZTdnKrBAtsSqNQGpoILuPRVaUywgYiDxMmFvHhJfzOClXcEWbje"
    );
}

#[test]
fn every_digit_comes_to_every_place_about_equally_often() {
    let mut counts = [[0; 10]; 10];
    for seed in 0..10_000 {
        for (place, digit) in digits::Key::from_seed(seed).to_string().bytes().enumerate() {
            counts[place][usize::from(digit - b'0')] += 1;
        }
    }
    assert!(counts.as_flattened().iter().all(|count| (880..1120).contains(count)), "{counts:?}");
}

#[test]
fn random_keys_are_valid_and_differ() {
    let keys: HashSet<_> = (0..20).map(|_| letters::Key::random().unwrap().to_string()).collect();
    assert_eq!(keys.len(), 20);
    assert!(keys.iter().all(|key| key.parse::<letters::Key>().is_ok()));
}

#[test]
fn any_separators_are_allowed() {
    let key: digits::Key = " 9,0;1\t2\r\n3\u{A0}4 5678\n".parse().unwrap();
    assert_eq!(key.to_string(), "9012345678");
}

#[test]
fn a_refused_key_shows_the_symbol() {
    let message = |key: &str| key.parse::<keypad::Key>().unwrap_err().to_string();
    assert!(message("23456788").starts_with("1:8: the key repeats '8'"));
    assert!(message("12345678").starts_with("1:9: the key lacks '9'"));
    assert!(message("2345\ré").starts_with("2:1: the key holds 'é'"));
    assert!(message("").starts_with("1:1: the key lacks '2' and 7 more"));
}
