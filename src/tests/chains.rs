//! Any chain, however it is run, gives what its filters give one after another.

use std::io::{self, Read, Write};

use bstr::BString;
use fastrand::Rng;

use super::{
    cases::Case,
    threads::{file_of, is_shared, run_on_file},
};
use crate::{DataError, Error, Filter};

/// `XLAT_CHAIN_CASES` asks for another number.
pub(super) fn case_count() -> u64 {
    std::env::var("XLAT_CHAIN_CASES").map_or(1000, |count| count.parse().unwrap())
}

#[derive(Debug, PartialEq)]
pub(super) struct Outcome {
    output: BString,
    fault: Option<DataError>,
}

impl Outcome {
    pub(super) fn new(output: Vec<u8>, result: Result<(), Error>) -> Outcome {
        let fault = match result {
            Ok(()) => None,
            Err(Error::Data(fault)) => Some(fault),
            Err(error) => panic!("{error}"),
        };
        Outcome { output: output.into(), fault }
    }

    fn of_io(output: Vec<u8>, result: io::Result<impl Sized>) -> Outcome {
        Outcome::new(output, result.map(drop).map_err(|error| error.downcast().unwrap()))
    }
}

/// The definition: each filter runs by itself on all of the output of the one before.
///
/// After a fault, the later filters get an input that is cut short. A fault that one of them finds
/// before that end lies earlier in the stream, and so is the one to report.
fn one_after_another(case: &Case) -> Outcome {
    let mut so_far = Outcome::new(case.input.clone(), Ok(()));
    // After a fault: the output that does not depend on any input being cut short.
    let mut before_the_cut = BString::default();
    for step in &case.steps {
        let alone = by_copy(&step.filter, &so_far.output[..]);
        if so_far.fault.is_none() {
            before_the_cut = alone.output.clone();
            so_far = alone;
        } else {
            let early = without_end(&step.filter, &before_the_cut);
            before_the_cut = early.output;
            so_far = Outcome { output: alone.output, fault: early.fault.or(so_far.fault) };
        }
        if step.has_two_passes() && so_far.fault.is_some() {
            return Outcome { output: BString::default(), ..so_far };
        }
    }
    so_far
}

/// What `filter` makes of `input` while more may follow.
fn without_end(filter: &Filter, input: &[u8]) -> Outcome {
    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::Other.into())
        }
    }

    let mut output = Vec::new();
    match filter.copy(input.chain(Broken), &mut output) {
        Err(Error::Read(_)) => Outcome::new(output, Ok(())),
        result => Outcome::new(output, result),
    }
}

/// Gives a few bytes in each read.
struct Trickle<'a> {
    bytes: &'a [u8],
    rng: Rng,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(piece_len(&mut self.rng));
        self.bytes.read(&mut buffer[..len])
    }
}

fn piece_len(rng: &mut Rng) -> usize {
    if rng.bool() { rng.usize(1..4) } else { rng.usize(1..200) }
}

pub(super) fn by_copy(filter: &Filter, reader: impl Read) -> Outcome {
    let mut output = Vec::new();
    let result = filter.copy(reader, &mut output);
    Outcome::new(output, result)
}

fn by_reader(filter: &Filter, reader: impl Read) -> Outcome {
    let mut output = Vec::new();
    let result = filter.reader(reader).read_to_end(&mut output);
    Outcome::of_io(output, result)
}

fn by_writer(filter: &Filter, input: &[u8], rng: &mut Rng) -> Outcome {
    let mut output = Vec::new();
    let mut writer = filter.writer(&mut output);
    for piece in input.chunks(piece_len(rng)) {
        // A fault is given again by `finish`.
        let _ = writer.write_all(piece);
    }
    let result = writer.finish().map(drop);
    Outcome::of_io(output, result)
}

/// The state has first been used on a part of the input, which often ends in a fault.
fn by_used_applier(filter: &Filter, input: &[u8], rng: &mut Rng) -> Outcome {
    let mut applier = filter.applier();
    let _ = applier.apply_into(&input[..rng.usize(..=input.len())], &mut Vec::new());
    let mut output = Vec::new();
    let result = applier.apply_into(input, &mut output);
    Outcome::new(output, result)
}

fn by_threads(filter: &Filter, input: &[u8], threads: usize) -> Outcome {
    let (output, result) = run_on_file(filter, &file_of(input), threads);
    Outcome::new(output, result)
}

#[test]
fn every_way_to_run_a_chain_gives_what_its_filters_give_one_after_another() {
    let mut faults = 0;
    let mut shared = 0;
    for seed in 0..case_count() {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::new(rng);
        let chain = case.chain();
        let input = &case.input[..];
        let expected = one_after_another(&case);
        let outcomes = [
            ("copy", by_copy(&chain, input)),
            ("copy in pieces", by_copy(&chain, Trickle { bytes: input, rng: rng.fork() })),
            ("reader", by_reader(&chain, input)),
            ("reader in pieces", by_reader(&chain, Trickle { bytes: input, rng: rng.fork() })),
            ("writer", by_writer(&chain, input, rng)),
            ("applier", by_used_applier(&chain, input, rng)),
            ("threads", by_threads(&chain, input, rng.usize(2..=4))),
        ];
        for (way, outcome) in outcomes {
            assert_eq!(outcome, expected, "by {way}, seed {seed}: {case}");
        }
        let applied = chain.apply(input).ok().map(BString::from);
        assert_eq!(applied, expected.fault.is_none().then_some(expected.output), "{case}");
        faults += u64::from(expected.fault.is_some());
        shared += u64::from(case.steps.len() > 1 && is_shared(&chain, input));
    }
    let percent = |count| 100 * count / case_count();
    assert!((10..60).contains(&percent(faults)), "{faults} cases have a fault");
    assert!(!cfg!(unix) || percent(shared) >= 5, "{shared} chains ran on threads");
}
