//! The kernels that give a bit for each byte of a block.

use fastrand::Rng;

use super::{any_bytes, any_set, for_each_case};
use crate::kernels::*;

fn listed(backend: Backend, bits: &Bitmap) -> Vec<usize> {
    let list =
        Vec::from_iter(bits.list(backend, &mut Offsets::default()).iter().map(|&at| at.into()));
    assert_eq!(bits.count(backend), list.len());
    list
}

/// A bitmap with the bits that a longer block has left behind.
fn used(backend: Backend) -> Bitmap {
    let mut bits = Bitmap::default();
    bits.set_members(backend, &ByteSet::new(|_| true), &[0; Offsets::BLOCK]);
    bits
}

#[test]
fn bits_are_set_joined_and_read() {
    for_each_case(|backend, rng, len| {
        let block = any_bytes(rng, len);
        let [(mut bits, is_set), (runs, is_run)] = [(); 2].map(|()| {
            let members = any_set(rng);
            let mut bits = used(backend);
            bits.set_members(backend, &ByteSet::new(|byte| members[usize::from(byte)]), &block);
            let block = &block;
            (bits, move |at: usize| block.get(at).is_some_and(|&byte| members[usize::from(byte)]))
        });
        let offsets =
            |keep: &dyn Fn(usize) -> bool| Vec::from_iter((0..len).filter(|&at| keep(at)));
        assert_eq!(listed(backend, &bits), offsets(&is_set));
        assert_eq!(Vec::from_iter(bits.iter()), offsets(&is_set));

        let from = rng.usize(..=len + 192);
        let mask = (0..64).map(|bit| u64::from(is_set(from + bit)) << bit).sum();
        assert_eq!(bits.mask_from(from), mask);

        let mut joined = bits.clone();
        joined.add(&runs);
        let start = rng.usize(..=len);
        let removed = start..start + rng.usize(..=8);
        joined.remove(removed.clone());
        assert_eq!(
            listed(backend, &joined),
            offsets(&|at| (is_set(at) || is_run(at)) && !removed.contains(&at))
        );

        let is_after_run = rng.bool();
        let min_len = rng.usize(1..9);
        bits.keep_run_starts(backend, &runs, is_after_run, min_len);
        let is_start = |at: usize| {
            !at.checked_sub(1).map_or(is_after_run, is_run) && (at + 1..at + min_len).all(is_run)
        };
        assert_eq!(listed(backend, &bits), offsets(&|at| is_set(at) && is_start(at)));
    });
}

/// `count` keys of at least `min_len` bytes, and a block that is made of them and of other bytes.
fn keys_and_block(
    rng: &mut Rng,
    count: usize,
    min_len: usize,
    len: usize,
) -> (Vec<Vec<u8>>, Vec<u8>) {
    let mut key = |_| Vec::from_iter((0..min_len + rng.usize(..9)).map(|_| rng.u8(..)));
    let keys = Vec::from_iter((0..count).map(&mut key));
    let mut block = Vec::new();
    while block.len() < len {
        block.extend(&keys[rng.usize(..count)]);
        block.extend((0..rng.usize(..40)).map(|_| rng.u8(..)));
    }
    block.truncate(len);
    (keys, block)
}

/// `find` must give what it does on the scalar back end, and that must be every key and little
/// else.
fn check_prefilter(
    backend: Backend,
    keys: &[Vec<u8>],
    block: &[u8],
    find: impl Fn(Backend, &mut Bitmap),
) {
    let [found, plain] = [backend, "scalar".parse().unwrap()].map(|backend| {
        let mut bits = used(backend);
        find(backend, &mut bits);
        listed(backend, &bits)
    });
    assert_eq!(found, plain);
    let starts = Vec::from_iter(
        (0..block.len()).filter(|&at| keys.iter().any(|key| block[at..].starts_with(key))),
    );
    assert!(starts.iter().all(|start| found.contains(start)));
    assert!(found.len() <= starts.len() + 16 + block.len() / 8);
}

#[test]
fn a_needle_finds_its_key() {
    for_each_case(|backend, rng, len| {
        let min_len = rng.usize(1..20);
        let (keys, block) = keys_and_block(rng, 1, min_len, len);
        let needle = Needle::new(&keys[0], [(); 3].map(|()| rng.usize(..min_len.min(16))));
        check_prefilter(backend, &keys, &block, |backend, bits| needle.find(backend, &block, bits));
    });
}

#[test]
fn fingerprints_find_their_keys() {
    for_each_case(|backend, rng, len| {
        let (keys, block) = keys_and_block(rng, 12, 2, len);
        let mut fingerprints = Fingerprints::new([0, 1, rng.usize(..4), rng.usize(..16), 15]);
        for (index, key) in keys.iter().enumerate() {
            fingerprints.add(index % Fingerprints::BUCKETS, key);
        }
        check_prefilter(backend, &keys, &block, |backend, bits| {
            fingerprints.find(backend, &block, bits)
        });
    });
}

#[test]
fn grams_find_their_keys() {
    for_each_case(|backend, rng, len| {
        let gram_len = rng.usize(3..=Grams::MAX_LEN);
        let (keys, block) = keys_and_block(rng, 40, gram_len, len);
        let mut grams = Grams::new(gram_len, rng.usize(..100_000));
        keys.iter().for_each(|key| grams.add(key));
        check_prefilter(backend, &keys, &block, |backend, bits| grams.find(backend, &block, bits));
    });
}

#[test]
fn pairs_are_found_by_the_nibbles_of_their_patterns() {
    const PATTERNS: [[PairBytes; 4]; 2] = [
        [&[0xC2..=0xC3], &[0x80..=0x9F], ANY_BYTE, ANY_BYTE],
        [ANY_BYTE, &[0x80..=0xBF], &[0xD0..=0xD0, 0xE2..=0xE2], &[0x90..=0x9F]],
    ];
    for_each_case(|backend, rng, len| {
        let block = Vec::from_iter(
            (0..len).map(|_| b"a\x80\x95\xA9\xC2\xC3\xC4\xD0\xD2\xE2"[rng.usize(..10)]),
        );
        let is_start = |&at: &usize| {
            let bytes = [0, 1, 2, 3].map(|place| block.get(at + place).copied().unwrap_or(0));
            matches!(
                bytes,
                [0xC2 | 0xC3, 0x80..=0x9F, ..] | [_, 0x80..=0xBF, 0xD0 | 0xD2 | 0xE2, 0x90..=0x9F]
            )
        };
        let mut bits = used(backend);
        CharPairs::new(&PATTERNS).find(backend, &block, &mut bits);
        assert_eq!(listed(backend, &bits), Vec::from_iter((0..len).filter(is_start)));
        let from = rng.usize(..=len);
        assert_eq!(bits.first_from(from), (from..len).find(is_start));
    });
}
