//! Handing out a source in parts, to threads that read them for themselves.

use std::{
    fs::File,
    sync::atomic::{AtomicU64, Ordering},
};

/// A source that hands out its parts to the threads that ask.
pub(crate) trait Parts: Sync {
    /// Reads the next part into `room`, whose first byte is for the byte before the part. If there
    /// is none, this gives the offset from which the source is left to one thread.
    fn next<'a>(&self, room: &'a mut [u8]) -> Result<Part<'a>, u64>;

    /// Whether the next part may have to be waited for, so that no output may be kept back.
    fn may_wait(&self) -> bool;
}

pub(crate) struct Part<'a> {
    /// The offset of the part from the start of the first one.
    pub(crate) start: u64,
    pub(crate) byte_before: u8,
    /// There is at least one.
    pub(crate) bytes: &'a mut [u8],
}

/// Each thread reads at an offset of its own. The first part that cannot be read whole is left to
/// one thread, and with it the end of the file, a file that shrinks, and a read error.
pub(super) struct FileParts<'a> {
    file: &'a File,
    /// The offset of the first part in the file, which is above 0.
    origin: u64,
    next_start: AtomicU64,
}

impl<'a> FileParts<'a> {
    pub(super) fn new(file: &'a File, origin: u64) -> FileParts<'a> {
        FileParts { file, origin, next_start: AtomicU64::new(0) }
    }
}

impl Parts for FileParts<'_> {
    fn next<'a>(&self, room: &'a mut [u8]) -> Result<Part<'a>, u64> {
        let part_len = room.len() - 1;
        let start = self.next_start.fetch_add(part_len as u64, Ordering::Relaxed);
        match read_exactly(self.file, room, self.origin + start - 1) {
            Some(()) => Ok(Part { start, byte_before: room[0], bytes: &mut room[1..] }),
            None => Err(start),
        }
    }

    fn may_wait(&self) -> bool {
        false
    }
}

/// Fills `buffer` from `offset`, and leaves the file's own offset alone.
#[cfg(unix)]
fn read_exactly(file: &File, buffer: &mut [u8], offset: u64) -> Option<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset).ok()
}

/// Elsewhere such a read moves the file's offset, so a file is left to one thread.
#[cfg(not(unix))]
fn read_exactly(_: &File, _: &mut [u8], _: u64) -> Option<()> {
    None
}

/// How a worker's last part has fitted in with those of the others.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    /// It had to wait for its turn.
    Ahead,
    Even,
    /// Another had to wait for it.
    Behind,
}

/// How much one worker reads at a time.
///
/// Workers take strict turns, so with parts of one length all would go at the pace of the slowest.
/// And cores do differ, by a half on a virtual machine whose host is busy. So a worker that keeps
/// the others waiting takes shorter parts.
pub(super) struct PartLen {
    max_len: usize,
    sixteenths: usize,
}

impl PartLen {
    pub(super) fn new(max_len: usize) -> PartLen {
        PartLen { max_len, sixteenths: 16 }
    }

    pub(super) fn get(&self) -> usize {
        (self.max_len * self.sixteenths).div_ceil(16)
    }

    pub(super) fn follow(&mut self, pace: Pace) {
        match pace {
            Pace::Ahead => self.sixteenths = (self.sixteenths + 2).min(16),
            Pace::Even => {}
            Pace::Behind => self.sixteenths = (self.sixteenths - 1).max(6),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_that_is_behind_reads_less_until_it_is_ahead() {
        for (max_len, min_len) in [(1, 1), (1600, 600)] {
            let mut len = PartLen::new(max_len);
            (0..100).for_each(|_| len.follow(Pace::Behind));
            len.follow(Pace::Even);
            assert_eq!(len.get(), min_len);
            (0..100).for_each(|_| len.follow(Pace::Ahead));
            assert_eq!(len.get(), max_len);
        }
    }
}
