//! The way for a block in which many symbols need a look.

use super::{
    entry::Entry,
    long::LongResults,
    ranges::Ranges,
    splice::Block,
    table::{Lookup, Refusal, Table},
};
use crate::{
    kernels::{self, Advance, Backend, ByteOrder},
    stream::{Error, Output, Problem},
    unicode::symbol::{self, Symbol},
};

/// Code units that share one test of their entries, and one of the room.
const GROUP: usize = 8;
const GROUP_ROOM: usize = GROUP * Entry::PADDED_LEN;

/// After a group that has failed, so many units are taken one by one.
const SINGLY: usize = 48;

/// A UTF-16 code unit, with its low byte first.
type CodeUnit = [u8; 2];

/// After a block's last unit come these bytes, whose units are in no range. So the kernel for
/// ranges stops at the very end, and not at the last whole vector.
const PADDING: [u8; 128] = [0xFF; 128];

#[derive(Clone, Default)]
pub(super) struct Dense {
    /// The block as UTF-16.
    decoded: Vec<u8>,
}

impl Dense {
    /// With `ranges`, their kernel does what it can.
    pub(super) fn transform(
        &mut self,
        backend: Backend,
        lookup: &mut Lookup,
        mut ranges: Option<&mut Ranges>,
        block: &[u8],
        out: &mut Output<'_>,
    ) -> Result<Option<Refusal>, Error> {
        self.decoded.resize(2 * Block::MAX_LEN + PADDING.len(), 0);
        let len = kernels::utf8_to_utf16(backend, ByteOrder::Little, block, &mut self.decoded);
        self.decoded[len..][..PADDING.len()].copy_from_slice(&PADDING);
        let (units, _) = self.decoded[..len].as_chunks();
        let mut at = 0;
        while at < units.len() {
            let mut end = units.len();
            if let Some(ranges) = &mut ranges {
                let padded = &self.decoded[2 * at..len + PADDING.len()];
                let done = ranges.replace(backend, padded, out.room(2 * padded.len())?);
                out.commit(done.written);
                at += done.read;
                let Some(&unit) = units.get(at) else { break };
                end = end.min(at + ranges.note_stop(lookup, done.read, u16::from_le_bytes(unit)));
            }
            if let Some(problem) = look_up_each(lookup, units, &mut at, end, out)? {
                return Ok(Some(Refusal { offset: len_in_utf8(&units[..at]), problem }));
            }
        }
        if let Some(ranges) = ranges {
            ranges.end_block(lookup, units.len());
        }
        Ok(None)
    }
}

/// Moves `at` past the symbols that start before the unit `end`, or to one that the map refuses.
fn look_up_each(
    lookup: &mut Lookup,
    units: &[CodeUnit],
    at: &mut usize,
    end: usize,
    out: &mut Output<'_>,
) -> Result<Option<Problem>, Error> {
    while *at < end {
        let table = &*lookup.table;
        let wanted = &units[*at..end];
        let room = out.room(GROUP_ROOM)?;
        let mut done = Advance::default();
        if wanted.len() >= GROUP {
            done = write_single_bytes(table, wanted, room);
            done = write_short(table, wanted, room, done);
        }
        let singly_end = wanted.len().min(done.read + SINGLY);
        done = write_singly(table, &units[*at..], singly_end, room, done);
        out.commit(done.written);
        *at += done.read;
        if done.read < singly_end {
            let (symbol, len) = decode(&units[*at..]);
            if let Some(problem) = lookup.write(symbol, out)? {
                return Ok(Some(problem));
            }
            *at += len;
        }
    }
    Ok(None)
}

/// Writes groups for as long as each result is one byte, as in a code page. That is twice as fast
/// as stores that overlap.
#[inline(never)]
fn write_single_bytes(table: &Table, units: &[CodeUnit], out: &mut [u8]) -> Advance {
    let mut len = 0;
    for (group, out) in units.as_chunks::<GROUP>().0.iter().zip(out.as_chunks_mut::<GROUP>().0) {
        let mut common_bits = u64::MAX;
        for (&unit, byte) in group.iter().zip(out) {
            let entry = table.peek(u16::from_le_bytes(unit).into());
            *byte = entry.padded()[0];
            common_bits &= entry.0;
        }
        if !Entry(common_bits).is_one_byte() {
            break;
        }
        len += GROUP;
    }
    Advance { read: len, written: len }
}

/// Goes on from `done` with groups, for as long as their results are short and have room.
///
/// Each store is of a whole entry, and the next one starts after the result. So `щ` and `и` write
/// `shch....` at 0 and then `i.......` at 4.
#[inline(never)]
fn write_short(table: &Table, units: &[CodeUnit], out: &mut [u8], mut done: Advance) -> Advance {
    for group in units[done.read..].as_chunks::<GROUP>().0 {
        let Some(room) = out[done.written..].first_chunk_mut::<GROUP_ROOM>() else { break };
        let mut len = 0;
        let mut common_bits = u64::MAX;
        for &unit in group {
            let entry = table.peek(u16::from_le_bytes(unit).into());
            room[len..len + Entry::PADDED_LEN].copy_from_slice(&entry.padded());
            len += entry.len();
            common_bits &= entry.0;
        }
        if !Entry(common_bits).is_short() {
            break;
        }
        done.read += GROUP;
        done.written += len;
    }
    done
}

/// Goes on from `done` to the unit `end`, for as long as results are in the table and have room.
#[inline(never)]
fn write_singly(
    table: &Table,
    units: &[CodeUnit],
    end: usize,
    out: &mut [u8],
    mut done: Advance,
) -> Advance {
    while done.read < end {
        let Some(room) = out[done.written..].first_chunk_mut::<{ LongResults::MAX_LEN }>() else {
            break;
        };
        let (symbol, unit_count) = decode(&units[done.read..]);
        let Some(len) = table.write_known(symbol, room) else { break };
        done.read += unit_count;
        done.written += len;
    }
    done
}

/// The first symbol of `units`, and how many of them it takes.
#[inline(always)]
fn decode(units: &[CodeUnit]) -> (Symbol, usize) {
    let unit = |index: usize| Symbol::from(u16::from_le_bytes(units[index]));
    match unit(0) {
        high @ 0xD800..=0xDBFF => (0x1_0000 + ((high - 0xD800) << 10) + (unit(1) - 0xDC00), 2),
        stray @ 0xDC00..=0xDFFF => (symbol::from_byte(stray as u8), 1),
        character => (character, 1),
    }
}

#[cold]
fn len_in_utf8(units: &[CodeUnit]) -> usize {
    let symbols = char::decode_utf16(units.iter().copied().map(u16::from_le_bytes));
    symbols.map(|symbol| symbol.map_or(1, char::len_utf8)).sum()
}
