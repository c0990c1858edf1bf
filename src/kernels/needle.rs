//! Marking where one key may start, by three of its bytes.

use fearless_simd::prelude::*;

use super::{
    backend::{Backend, vectorized},
    marks::{Group, Marks, REACH},
    offsets::MASK_LEN,
    vector::{lanes, load},
};

/// Unlike `memmem`, it has no cost for each match, so it suits a common key too.
#[derive(Clone, Copy, Debug)]
pub struct Needle {
    places: [usize; 3],
    bytes: [u8; 3],
}

impl Needle {
    /// It looks at these `places` of `key`, which are among its first sixteen.
    pub fn new(key: &[u8], places: [usize; 3]) -> Needle {
        debug_assert!(places.iter().all(|&place| place <= REACH));
        Needle { places, bytes: places.map(|place| key[place]) }
    }

    /// Marks each offset of `block` at which the key starts, and some others.
    pub fn mark(self, backend: Backend, block: &[u8], marks: &mut Marks) {
        let is_done: bool = vectorized!(backend, |simd| {
            marks.fill(
                block,
                #[inline(always)]
                move |group| self.test_in_vectors(simd, group),
            );
            true
        });
        if !is_done {
            marks.fill_one_by_one(block, |bytes| {
                self.places.map(|place| bytes[place]) == self.bytes
            });
        }
    }

    /// With the places 0, 2 and 4 of `house`, the loads at those distances bring `h`, `u` and `e`
    /// into one lane. `haute` is marked too.
    #[inline(always)]
    fn test_in_vectors<S: Simd>(self, simd: S, group: &Group) -> u64 {
        // The remainder changes nothing, but spares a bounds check.
        let [first, second, third] = self.places.map(|place| &group[place % (REACH + 1)..]);
        let mut bits = 0;
        for at in (0..MASK_LEN).step_by(lanes::<S>()) {
            let all_equal = load(simd, &first[at..]).simd_eq(self.bytes[0])
                & load(simd, &second[at..]).simd_eq(self.bytes[1])
                & load(simd, &third[at..]).simd_eq(self.bytes[2]);
            bits |= all_equal.to_bitmask() << at;
        }
        bits
    }
}
