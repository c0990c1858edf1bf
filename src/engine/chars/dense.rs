//! The way for a block in which many symbols need a look.

use super::{
    entry::Entry,
    table::{Found, Lookup, Refusal, Table},
};
use crate::{
    kernels::{self, Advance, Backend, ByteOrder},
    stream::{Error, Output},
    unicode::symbol::{self, Symbol},
};

/// Code units that share one test of their entries, and one of the room.
const GROUP: usize = 8;
const GROUP_ROOM: usize = GROUP * Entry::PADDED_LEN;

/// A UTF-16 code unit, with its low byte first.
type CodeUnit = [u8; 2];

#[derive(Clone, Default)]
pub(super) struct Dense {
    /// The block as UTF-16.
    decoded: Vec<u8>,
}

impl Dense {
    pub(super) fn transform(
        &mut self,
        backend: Backend,
        lookup: &mut Lookup,
        block: &[u8],
        out: &mut Output<'_>,
    ) -> Result<Option<Refusal>, Error> {
        if self.decoded.len() < 2 * block.len() {
            self.decoded.resize(2 * block.len(), 0);
        }
        let len = kernels::utf8_to_utf16(backend, ByteOrder::Little, block, &mut self.decoded);
        let (units, _) = self.decoded[..len].as_chunks();
        let mut at = 0;
        loop {
            let room = out.room(GROUP_ROOM)?;
            let done = write_single_bytes(&lookup.table, &units[at..], room);
            let Advance { read, written } = write_short(&lookup.table, &units[at..], room, done);
            out.commit(written);
            at += read;
            if at == units.len() {
                return Ok(None);
            }
            let (symbol, len) = decode(&units[at..]);
            match lookup.find(symbol) {
                Ok(Found::Short(entry)) => {
                    let room = out.room(Entry::PADDED_LEN)?;
                    room[..Entry::PADDED_LEN].copy_from_slice(&entry.padded());
                    out.commit(entry.len());
                }
                Ok(Found::Long(result)) => out.put(result)?,
                Err(problem) => {
                    return Ok(Some(Refusal { offset: len_in_utf8(&units[..at]), problem }));
                }
            }
            at += len;
        }
    }
}

/// Writes groups for as long as each result is one byte, as in a code page, and returns their
/// length. That is twice as fast as stores that overlap.
#[inline(always)]
fn write_single_bytes(table: &Table, units: &[CodeUnit], out: &mut [u8]) -> usize {
    let mut len = 0;
    for (group, out) in units.as_chunks::<GROUP>().0.iter().zip(out.as_chunks_mut::<GROUP>().0) {
        let mut other_bits = 0;
        for (&unit, byte) in group.iter().zip(out) {
            let entry = table.peek(u16::from_le_bytes(unit));
            *byte = entry.padded()[0];
            other_bits |= entry.0 ^ Entry::ONE_NUL.0;
        }
        if other_bits > u8::MAX.into() {
            break;
        }
        len += GROUP;
    }
    len
}

/// Writes results for as long as they are short and have room. The first `done` units have each
/// given one byte.
///
/// Each store is of a whole entry, and the next one starts after the result. So `щ` and `и` write
/// `shch....` at 0 and then `i.......` at 4.
#[inline(never)]
fn write_short(table: &Table, units: &[CodeUnit], out: &mut [u8], done: usize) -> Advance {
    let mut read = done;
    let mut written = done;
    for group in units[done..].as_chunks::<GROUP>().0 {
        let Some(room) = out[written..].first_chunk_mut::<GROUP_ROOM>() else { break };
        let mut len = 0;
        let mut common_bits = u64::MAX;
        for &unit in group {
            let entry = table.peek(u16::from_le_bytes(unit));
            room[len..len + Entry::PADDED_LEN].copy_from_slice(&entry.padded());
            len += entry.len();
            common_bits &= entry.0;
        }
        if !Entry(common_bits).is_short() {
            break;
        }
        read += GROUP;
        written += len;
    }
    for &unit in &units[read..] {
        let entry = table.peek(u16::from_le_bytes(unit));
        let Some(room) = out[written..].first_chunk_mut().filter(|_| entry.is_short()) else {
            break;
        };
        *room = entry.padded();
        read += 1;
        written += entry.len();
    }
    Advance { read, written }
}

/// The first symbol of `units`, and how many of them it takes.
#[inline(always)]
fn decode(units: &[CodeUnit]) -> (Symbol, usize) {
    match char::decode_utf16(units.iter().copied().map(u16::from_le_bytes)).next() {
        Some(Ok(character)) => (character.into(), character.len_utf16()),
        _ => (symbol::from_byte(units[0][0]), 1),
    }
}

#[cold]
fn len_in_utf8(units: &[CodeUnit]) -> usize {
    let symbols = char::decode_utf16(units.iter().copied().map(u16::from_le_bytes));
    symbols.map(|symbol| symbol.map_or(1, char::len_utf8)).sum()
}
