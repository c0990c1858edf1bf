//! What `scan` should find, for the encodings that `encoding_rs` has.

use std::collections::BTreeMap;

use encoding_rs::{DecoderResult, Encoding};
use xlat::scan::{Occurrences, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Invalid(u8),
    Char(char),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Findings {
    pub bytes: u64,
    pub bom: Option<String>,
    /// LF, CRLF and CR.
    pub line_ends: [u64; 3],
    /// The count, the line and the column of each, in order.
    pub items: Vec<(Item, [u64; 3])>,
}

impl From<Report> for Findings {
    fn from(report: Report) -> Findings {
        let figures = |found: Occurrences| [found.count, found.line, found.column];
        let bytes =
            report.invalid_bytes().map(|(byte, found)| (Item::Invalid(byte), figures(found)));
        let chars = report.chars().map(|(c, found)| (Item::Char(c), figures(found)));
        let ends = report.line_ends();
        Findings {
            bytes: report.bytes(),
            bom: report.bom().map(|encoding| encoding.to_string()),
            line_ends: [ends.lf, ends.crlf, ends.cr],
            items: bytes.chain(chars).collect(),
        }
    }
}

pub fn scan(encoding: &'static Encoding, all: bool, input: &[u8]) -> Findings {
    scan_as(encoding, all, false, input)
}

pub fn scan_as(encoding: &'static Encoding, all: bool, is_json: bool, input: &[u8]) -> Findings {
    let (bom, items) = match (super::decoding::utf32(encoding, input), Encoding::for_bom(input)) {
        (Some((name, units)), _) => {
            let items = |unit: Result<char, &[u8]>| match unit {
                Ok(character) => vec![Item::Char(character)],
                Err(bytes) => bytes.iter().copied().map(Item::Invalid).collect(),
            };
            (Some(name.to_owned()), units.into_iter().flat_map(items).collect())
        }
        (None, Some((marked, len))) => {
            (Some(marked.name().to_lowercase()), decode(marked, &input[len..]))
        }
        (None, None) => (None, decode(encoding, input)),
    };

    let mut found = BTreeMap::new();
    let (mut line, mut column) = (1, 1);
    let mut rest = &items[..];
    let mut is_escaped = false;
    while let Some(&first) = rest.first() {
        let escape = counted_escape(rest).filter(|_| is_json && !is_escaped);
        let (item, len) =
            escape.map_or((first, 1), |(character, len)| (Item::Char(character), len));
        rest = &rest[len..];
        is_escaped = item == Item::Char('\\') && !is_escaped;
        if all || !matches!(item, Item::Char(' '..='~' | '\t' | '\n' | '\r')) {
            found.entry(item).or_insert([0, line, column])[0] += 1;
        }
        match item {
            _ if len > 1 => column += len as u64,
            Item::Char('\n') => (line, column) = (line + 1, 1),
            Item::Char(character) => column += character.len_utf8() as u64,
            Item::Invalid(_) => column += 1,
        }
    }
    let count = |text: &str| {
        let wanted = Vec::from_iter(text.chars().map(Item::Char));
        items.windows(wanted.len()).filter(|&window| window == wanted).count() as u64
    };
    let crlf = count("\r\n");
    Findings {
        bytes: input.len() as u64,
        bom,
        line_ends: [count("\n") - crlf, crlf, count("\r") - crlf],
        items: found.into_iter().collect(),
    }
}

/// The character and the length of an escape of JSON that counts as its character.
fn counted_escape(items: &[Item]) -> Option<(char, usize)> {
    let as_char =
        |item: &Item| if let Item::Char(character) = item { Some(*character) } else { None };
    let start: String = items.iter().take(12).map_while(as_char).collect();
    [2, 6, 12].into_iter().filter(|_| start.starts_with('\\')).find_map(|len| {
        let character: char = serde_json::from_str(&format!("\"{}\"", start.get(..len)?)).ok()?;
        (!matches!(character, ' '..='~' | '\t' | '\n' | '\r')).then_some((character, len))
    })
}

fn decode(encoding: &'static Encoding, input: &[u8]) -> Vec<Item> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut items = Vec::new();
    let mut text = String::with_capacity(1024);
    let mut at = 0;
    loop {
        let (result, read) =
            decoder.decode_to_string_without_replacement(&input[at..], &mut text, true);
        items.extend(text.drain(..).map(Item::Char));
        at += read;
        match result {
            DecoderResult::InputEmpty => return items,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(len, read_after) => {
                let end = at - usize::from(read_after);
                items.extend(input[end - usize::from(len)..end].iter().copied().map(Item::Invalid));
            }
        }
    }
}
