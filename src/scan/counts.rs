//! Counting the items of one chunk.

use std::{collections::HashMap, mem};

use foldhash::fast::RandomState;

use super::record::Item;
use crate::{encoding::tag, unicode::utf8};

/// A UTF-16 code unit, with its low byte first.
pub(super) type CodeUnit = [u8; 2];

/// Units that are loaded together. Some CPUs make each load wait for the addresses of earlier stores.
const GROUP: usize = 8;

pub(super) struct Counts {
    /// By the item's number. Those of the surrogates stay 0.
    common: Box<[u32; Item::COMMON]>,
    /// The characters of four bytes.
    rare: HashMap<Item, u32, RandomState>,
    /// The items whose count is not 0, in the order in which they came.
    order: Vec<Item>,
    /// By the item's number, whether an earlier chunk has had it.
    is_known: Vec<bool>,
}

/// An item of the chunk.
pub(super) struct Counted {
    pub(super) item: Item,
    pub(super) count: u32,
    /// Whether an earlier chunk has surely had it.
    pub(super) is_known: bool,
}

impl Counts {
    pub(super) fn new() -> Counts {
        Counts {
            common: bytemuck::zeroed_box(),
            rare: HashMap::default(),
            order: Vec::new(),
            is_known: vec![false; Item::COMMON],
        }
    }

    /// `units` are whole characters and tags. Each byte of a tag is the unit of a stray byte.
    pub(super) fn add(&mut self, mut units: &[CodeUnit]) {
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
    pub(super) fn add_at(&mut self, text: &[u8], offsets: &[u16]) {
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
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Counted> {
        self.order.drain(..).map(|item| {
            let Some(count) = self.common.get_mut(item.number()) else {
                let count = self.rare.remove(&item).expect("it has been counted");
                return Counted { item, count, is_known: false };
            };
            let is_known = mem::replace(&mut self.is_known[item.number()], true);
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
