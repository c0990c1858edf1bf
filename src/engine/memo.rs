//! The results for short strings that have been met, where working one out is slow.

const SLOT_BITS: u32 = 11;
const MAX_KEY_LEN: usize = 15;
const MAX_RESULT_LEN: usize = 31;

/// A key has one slot, and takes it from any other. The slots are allocated on first use.
#[derive(Clone, Default)]
pub(super) struct Memo {
    slots: Vec<Slot>,
    /// The latest result that was worked out.
    latest: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// A 1, and then the key's bytes. So it is 0 for no key.
    key: u128,
    result: [u8; MAX_RESULT_LEN],
    result_len: u8,
}

impl Memo {
    /// What `work_out` appends for `key`. An error is not remembered, nor is a long key or result.
    #[inline(always)]
    pub(super) fn get<E>(
        &mut self,
        key: &[u8],
        work_out: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<&[u8], E> {
        let key = (key.len() <= MAX_KEY_LEN).then(|| as_number(key));
        if let Some(key) = key
            && self.slots.get(slot_of(key)).is_some_and(|slot| slot.key == key)
        {
            let slot = &self.slots[slot_of(key)];
            return Ok(&slot.result[..slot.result_len.into()]);
        }
        self.latest.clear();
        work_out(&mut self.latest)?;
        if let Some(key) = key {
            self.remember_latest(key);
        }
        Ok(&self.latest)
    }

    fn remember_latest(&mut self, key: u128) {
        let len = self.latest.len();
        if len > MAX_RESULT_LEN {
            return;
        }
        self.slots.resize(1 << SLOT_BITS, Slot::default());
        let slot = &mut self.slots[slot_of(key)];
        slot.key = key;
        slot.result[..len].copy_from_slice(&self.latest);
        slot.result_len = len as u8;
    }
}

#[inline(always)]
fn as_number(key: &[u8]) -> u128 {
    key.iter().fold(1, |number, &byte| number << 8 | u128::from(byte))
}

/// Fibonacci hashing: the top bits of the product depend on all the bytes.
#[inline(always)]
fn slot_of(key: u128) -> usize {
    let folded = key as u64 ^ ((key >> 64) as u64).rotate_left(4);
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}
