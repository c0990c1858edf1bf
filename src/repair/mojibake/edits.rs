//! A repair is a list of edits of the text as it came, however many layers it has peeled off.

use std::{iter, mem, ops::Range};

use crate::{
    kernels::{Advance, Splicer},
    unicode::symbol,
};

/// The bytes from `start` to `end` stand for `character`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) character: char,
}

/// A C1 control has two bytes, and what it stands for may have three.
pub(super) const MAX_GROWTH: usize = 2;

const SHORT_GAP: usize = 32;

/// The room that [`apply`] needs for a text of `len` bytes.
pub(super) const fn room_for(len: usize) -> usize {
    MAX_GROWTH * len + SHORT_GAP
}

/// Writes `text` with `edits`, which are in order, and returns the length.
pub(super) fn apply(text: &[u8], edits: &[Edit], out: &mut [u8]) -> usize {
    let mut splicer = Splicer::<SHORT_GAP>::new(text, out, Advance::default());
    for edit in edits {
        let encoded = symbol::encode(edit.character.into());
        splicer.copy_gap(edit.start);
        splicer.replace_by_word(edit.end - edit.start, encoded.padded, encoded.len);
    }
    splicer.finish(text.len());
    splicer.done().written
}

/// The characters that `edits` make of those that start in a `part` of `text`.
pub(crate) fn repaired_chars(
    text: &[u8],
    edits: &[Edit],
    part: Range<usize>,
) -> impl Iterator<Item = char> {
    let mut edits = edits.iter().skip_while(move |edit| edit.end <= part.start).peekable();
    let mut at = part.start;
    iter::from_fn(move || {
        let (character, end) = match edits.next_if(|edit| edit.start <= at) {
            Some(edit) => (edit.character, edit.end),
            None => {
                let (character, len) = bstr::decode_utf8(&text[at..]);
                (character.unwrap_or(' '), at + len)
            }
        };
        (mem::replace(&mut at, end) < part.end).then_some(character)
    })
}

/// Fills `both` with the edits that do what `first` does, and then what `second` does to its
/// result.
///
/// If `first` makes `Ã©` of `ÃƒÂ©`, and `second` makes `é` of that, one edit makes `é` of `ÃƒÂ©`.
pub(super) fn compose(first: &[Edit], second: &[Edit], both: &mut Vec<Edit>) {
    both.clear();
    let mut first = first.iter().peekable();
    // How much the edits of `first` that have been passed shorten the text.
    let mut shift = 0_isize;
    // Passes the edits whose results lie before `offset`, and gives that place in the source.
    let mut in_source = |offset: usize, mut passed: Option<&mut Vec<Edit>>| {
        while let Some(edit) = first.next_if(|it| it.start < offset.saturating_add_signed(shift)) {
            shift += (edit.end - edit.start) as isize - edit.character.len_utf8() as isize;
            passed.iter_mut().for_each(|passed| passed.push(*edit));
        }
        offset.saturating_add_signed(shift)
    };
    for edit in second {
        let start = in_source(edit.start, Some(both));
        both.push(Edit { start, end: in_source(edit.end, None), ..*edit });
    }
    in_source(usize::MAX, Some(both));
}
