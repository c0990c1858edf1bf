//! Counting the items of one chunk: picking them out of the decoded text, and adding them up.

use std::{collections::HashMap, mem};

use foldhash::fast::RandomState;

use super::record::{Item, Scope};
use crate::{
    decode::tag,
    kernels::{self, Backend, ByteOrder, ByteSet, CodeUnit, Offsets},
    unicode::utf8,
};

/// Units that are loaded together. Some CPUs make each load wait for the addresses of earlier
/// stores.
const GROUP: usize = 8;

pub(super) struct Counts {
    /// The count of each item below [`Item::COMMON`], by its number. Those of the surrogates stay
    /// 0.
    common: Box<[u32; Item::COMMON]>,
    /// The characters of four bytes.
    rare: HashMap<Item, u32, RandomState>,
    /// The items whose count is not 0, in the order in which they came.
    order: Vec<Item>,
    /// For each item by its number, a bit for each scope in which an earlier chunk has had it.
    known_scopes: Vec<u8>,
    /// The items that have such a bit.
    known: Vec<Item>,
}

/// An item of the chunk.
pub(super) struct Counted {
    pub(super) item: Item,
    pub(super) count: u32,
    /// Whether an earlier chunk has surely had it in that scope.
    pub(super) is_known: bool,
}

impl Counts {
    pub(super) fn new() -> Counts {
        Counts {
            common: bytemuck::zeroed_box(),
            rare: HashMap::default(),
            order: Vec::new(),
            known_scopes: vec![0; Item::COMMON],
            known: Vec::new(),
        }
    }

    /// Forgets everything. For a short input, new tables would cost more than the counting.
    pub(super) fn clear(&mut self) {
        self.drain(Scope::SoundChunk).for_each(drop);
        for item in self.known.drain(..) {
            self.known_scopes[item.number()] = 0;
        }
    }

    /// `units` are whole characters and tags. Each byte of a tag is the unit of a stray byte.
    fn add(&mut self, mut units: &[CodeUnit]) {
        while !units.is_empty() {
            units = &units[add_repeated(&mut self.common, units)..];
            if !units.is_empty() {
                units = &units[self.add_one(units)..];
            }
        }
    }

    /// Counts the first item of `units`, and returns how many of them it takes.
    fn add_one(&mut self, units: &[CodeUnit]) -> usize {
        let numbers = units.iter().copied().map(u16::from_le_bytes);
        let (item, len) = match char::decode_utf16(numbers).next().expect("there are units") {
            Ok(character) => (Item::from_code_point(character.into()), character.len_utf16()),
            Err(_) => {
                let low_bytes = std::array::from_fn(|index| units[index][0]);
                (Item::from_byte(tag::byte_of(low_bytes)), tag::LEN)
            }
        };
        self.add_item(item);
        len
    }

    /// Counts the character or the tag that starts at each of the `offsets` of `text`.
    #[inline(never)]
    fn add_at(&mut self, text: &[u8], offsets: &[u16]) {
        for &offset in offsets {
            let rest = &text[usize::from(offset)..];
            if let Some((unit, _)) = utf8::decode_unit(rest)
                && let count @ 1.. = &mut self.common[Item::from_code_point(unit.into()).number()]
            {
                *count += 1;
            } else {
                self.add_item(Item::first_of(rest));
            }
        }
    }

    #[inline(never)]
    fn add_item(&mut self, item: Item) {
        let count = match self.common.get_mut(item.number()) {
            Some(count) => count,
            None => self.rare.entry(item).or_default(),
        };
        if *count == 0 {
            self.order.push(item);
        }
        *count += 1;
    }

    /// Takes the items in the order in which they came, and so gets ready for the next chunk.
    pub(super) fn drain(&mut self, scope: Scope) -> impl Iterator<Item = Counted> {
        let Counts { common, rare, order, known_scopes, known } = self;
        let bit = 1 << scope as u8;
        order.drain(..).map(move |item| {
            let Some(count) = common.get_mut(item.number()) else {
                let count = rare.remove(&item).expect("it has been counted");
                return Counted { item, count, is_known: false };
            };
            let is_known = known_scopes[item.number()] & bit != 0;
            known.extend((known_scopes[item.number()] == 0).then_some(item));
            known_scopes[item.number()] |= bit;
            Counted { item, count: mem::take(count), is_known }
        })
    }
}

/// Counts units for as long as each has a count already, and returns how many they are. It also
/// stops where no whole group is left.
#[inline(never)]
fn add_repeated(counts: &mut [u32; Item::COMMON], units: &[CodeUnit]) -> usize {
    let mut done = 0;
    for group in units.as_chunks::<GROUP>().0 {
        let mut waiting = u128::from_le_bytes(bytemuck::cast(*group));
        for _ in 0..GROUP {
            let count = &mut counts[Item::from_code_point((waiting as u16).into()).number()];
            if *count == 0 {
                return done;
            }
            *count += 1;
            waiting >>= u16::BITS;
            done += 1;
        }
    }
    done
}

/// With at most one item in this many bytes, listing them is faster than deleting the other bytes.
const SPARSE: usize = 16;

pub(super) struct Picker {
    /// The first bytes of the wanted items.
    starts: ByteSet,
    unwanted: ByteSet,
    offsets: Offsets,
    picked: Vec<u8>,
    units: Vec<CodeUnit>,
    /// Whether the last block was sparse. The next is taken to be like it.
    is_sparse: bool,
}

impl Picker {
    /// The longest block.
    pub(super) const BLOCK: usize = Offsets::BLOCK;

    /// Picks every item but the ASCII characters for which `is_skipped` holds.
    pub(super) fn new(is_skipped: impl Fn(u8) -> bool) -> Picker {
        let is_unwanted = |byte: u8| byte.is_ascii() && is_skipped(byte);
        Picker {
            starts: ByteSet::new(|byte| !is_unwanted(byte) && !utf8::is_continuation(byte)),
            unwanted: ByteSet::new(is_unwanted),
            offsets: Offsets::default(),
            picked: vec![0; Picker::BLOCK],
            units: vec![[0; 2]; Picker::BLOCK],
            is_sparse: true,
        }
    }

    /// Adds the wanted items of `block` to `counts`. `block` cuts no character and no tag.
    pub(super) fn count(&mut self, backend: Backend, block: &[u8], counts: &mut Counts) {
        let found = if self.is_sparse {
            let offsets = self.offsets.find(backend, &self.starts, block);
            counts.add_at(block, offsets);
            offsets.len()
        } else {
            let units = self.wanted_units(backend, block);
            counts.add(units);
            units.len()
        };
        self.is_sparse = found <= block.len() / SPARSE;
    }

    fn wanted_units(&mut self, backend: Backend, block: &[u8]) -> &[CodeUnit] {
        let picked = &mut self.picked[..block.len()];
        picked.copy_from_slice(block);
        let picked_len = kernels::delete(backend, &self.unwanted, picked);
        let room = self.units.as_flattened_mut();
        let len = kernels::utf8_to_utf16(backend, ByteOrder::Little, &picked[..picked_len], room);
        &self.units[..len / size_of::<CodeUnit>()]
    }
}
