//! The program's driver: threads on several sources, and on a pipe that pauses, ends or fails.

use std::{
    io::{self, Read},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use fastrand::Rng;

use super::{
    cases::Case,
    chains::{Outcome, by_copy, case_count},
    threads::{SIZES, file_of, threads, watcher},
};
use crate::{
    Error,
    cli::driver::{Driver, Pipe, Source},
    stream::Filter,
};

/// Most of its reads are full and some are short, and now and then it pauses.
pub(super) struct UnevenPipe<R> {
    reader: R,
    rng: Mutex<Rng>,
    has_ended: bool,
}

impl<'a, R: Read + Send + 'a> UnevenPipe<R> {
    pub(super) fn open(reader: R, rng: Rng) -> Source<'a> {
        Source::Pipe(Box::new(UnevenPipe { reader, rng: Mutex::new(rng), has_ended: false }))
    }
}

impl<R: Read> Read for UnevenPipe<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        assert!(!self.has_ended, "a FIFO could give the bytes of its next writer");
        let rng = self.rng.get_mut().unwrap();
        let max_len = if rng.usize(..4) == 0 { rng.usize(1..=buffer.len()) } else { buffer.len() };
        let result = self.reader.read(&mut buffer[..max_len]);
        self.has_ended = !matches!(result, Ok(1..));
        result
    }
}

impl<R: Read + Send> Pipe for UnevenPipe<R> {
    fn is_ready_within(&mut self, _: Duration) -> bool {
        self.rng.lock().unwrap().usize(..8) > 0
    }
}

/// The output, the result, and how many parts the workers had.
fn copy_on_threads(pipe: Source<'_>) -> (Vec<u8>, Result<(), Error>, usize) {
    let parts = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&parts);
    let filter = watcher(move || _ = counter.fetch_add(1, Ordering::Relaxed));
    let (output, result) = run_on_sources(&filter, vec![pipe], 3);
    (output, result, parts.load(Ordering::Relaxed))
}

#[test]
fn threads_come_back_after_each_pause() {
    let input = Vec::from_iter((0..1000 * SIZES.part).map(|offset| (offset % 251) as u8));
    let (output, result, parts) = copy_on_threads(UnevenPipe::open(&input[..], Rng::with_seed(1)));
    result.unwrap();
    assert!(output == input);
    assert!(parts > 700, "{parts} parts");
}

#[test]
fn a_slow_pipe_stays_on_one_thread() {
    struct ByteByByte<'a>(&'a [u8]);

    impl Read for ByteByByte<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    let input = vec![b'a'; 20 * SIZES.part];
    let (output, _, parts) =
        copy_on_threads(UnevenPipe::open(ByteByByte(&input), Rng::with_seed(1)));
    assert_eq!((output, parts), (input, 0));
}

#[test]
fn a_read_error_comes_after_all_that_was_read() {
    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }

    let input = vec![b'a'; 10 * SIZES.part];
    for seed in 0..50 {
        let (output, result, _) =
            copy_on_threads(UnevenPipe::open(input.chain(Broken), Rng::with_seed(seed)));
        assert!(output == input, "{seed}");
        assert!(matches!(result, Err(Error::Read(_))), "{seed}");
    }
}

fn run_on_sources(
    filter: &Filter,
    sources: Vec<Source<'_>>,
    count: usize,
) -> (Vec<u8>, Result<(), Error>) {
    let driver = Driver { threads: threads(count), writes_to_pipe: false, progress: &|_| {} };
    let mut output = Vec::new();
    let result = driver.run(filter, &mut sources.into_iter().map(Ok), &mut output);
    (output, result.map(drop).map_err(|failure| failure.error))
}

fn by_files(filter: &Filter, inputs: &[&[u8]], threads: usize) -> Outcome {
    let files = inputs.iter().map(|input| Source::File(file_of(input))).collect();
    let (output, result) = run_on_sources(filter, files, threads);
    Outcome::new(output, result)
}

fn by_pipes(filter: &Filter, inputs: &[&[u8]], rng: &mut Rng) -> Outcome {
    let pipes = inputs.iter().map(|input| UnevenPipe::open(*input, rng.fork())).collect();
    let (output, result) = run_on_sources(filter, pipes, rng.usize(2..=4));
    Outcome::new(output, result)
}

#[test]
fn threads_change_nothing_about_a_pipe() {
    for seed in 0..case_count() {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::new(rng);
        let chain = case.chain();
        let expected = by_copy(&chain, &case.input[..]);
        assert_eq!(by_pipes(&chain, &[&case.input], rng), expected, "{seed}: {case}");
    }
}

#[test]
fn threads_change_nothing_about_several_files() {
    for seed in 0..case_count() / 2 {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::new(rng);
        if case.chain().has_first_pass() {
            continue;
        }
        let chain = case.chain();
        let (first, second) = case.input.split_at(rng.usize(..=case.input.len()));
        let parts = [first, b"", second, &case.input];
        let expected = by_files(&chain, &parts, 1);
        assert_eq!(by_files(&chain, &parts, 3), expected, "{seed}: {case}");
        assert_eq!(by_pipes(&chain, &parts, rng), expected, "on pipes, {seed}: {case}");
    }
}
