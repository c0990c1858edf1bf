//! An *escape* is a short stretch of ASCII that starts with one special byte, and stands for other
//! text or for none. One stage replaces the escapes of any [`Syntax`].

use std::{iter, marker::PhantomData, ops::Range, sync::Arc};

use memchr::memchr;

use crate::{
    kernels::{Advance, ByteSet, Offsets, Splicer},
    stream::{Chunk, Cost, Error, Fence, Output, Plan, Properties, Stage},
};

pub(crate) trait Syntax: Send + Sync + 'static {
    /// The first byte of every escape.
    const INTRODUCER: u8;

    /// The most bytes that `parse` looks at.
    const MAX_LEN: usize;

    /// Whether an escape may have this byte.
    fn may_contain(byte: u8) -> bool;

    /// What `text` starts with. Its first byte is the introducer.
    fn parse(text: &[u8], may_continue: bool) -> Parsed;
}

pub(crate) enum Parsed {
    Escape {
        len: usize,
        meaning: Meaning,
    },
    /// So many bytes stay as they are.
    Plain {
        len: usize,
    },
    /// The text ends too soon to tell.
    Unfinished,
}

impl Parsed {
    /// The introducer starts no escape.
    pub(super) const NO_ESCAPE: Parsed = Parsed::Plain { len: 1 };

    /// The text has ended inside what would be an escape.
    pub(super) fn cut_short(may_continue: bool) -> Parsed {
        if may_continue { Parsed::Unfinished } else { Parsed::NO_ESCAPE }
    }
}

/// The UTF-8 that an escape stands for, which is at most two characters.
#[derive(Clone, Copy, Default)]
pub(crate) struct Meaning {
    bytes: [u8; Meaning::MAX_LEN],
    len: usize,
}

impl Meaning {
    const MAX_LEN: usize = 8;

    pub(super) fn of(characters: impl IntoIterator<Item = char>) -> Meaning {
        let mut meaning = Meaning::default();
        for character in characters {
            meaning.len += character.encode_utf8(&mut meaning.bytes[meaning.len..]).len();
        }
        meaning
    }
}

pub(crate) struct UnescapePlan<S>(PhantomData<S>);

impl<S: Syntax> UnescapePlan<S> {
    pub(crate) fn new() -> Self {
        UnescapePlan(PhantomData)
    }
}

/// The entity `&nGt;` has five bytes, and stands for six.
const MAX_GROWTH: usize = 2;

impl<S: Syntax> Plan for UnescapePlan<S> {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(UnescapeStage::<S>::new())
    }

    fn properties(&self) -> Properties {
        Properties { max_held: S::MAX_LEN, ..Properties::new(MAX_GROWTH, Cost::Medium) }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (!S::may_contain(byte)).then_some(Fence::OutputEndsWith(byte))
    }
}

struct UnescapeStage<S> {
    introducer: ByteSet,
    offsets: Offsets,
    syntax: PhantomData<S>,
}

/// Most gaps between the escapes of a line are copied without a call.
const SHORT_GAP: usize = 64;

impl<S: Syntax> UnescapeStage<S> {
    fn new() -> Self {
        let introducer = ByteSet::new(|byte| byte == S::INTRODUCER);
        UnescapeStage { introducer, offsets: Offsets::default(), syntax: PhantomData }
    }
}

impl<S: Syntax> Stage for UnescapeStage<S> {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let len = chunk.bytes.len();
        if memchr(S::INTRODUCER, chunk.bytes).is_none() {
            out.forward(chunk.bytes)?;
            return Ok(len);
        }
        let mut consumed = 0;
        while consumed < len {
            let rest = &chunk.bytes[consumed..];
            let block = &rest[..rest.len().min(Offsets::BLOCK)];
            let starts = self.offsets.find(chunk.backend, &self.introducer, block);
            let room = out.room(MAX_GROWTH * block.len() + SHORT_GAP)?;
            let done = unescape::<S>(rest, block.len(), starts, chunk.may_continue(), room);
            out.commit(done.written);
            consumed += done.read;
            if done.read < block.len() {
                break;
            }
        }
        Ok(consumed)
    }

    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(UnescapeStage::<S>::new()))
    }
}

/// Writes the first `block_len` bytes of `text`, whose introducers are at `starts`. It stops early
/// at an unfinished escape, and reads on if the last escape ends after the block.
fn unescape<S: Syntax>(
    text: &[u8],
    block_len: usize,
    starts: &[u16],
    may_continue: bool,
    out: &mut [u8],
) -> Advance {
    let mut splicer = Splicer::<SHORT_GAP>::new(text, out, Advance::default());
    for start in starts.iter().copied().map(usize::from) {
        if splicer.is_past(start) {
            continue;
        }
        splicer.copy_gap(start);
        match S::parse(&text[start..], may_continue) {
            Parsed::Escape { len, meaning } => {
                splicer.replace_by_word(len, meaning.bytes, meaning.len);
            }
            Parsed::Plain { len } => _ = splicer.copy_gap(start + len),
            Parsed::Unfinished => return splicer.done(),
        }
    }
    splicer.finish(block_len);
    splicer.done()
}

/// The places of the escapes in `text`. If its end may start one, the last item is an error with
/// the offset of that.
pub(crate) fn find_escapes<S: Syntax>(
    text: &[u8],
    may_continue: bool,
) -> impl Iterator<Item = Result<Range<usize>, usize>> {
    let mut at = 0;
    iter::from_fn(move || {
        loop {
            let start = at + memchr(S::INTRODUCER, &text[at..])?;
            match S::parse(&text[start..], may_continue) {
                Parsed::Escape { len, .. } => {
                    at = start + len;
                    return Some(Ok(start..at));
                }
                Parsed::Plain { len } => at = start + len,
                Parsed::Unfinished => {
                    at = text.len();
                    return Some(Err(start));
                }
            }
        }
    })
}
