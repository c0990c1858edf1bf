//! A report as one line of JSON.
//!
//! It is written here, and not by `serde_json`, because that leaves DEL, the C1 controls and the
//! marks of direction as they are, and a terminal would obey them.

use std::{
    fmt::{self, Display, Write as _},
    io::{self, Write},
};

use super::{character, summary::Summary};
use crate::{
    cli::{files::input::Input, packed::packer::Packer},
    probe::guess::{Guess, Reach, Stray},
    scan::{LineEnds, Occurrences},
};

pub(super) fn write(input: &Input, summary: &Summary<'_>, out: &mut dyn Write) -> io::Result<()> {
    let Summary { report, guess, packer, .. } = *summary;
    let file = input.path().map_or("-".into(), |path| path.to_string_lossy());
    let bom = report.bom().map(|encoding| encoding.to_string());
    let format = packer.map(Packer::name).or(report.format());
    let LineEnds { lf, crlf, cr } = report.line_ends();
    write!(out, r#"{{"file": {}, "bytes": {}, "#, JsonString(&file), report.bytes())?;
    write!(out, r#""bom": {}, "format": {}, "#, OrNull(bom.as_deref()), OrNull(format))?;
    write!(out, r#""guess": {}, "#, GuessOrNull(guess))?;
    write!(out, r#""line_ends": {{"lf": {lf}, "crlf": {crlf}, "cr": {cr}}}, "#)?;
    write!(out, r#""garbled": {}, "#, LinesOrNull(report.garbled()))?;
    write!(out, r#""escape_codes": {}, "#, LinesOrNull(report.escape_codes()))?;
    if report.is_json {
        write!(out, r#""lone_surrogates": {}, "#, LinesOrNull(report.lone_surrogates()))?;
    }
    write!(out, r#""invalid": ["#)?;
    for (index, (byte, found)) in report.invalid_bytes().enumerate() {
        write!(out, r#"{}{{"byte": {byte}, {}}}"#, separator(index), Fields(found))?;
    }
    write!(out, r#"], "chars": ["#)?;
    for (index, (character, found)) in report.chars().enumerate() {
        write!(
            out,
            r#"{}{{"code": {}, "char": {}, "name": {}, {}}}"#,
            separator(index),
            u32::from(character),
            JsonString(character.encode_utf8(&mut [0; 4])),
            OrNull(character::name(character).as_deref()),
            Fields(found)
        )?;
    }
    writeln!(out, "]}}")
}

/// What stands before the element at `index` of an array.
fn separator(index: usize) -> &'static str {
    if index == 0 { "" } else { ", " }
}

struct GuessOrNull<'a>(Option<&'a Guess>);

impl Display for GuessOrNull<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some([best, others @ ..]) = self.0.map(Guess::candidates) else {
            return f.write_str("null");
        };
        write!(f, r#"{{"encoding": "{}", "#, best.encoding())?;
        if let Some(Stray { page, reach }) = best.reading.stray {
            write!(f, r#""stray": "{page}", "stray_lines": {}, "#, reach == Reach::Line)?;
        }
        write!(f, r#""sure": {}, "others": ["#, self.0.and_then(Guess::sure).is_some())?;
        let mut names = Vec::from_iter(others.iter().map(|other| other.reading.legacy_encoding()));
        names.retain(|&name| name != best.reading.legacy_encoding());
        names.dedup();
        for (index, name) in names.into_iter().enumerate() {
            write!(f, r#"{}"{name}""#, separator(index))?;
        }
        f.write_str("]}")
    }
}

struct LinesOrNull(Option<Occurrences>);

impl Display for LinesOrNull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(Occurrences { count, line, .. }) => {
                write!(f, r#"{{"count": {count}, "line": {line}}}"#)
            }
            None => f.write_str("null"),
        }
    }
}

struct Fields(Occurrences);

impl Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Occurrences { count, line, column } = self.0;
        write!(f, r#""count": {count}, "line": {line}, "column": {column}"#)
    }
}

/// A string, in which all that cannot be seen is escaped.
struct JsonString<'a>(&'a str);

impl Display for JsonString<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            if matches!(character, '"' | '\\') {
                write!(f, "\\{character}")?;
            } else if character == ' ' || character::is_visible(character) {
                f.write_char(character)?;
            } else {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    write!(f, "\\u{unit:04x}")?;
                }
            }
        }
        f.write_char('"')
    }
}

struct OrNull<'a>(Option<&'a str>);

impl Display for OrNull<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(text) => JsonString(text).fmt(f),
            None => f.write_str("null"),
        }
    }
}
