//! Counting the items of one chunk.

use std::{collections::HashMap, mem};

use foldhash::fast::RandomState;

use super::record::Item;
use crate::{encoding::tag, unicode::utf8};

pub(super) struct Counts {
    /// By the item's number. Memory is taken only for the pages that are touched.
    common: Box<[u32; Item::COMMON]>,
    /// The characters of four bytes.
    rare: HashMap<Item, u32, RandomState>,
    /// The items whose count is not 0, in the order in which they came.
    firsts: Vec<First>,
    /// By the item's number, whether an earlier chunk has had it.
    is_known: Vec<bool>,
}

#[derive(Clone, Copy)]
struct First {
    item: Item,
    offset: usize,
}

/// An item of the chunk.
pub(super) struct Counted {
    pub(super) item: Item,
    pub(super) count: u32,
    /// Where it first stands. This may be left out if an earlier chunk has had it.
    pub(super) offset: Option<usize>,
}

impl Counts {
    pub(super) fn new() -> Counts {
        Counts {
            common: bytemuck::zeroed_box(),
            rare: HashMap::default(),
            firsts: Vec::new(),
            is_known: vec![false; Item::COMMON],
        }
    }

    /// Counts the character or the tag at each of `starts`, which are offsets from `base`.
    #[inline(always)]
    pub(super) fn add(&mut self, text: &[u8], base: usize, starts: &[u16]) {
        for &start in starts {
            let offset = base + usize::from(start);
            if let Some((unit, _)) = utf8::decode_unit(&text[offset..]) {
                let count = &mut self.common[Item::from_code_point(unit.into()).number()];
                if *count > 0 {
                    *count += 1;
                    continue;
                }
            }
            self.add_any(text, offset);
        }
    }

    /// For the first of its kind, a tag, a character of four bytes, or the chunk's last bytes.
    #[inline(never)]
    fn add_any(&mut self, text: &[u8], offset: usize) {
        let rest = &text[offset..];
        let item = match tag::read(rest) {
            Some(byte) => Item::from_byte(byte),
            None => Item::from_code_point(utf8::decode(rest).expect("it is decoded text").into()),
        };
        let count = match self.common.get_mut(item.number()) {
            Some(count) => count,
            None => self.rare.entry(item).or_default(),
        };
        if *count == 0 {
            self.firsts.push(First { item, offset });
        }
        *count += 1;
    }

    /// Takes the items in the order in which they came, and so gets ready for the next chunk.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Counted> {
        self.firsts.drain(..).map(|First { item, offset }| {
            let Some(count) = self.common.get_mut(item.number()) else {
                let count = self.rare.remove(&item).expect("it has been counted");
                return Counted { item, count, offset: Some(offset) };
            };
            let is_known = mem::replace(&mut self.is_known[item.number()], true);
            Counted { item, count: mem::take(count), offset: (!is_known).then_some(offset) }
        })
    }
}
