//! What the counting stage writes, in place of text.
//!
//! A stage cannot keep the totals itself: on a thread, its work on a part may be thrown away. Its
//! output arrives in order, and only if the part counts.

use crate::{
    decode::tag,
    unicode::{
        symbol::{self, Encoded},
        utf8,
    },
};

/// A character or an invalid byte. Invalid bytes sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Item(u32);

impl Item {
    /// The number of the character NUL. Those below it are the invalid bytes.
    const FIRST_CHAR: u32 = 256;

    /// The numbers below this are all but those of the characters of four bytes.
    pub(super) const COMMON: usize = Item::FIRST_CHAR as usize + (1 << 16);

    pub(super) fn from_byte(byte: u8) -> Item {
        Item(byte.into())
    }

    pub(super) fn from_code_point(code_point: u32) -> Item {
        Item(Item::FIRST_CHAR + code_point)
    }

    /// The item that `text` starts with. Decoded text has only characters and tags.
    pub(super) fn first_of(text: &[u8]) -> Item {
        match utf8::decode(text) {
            Some(character) => Item::from_code_point(character.into()),
            None => Item::from_byte(tag::byte_of(*text.first_chunk().expect("it is a tag"))),
        }
    }

    pub(super) fn number(self) -> usize {
        self.0 as usize
    }

    /// What stands for it in decoded text.
    pub(super) fn spelling(self) -> Encoded {
        match self.as_byte() {
            Some(byte) => Encoded::new(&tag::of(byte)),
            None => symbol::encode(self.0 - Item::FIRST_CHAR),
        }
    }

    pub(super) fn as_byte(self) -> Option<u8> {
        self.0.try_into().ok()
    }

    pub(super) fn as_char(self) -> Option<char> {
        char::from_u32(self.0.checked_sub(Item::FIRST_CHAR)?)
    }
}

/// How far a place is from the start of its chunk.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Distance {
    /// The LFs before it.
    pub(super) lines: u32,
    /// The columns since the last of them, or since the start.
    pub(super) columns: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Record {
    /// `first` is known only for an item that the stage has not written before.
    Found { item: Item, count: u32, first: Distance },
    /// The chunk has line ends such as CR CR LF.
    LongLineEnds { extra_crs: u32, max_extra_crs: u32 },
    /// The chunk has an accent that NFC would change.
    ComposableAccent,
    /// The chunk has no more items. Each CRLF counts in `end.lines` and in `crs` too.
    ChunkEnd { end: Distance, crs: u32, crlfs: u32 },
}

// The first words of the records that have no item.
const CHUNK_END: u32 = u32::MAX;
const LONG_LINE_ENDS: u32 = u32::MAX - 1;
const COMPOSABLE_ACCENT: u32 = u32::MAX - 2;

impl Record {
    pub(super) const LEN: usize = size_of::<[u32; 5]>();

    pub(super) fn to_bytes(self) -> [u8; Record::LEN] {
        bytemuck::cast(match self {
            Record::Found { item, count, first } => [item.0, first.lines, first.columns, count, 0],
            Record::LongLineEnds { extra_crs, max_extra_crs } => {
                [LONG_LINE_ENDS, extra_crs, max_extra_crs, 0, 0]
            }
            Record::ComposableAccent => [COMPOSABLE_ACCENT, 0, 0, 0, 0],
            Record::ChunkEnd { end, crs, crlfs } => [CHUNK_END, end.lines, end.columns, crs, crlfs],
        })
    }

    pub(super) fn from_bytes(bytes: [u8; Record::LEN]) -> Record {
        let words: [u32; 5] = bytemuck::cast(bytes);
        match words {
            [LONG_LINE_ENDS, extra_crs, max_extra_crs, ..] => {
                Record::LongLineEnds { extra_crs, max_extra_crs }
            }
            [COMPOSABLE_ACCENT, ..] => Record::ComposableAccent,
            [CHUNK_END, lines, columns, crs, crlfs] => {
                Record::ChunkEnd { end: Distance { lines, columns }, crs, crlfs }
            }
            [number, lines, columns, count, _] => {
                Record::Found { item: Item(number), count, first: Distance { lines, columns } }
            }
        }
    }
}
