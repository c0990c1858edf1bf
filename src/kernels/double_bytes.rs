//! Decoding a double-byte encoding, such as Shift_JIS, by a table that two bytes index.
//!
//! In such an encoding, a *lead* byte and the *trail* byte after it make one character. A trail may
//! look like ASCII or like a lead. Every other byte is a character by itself. A character's *code*
//! is its lead and its trail as one number, or its only byte.
//!
//! Vectors first find the true leads of a block, so that no look-up waits for the one before it to
//! learn its place. In dense text, every character is then looked up. In text with much ASCII, only
//! the others are, and their UTF-8 is written over them.

use bstr::ByteSlice;
use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    offsets::{Offsets, push_set_bits},
    set::{ByteSet, Classifier, classifying},
    vector::{Advance, MASK_LEN, NO_UTF8, lanes, load, splat, write_one_or_two, write_pairs},
};

/// A block, and the trail of a character that starts at its last byte.
const PADDED_BLOCK: usize = DoubleByteTable::BLOCK + 1;

/// A text is dense if more than one byte in this many is a lead.
const DENSE: usize = 3;

/// Characters that are looked up before any is stored. Some CPUs make each load wait for the
/// addresses of earlier stores.
const GROUP: usize = 8;

/// For the same reason, vectors load so many bytes before they store any.
const STRIDE: usize = 4 * MASK_LEN;

/// A character as three bytes of UTF-8, filled up with [`NO_UTF8`], and then its length. For a code
/// that the table lacks, all four are 0.
#[derive(Clone, Copy, Debug, Default)]
struct Entry(u32);

impl Entry {
    fn new(character: Option<char>) -> Entry {
        let Some(character @ ..='\u{FFFF}') = character else { return Entry::default() };
        let mut bytes = [NO_UTF8; 4];
        bytes[3] = character.encode_utf8(&mut bytes).len() as u8;
        Entry(u32::from_le_bytes(bytes))
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    #[inline(always)]
    fn len(self) -> usize {
        (self.0 >> 24) as usize
    }
}

/// The entry of each code.
type Entries = [Entry; 1 << u16::BITS];

/// The characters of a double-byte encoding in which ASCII stands for itself.
#[derive(Clone, Debug)]
pub struct DoubleByteTable {
    entries: Box<Entries>,
    leads: ByteSet,
}

/// What a [`DoubleByteTable`] keeps from block to block.
#[derive(Clone, Debug, Default)]
pub struct DoubleByteState {
    /// Whether the last block was. The next is taken to be like it.
    is_dense: bool,
    /// The codes of a dense block, or the offsets of the leads of another.
    list: Offsets,
    output: Planes,
}

/// The output of a block in which each byte of input gives one byte or two.
#[derive(Clone, Debug)]
struct Planes {
    firsts: [u8; PADDED_BLOCK],
    /// [`NO_UTF8`] stands for none.
    seconds: [u8; PADDED_BLOCK],
}

impl Default for Planes {
    fn default() -> Planes {
        Planes { firsts: [0; _], seconds: [0; _] }
    }
}

impl DoubleByteTable {
    /// The input of one call, whose output stays in the first-level cache.
    pub const BLOCK: usize = 4 * 1024;
    /// The room that its output needs.
    pub const ROOM: usize = 3 * PADDED_BLOCK + GROUP_ROOM;

    /// `character_of` gives the one character that one or two bytes are, if they are one. Its first
    /// byte is never ASCII. The table leaves out the characters beyond U+FFFF.
    pub fn new(mut character_of: impl FnMut(&[u8]) -> Option<char>) -> DoubleByteTable {
        let mut entries = vec![Entry::default(); 1 << u16::BITS];
        let mut is_lead = [false; 256];
        for first in 0..=u8::MAX {
            let single = if first.is_ascii() { Some(first.into()) } else { character_of(&[first]) };
            entries[usize::from(first)] = Entry::new(single);
            is_lead[usize::from(first)] = single.is_none();
            for pair in (0..=u8::MAX).filter(|_| single.is_none()).map(|trail| [first, trail]) {
                entries[usize::from(u16::from_be_bytes(pair))] = Entry::new(character_of(&pair));
            }
        }
        DoubleByteTable {
            entries: entries.try_into().expect("there is one for each code"),
            leads: ByteSet::new(|byte| is_lead[usize::from(byte)]),
        }
    }

    /// Writes a block from the start of `input` as UTF-8, up to the first character that the table
    /// lacks or that is cut off.
    pub fn decode(
        &self,
        backend: Backend,
        input: &[u8],
        state: &mut DoubleByteState,
        out: &mut [u8],
    ) -> Advance {
        debug_assert!(out.len() >= DoubleByteTable::ROOM);
        let block = &input[..input.len().min(PADDED_BLOCK)];
        let sparse = (!state.is_dense).then(|| self.decode_sparse(backend, block, state, out));
        let done =
            sparse.flatten().unwrap_or_else(|| self.decode_dense(backend, block, state, out));
        self.decode_singly(block, done, out)
    }

    /// Gives `None` if the block has a character beyond ASCII that is a single byte, whose UTF-8
    /// would not fit its place, or one that the table lacks.
    fn decode_sparse(
        &self,
        backend: Backend,
        block: &[u8],
        state: &mut DoubleByteState,
        out: &mut [u8],
    ) -> Option<Advance> {
        let DoubleByteState { is_dense, list, output } = state;
        let Advance { read, written: count } = classifying!(backend, self.leads, |simd, leads| {
            list_leads(simd, leads, block, list.slots())
        })?;
        *is_dense = count > read / DENSE;
        let Some(&last_lead) = list.first(count).last() else {
            out[..read].copy_from_slice(&block[..read]);
            return Some(Advance { read, written: read });
        };
        output.firsts[..=read].copy_from_slice(&block[..=read]);
        output.seconds.fill(NO_UTF8);
        output.overwrite(&self.entries, list.first(count))?;
        let written = vectorized!(backend, |simd| output.write(simd, read, out));
        // A character that reaches past the vectors is left out, with the byte of its lead.
        let is_cut = usize::from(usize::from(last_lead) == read - 1);
        Some(Advance { read: read - is_cut, written: written - is_cut })
    }

    fn decode_dense(
        &self,
        backend: Backend,
        block: &[u8],
        state: &mut DoubleByteState,
        out: &mut [u8],
    ) -> Advance {
        let Advance { read, written: count } = classifying!(backend, self.leads, |simd, leads| {
            list_codes(simd, leads, block, state.list.slots())
        });
        state.is_dense = read - count > read / DENSE;
        let codes = state.list.first(count);
        let done = write_codes(&self.entries, codes, out);
        let left_len: usize =
            codes[done.read..].iter().map(|&code| code_len(u16::from_le(code))).sum();
        Advance { read: read - left_len, written: done.written }
    }

    /// Goes on from `done`, one character or one run of ASCII at a time.
    fn decode_singly(&self, block: &[u8], mut done: Advance, out: &mut [u8]) -> Advance {
        loop {
            let code = match block[done.read..] {
                [0..=0x7F, ..] => {
                    let rest = &block[done.read..];
                    let len = rest.find_non_ascii_byte().unwrap_or(rest.len());
                    out[done.written..done.written + len].copy_from_slice(&rest[..len]);
                    done = Advance { read: done.read + len, written: done.written + len };
                    continue;
                }
                [lead, trail, ..] if self.leads.contains(lead) => u16::from_be_bytes([lead, trail]),
                [single, ..] => single.into(),
                [] => return done,
            };
            let entry = self.entries[usize::from(code)];
            if entry.len() == 0 {
                return done;
            }
            out[done.written..done.written + 4].copy_from_slice(&entry.bytes());
            done =
                Advance { read: done.read + code_len(code), written: done.written + entry.len() };
        }
    }
}

fn code_len(code: u16) -> usize {
    1 + usize::from(code > 0xFF)
}

/// Tells the leads from the trails, one mask after another.
#[derive(Default)]
struct LeadFinder {
    /// 1 if the last mask has ended in a lead.
    carry: u64,
}

impl LeadFinder {
    /// The bits of the leads and of the trails, from those of the bytes that look like leads.
    ///
    /// In a run of such bytes, every other one is a trail. Adding a run's first bit to the run
    /// clears it, which tells the runs that start at an even bit from the rest. From bit 0 on, the
    /// runs of `1110 0111` start at 0 and at 5, so the leads are `1010 0101`.
    #[inline(always)]
    fn leads_and_trails(&mut self, like_leads: u64) -> (u64, u64) {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let runs = like_leads & !self.carry;
        let run_starts = runs & !(runs << 1);
        let odd_runs = runs & runs.wrapping_add(run_starts & EVEN);
        let leads = runs & (EVEN ^ odd_runs);
        let trails = leads << 1 | self.carry;
        self.carry = leads >> (MASK_LEN - 1);
        (leads, trails)
    }
}

/// Lists the offsets of the leads in whole strides of `block`, after which a byte is left. Gives
/// `None` if any other character there is beyond ASCII.
#[inline(always)]
fn list_leads<S: Simd>(
    simd: S,
    leads: impl Classifier<S>,
    block: &[u8],
    slots: &mut [u16],
) -> Option<Advance> {
    let (mut done, mut finder) = (Advance::default(), LeadFinder::default());
    let mut singles = 0;
    for stride in block[..block.len().saturating_sub(1)].as_chunks::<STRIDE>().0 {
        let mut masks = [0; STRIDE / MASK_LEN];
        for (mask, group) in masks.iter_mut().zip(stride.as_chunks::<MASK_LEN>().0) {
            let (mut beyond_ascii, mut like_leads) = (0, 0);
            for at in (0..MASK_LEN).step_by(lanes::<S>()) {
                let bytes = load(simd, &group[at..]);
                beyond_ascii |= bytes.cast_signed().simd_lt(0).to_bitmask() << at;
                like_leads |= leads.members(bytes).to_bitmask() << at;
            }
            let trails;
            (*mask, trails) = finder.leads_and_trails(like_leads);
            singles |= beyond_ascii & !(*mask | trails);
        }
        for mask in masks {
            done.written += push_set_bits(simd, mask, done.read, &mut slots[done.written..]);
            done.read += MASK_LEN;
        }
    }
    (singles == 0).then_some(done)
}

/// Lists the codes of the characters that start in whole groups of `block`, after which a byte is
/// left.
#[inline(always)]
fn list_codes<S: Simd>(
    simd: S,
    leads: impl Classifier<S>,
    block: &[u8],
    slots: &mut [u16],
) -> Advance {
    let (mut done, mut finder) = (Advance::default(), LeadFinder::default());
    while let Some(group) = block.get(done.read..=done.read + MASK_LEN) {
        let (_, trails) = finder.leads_and_trails(leads.mask_of(simd, group));
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let (bytes, next) = (load(simd, &group[at..]), load(simd, &group[at + 1..]));
            let is_lead = leads.members(bytes);
            let (low, high) = (is_lead.select(next, bytes), is_lead.select(bytes, splat(simd, 0)));
            let room = bytemuck::cast_slice_mut(&mut slots[done.written..]);
            done.written += write_pairs::<S, 0>(simd, [low, high], !trails >> at, room) / 2;
        }
        done.read += MASK_LEN;
    }
    Advance { read: done.read + finder.carry as usize, written: done.written }
}

/// The room for a group. It fills at most 25 bytes, but with this much, an offset of one byte needs
/// no check of the bounds.
const GROUP_ROOM: usize = 256 + size_of::<Entry>();

/// Writes whole groups of `codes`, up to one with a code that the table lacks. `read` counts codes.
#[inline(never)]
fn write_codes(entries: &Entries, codes: &[u16], out: &mut [u8]) -> Advance {
    let mut done = Advance::default();
    for group in codes.as_chunks::<GROUP>().0 {
        let mut found = [Entry::default(); GROUP];
        for (entry, &code) in found.iter_mut().zip(group) {
            *entry = entries[usize::from(u16::from_le(code))];
        }
        let room = &mut out[done.written..done.written + GROUP_ROOM];
        let mut len = 0_u8;
        for entry in found {
            if entry.0 == 0 {
                return done;
            }
            room[usize::from(len)..][..4].copy_from_slice(&entry.bytes());
            len += entry.len() as u8;
        }
        done = Advance { read: done.read + GROUP, written: done.written + usize::from(len) };
    }
    done
}

impl Planes {
    /// Writes the character at each of `leads` over its two bytes in `firsts`, and its third byte
    /// of UTF-8 beside its trail in `seconds`. Gives `None` if the table lacks one.
    ///
    /// In GBK, `D6 D0` is `中`, which is `E4 B8 AD`. So `61 D6 D0` becomes `61 E4 B8` in `firsts`,
    /// with `FF FF AD` in `seconds`.
    #[inline(never)]
    fn overwrite(&mut self, entries: &Entries, leads: &[u16]) -> Option<()> {
        let (groups, rest) = leads.as_chunks::<{ GROUP / 2 }>();
        groups.iter().try_for_each(|&group| self.overwrite_group(entries, group))?;
        rest.iter().try_for_each(|&lead| self.overwrite_group(entries, [lead]))
    }

    #[inline(always)]
    fn overwrite_group<const N: usize>(
        &mut self,
        entries: &Entries,
        leads: [u16; N],
    ) -> Option<()> {
        let mut found = [(0, Entry::default()); N];
        for (found, lead) in found.iter_mut().zip(leads) {
            // The remainder changes nothing, but spares the bounds checks.
            let at = usize::from(lead) % DoubleByteTable::BLOCK;
            let pair = self.firsts[at..].first_chunk().expect("the block is padded");
            *found = (at, entries[usize::from(u16::from_be_bytes(*pair))]);
        }
        for (at, entry) in found {
            if entry.0 == 0 {
                return None;
            }
            self.firsts[at..at + 2].copy_from_slice(&entry.bytes()[..2]);
            self.seconds[at + 1] = entry.bytes()[2];
        }
        Some(())
    }

    /// Writes the output of the first `len` bytes, which are whole strides, and returns its length.
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, len: usize, out: &mut [u8]) -> usize {
        const VECTORS: usize = 4;
        let mut written = 0;
        for start in (0..len).step_by(VECTORS * lanes::<S>()) {
            let mut pairs = [[splat(simd, 0); 2]; VECTORS];
            let firsts = &self.firsts[start..][..VECTORS * lanes::<S>()];
            let seconds = &self.seconds[start..][..VECTORS * lanes::<S>()];
            for (index, pair) in pairs.iter_mut().enumerate() {
                let at = index * lanes::<S>();
                *pair = [load(simd, &firsts[at..]), load(simd, &seconds[at..])];
            }
            for pair in pairs {
                written +=
                    write_one_or_two(simd, pair, pair[1].simd_eq(NO_UTF8), &mut out[written..]);
            }
        }
        written
    }
}
