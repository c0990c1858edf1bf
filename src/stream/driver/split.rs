//! Cutting a regular file into parts for threads.
//!
//! The file is read in chunks of one length. Both ends of a chunk move back to just after a fence,
//! and what lies between them is a *part*, which needs nothing of the one before it.

use std::{fs::File, io::Seek, num::NonZeroUsize, thread};

use super::{
    buffer::{CHUNK, ReadBuffer},
    spare::has_room_for_threads,
};
use crate::{kernels::ByteSet, stream::pipeline::Pipeline};

/// The most whose gain has been measured.
const DEFAULT_THREADS: usize = 2;

const MAX_THREADS: usize = 16;

/// On all threads together. A stage has up to a quarter of a MiB of buffers, and all of them share
/// one memory limit.
const MAX_STAGES: usize = 32;

/// The bytes of output that all threads together may gather.
const OUTPUT_OF_ALL_THREADS: usize = 2 * 1024 * 1024;

#[derive(Clone, Copy)]
pub(crate) struct Threads {
    /// `None` leaves it to the number of cores.
    pub(crate) count: Option<NonZeroUsize>,
    pub(crate) sizes: Sizes,
}

impl Threads {
    pub(crate) fn at_most(count: Option<NonZeroUsize>) -> Threads {
        let sizes = Sizes { min_file: 8 * 1024 * 1024, chunk: CHUNK, overlap: 4096 };
        Threads { count, sizes }
    }

    fn resolve_count(self) -> usize {
        if let Some(count) = self.count {
            return count.get().min(MAX_THREADS);
        }
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        cores.min(DEFAULT_THREADS)
    }
}

/// In bytes. Tests make them small, so that a short file has many parts.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// Below this, starting a thread costs more than it saves.
    pub(crate) min_file: u64,
    pub(crate) chunk: usize,
    /// How far before the end of a chunk its last fence may be. These bytes are read twice.
    pub(crate) overlap: usize,
}

/// A file that is worth sharing between threads.
pub(super) struct Split<'a> {
    pub(super) file: &'a File,
    pub(super) threads: usize,
    pub(super) sizes: Sizes,
    fences: ByteSet,
    /// The offset that the file had.
    pub(super) start: u64,
    /// The length of the first part. One thread takes it alone, and so reaches a state to fork.
    pub(super) lead_len: u64,
}

pub(super) struct Part<'a> {
    /// Its offset in the file.
    pub(super) start: u64,
    pub(super) bytes: &'a mut [u8],
}

impl<'a> Split<'a> {
    /// For `file` from its current offset.
    pub(super) fn of(
        mut file: &'a File,
        pipeline: &Pipeline,
        threads: Threads,
    ) -> Option<Split<'a>> {
        let sizes = threads.sizes;
        // Then no part is shorter than an overlap, so an offset within one names a single part.
        assert!(sizes.chunk > 2 * sizes.overlap);
        let file_len = file.metadata().ok()?.len();
        let latest_start = file_len.checked_sub(sizes.min_file)?;
        let start = file.stream_position().ok()?;
        if start > latest_start {
            return None;
        }
        // Counting the cores reads several files, so it waits until the input has proved large.
        let wanted = threads.resolve_count().min(MAX_STAGES / pipeline.plans.len());
        let threads = (2..=wanted).rfind(|threads| has_room_for_threads(threads - 1))?;
        let fences = pipeline.fences();
        let before_overlap = sizes.chunk - sizes.overlap;
        let mut overlap = vec![0; sizes.overlap];
        read_exactly(file, &mut overlap, start + before_overlap as u64)?;
        let lead_len = (before_overlap + after_last_fence(&fences, &overlap)?) as u64;
        Some(Split { file, threads, sizes, fences, start, lead_len })
    }

    /// How much output a thread may gather. Once that is full it must wait for its turn, and the
    /// rest of its part runs alone. Three times a chunk is enough for keypad presses.
    pub(super) fn output_len(&self) -> usize {
        (3 * self.sizes.chunk).min(OUTPUT_OF_ALL_THREADS / self.threads)
    }

    pub(super) fn new_buffer(&self) -> ReadBuffer {
        ReadBuffer::new(self.sizes.overlap + self.sizes.chunk)
    }

    /// The part for the chunk at `offset`. There is none if the chunk cannot be read whole, or has
    /// no fence near one of its ends.
    pub(super) fn read_part<'b>(
        &self,
        offset: u64,
        buffer: &'b mut ReadBuffer,
    ) -> Option<Part<'b>> {
        let Sizes { chunk, overlap, .. } = self.sizes;
        let buffer = buffer.as_mut_slice();
        let buffer_offset = offset - overlap as u64;
        read_exactly(self.file, buffer, buffer_offset)?;
        let start = after_last_fence(&self.fences, &buffer[..overlap])?;
        let end = chunk + after_last_fence(&self.fences, &buffer[chunk..])?;
        Some(Part { start: buffer_offset + start as u64, bytes: &mut buffer[start..end] })
    }
}

/// The offset just after the last fence in `bytes`.
fn after_last_fence(fences: &ByteSet, bytes: &[u8]) -> Option<usize> {
    bytes.iter().rposition(|&byte| fences.contains(byte)).map(|fence| fence + 1)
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
