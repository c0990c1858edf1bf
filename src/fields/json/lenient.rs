//! Finding every string of JSON, and the gaps between them. Nothing is validated, and a line end
//! ends a string, so that comments and faults do no harm.

use std::ops::Range;

use super::{
    escapes::needs_escape,
    rules::JsonRules,
    tokens::{is_literal, is_number},
};
use crate::{
    fields::field::{Field, Progress, Reader, Spelling, Window},
    kernels::{JsonLandmarks, JsonLexer, Offsets},
};

#[derive(Clone)]
pub(super) struct LenientReader {
    lexer: JsonLexer,
    offsets: Offsets,
    /// How much of the window the lexer has had.
    lexed: usize,
    cutter: Cutter,
}

/// Cuts a window into fields at the landmarks of the lexer.
#[derive(Clone, Copy)]
struct Cutter {
    has_number_fields: bool,
    has_literal_fields: bool,
    ignores_strings: bool,
    open: Open,
    /// The offset of what is open: of the quote of a string, or the first byte of a token.
    start: usize,
    gap_start: usize,
    /// Whether an earlier window has had the start of the gap.
    continues_gap: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Nothing,
    Token,
    String(Spelling),
}

impl LenientReader {
    pub(super) fn new(rules: &JsonRules) -> LenientReader {
        let JsonRules { has_number_fields, ignores_strings, .. } = *rules;
        let has_literal_fields = rules.literal_results.is_some();
        let has_tokens = has_number_fields || has_literal_fields;
        LenientReader {
            lexer: JsonLexer::new(if has_tokens {
                JsonLandmarks::Tokens
            } else {
                JsonLandmarks::Strings
            }),
            offsets: Offsets::default(),
            lexed: 0,
            cutter: Cutter {
                has_number_fields,
                has_literal_fields,
                ignores_strings,
                open: Open::Nothing,
                start: 0,
                gap_start: 0,
                continues_gap: false,
            },
        }
    }
}

impl Cutter {
    #[inline(always)]
    fn visit(&mut self, bytes: &[u8], at: usize, fields: &mut Vec<Field>) {
        let byte = bytes[at];
        if let Open::String(spelling) = self.open {
            if byte == b'\\' {
                self.open = Open::String(Spelling::StringWithEscapes);
                return;
            }
            return self.end_string(at, byte == b'"', spelling, fields);
        }
        if self.open == Open::Token {
            self.end_token(bytes, at, fields);
        }
        if byte == b'"' {
            (self.open, self.start) = (Open::String(Spelling::String), at);
        } else if JsonLexer::starts_token(byte) {
            (self.open, self.start) = (Open::Token, at);
        }
    }

    #[inline(always)]
    fn end_string(
        &mut self,
        end: usize,
        is_closed: bool,
        spelling: Spelling,
        fields: &mut Vec<Field>,
    ) {
        self.open = Open::Nothing;
        if !self.ignores_strings || spelling == Spelling::StringWithEscapes {
            self.end_gap(self.start, fields);
            fields.push(Field::new(self.start + 1..end, spelling));
            self.gap_start = end + usize::from(is_closed);
        }
    }

    /// A token that is no field is part of its gap.
    #[inline]
    fn end_token(&mut self, bytes: &[u8], end: usize, fields: &mut Vec<Field>) {
        self.open = Open::Nothing;
        let spelling = match &bytes[self.start..end] {
            token if self.has_number_fields && is_number(token) => Spelling::Number,
            token if self.has_literal_fields && is_literal(token) => Spelling::Literal,
            _ => return,
        };
        self.end_gap(self.start, fields);
        fields.push(Field::new(self.start..end, spelling));
        self.gap_start = end;
    }

    #[inline(always)]
    fn end_gap(&mut self, end: usize, fields: &mut Vec<Field>) {
        if std::mem::take(&mut self.continues_gap) || self.gap_start < end {
            fields.push(Field::new(self.gap_start..end, Spelling::Gap));
        }
    }

    fn end_source(&mut self, bytes: &[u8], fields: &mut Vec<Field>) {
        match self.open {
            Open::String(spelling) => self.end_string(bytes.len(), false, spelling, fields),
            Open::Token => self.end_token(bytes, bytes.len(), fields),
            Open::Nothing => {}
        }
        self.end_gap(bytes.len(), fields);
    }

    /// Returns how much of a window of `len` bytes is finished.
    fn end_window(&mut self, len: usize, fields: &mut Vec<Field>) -> usize {
        let finished = if self.open == Open::Nothing { len } else { self.start };
        if self.gap_start < finished {
            fields.push(Field::new(self.gap_start..finished, Spelling::OpenGap));
            self.continues_gap = true;
        }
        (self.start, self.gap_start) = (0, 0);
        finished
    }
}

impl Reader for LenientReader {
    fn read(&mut self, window: Window<'_>, fields: &mut Vec<Field>) -> Progress {
        let Window { bytes, is_last, backend } = window;
        let mut cutter = self.cutter;
        for block in bytes[self.lexed..].chunks(Offsets::BLOCK) {
            for &landmark in self.lexer.landmarks(backend, block, &mut self.offsets) {
                cutter.visit(bytes, self.lexed + usize::from(landmark), fields);
            }
            self.lexed += block.len();
        }
        let finished = if is_last {
            cutter.end_source(bytes, fields);
            bytes.len()
        } else {
            cutter.end_window(bytes.len(), fields)
        };
        self.cutter = cutter;
        self.lexed -= finished;
        Progress::new(finished, None)
    }

    fn is_syntax(&self, byte: u8) -> bool {
        needs_escape(byte)
    }

    /// A line end ends whatever is open.
    fn is_between_records(&self) -> bool {
        true
    }

    fn fork(&self) -> Option<Box<dyn Reader>> {
        Some(Box::new(self.clone()))
    }

    fn likely_records(&self, _bytes: &[u8]) -> Option<Range<usize>> {
        None
    }
}
