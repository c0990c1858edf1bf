//! All the reading and writing: sources, the writer, second passes and threads.

mod buffer;
mod copy;
mod head;
mod meter;
mod passes;
mod rewind;
mod run;
mod source;
mod spare;
mod split;
mod spool;
mod stamp;
mod turn;
mod workers;
mod writer;

#[cfg(test)]
pub(crate) use self::split::Sizes;
pub(super) use self::{
    buffer::{CHUNK, ReadBuffer},
    copy::{copy, copy_slice, copy_spool},
    passes::SpooledFirstPass,
    run::run,
    source::Source,
    spool::Spool,
    writer::WriterSink,
};
pub(crate) use self::{
    head::{HEAD_LEN, HeadWatcher},
    run::{Failure, Opened, RunOptions, Sources},
    spare::has_room_for_threads,
    split::Threads,
    stamp::Stamp,
};
