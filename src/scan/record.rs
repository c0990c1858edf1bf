//! What the counting stage writes, in place of text.
//!
//! A stage cannot keep the totals itself: on a thread, its work on a part may be thrown away. Its
//! output arrives in order, and only if the part counts.

use memchr::memrchr;

use crate::{
    decode::tag,
    stream::{Error, Output},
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

impl Distance {
    /// The place after `text`, which starts here.
    pub(super) fn after(self, text: &[u8]) -> Distance {
        let lines = bytecount::count(text, b'\n') as u32;
        let columns_before = if lines == 0 { self.columns } else { 0 };
        Distance { lines: self.lines + lines, columns: columns_before + last_line_width(text) }
    }
}

/// The columns after the last LF. A tag takes one, as its invalid byte does.
pub(super) fn last_line_width(text: &[u8]) -> u32 {
    let line = &text[memrchr(b'\n', text).map_or(0, |lf| lf + 1)..];
    let tags = bytecount::count(line, tag::START);
    (line.len() - tags * (tag::LEN - 1)) as u32
}

listed_enum! {
    /// What the count of an item is of. *Damage* is mojibake and a terminal's codes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Scope {
        /// All of a chunk that has no damage.
        SoundChunk,
        /// All of a chunk that has some.
        DamagedChunk,
        /// That chunk again, without its damage.
        OutsideDamage,
    }
}

listed_enum! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum LineKind {
        Garbled,
        WithEscapeCodes,
        WithLoneSurrogates,
        BeyondAscii,
    }
}

listed_enum! {
    /// Something of which it matters only whether the input has it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Sighting {
        /// An accent that NFC would change.
        ComposableAccent,
        Entity,
        UnicodeEscape,
        /// JSON has a byte beyond ASCII, and not only escapes.
        UnescapedBeyondAscii,
    }
}

listed_enum! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Quotation {
        /// The word that has the first place of the item before it.
        Word,
        /// The first mojibake of the lines after it, and its repair.
        Garbled,
        Repaired,
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Record {
    /// `first` is known only for an item that the stage has not written before in that scope.
    Found {
        scope: Scope,
        item: Item,
        count: u32,
        first: Distance,
    },
    /// The chunk is the first to show so many lines to be of this kind.
    Lines {
        kind: LineKind,
        count: u32,
        first: Distance,
    },
    /// A repair gives this character.
    Revealed(char),
    Sighted(Sighting),
    /// The next bytes of a quotation. NULs fill the rest.
    Quoted(Quotation, [u8; Record::QUOTED_LEN]),
    /// The chunk has line ends such as CR CR LF.
    LongLineEnds {
        extra_crs: u32,
        max_extra_crs: u32,
    },
    /// The chunk has no more records. Each CRLF counts in `end.lines` and in `crs` too.
    ChunkEnd {
        end: Distance,
        crs: u32,
        crlfs: u32,
    },
}

impl Record {
    pub(super) const LEN: usize = size_of::<[u32; 5]>();
    const QUOTED_LEN: usize = size_of::<[u32; 4]>();

    #[inline(always)]
    pub(super) fn write(self, out: &mut Output<'_>) -> Result<(), Error> {
        out.put(&self.to_bytes())
    }

    pub(super) fn write_quotation(
        quotation: Quotation,
        text: &[u8],
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        text.chunks(Record::QUOTED_LEN).try_for_each(|part| {
            let mut bytes = [0; _];
            bytes[..part.len()].copy_from_slice(part);
            Record::Quoted(quotation, bytes).write(out)
        })
    }

    /// The first word has the number of the variant, and above it that of its scope or kind.
    #[inline(always)]
    fn to_bytes(self) -> [u8; Record::LEN] {
        let (variant, kind, [a, b, c, d]) = match self {
            Record::Found { scope, item, count, first } => {
                (0, scope as u32, [item.0, count, first.lines, first.columns])
            }
            Record::Lines { kind, count, first } => {
                (1, kind as u32, [0, count, first.lines, first.columns])
            }
            Record::Revealed(character) => (2, 0, [character.into(), 0, 0, 0]),
            Record::Sighted(sighting) => (3, sighting as u32, [0; 4]),
            Record::Quoted(quotation, bytes) => (4, quotation as u32, bytemuck::cast(bytes)),
            Record::LongLineEnds { extra_crs, max_extra_crs } => {
                (5, 0, [extra_crs, max_extra_crs, 0, 0])
            }
            Record::ChunkEnd { end, crs, crlfs } => (6, 0, [crs, crlfs, end.lines, end.columns]),
        };
        bytemuck::cast([kind << u8::BITS | variant, a, b, c, d])
    }

    pub(super) fn from_bytes(bytes: [u8; Record::LEN]) -> Record {
        let [head, a, b, c, d]: [u32; 5] = bytemuck::cast(bytes);
        let kind = (head >> u8::BITS) as usize;
        let place = Distance { lines: c, columns: d };
        match head as u8 {
            0 => Record::Found { scope: Scope::ALL[kind], item: Item(a), count: b, first: place },
            1 => Record::Lines { kind: LineKind::ALL[kind], count: b, first: place },
            2 => Record::Revealed(char::from_u32(a).expect("it was written as a character")),
            3 => Record::Sighted(Sighting::ALL[kind]),
            4 => Record::Quoted(Quotation::ALL[kind], bytemuck::cast([a, b, c, d])),
            5 => Record::LongLineEnds { extra_crs: a, max_extra_crs: b },
            _ => Record::ChunkEnd { end: place, crs: a, crlfs: b },
        }
    }
}
