//! A file that another program changes while threads read it.

use std::{
    fs::File,
    os::unix::fs::FileExt,
    sync::atomic::{AtomicUsize, Ordering},
};

use super::threads::{SIZES, file_of, run_on_file, watcher};
use crate::map::Table;

const LEN: usize = 40 * SIZES.part;

/// Lines of random lengths. The letters of `text(0)` and `text(1)` differ at every offset.
fn text(version: u8) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(version.into());
    let letter = |offset: usize| b'a' + version * 13 + (offset % 13) as u8;
    (0..LEN).map(|offset| if rng.usize(..4) == 0 { b'\n' } else { letter(offset) }).collect()
}

/// Copies `text(0)` on three threads, and makes `change` once this many `parts` have been read.
fn copy_while_changed(parts: usize, change: impl Fn(&File) + Send + Sync + 'static) -> Vec<u8> {
    let file = file_of(&text(0));
    let other_handle = file.try_clone().unwrap();
    let seen = AtomicUsize::new(0);
    let changer = watcher(move || {
        if seen.fetch_add(1, Ordering::Relaxed) == parts {
            change(&other_handle);
        }
    });
    // No key is ever matched, but each letter may start one. So only a line end is a fence.
    let mut table = Table::new();
    for letter in b'a'..=b'z' {
        table.insert([letter, b'!'], "").unwrap();
    }
    let (output, result) = run_on_file(&changer.then(table.compile()), &file, 3);
    result.unwrap();
    output
}

#[test]
fn a_file_that_shrinks_gives_what_was_read() {
    for parts in 0..10 {
        for new_len in [0, 5 * SIZES.part + 7, LEN / 2] {
            let output =
                copy_while_changed(parts, move |file| file.set_len(new_len as u64).unwrap());
            assert!(text(0).starts_with(&output), "cut to {new_len} after {parts} parts");
            assert!((new_len..LEN).contains(&output.len()), "{} of {new_len}", output.len());
        }
    }
}

#[test]
fn a_file_that_grows_is_read_to_its_new_end() {
    for parts in 0..10 {
        let grow = |file: &File| file.write_all_at(&text(1), LEN as u64).unwrap();
        assert!(copy_while_changed(parts, grow) == [text(0), text(1)].concat(), "{parts}");
    }
}

/// The two reads of an overlap may find their fences in different places.
#[test]
fn a_file_that_is_overwritten_has_no_byte_lost_or_repeated() {
    let (old, new) = (text(0), text(1));
    for parts in 0..10 {
        let output = copy_while_changed(parts, |file| file.write_all_at(&text(1), 0).unwrap());
        assert_eq!(output.len(), LEN);
        assert!((0..LEN).all(|at| [old[at], new[at]].contains(&output[at])), "{parts}");
        assert!(output.starts_with(&old[..SIZES.part]) && output.ends_with(&new[LEN / 2..]));
    }
}
