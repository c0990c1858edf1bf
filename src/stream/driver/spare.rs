//! Asking whether there is memory for more threads.
//!
//! An allocation that fails ends the program. So under a limit such as `ulimit -v`, a thread must
//! not take what the rest of the run needs, or start without room for its own buffers.

use std::{cell::Cell, hint::black_box};

/// glibc reserves up to 128 MiB of addresses for a thread's heap. The rest is for its stack and
/// its buffers. Little of it is ever touched.
const ADDRESSES_FOR_A_THREAD: usize = 160 * 1024 * 1024;

thread_local! {
    static IS_TRIAL: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is only asking for room, so that an allocator must let it fail.
pub(crate) fn is_trial_allocation() -> bool {
    IS_TRIAL.get()
}

pub(crate) fn has_room_for_threads(count: usize) -> bool {
    let mut trial: Vec<u8> = Vec::new();
    IS_TRIAL.set(true);
    let has_room = trial.try_reserve_exact(count.saturating_mul(ADDRESSES_FOR_A_THREAD)).is_ok();
    // The compiler may otherwise leave out an allocation that is never used.
    black_box(&trial);
    IS_TRIAL.set(false);
    has_room
}
