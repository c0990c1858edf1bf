//! Telling UTF-8 from text in another encoding that is valid UTF-8 by chance.

use super::probe::{TEXTS, encoded, encoding};
use crate::cli::files::converted::Utf8Evidence;

fn is_surely_utf8(bytes: &[u8], named: &str) -> bool {
    let mut evidence = Utf8Evidence::against(encoding(named)).unwrap();
    evidence.add(bytes);
    evidence.is_sure()
}

#[test]
fn utf8_is_seen_under_any_other_name() {
    let short = ["café", "é", "Über", "CAFÉ", "it’s", "5 €", "中文"];
    for text in short.into_iter().chain(TEXTS.into_iter().filter(|text| !text.is_ascii())) {
        for named in ["cp1252", "latin1", "cp1250", "cp850"] {
            assert!(is_surely_utf8(text.as_bytes(), named), "{text} as {named}");
        }
    }
    for (text, named) in [
        ("привет", "cp1251"),
        ("привет", "koi8-r"),
        ("中文", "gbk"),
        ("café", "gbk"),
        ("日本語", "shift_jis"),
    ] {
        assert!(is_surely_utf8(text.as_bytes(), named), "{text} as {named}");
    }
    for offset in 0..100 {
        let text = format!("{0}é{0}", "\n".repeat(offset));
        assert!(is_surely_utf8(text.as_bytes(), "cp1252"), "at {offset}");
    }
    let legacy = b"d\xE9j\xE0 vu\n".repeat(1000);
    assert!(is_surely_utf8(&[&legacy, "un café\n".as_bytes(), &legacy].concat(), "cp1252"));
    assert!(is_surely_utf8(b"caf\xC3\xA9, 5 \x80\n", "cp1252"));
}

#[test]
fn what_is_valid_by_chance_is_not_utf8() {
    for (text, named) in [
        ("状态", "gbk"),
        ("模式", "gbk"),
        ("Ні, це не так", "cp1251"),
        ("Ні", "cp1251"),
        ("ВІЧІ", "cp1251"),
        ("“IRMÃ”", "cp1252"),
        ("CAFÉ\u{A0}!", "cp1252"),
        ("weiß…", "cp1252"),
        ("PROHLÍŽEČ", "cp1250"),
        ("atěžština", "cp1250"),
        ("только", "cp866"),
        ("git目录", "gbk"),
        ("plain", "cp1252"),
    ] {
        assert!(!is_surely_utf8(&encoded(text, named), named), "{text}");
    }
}
