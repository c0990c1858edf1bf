//! Running a filter on short files in many parts, and watching its threads.

use std::{
    fs::File,
    io::{Seek, Write},
    num::NonZeroUsize,
    sync::Arc,
};

use crate::stream::{
    Chunk, Cost, Error, Fence, Filter, Output, Plan, Properties, Stage,
    threads::{Sizes, Threads, copy_regular_file},
};

pub(super) const SIZES: Sizes = Sizes { min_input: 1, part: 48 };

pub(super) fn file_of(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file.rewind().unwrap();
    file
}

pub(super) fn threads(count: usize) -> Threads {
    Threads { count: NonZeroUsize::new(count), sizes: SIZES }
}

pub(super) fn run_on_file(
    filter: &Filter,
    file: &File,
    count: usize,
) -> (Vec<u8>, Result<(), Error>) {
    let mut output = Vec::new();
    let result = copy_regular_file(filter, file, &mut output, threads(count), &|_| {});
    (output, result)
}

/// A filter that changes nothing, and calls `on_part` whenever a worker thread feeds it.
pub(super) fn watcher(on_part: impl Fn() + Send + Sync + 'static) -> Filter {
    chunk_watcher(move |is_fork, _| {
        if is_fork {
            on_part()
        }
    })
}

/// The same for every chunk. `on_chunk` gets whether a worker thread has it, and its length.
pub(super) fn chunk_watcher(on_chunk: impl Fn(bool, usize) + Send + Sync + 'static) -> Filter {
    Filter::new(Watcher { on_chunk: Arc::new(on_chunk), is_fork: false })
}

#[derive(Clone)]
struct Watcher {
    on_chunk: Arc<dyn Fn(bool, usize) + Send + Sync>,
    is_fork: bool,
}

impl Plan for Watcher {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(Arc::unwrap_or_clone(self))
    }

    fn properties(&self) -> Properties {
        Properties::new(1, Cost::Light)
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        Some(Fence::OutputEndsWith(byte))
    }
}

impl Stage for Watcher {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        (self.on_chunk)(self.is_fork, chunk.bytes.len());
        out.forward(chunk.bytes)?;
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(Watcher { is_fork: true, ..self.clone() }))
    }
}

/// Whether worker threads do some of the work of `filter` on `input`.
pub(super) fn is_shared(filter: &Filter, input: &[u8]) -> bool {
    let (sender, parts) = std::sync::mpsc::channel();
    let watched = watcher(move || sender.send(()).unwrap()).then(filter.clone());
    let _ = run_on_file(&watched, &file_of(input), 2);
    parts.try_recv().is_ok()
}
