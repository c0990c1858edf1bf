//! Parsing JSON to find the values of the members that are named. No tree is built: the state is
//! the brackets that are open, and what may come next.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use bstr::ByteSlice;
use memchr::memmem;

use super::{
    escapes::{self, Escape, needs_escape},
    paths::{Census, Paths, Place},
    tokens::{is_literal, is_number},
};
use crate::{
    encoding::Bom,
    fields::field::{Fault, Field, Progress, Reader, Spelling, Window},
    kernels::{JsonLandmarks, JsonLexer, Offsets},
    stream::{DataErrorKind, Problem},
    unicode::{display::Excerpt, utf8},
};

const MAX_DEPTH: usize = 1000;

#[derive(Clone)]
pub(super) struct StrictReader {
    lexer: JsonLexer,
    offsets: Offsets,
    /// How much of the window the lexer has had.
    lexed: usize,
    is_at_start: bool,
    parser: Parser,
    /// The start of a record, once a thread relies on it.
    shared_start: OnceLock<RecordStart>,
}

#[derive(Clone)]
struct Parser {
    paths: Arc<Paths>,
    census: Census,
    nesting: Nesting,
    open: Open,
    /// The offset of what is open: of the quote of a string, or the first byte of a token.
    start: usize,
    /// Whether there has been any value but an array.
    has_records: bool,
    record_start: RecordStart,
    /// A name without its escapes.
    name: Vec<u8>,
}

/// The state between two tokens.
#[derive(Clone, PartialEq, Eq)]
struct Nesting {
    /// The arrays and objects that are open, from the outermost.
    frames: Vec<Frame>,
    expects: Expects,
    /// The place of the value that is expected.
    place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Frame {
    is_object: bool,
    place: Place,
    /// The objects among the frames up to this one.
    objects: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expects {
    Value,
    ValueOrClose,
    Name,
    NameOrClose,
    Colon,
    CommaOrClose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Nothing,
    Token,
    String(Spelling),
}

/// The outermost object that has started a line, but for the first of its array. Later records are
/// likely to look the same: those of JSON Lines, and those of an array that is printed on lines.
#[derive(Clone)]
struct RecordStart {
    /// An LF, the indentation, and `{`. It is empty until there has been such an object.
    bytes: Vec<u8>,
    /// The state before it.
    nesting: Nesting,
}

impl StrictReader {
    pub(super) fn new(paths: Arc<Paths>) -> StrictReader {
        let nesting = Nesting { frames: Vec::new(), expects: Expects::Value, place: Place::ROOT };
        StrictReader {
            lexer: JsonLexer::new(JsonLandmarks::Structure),
            offsets: Offsets::default(),
            lexed: 0,
            is_at_start: true,
            parser: Parser {
                census: Census::new(&paths),
                paths,
                record_start: RecordStart { bytes: Vec::new(), nesting: nesting.clone() },
                nesting,
                open: Open::Nothing,
                start: 0,
                has_records: false,
                name: Vec::new(),
            },
            shared_start: OnceLock::new(),
        }
    }

    fn record_start(&self) -> &RecordStart {
        self.shared_start.get().unwrap_or(&self.parser.record_start)
    }

    fn parse(&mut self, window: Window<'_>, fields: &mut Vec<Field>) -> Result<(), Fault> {
        let Window { bytes, is_last, backend } = window;
        for block in bytes[self.lexed..].chunks(Offsets::BLOCK) {
            for &landmark in self.lexer.landmarks(backend, block, &mut self.offsets) {
                self.parser
                    .visit(bytes, self.lexed + usize::from(landmark), fields)
                    .map_err(|it| *it)?;
            }
            self.lexed += block.len();
        }
        if is_last { self.parser.end_source(bytes, fields).map_err(|it| *it) } else { Ok(()) }
    }
}

impl Reader for StrictReader {
    fn read(&mut self, window: Window<'_>, fields: &mut Vec<Field>) -> Progress {
        if self.is_at_start {
            let bom = Bom::Utf8.bytes();
            if !window.is_last && bom.starts_with(window.bytes) {
                return Progress::new(0, None);
            }
            self.lexed = if window.bytes.starts_with(bom) { bom.len() } else { 0 };
            self.is_at_start = false;
        }
        let fault = self.parse(window, fields).err();
        let end = fault.as_ref().map_or(window.bytes.len(), |fault| fault.offset);
        let finished = if self.parser.open == Open::Nothing { end } else { self.parser.start };
        if fault.is_none() {
            (self.lexed, self.parser.start) = (self.lexed - finished, 0);
        }
        Progress::new(finished, fault)
    }

    fn is_syntax(&self, byte: u8) -> bool {
        needs_escape(byte)
    }

    fn is_between_records(&self) -> bool {
        self.parser.nesting == self.record_start().nesting
    }

    /// Only the main reader can report a member that no record has, so there must be none.
    fn fork(&self) -> Option<Box<dyn Reader>> {
        if !self.parser.census.is_complete() {
            return None;
        }
        self.shared_start.get_or_init(|| self.parser.record_start.clone());
        Some(Box::new(self.clone()))
    }

    fn likely_records(&self, bytes: &[u8]) -> Option<Range<usize>> {
        let start = Some(&self.record_start().bytes).filter(|start| !start.is_empty())?;
        Some(memmem::find(bytes, start)? + 1..memmem::rfind(bytes, start)? + 1)
    }
}

/// A fault is rare, and a small result is faster.
type Parsed = Result<(), Box<Fault>>;

#[cold]
fn fault(offset: usize, kind: DataErrorKind, message: String) -> Parsed {
    Err(Box::new(Fault { offset, problem: Problem::new(kind, message) }))
}

#[cold]
fn not_json(offset: usize, reason: &str) -> Parsed {
    fault(offset, DataErrorKind::Syntax, format!("this is not JSON: {reason}"))
}

impl Parser {
    #[inline(always)]
    fn visit(&mut self, bytes: &[u8], at: usize, fields: &mut Vec<Field>) -> Parsed {
        use Expects::*;
        let byte = bytes[at];
        if let Open::String(spelling) = self.open {
            return match byte {
                b'"' => self.end_string(bytes, self.start + 1..at, spelling, fields),
                b'\\' => {
                    self.open = Open::String(Spelling::StringWithEscapes);
                    Ok(())
                }
                b'\n' | b'\r' => not_json(at, "the line ends inside a string"),
                _ => not_json(at, &format!("a string has {} without an escape", Excerpt(&[byte]))),
            };
        }
        if self.open == Open::Token {
            self.end_token(bytes, at, fields)?;
        }
        let is_in_object = || self.nesting.frames.last().is_some_and(|frame| frame.is_object);
        match (byte, self.nesting.expects) {
            (b'"', Value | ValueOrClose | Name | NameOrClose) => {
                (self.open, self.start) = (Open::String(Spelling::String), at);
            }
            (b':', Colon) => self.nesting.expects = Value,
            (b',', CommaOrClose) => {
                self.nesting.expects = if is_in_object() { Name } else { Value };
            }
            (b'{' | b'[', Value | ValueOrClose) => return self.open_frame(bytes, at),
            (b'}', NameOrClose | CommaOrClose) if is_in_object() => self.close_frame(),
            (b']', ValueOrClose | CommaOrClose) if !is_in_object() => self.close_frame(),
            (b' ' | b'\t' | b'\n' | b'\r', _) => {}
            _ if JsonLexer::starts_token(byte) => (self.open, self.start) = (Open::Token, at),
            _ => return self.unexpected(at, &Excerpt(&[byte]).to_string()),
        }
        Ok(())
    }

    #[inline(always)]
    fn end_string(
        &mut self,
        bytes: &[u8],
        span: Range<usize>,
        spelling: Spelling,
        fields: &mut Vec<Field>,
    ) -> Parsed {
        let string = &bytes[span.clone()];
        let has_escapes = spelling == Spelling::StringWithEscapes;
        if has_escapes {
            check_escapes(string, span.start)?;
        }
        self.open = Open::Nothing;
        if matches!(self.nesting.expects, Expects::Name | Expects::NameOrClose) {
            self.name_member(string, has_escapes);
        } else {
            if self.nesting.place.is_chosen {
                fields.push(Field::new(span, spelling));
            }
            self.has_records = true;
            self.end_value();
        }
        Ok(())
    }

    #[inline(always)]
    fn name_member(&mut self, name: &[u8], has_escapes: bool) {
        let object = *self.nesting.frames.last().expect("a name is in an object");
        self.nesting.expects = Expects::Colon;
        self.nesting.place = object.place;
        if !object.place.is_on_a_path() && self.census.is_complete() {
            return;
        }
        let name = if has_escapes { unescape(name, &mut self.name) } else { name };
        self.nesting.place = self.paths.member(object.place, name);
        if !self.census.is_complete() {
            self.census.note(name, usize::from(object.objects) - 1, self.nesting.place);
        }
    }

    fn end_token(&mut self, bytes: &[u8], end: usize, fields: &mut Vec<Field>) -> Parsed {
        let token = &bytes[self.start..end];
        let is_number = is_number(token);
        let is_expected = matches!(self.nesting.expects, Expects::Value | Expects::ValueOrClose);
        if !is_expected || !(is_number || is_literal(token)) {
            return self.unexpected(self.start, &Excerpt(token).to_string());
        }
        if is_number && self.nesting.place.is_chosen {
            fields.push(Field::new(self.start..end, Spelling::Number));
        }
        (self.open, self.has_records) = (Open::Nothing, true);
        self.end_value();
        Ok(())
    }

    /// Any number of values may follow each other at the top, as in JSON Lines.
    #[inline(always)]
    fn end_value(&mut self) {
        (self.nesting.expects, self.nesting.place) = match self.nesting.frames.last() {
            Some(frame) => (Expects::CommaOrClose, frame.place),
            None => (Expects::Value, Place::ROOT),
        };
    }

    #[inline(always)]
    fn open_frame(&mut self, bytes: &[u8], at: usize) -> Parsed {
        let (depth, is_object) = (self.nesting.frames.len(), bytes[at] == b'{');
        if depth == MAX_DEPTH {
            let message = format!("the arrays and objects are nested more than {MAX_DEPTH} deep");
            return fault(at, DataErrorKind::Limit, message);
        }
        let known = &self.record_start;
        if is_object && (known.bytes.is_empty() || depth < known.nesting.frames.len()) {
            self.note_record_start(&bytes[..=at]);
        }
        let Nesting { frames, expects, place } = &mut self.nesting;
        let objects = frames.last().map_or(0, |outer| outer.objects) + u16::from(is_object);
        frames.push(Frame { is_object, place: *place, objects });
        *expects = if is_object { Expects::NameOrClose } else { Expects::ValueOrClose };
        self.has_records |= is_object;
        Ok(())
    }

    /// `bytes` end with the `{` of an object.
    fn note_record_start(&mut self, bytes: &[u8]) {
        let before = &bytes[..bytes.len() - 1];
        if let Some(last) = before.rfind_not_byteset(" \t")
            && before[last] == b'\n'
            && self.has_records
            && self.nesting.expects == Expects::Value
        {
            let nesting = self.nesting.clone();
            self.record_start = RecordStart { bytes: bytes[last..].to_vec(), nesting };
        }
    }

    #[inline(always)]
    fn close_frame(&mut self) {
        self.nesting.frames.pop();
        self.end_value();
    }

    fn end_source(&mut self, bytes: &[u8], fields: &mut Vec<Field>) -> Parsed {
        match self.open {
            Open::String(_) => return not_json(bytes.len(), "the input ends inside a string"),
            Open::Token => self.end_token(bytes, bytes.len(), fields)?,
            Open::Nothing => {}
        }
        if !self.nesting.frames.is_empty() {
            return self.unexpected(bytes.len(), "the end of the input");
        }
        match self.census.problem(&self.paths).filter(|_| self.has_records) {
            Some(problem) => Err(Box::new(Fault { offset: bytes.len(), problem })),
            None => Ok(()),
        }
    }

    #[cold]
    fn unexpected(&self, offset: usize, found: &str) -> Parsed {
        let is_in_object = self.nesting.frames.last().is_some_and(|frame| frame.is_object);
        let expected = match self.nesting.expects {
            Expects::Value => "a value",
            Expects::ValueOrClose => "a value or ']'",
            Expects::Name => "a name in double quotes",
            Expects::NameOrClose => "a name in double quotes or '}'",
            Expects::Colon => "':'",
            Expects::CommaOrClose if is_in_object => "',' or '}'",
            Expects::CommaOrClose => "',' or ']'",
        };
        not_json(offset, &format!("found {found}, expected {expected}"))
    }
}

/// `string` starts at `offset` in the window.
fn check_escapes(string: &[u8], offset: usize) -> Parsed {
    let Some((place, _)) = escapes::find(string).find(|&(_, escape)| escape == Escape::Invalid)
    else {
        return Ok(());
    };
    let next = utf8::first_char(&string[place.end..]);
    let reason = match next {
        b"u" => r"'\u' needs four hexadecimal digits".to_owned(),
        _ => format!("{} is no escape", Excerpt(&[b"\\", next].concat())),
    };
    not_json(offset + place.start, &reason)
}

fn unescape<'a>(string: &[u8], text: &'a mut Vec<u8>) -> &'a [u8] {
    text.clear();
    let mut at = 0;
    for (place, escape) in escapes::find(string) {
        if let Escape::Char(character) = escape {
            text.extend_from_slice(&string[at..place.start]);
            text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            at = place.end;
        }
    }
    text.extend_from_slice(&string[at..]);
    text
}
