//! Decoding a JSON string for a filter, and escaping its result in the style that the string had.
//!
//! An escape that stands for no character stays where it is. The stretches before and after it are
//! pieces of their own.

use std::{collections::HashMap, mem, ops::Range};

use foldhash::fast::RandomState;

use super::{
    escapes::{self, Escape, SHORT, needs_escape},
    rules::{EscapeRule, JsonRules},
    tokens::is_number,
};
use crate::{
    decode::OnInvalid,
    fields::batch::{Gatherer, Piece},
    kernels::{Advance, Splicer},
    repair::{UnicodeEscapes, unicode_escapes::UNIT_LEN},
    stream::{Error, Output},
    unicode::utf8,
};

/// What an escape is to the text of its string.
enum Role {
    Char(char),
    /// It stays, and parts two pieces.
    Stays,
    Dropped,
}

#[inline(always)]
fn role(escape: Escape, rules: &JsonRules) -> Role {
    match (escape, rules.invalid) {
        _ if rules.escapes == EscapeRule::Skip => Role::Stays,
        (Escape::Char(character), _) => Role::Char(character),
        (Escape::LoneSurrogate, OnInvalid::Drop) => Role::Dropped,
        (Escape::LoneSurrogate, OnInvalid::Replace) => Role::Char(char::REPLACEMENT_CHARACTER),
        (Escape::LoneSurrogate | Escape::Invalid, _) => Role::Stays,
    }
}

/// Adds the text of the string at `span` of `window`, and returns the number of its pieces.
pub(crate) fn gather(
    window: &[u8],
    span: Range<usize>,
    rules: &JsonRules,
    gatherer: &mut Gatherer<'_>,
) -> usize {
    let (mut at, mut piece_count) = (span.start, 1);
    for (place, escape) in escapes::find(&window[span.clone()]) {
        gatherer.copy(window, at..span.start + place.start);
        at = span.start + place.end;
        match role(escape, rules) {
            Role::Char(character) => gatherer.push(character),
            Role::Dropped => {}
            Role::Stays => {
                gatherer.end_piece();
                piece_count += 1;
            }
        }
    }
    gatherer.copy(window, at..span.end);
    gatherer.end_piece();
    piece_count
}

/// So many bytes are tested, or copied, at once.
const GROUP: usize = 16;

/// Writes the results of strings. It keeps the style of the current one.
#[derive(Default)]
pub(crate) struct StringWriter {
    /// Where the string first has each character that it spells otherwise than by default.
    spellings: HashMap<char, Range<usize>, RandomState>,
    /// A bit for each of those that is ASCII.
    spelled_ascii: u128,
    /// Whether a character beyond ASCII is escaped by default.
    escapes_beyond_ascii: bool,
    /// The escapes that part the pieces.
    staying: Vec<Range<usize>>,
}

impl StringWriter {
    /// `string` is what stands between the quotes, and its `pieces` are from [`gather`].
    pub(crate) fn write<'a>(
        &mut self,
        string: &[u8],
        pieces: impl Iterator<Item = Piece<'a>> + Clone,
        rules: &JsonRules,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let has_changed = pieces.clone().any(Piece::has_changed);
        if !has_changed && rules.keeps_escapes() {
            return out.put_all(string);
        }
        let loses_escapes = self.learn_style(string, rules);
        if !has_changed && !loses_escapes {
            return out.put_all(string);
        }
        for (index, piece) in pieces.enumerate() {
            self.write_text(piece.result, string, out)?;
            if let Some(place) = self.staying.get(index) {
                out.put(&string[place.clone()])?;
            }
        }
        Ok(())
    }

    /// A result that is no number becomes a string.
    pub(crate) fn write_number(
        &mut self,
        number: Piece<'_>,
        rules: &JsonRules,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        if is_number(number.result) {
            return out.put_all(number.result);
        }
        self.learn_style(b"", rules);
        out.put(b"\"")?;
        self.write_text(number.result, b"", out)?;
        out.put(b"\"")
    }

    /// Returns whether the rules take any escape out of `string`.
    fn learn_style(&mut self, string: &[u8], rules: &JsonRules) -> bool {
        self.spellings.clear();
        self.staying.clear();
        self.spelled_ascii = 0;
        let drops_unicode = rules.escapes == EscapeRule::DropUnicode;
        let may_escape_all = string.is_ascii() && !drops_unicode;
        let (mut has_escape_beyond_ascii, mut loses_escapes) = (false, false);
        for (place, escape) in escapes::find(string) {
            match (escape, role(escape, rules)) {
                (Escape::Char(character), Role::Char(_)) => {
                    has_escape_beyond_ascii |= !character.is_ascii();
                    let spelling = &string[place.clone()];
                    if drops_unicode && UnicodeEscapes::decodes(character) {
                        loses_escapes = true;
                    } else if !is_default(character, spelling, may_escape_all) {
                        self.add_spelling(character, place);
                    }
                }
                (_, role) => {
                    has_escape_beyond_ascii |= escape == Escape::LoneSurrogate;
                    match role {
                        Role::Stays => self.staying.push(place),
                        Role::Char(_) | Role::Dropped => loses_escapes = true,
                    }
                }
            }
        }
        // A string that is no JSON may have a tab as it is.
        if string.iter().fold(false, |any, &byte| any | (byte < b' ')) {
            for (at, &control) in string.iter().enumerate().filter(|&(_, &byte)| byte < b' ') {
                self.add_spelling(control.into(), at..at + 1);
            }
        }
        self.escapes_beyond_ascii = may_escape_all && has_escape_beyond_ascii;
        loses_escapes
    }

    fn add_spelling(&mut self, character: char, place: Range<usize>) {
        self.spellings.entry(character).or_insert(place);
        self.spelled_ascii |= 1_u128.checked_shl(character.into()).unwrap_or(0);
    }

    fn write_text(&self, text: &[u8], string: &[u8], out: &mut Output<'_>) -> Result<(), Error> {
        const BLOCK: usize = 1024;
        for block in utf8::blocks(text, BLOCK) {
            let len = self.escape(block, string, out.room(UNIT_LEN * BLOCK)?);
            out.commit(len);
        }
        Ok(())
    }

    /// Writes `text` to `room`, and returns its length there.
    #[inline]
    fn escape(&self, text: &[u8], string: &[u8], room: &mut [u8]) -> usize {
        let mut splicer = Splicer::<GROUP>::new(text, room, Advance::default());
        let mut at = 0;
        loop {
            at += self.plain_len(&text[at..]);
            if at == text.len() {
                splicer.finish(at);
                return splicer.done().written;
            }
            let Some(character) = utf8::decode(&text[at..]) else {
                at += 1;
                continue;
            };
            splicer.copy_gap(at);
            let len = character.len_utf8();
            match self.spellings.get(&character) {
                Some(place) => splicer.replace_by_prefix(len, &string[place.clone()], place.len()),
                None if character.is_ascii() || self.escapes_beyond_ascii => {
                    write_escape(character, &mut splicer);
                }
                None => {}
            }
            at += len;
        }
    }

    /// How many bytes at the start of `text` surely stay as they are.
    #[inline(always)]
    fn plain_len(&self, text: &[u8]) -> usize {
        let minds_beyond_ascii = self.escapes_beyond_ascii || !self.spellings.is_empty();
        let is_special = |byte: u8| needs_escape(byte) | (minds_beyond_ascii & !byte.is_ascii());
        let is_spelled = |byte: u8| byte.is_ascii() && self.spelled_ascii >> byte & 1 == 1;
        if text.first().is_some_and(|&first| is_special(first)) {
            return 0;
        }
        // The test of a whole group is compiled to vectors.
        let is_plain = |group: &&[u8; GROUP]| {
            self.spelled_ascii == 0
                && !group.iter().fold(false, |any, &byte| any | is_special(byte))
        };
        let len = GROUP * text.as_chunks().0.iter().take_while(is_plain).count();
        len + text[len..].iter().take_while(|&&byte| !is_special(byte) && !is_spelled(byte)).count()
    }
}

/// Whether `character` gets this escape anyway, where all beyond ASCII may or may not be escaped.
#[inline(always)]
fn is_default(character: char, spelling: &[u8], escapes_all: bool) -> bool {
    match u8::try_from(character) {
        Ok(byte) if byte.is_ascii() => needs_escape(byte) && spelling.len() < UNIT_LEN,
        _ => {
            escapes_all && !spelling.iter().fold(false, |any, byte| any | byte.is_ascii_uppercase())
        }
    }
}

/// Puts the shortest escape, in lower case, in the place of `character`.
#[inline(always)]
fn write_escape(character: char, splicer: &mut Splicer<'_, GROUP>) {
    if character.is_ascii()
        && let Some(&(sign, _)) = SHORT.iter().find(|&&(_, meaning)| meaning == character)
    {
        return splicer.replace_by_word(1, [b'\\', sign], 2);
    }
    let mut unreplaced_len = character.len_utf8();
    for &unit in &*character.encode_utf16(&mut [0; 2]) {
        let [a, b, c, d] =
            [12, 8, 4, 0].map(|shift| b"0123456789abcdef"[usize::from(unit >> shift & 15)]);
        splicer.replace_by_word(
            mem::take(&mut unreplaced_len),
            [b'\\', b'u', a, b, c, d],
            UNIT_LEN,
        );
    }
}
