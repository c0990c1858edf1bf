//! The kernels that mark the bytes of a block.

use fastrand::Rng;

use super::{any_bytes, any_set, for_each_case};
use crate::kernels::*;

fn listed(backend: Backend, marks: &Bitmap) -> Vec<usize> {
    let list =
        Vec::from_iter(marks.list(backend, &mut Offsets::default()).iter().map(|&at| at.into()));
    assert_eq!(marks.count(backend), list.len());
    list
}

/// Bitmap that a longer block has left behind.
fn used(backend: Backend) -> Bitmap {
    let mut marks = Bitmap::default();
    marks.set_members(backend, &ByteSet::new(|_| true), &[0; Offsets::BLOCK]);
    marks
}

#[test]
fn marks_are_set_joined_and_read() {
    for_each_case(|backend, rng, len| {
        let block = any_bytes(rng, len);
        let [(mut marks, is_marked), (runs, is_run)] = [(); 2].map(|()| {
            let members = any_set(rng);
            let mut marks = used(backend);
            marks.set_members(backend, &ByteSet::new(|byte| members[usize::from(byte)]), &block);
            let block = &block;
            (marks, move |at: usize| block.get(at).is_some_and(|&byte| members[usize::from(byte)]))
        });
        let offsets =
            |keep: &dyn Fn(usize) -> bool| Vec::from_iter((0..len).filter(|&at| keep(at)));
        assert_eq!(listed(backend, &marks), offsets(&is_marked));

        let from = rng.usize(..=len + 192);
        let mask = (0..64).map(|bit| u64::from(is_marked(from + bit)) << bit).sum();
        assert_eq!(marks.mask_from(from), mask);

        let mut joined = marks.clone();
        joined.add(&runs);
        let start = rng.usize(..=len);
        let removed = start..start + rng.usize(..=8);
        joined.remove(removed.clone());
        assert_eq!(
            listed(backend, &joined),
            offsets(&|at| (is_marked(at) || is_run(at)) && !removed.contains(&at))
        );

        let is_after_run = rng.bool();
        let min_len = rng.usize(1..9);
        marks.keep_run_starts(backend, &runs, is_after_run, min_len);
        let is_start = |at: usize| {
            !at.checked_sub(1).map_or(is_after_run, is_run) && (at + 1..at + min_len).all(is_run)
        };
        assert_eq!(listed(backend, &marks), offsets(&|at| is_marked(at) && is_start(at)));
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

/// `mark` must give what it does on the scalar back end. That has every key, and little else.
fn check_sieve(
    backend: Backend,
    keys: &[Vec<u8>],
    block: &[u8],
    mark: impl Fn(Backend, &mut Bitmap),
) {
    let [found, plain] = [backend, "scalar".parse().unwrap()].map(|backend| {
        let mut marks = used(backend);
        mark(backend, &mut marks);
        listed(backend, &marks)
    });
    assert_eq!(found, plain);
    let starts = Vec::from_iter(
        (0..block.len()).filter(|&at| keys.iter().any(|key| block[at..].starts_with(key))),
    );
    assert!(starts.iter().all(|start| found.contains(start)));
    assert!(found.len() <= starts.len() + 16 + block.len() / 8);
}

#[test]
fn a_needle_marks_its_key() {
    for_each_case(|backend, rng, len| {
        let min_len = rng.usize(1..20);
        let (keys, block) = keys_and_block(rng, 1, min_len, len);
        let needle = Needle::new(&keys[0], [(); 3].map(|()| rng.usize(..min_len.min(16))));
        check_sieve(backend, &keys, &block, |backend, marks| needle.find(backend, &block, marks));
    });
}

#[test]
fn fingerprints_mark_their_keys() {
    for_each_case(|backend, rng, len| {
        let (keys, block) = keys_and_block(rng, 12, 2, len);
        let mut fingerprints = Fingerprints::new([0, 1, rng.usize(..4), rng.usize(..16), 15]);
        for (index, key) in keys.iter().enumerate() {
            fingerprints.add(index % Fingerprints::BUCKETS, key);
        }
        check_sieve(backend, &keys, &block, |backend, marks| {
            fingerprints.find(backend, &block, marks)
        });
    });
}

#[test]
fn grams_mark_their_keys() {
    for_each_case(|backend, rng, len| {
        let gram_len = rng.usize(3..=Grams::MAX_LEN);
        let (keys, block) = keys_and_block(rng, 40, gram_len, len);
        let mut grams = Grams::new(gram_len, rng.usize(..100_000));
        keys.iter().for_each(|key| grams.add(key));
        check_sieve(backend, &keys, &block, |backend, marks| grams.find(backend, &block, marks));
    });
}
