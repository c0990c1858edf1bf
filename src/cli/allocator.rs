//! Ending with a message when memory runs out. Rust's own way is to abort.

#![expect(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    io::{self, Write},
    process,
};

use super::cleanup;
use crate::stream::driver::is_trial_allocation;

/// The system's allocator. If that has no memory to give, the program exits with the status 1.
#[derive(Debug)]
pub struct ExitingAllocator;

// SAFETY: each call goes to `System` as it is, and what that returns is passed on.
unsafe impl GlobalAlloc for ExitingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.realloc(memory, layout, new_size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Nothing here allocates.
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && !is_trial_allocation() {
        cleanup::tidy_up_if_free();
        let message =
            "xlat: out of memory; a table needs up to several times the size of its file\n";
        let _ = io::stderr().write_all(message.as_bytes());
        process::exit(1);
    }
    memory
}
