//! All the reading and writing: sources, the writer, second passes and threads.

mod buffer;
mod copy;
mod first_passes;
mod in_turn;
mod meter;
mod parts;
mod pass;
mod rewind;
mod run;
mod source;
mod spare;
mod spool;
mod stamp;
mod threads;
mod turn;
mod unchanging;
mod workers;
mod writer;

#[cfg(test)]
pub(crate) use self::threads::Sizes;
pub(super) use self::{
    buffer::{CHUNK, ReadBuffer},
    copy::{copy, copy_slice, copy_spool},
    first_passes::SpooledFirstPass,
    run::run,
    source::Source,
    spool::Spool,
    writer::WriterSink,
};
pub(crate) use self::{
    parts::Pipe,
    run::{Failure, Opened, RunOptions, Sources},
    spare::{has_room_for_threads, is_trial_allocation},
    stamp::Stamp,
    threads::Threads,
};
