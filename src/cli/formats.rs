//! Choosing how `text` and `map` take each input: by the fields of a format, or as plain text.
//!
//! The name and the start of an input say what it is. But a table may be about the syntax of that
//! format, as `--pair ';' ,` is, or may be escaped for it already. So the command has a say too.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Error, Result};

use crate::{
    decode::stage::readable_as_ascii,
    encoding::{Encoding, Unmappable},
    engine::strings::{Pair, Pairs},
    fields::{
        Fields, Format,
        csv::head::{HeadSearch, MAX_HEAD_LEN},
        delimiter::DelimiterByte,
    },
    map::Builtin,
    probe::{self, Opening},
    text::Step,
    unicode::{display::Excerpt, utf8},
};

/// What the options say of the fields of any input.
pub(crate) struct FormatChoice {
    /// `None` is `auto`.
    format: Option<Format>,
    names: Vec<String>,
    delimiter: Option<DelimiterByte>,
    edits: Edits,
    /// What the edits have said of each syntax so far. That walks every table, so it is not done
    /// again for each input.
    verdicts: Mutex<Vec<(Syntax, Result<Taken, String>)>>,
}

/// What a command does to a text.
#[derive(Default)]
pub(crate) struct Edits {
    pub(crate) steps: Vec<Step>,
    pub(crate) tables: Vec<Arc<Pairs>>,
    /// The pairs of `--builtin quotes` count as the step, and not as part of a table.
    pub(crate) has_builtin_quotes: bool,
    pub(crate) matches_words: bool,
    pub(crate) ignores_case: bool,
    /// Under `--count`, no value is written.
    pub(crate) only_counts: bool,
    pub(crate) unmappable: Unmappable,
}

/// The first bytes of an input.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub(super) name: Option<&'a Path>,
    pub(super) bytes: &'a [u8],
    pub(super) is_all: bool,
    /// That of an input with no byte order mark.
    pub(super) encoding: Encoding,
}

/// How an input is taken.
#[derive(Clone, Copy)]
pub(super) enum Taken {
    AsText,
    ByFields(Format),
}

impl FormatChoice {
    pub(super) fn new(
        format: Option<Format>,
        names: Vec<String>,
        delimiter: Option<DelimiterByte>,
        edits: Edits,
    ) -> FormatChoice {
        FormatChoice { format, names, delimiter, edits, verdicts: Mutex::default() }
    }

    /// Whether the options ask for fields, whatever an input is.
    pub(super) fn names_fields(&self) -> bool {
        self.format.is_some() || !self.names.is_empty()
    }

    fn take(&self, syntax: Syntax) -> Result<Taken> {
        let mut verdicts = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        let index = verdicts.iter().position(|(known, _)| *known == syntax).unwrap_or_else(|| {
            verdicts.push((syntax, self.edits.take(syntax)));
            verdicts.len() - 1
        });
        verdicts[index].1.clone().map_err(Error::msg)
    }

    pub(super) fn fields(&self, format: Format) -> Fields {
        Fields { format, names: self.names.clone(), delimiter: self.delimiter }
    }

    /// `None` if it takes more of the input to tell.
    pub(super) fn choose(&self, start: Start<'_>) -> Option<Result<Taken>> {
        let by_name = start.name.and_then(Format::by_name);
        let is_named = !self.names.is_empty();
        match (self.format, by_name) {
            (Some(format), _) => return Some(Ok(Taken::ByFields(format))),
            // The first column of TSV may well be JSON.
            (None, Some(Format::Tsv)) if is_named && self.delimiter.is_none() => {
                return Some(Ok(Taken::ByFields(Format::Tsv)));
            }
            (None, _) => {}
        }
        let is_all = start.is_all || start.bytes.len() >= MAX_HEAD_LEN;
        let text = &*readable_as_ascii(start.bytes, start.encoding);
        let opening = Opening::of(text);
        if !is_all && (opening == Opening::Undecided || probe::may_become_bom(start.bytes)) {
            return None;
        }
        let implied = (is_named || self.delimiter.is_some()).then_some(Format::Csv);
        Some(match Format::of(by_name, opening).or(implied) {
            None => Ok(Taken::AsText),
            Some(format) if is_named => Ok(Taken::ByFields(format)),
            Some(Format::Json) => self.take(Syntax::Json),
            Some(_) => match HeadSearch::new(&self.fields(Format::Csv)).find(text, is_all)? {
                Ok(head) if head.has_syntax => self.take(Syntax::Csv(head.delimiter)),
                _ => Ok(Taken::AsText),
            },
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Csv(DelimiterByte),
    Json,
}

impl Syntax {
    /// A delimiter in a table of whole words is meant as text, as in `Smith, Ann`.
    fn is_in_value(self, byte: u8, matches_words: bool) -> bool {
        match self {
            Syntax::Csv(_) if matches_words => byte == b'"',
            Syntax::Csv(delimiter) => [b'"', delimiter.byte(), b'\n', b'\r'].contains(&byte),
            Syntax::Json => byte == b'"' || byte == b'\\',
        }
    }

    fn is_in_key(self, byte: u8, matches_words: bool) -> bool {
        let is_layout = self == Syntax::Json && !matches_words && b"\t\n\r".contains(&byte);
        is_layout || self.is_in_value(byte, matches_words)
    }
}

impl Edits {
    fn pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        let is_step = |pair: &Pair<'_>| {
            let quote = utf8::decode(pair.key).filter(|quote| quote.len_utf8() == pair.key.len());
            quote.and_then(Builtin::straight_quote).is_some_and(|it| it.as_bytes() == pair.value)
        };
        let pairs = self.tables.iter().flat_map(|table| table.iter());
        pairs.filter(move |pair| !(self.has_builtin_quotes && is_step(pair)))
    }

    /// The steps that act on what fields say.
    fn steps(&self) -> impl Iterator<Item = Step> {
        let spells_unmappable = self.unmappable == Unmappable::Ascii;
        let implied = [
            self.has_builtin_quotes.then_some(Step::Quotes),
            spells_unmappable.then_some(Step::Ascii),
        ];
        let own = self.steps.iter().copied().filter(|step| !step.is_for_line_ends());
        own.chain(implied.into_iter().flatten())
    }

    /// Whether it only permutes bytes, and so can be undone, whatever it does to the syntax.
    fn is_permutation_table(&self) -> bool {
        let (mut is_key, mut is_value) = ([false; 256], [false; 256]);
        let is_byte_to_byte = self.pairs().all(|pair| {
            let (&[key], &[value]) = (pair.key, pair.value) else { return false };
            (is_key[usize::from(key)], is_value[usize::from(value)]) = (true, true);
            true
        });
        self.steps.is_empty() && !self.ignores_case && is_byte_to_byte && is_key == is_value
    }

    /// The error is the message of a stop.
    fn take(&self, syntax: Syntax) -> Result<Taken, String> {
        let words = self.matches_words;
        let in_value = |byte: &u8| syntax.is_in_value(*byte, words);
        let in_key = |byte: &u8| syntax.is_in_key(*byte, words);
        let value_with_syntax =
            || self.pairs().map(|it| it.value).find(|it| it.iter().any(in_value));
        if !words {
            let is_one_table = self.steps().next().is_none()
                && self.tables.len() == 1
                && self.pairs().next().is_some();
            let is_about_syntax = || self.pairs().all(|pair| pair.key.iter().any(in_key));
            let may_write_syntax =
                |step: Step| (0..=127).filter(in_value).any(|it| step.may_write(it));
            let is_harmless =
                || !self.steps().any(may_write_syntax) && value_with_syntax().is_none();
            if is_one_table && (self.is_permutation_table() || is_about_syntax())
                || syntax != Syntax::Json && is_harmless()
            {
                return Ok(Taken::AsText);
            }
        }
        let format = if syntax == Syntax::Json { Format::Json } else { Format::Csv };
        let key = self.pairs().map(|pair| pair.key).find(|key| key.iter().any(in_key));
        let (what, cell) = match (key, value_with_syntax().filter(|_| !self.only_counts)) {
            (Some(key), _) => ("key", key),
            (None, Some(value)) => ("value", value),
            (None, None) => return Ok(Taken::ByFields(format)),
        };
        let (name, spelled) =
            if format == Format::Json { ("JSON", "escaped") } else { ("CSV", "quoted") };
        Err(format!(
            "this is {name}, and the {what} {} holds some of its syntax; \
             --format {format} works on what the fields say, and has the results {spelled}, \
             and --format text works on the file as it stands",
            Excerpt(cell)
        ))
    }
}
