//! Names, decoding and encoding.

use std::{
    io::{Seek, Write},
    process::Command,
};

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select};
use xlat::{
    DataErrorKind, Error, Filter,
    text::{Encoding, Invalid, Text, Unmappable},
};

use crate::{
    harness::{check, joined, large, seeded},
    needs::has,
    oracle::{self, Fault, Outcome},
};

const EAST_ASIAN: [&str; 7] =
    ["big5", "euc-jp", "euc-kr", "gb18030", "gbk", "iso-2022-jp", "shift_jis"];

fn encoding(name: &str) -> Encoding {
    name.parse().unwrap()
}

fn decoder(name: &str, invalid: Invalid) -> Filter {
    Text::new().decode_from(encoding(name)).invalid(invalid).compile().unwrap()
}

fn encoder(name: &str, unmappable: Unmappable) -> Filter {
    Text::new().encode_to(encoding(name)).unmappable(unmappable).compile().unwrap()
}

fn library(name: &str) -> &'static encoding_rs::Encoding {
    encoding_rs::Encoding::for_label(name.as_bytes()).unwrap()
}

fn pages() -> impl Iterator<Item = String> {
    let names = Encoding::all().map(|encoding| encoding.to_string());
    names.filter(|name| {
        !name.starts_with("utf") && name != "cesu-8" && !EAST_ASIAN.contains(&name.as_str())
    })
}

/// The character of each byte, unless it is invalid.
fn characters(page: &str) -> Vec<Option<char>> {
    let decoder = decoder(page, Invalid::Error);
    (0..=255).map(|byte| decoder.apply(&[byte]).ok()?.chars().next()).collect()
}

#[test]
fn names_ignore_case_and_separators_and_mean_what_whatwg_says() {
    let list = include_str!("../data/encodings.txt");
    let mut not_whatwg = Vec::new();
    for names in list.lines().map(|line| Vec::from_iter(line.split_whitespace())) {
        for name in &names {
            for spelling in
                [name.to_uppercase(), name.replace('-', "_"), name.replace(['-', '_'], "")]
            {
                assert_eq!(encoding(&spelling).to_string(), names[0]);
            }
            if let Some(library) = encoding_rs::Encoding::for_label(name.as_bytes())
                && !library.name().eq_ignore_ascii_case(names[0])
            {
                not_whatwg.push(names[0]);
            }
        }
    }
    not_whatwg.dedup();
    assert_eq!(not_whatwg, ["utf-16", "ascii", "iso-8859-1", "iso-8859-9", "iso-8859-11"]);
    for unknown in ["", "replacement", "iso-2022-kr", "x-user-defined", "utf-7"] {
        assert!(unknown.parse::<Encoding>().is_err(), "{unknown}");
    }
}

/// What `command` writes for `input`.
fn piped(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).unwrap();
    file.rewind().unwrap();
    command.stdin(file).output().unwrap().stdout
}

fn iconv(from: &str, to: &str, input: &[u8]) -> Vec<u8> {
    piped(Command::new("iconv").args(["-c", "-f", from, "-t", to]), input)
}

fn has_iconv() -> bool {
    let version = Command::new("iconv").arg("--version").output();
    has(
        "glibc's iconv",
        version.is_ok_and(|output| output.stdout.to_ascii_lowercase().contains_str("libc")),
    )
}

/// What a Python `program` prints, if there is a Python.
fn python(program: &str) -> Option<String> {
    let output = Command::new("python3").args(["-X", "utf8", "-c", program]).output();
    has("python3", output.is_ok()).then(|| String::from_utf8(output.unwrap().stdout).unwrap())
}

/// What glibc's iconv makes of each byte. It gets each with a NUL after it, which keeps them apart.
fn by_iconv(page: &str) -> Vec<Option<char>> {
    let bytes = Vec::from_iter((1..=255).flat_map(|byte| [byte, 0]));
    let text = String::from_utf8(iconv(page, "utf-8", &bytes)).unwrap();
    let others = text.split_terminator('\0').map(|text| text.chars().next());
    [Some('\0')].into_iter().chain(others).collect()
}

const ONLY_IN_PYTHON: [&str; 2] = ["x-mac-greek", "x-mac-turkish"];

#[test]
fn the_pages_that_iconv_lacks_are_those_of_python() {
    for page in ONLY_IN_PYTHON {
        let program = format!("print(bytes(range(256)).decode('{}'), end='')", &page[2..]);
        let Some(expected) = python(&program) else { return };
        assert_eq!(characters(page), Vec::from_iter(expected.chars().map(Some)));
    }
}

#[test]
fn the_names_of_other_programs_work() {
    let of_databases = [
        ("utf-8", "utf8mb4 UTF8 cp65001 UTF-8//"),
        ("euc-kr", "cp949 UHC Windows949 euckr"),
        ("gbk", "cp936 EUC_CN gb2312"),
        ("euc-jp", "ujis eucjpms"),
        ("ibm866", "WIN866 ALT"),
        ("windows-1251", "WIN1251 1251"),
        ("iso-8859-13", "LATIN7"),
        ("x-mac-ce", "macce MAC-CENTRALEUROPE"),
        ("utf-16be", "ucs-2be"),
        ("utf-32be", "ucs-4"),
    ];
    for (name, others) in of_databases {
        others.split(' ').for_each(|other| assert_eq!(encoding(other).to_string(), name));
    }
    let program =
        "from encodings.aliases import aliases\nfor pair in aliases.items(): print(*pair)";
    let Some(aliases) = python(program) else { return };
    let ours = aliases.lines().filter_map(|line| {
        let (alias, name) = line.split_once(' ')?;
        Some((alias, name.parse::<Encoding>().ok()?))
    });
    assert!(ours.clone().count() > 200);
    for (alias, expected) in ours {
        assert_eq!(encoding(alias), expected, "{alias}");
    }
}

#[test]
fn an_east_asian_encoding_writes_every_character_that_it_reads() {
    let pairs = (0x81..=0xFE).flat_map(|lead| (0x40..=0xFE).map(move |trail| [lead, trail, b'\n']));
    for name in EAST_ASIAN.into_iter().filter(|&name| name != "iso-2022-jp") {
        let mut codes = Vec::from_iter(pairs.clone().flatten());
        if name == "euc-jp" {
            codes.extend(pairs.clone().flat_map(|[lead, trail, end]| [0x8F, lead, trail, end]));
        }
        let reader = decoder(name, Invalid::Drop);
        let text = reader.apply(&codes).unwrap();
        let written = encoder(name, Unmappable::Error).apply(&text).unwrap();
        assert!(reader.apply(&written).unwrap() == text, "{name}");
    }
}

#[test]
fn what_browsers_do_not_write_is_written_as_by_iconv() {
    let vietnamese = String::from_iter(('\u{1EA0}'..='\u{1EF9}').chain("àãìĩòõũýđơưă".chars()));
    let cases = [
        ("cp1258", vietnamese.as_str()),
        ("big5-hkscs", "嘅𨋢 Ê\u{304}Êê\u{30C}中"),
        ("euc-jp", "é丂〜¢£¬‖"),
        ("cp932", "\u{E000}\u{E757}〜¢£¬‖—"),
        ("iso-2022-jp", "a〜¢£¬‖"),
    ];
    for (name, text) in cases.into_iter().filter(|_| has_iconv()) {
        let expected = Outcome::ok(iconv("utf-8", name, text.as_bytes()));
        check(&encoder(name, Unmappable::Error), text.as_bytes(), &expected);
    }
}

#[test]
fn a_page_that_lacks_some_ascii_has_a_question_mark_for_it() {
    assert_eq!(encoder("cp864", Unmappable::Ascii).apply("5% 5％".as_bytes()).unwrap(), b"5? 5?");
}

#[test]
fn cesu_8_is_utf_8_with_pairs_of_surrogates() {
    let smile: &[u8] = b"\xED\xA0\xBD\xED\xB8\x80";
    let input = [smile, "é한😀".as_bytes(), b"\xC0\x80", smile, b"\n", &smile[..3], b"!"].concat();
    let output = Vec::from("😀é한😀\0😀\n");
    let dropped = Outcome::ok([&output[..], b"!"].concat());
    check(&decoder("cesu-8", Invalid::Drop), &input, &dropped);
    let fault = Some(Fault::Somewhere);
    check(&decoder("cesu-8", Invalid::Error), &input, &Outcome { output, fault });
}

#[test]
fn a_declaration_that_a_conversion_would_make_false_is_rewritten() {
    let late = format!("<html>{}<meta charset=NAME>", " ".repeat(1024));
    let near = format!("<title>{}</title><meta charset=NAME>", "я".repeat(900));
    let rewritten = [
        "<?xml version='1.0' encoding = 'NAME'?>\n<a>я</a>",
        "<?xml version=\"1.0\" encoding=\"NAME\"?><html><meta charset=\"NAME\"/>",
        "\n<!DOCTYPE html><!-- > --><META HTTP-EQUIV=Content-Type CONTENT='text/html; CHARSET=NAME'>",
        &near,
    ];
    let kept = [
        "To say so, write <meta charset=NAME>.",
        "<html><!-- <meta charset=NAME> --><p>charset=NAME",
        "<html><meta name=description content='On charset=NAME'><meta charset=NAME",
        "<?xml version='1.0'?><a encoding='NAME'/>",
        &late,
    ];
    let in_encoding = |name: &str, text: &str| {
        let text_as_it_is = Text::new().encode_to(encoding(name)).keep_declaration(true);
        text_as_it_is.compile().unwrap().apply(text.as_bytes()).unwrap()
    };
    for (from, to, declared) in [
        ("cp1251", "utf-8", "UTF-8"),
        ("utf-16", "utf-8", "UTF-8"),
        ("utf-8", "cp1251", "windows-1251"),
        ("utf-8", "sjis", "Shift_JIS"),
        ("cp1251", "cp1251", "cp1251"),
        ("utf-8", "utf-8-sig", "utf-8"),
    ] {
        let named = if from == "utf-16" { Encoding::UTF_8 } else { encoding(from) };
        let filter = Text::new().decode_from(named).encode_to(encoding(to)).compile().unwrap();
        let cases = rewritten.map(|text| (text, declared)).into_iter();
        for (text, name) in cases.chain(kept.map(|text| (text, from))) {
            let expected = Outcome::ok(in_encoding(to, &text.replace("NAME", name)));
            check(&filter, &in_encoding(from, &text.replace("NAME", from)), &expected);
        }
    }
}

#[test]
fn each_page_is_that_of_iconv_but_where_whatwg_differs() {
    if !has_iconv() {
        return;
    }
    for page in pages().filter(|page| !ONLY_IN_PYTHON.contains(&page.as_str())) {
        let mut expected = by_iconv(match page.trim_end_matches("-lf") {
            "iso-8859-8-i" => "iso-8859-8",
            "x-mac-cyrillic" => "mac-cyrillic",
            "x-mac-ce" => "mac-centraleurope",
            name => name,
        });
        let mut set = |byte: u8, character| expected[usize::from(byte)] = Some(character);
        match page.as_str() {
            // WHATWG has two Belarusian letters, from KOI8-RU.
            "koi8-u" => [(0xAE, 'ў'), (0xBE, 'Ў')].into_iter().for_each(|(byte, c)| set(byte, c)),
            // It has the increment sign for a delta, and Apple's own place for the logo.
            "macintosh" => {
                [(0xC6, '∆'), (0xF0, '\u{F8FF}')].into_iter().for_each(|(byte, c)| set(byte, c))
            }
            // It has the euro for the currency sign.
            "x-mac-cyrillic" => set(0xFF, '€'),
            // It has one more Hebrew point.
            "windows-1255" => set(0xCA, '\u{5BA}'),
            _ if page.ends_with("-lf") => expected.swap(0x15, 0x25),
            _ => {}
        }
        // In a Windows page, it takes an unassigned byte up to 0x9F for the control of that number.
        for byte in (0x80..=0x9F).filter(|_| page.starts_with("windows")) {
            expected[usize::from(byte)].get_or_insert(char::from(byte));
        }
        assert_eq!(characters(&page), expected, "{page}");
    }
}

#[test]
fn each_page_converts_a_long_text_both_ways() {
    for page in pages() {
        let characters = characters(&page);
        let bytes: Vec<u8> =
            (0..=255).filter(|&byte| characters[usize::from(byte)].is_some()).collect();
        let mut input = large(&Vec::from_iter(bytes.chunks(1)), 1);
        input.truncate(20_000);
        let text: String = input.iter().filter_map(|&byte| characters[usize::from(byte)]).collect();
        check(&encoder(&page, Unmappable::Error), text.as_bytes(), &Outcome::ok(input.clone()));
        check(&decoder(&page, Invalid::Error), &input, &Outcome::ok(text.into()));
    }
}

/// Characters of the encodings below, parts of them, marks and escape sequences.
const BYTES: &[&[u8]] = &[
    b"a",
    b"\n",
    b"\0",
    b"0",
    b"\x80",
    b"\x81",
    b"\xA1",
    b"\xAA",
    b"\xC3\xA9",
    b"\xD8",
    b"\xDC",
    b"\xE2\x82",
    b"\xED",
    b"\xF0\x9F\x98",
    b"\xFF",
    b"\x3D\xD8\x00\xDE",
    b"\x81\x30",
    b"\x88\x62",
    b"\xEF\xBB\xBF",
    b"\xFE\xFF",
    b"\xFF\xFE\0\0",
    b"\0\0\xFE\xFF",
    b"a\0\0\0",
    b"\0\x01\xF6\0",
    b"\x1B$B",
    b"\x1B(B",
    b"\x1B",
    b"F|",
];

#[track_caller]
fn check_decoding(name: &str, invalid: Invalid, input: &[u8]) {
    let text = Text::new().decode_from(encoding(name)).invalid(invalid).allow_packed(true);
    let filter = text.compile().unwrap();
    let (output, offset) = oracle::decoding::decode(library(name), invalid, input);
    if let Some(offset) = offset {
        let Err(Error::Data(error)) = filter.apply(input) else { panic!("{input:X?} has a fault") };
        let lines = Vec::from_iter(output.split_str("\n"));
        assert_eq!(error.kind(), DataErrorKind::Encoding);
        assert_eq!(error.line(), lines.len() as u64);
        assert_eq!(error.column(), lines[lines.len() - 1].len() as u64 + 1);
        assert_eq!(error.offset(), offset as u64);
        assert!(error.to_string().contains(&format!("{:#04X}", input[offset])), "{error}");
    }
    check(&filter, input, &Outcome { output, fault: offset.map(|_| Fault::Somewhere) });
}

fn decodings() -> Vec<(&'static str, Invalid)> {
    let names = ["utf-8", "utf-16le", "utf-16be", "windows-1253"].into_iter().chain(EAST_ASIAN);
    let policies = [Invalid::Error, Invalid::Drop, Invalid::Replace];
    let all = names.flat_map(|name| policies.map(|invalid| (name, invalid)));
    all.chain([("utf-8", Invalid::Keep)]).collect()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_bytes_decode_as_whatwg_says(
        (name, invalid) in select(decodings()),
        input in joined(BYTES, 12),
    ) {
        check_decoding(name, invalid, &input);
    }
}

#[test]
fn a_long_input_decodes_alike_and_a_late_fault_has_its_place() {
    let text = large(&["a ", "\n", "α", "日本", "😀"].map(str::as_bytes), 1);
    for (name, invalid) in decodings() {
        let mut valid = encoder(name, Unmappable::Drop).apply(&text).unwrap();
        // The damage must come after the table of an East Asian encoding has been taken up.
        valid = valid.repeat(1 + usize::from(EAST_ASIAN.contains(&name)));
        let damage = large(BYTES, 2);
        check_decoding(name, invalid, &[&valid[..], &damage[..20_000]].concat());
    }
}

/// Only a long input gets the table of an East Asian encoding.
#[test]
fn every_valid_pair_of_bytes_decodes_alike_in_a_long_input() {
    for name in EAST_ASIAN.into_iter().filter(|&name| name != "iso-2022-jp") {
        let pairs = (0x80..=0xFF).flat_map(|lead| (0..=0xFF).map(move |trail| [lead, trail]));
        let is_valid = |pair: &[u8; 2]| !library(name).decode_without_bom_handling(pair).1;
        let valid = Vec::from_iter(pairs.filter(is_valid).flatten());
        let sparse = library(name).encode(&"a few 日本 ".repeat(2000)).0.into_owned();
        let long = [&valid.repeat(1 + 400_000 / valid.len())[..], &sparse, &valid[..200]].concat();
        check_decoding(name, Invalid::Error, &[&long[..], b"\xFF\xFF end"].concat());
    }
}

#[test]
fn stray_bytes_are_read_in_their_page_and_its_holes_are_invalid() {
    let text = Text::new().stray(encoding("windows-1253"));
    let input = b"\xCE\xB1\xE1\n\xE2\x82 \xAA!";
    let cases: [(Invalid, &[u8], _); 4] = [
        (Invalid::Error, b"", Some(Fault::Somewhere)),
        (Invalid::Drop, b"!", None),
        (Invalid::Replace, "\u{FFFD}!".as_bytes(), None),
        (Invalid::Keep, b"\xAA!", None),
    ];
    for (invalid, end, fault) in cases {
        let output = ["αα\nβ‚ ".as_bytes(), end].concat();
        check(&text.clone().invalid(invalid).compile().unwrap(), input, &Outcome { output, fault });
    }
}

/// As the library encodes, with each character that it lacks replaced first.
fn encoded(name: &str, unmappable: Unmappable, text: &str) -> Outcome {
    let mut mappable = String::new();
    let mut fault = None;
    for (at, c) in text.char_indices() {
        let is_lacking = library(name).encode(&c.to_string()).2;
        match unmappable {
            _ if !is_lacking => mappable.push(c),
            Unmappable::Drop => {}
            Unmappable::Ascii if !c.is_ascii() => mappable += &oracle::steps::ascii(c),
            Unmappable::Ascii | Unmappable::Replace => mappable.push('?'),
            _ => {
                fault = Some(Fault::At(at));
                break;
            }
        }
    }
    Outcome { output: library(name).encode(&mappable).0.into(), fault }
}

#[test]
fn a_character_that_an_encoding_lacks_follows_the_policy() {
    let short = "a日本\n中ɐ я\x1B한😀€\u{F000}日";
    let long = "Мир and 日本, ".repeat(700) + short;
    for name in EAST_ASIAN.into_iter().chain(["windows-1251"]) {
        for unmappable in
            [Unmappable::Error, Unmappable::Drop, Unmappable::Replace, Unmappable::Ascii]
        {
            for text in [short, &long, &("Мир\n".repeat(3000) + short)] {
                check(
                    &encoder(name, unmappable),
                    text.as_bytes(),
                    &encoded(name, unmappable, text),
                );
            }
        }
    }
}

#[test]
fn every_character_goes_to_wide_text_and_back() {
    let text: String = crate::harness::code_points().collect();
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let marked = [b"\xFF\xFE", &little[..]].concat();
    let utf32 =
        |order: fn(u32) -> [u8; 4]| Vec::from_iter(text.chars().map(u32::from).flat_map(order));
    for (name, bytes) in [
        ("utf-16le", little),
        ("utf-16be", big),
        ("utf-16", marked),
        ("utf-32be", utf32(u32::to_be_bytes)),
        ("utf-32", [&b"\xFF\xFE\0\0"[..], &utf32(u32::to_le_bytes)].concat()),
    ] {
        check(&decoder(name, Invalid::Error), &bytes, &Outcome::ok(text.clone().into()));
        check(&encoder(name, Unmappable::Error), text.as_bytes(), &Outcome::ok(bytes));
    }
}

#[test]
fn a_mark_is_written_once_even_for_no_text() {
    let filter = Text::new().bom(true).compile().unwrap();
    for (input, output) in [("", "\u{FEFF}"), ("\u{FEFF}a", "\u{FEFF}a")] {
        check(&filter, input.as_bytes(), &Outcome::ok(output.into()));
    }
}

#[test]
fn packed_formats_are_refused_by_name_but_not_text_that_starts_alike() {
    let refused: [(&str, &[u8]); 9] = [
        ("gzip", b"\x1F\x8B\x08\0"),
        ("bzip2", b"BZh91AY&SY\0"),
        ("xz", b"\xFD7zXZ\0\0"),
        ("zstd", b"\x28\xB5\x2F\xFD"),
        ("lz4", b"\x04\x22\x4D\x18"),
        ("zip", b"PK\x03\x04"),
        ("7z", b"7z\xBC\xAF\x27\x1C"),
        ("PNG", b"\x89PNG\r\n\x1A\n"),
        ("JPEG", b"\xFF\xD8\xFF\xE0"),
    ];
    let filter = decoder("latin1", Invalid::Drop);
    for (name, input) in refused {
        assert!(filter.apply(input).unwrap_err().to_string().contains(name), "{name}");
        check(&filter, input, &Outcome { output: Vec::new(), fault: Some(Fault::At(0)) });
    }
    for text in ["BZh", "BZh91AY&S", "BZh is a name", "PK", "PKW\n", "7z"] {
        check(&filter, text.as_bytes(), &Outcome::ok(text.into()));
    }
    check(&decoder("utf-16", Invalid::Error), b"\xFF\xFE\0\0", &Outcome::ok(vec![0]));
}
