//! Running a filter on short files in many parts, and watching its threads.

use std::{
    fs::File,
    io::{Seek, Write},
    num::NonZeroUsize,
    sync::Arc,
};

use crate::stream::{
    Chunk, Cost, Error, Fence, Filter, Output, Plan, Stage,
    driver::{Failure, Opened, RunOptions, Sizes, Threads},
};

pub(super) const SIZES: Sizes = Sizes { min_input: 1, part: 48 };

pub(super) fn file_of(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file.rewind().unwrap();
    file
}

pub(super) fn run_on_files(
    filter: &Filter,
    files: Vec<File>,
    threads: usize,
) -> (Vec<u8>, Result<(), Failure>) {
    run_on_sources(filter, files.into_iter().map(Opened::File).collect(), threads)
}

pub(super) fn run_on_sources(
    filter: &Filter,
    sources: Vec<Opened<'_>>,
    threads: usize,
) -> (Vec<u8>, Result<(), Failure>) {
    let threads = Threads { count: NonZeroUsize::new(threads), has_pipe: false, sizes: SIZES };
    let mut sources = sources.into_iter().map(Ok);
    let mut output = Vec::new();
    let result = filter.run(&mut sources, &mut output, RunOptions { progress: None, threads });
    (output, result)
}

/// A filter that changes nothing, and calls `on_part` whenever a worker thread feeds it.
pub(super) fn watcher(on_part: impl Fn() + Send + Sync + 'static) -> Filter {
    Filter::new(Watcher { on_part: Arc::new(on_part), is_fork: false })
}

#[derive(Clone)]
struct Watcher {
    on_part: Arc<dyn Fn() + Send + Sync>,
    is_fork: bool,
}

impl Plan for Watcher {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(Arc::unwrap_or_clone(self))
    }

    fn max_growth(&self) -> usize {
        1
    }

    fn cost(&self) -> Cost {
        Cost::Light
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        Some(Fence::OutputEndsWith(byte))
    }
}

impl Stage for Watcher {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        if self.is_fork {
            (self.on_part)();
        }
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
    let _ = run_on_files(&watched, vec![file_of(input)], 2);
    parts.try_recv().is_ok()
}
