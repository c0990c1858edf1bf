//! What a reader of a format does, and what it finds: the place of each field, and how that is
//! spelled.

use std::ops::Range;

use crate::{
    kernels::Backend,
    stream::{DataErrorKind, Problem},
    unicode::display::Excerpt,
};

/// The most bytes of a field, without the quotes around it.
pub(super) const MAX_FIELD_LEN: usize = 64 * 1024 * 1024;

/// The bytes whose fields make a batch. All its buffers fit the second-level cache.
pub(super) const BLOCK: usize = 32 * 1024;

/// Finds the fields in a *window*: the part of a source that has come, and has not been written.
pub(super) trait Reader: Send + Sync {
    /// Reads the bytes that the window has gained, and appends the fields that they complete. The
    /// caller then takes the [finished](Progress::finished) bytes out of the window.
    fn read(&mut self, window: Window<'_>, fields: &mut Vec<Field>) -> Progress;

    /// The bytes that a field cannot hold as they are. It is asked only once there are fields.
    fn is_syntax(&self, byte: u8) -> bool;

    /// Whether the reader is where a [fork](Reader::fork) starts. Its window is empty.
    fn is_between_records(&self) -> bool;

    /// A reader for another thread, which stands between two records.
    fn fork(&self) -> Option<Box<dyn Reader>>;

    /// The part of `bytes` that is likely to be whole records, judged without what came before.
    fn likely_records(&self, bytes: &[u8]) -> Option<Range<usize>>;
}

#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub(super) bytes: &'a [u8],
    /// Whether the source ends with these bytes.
    pub(super) is_last: bool,
    pub(super) backend: Backend,
}

pub(super) struct Progress {
    /// How many bytes of the window can be written. The rest is an open field, or follows a fault.
    pub(super) finished: usize,
    pub(super) fault: Option<Fault>,
    /// Whether the reader has left some of the window for another call.
    pub(super) has_more: bool,
}

impl Progress {
    pub(super) fn new(finished: usize, fault: Option<Fault>) -> Progress {
        Progress { finished, fault, has_more: false }
    }
}

/// A problem, and its offset in the window.
pub(super) struct Fault {
    pub(super) offset: usize,
    pub(super) problem: Problem,
}

/// The place of a field in the window.
#[derive(Clone, Copy)]
pub(super) struct Field {
    start: u32,
    end: u32,
    pub(super) spelling: Spelling,
}

impl Field {
    #[inline(always)]
    pub(super) fn new(span: Range<usize>, spelling: Spelling) -> Field {
        Field { start: span.start as u32, end: span.end as u32, spelling }
    }

    #[inline(always)]
    pub(super) fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// How the bytes of a field relate to its *text*, which is what it says. The later a spelling
/// stands, the more results it [can hold](Spelling::can_hold).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spelling {
    /// All of a field of CSV that starts with a quote, and has more than a closing one at its end.
    WithInnerQuotes,
    /// What stands between the quotes of a JSON string that has escapes.
    StringWithEscapes,
    /// A number of JSON.
    Number,
    /// One of JSON's words, such as `true`.
    Literal,
    /// A field of CSV that does not start with a quote.
    Unquoted,
    /// A field of TSV.
    TabSeparated,
    /// What stands between the quotes of a JSON string that has no escape.
    String,
    /// What stands between the quotes of a field of CSV, which has no further quote.
    Quoted,
    /// What stands between two fields of JSON, and is filtered as text.
    Gap,
    /// A gap that the next window goes on with.
    OpenGap,
}

/// The most that a result holds. Each of these needs more care than the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holds {
    NoSyntax,
    SyntaxButNoQuote,
    Quote,
}

impl Spelling {
    /// Whether the bytes are the text, and a result without syntax can stand in their place.
    #[inline(always)]
    pub(super) fn is_verbatim(self) -> bool {
        self.can_hold(Holds::NoSyntax)
    }

    /// Whether such a result can stand in the place of the bytes, just as it is.
    #[inline(always)]
    pub(super) fn can_hold(self, result: Holds) -> bool {
        // A `match` would be a jump, which is often mispredicted.
        self >= [Spelling::Unquoted, Spelling::Quoted, Spelling::Gap][result as usize]
    }
}

/// The most names that a message lists.
pub(super) const MAX_LISTED: usize = 40;

/// The problem that no record has the field `name`. `others` introduces those that are `there`.
pub(super) fn missing_field(name: &str, others: &str, there: &[impl AsRef<[u8]>]) -> Problem {
    let shown = there.iter().take(MAX_LISTED).map(|name| Excerpt(name.as_ref()).to_string());
    let mut list = Vec::from_iter(shown).join(", ");
    if there.len() > MAX_LISTED {
        list += " and more";
    } else if there.is_empty() {
        list += "none";
    }
    let name = Excerpt(name.as_bytes());
    Problem::new(DataErrorKind::Field, format!("there is no field {name}; {others} {list}"))
}
