//! Running a filter on every back end, and with its input cut in every way.

use std::io::{self, Read};

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use xlat::{Backend, Error, Filter};

use crate::{
    oracle::{Fault, Outcome},
    volume::quick_or_full,
};

/// The size of the library's reads.
pub const CHUNK: usize = 128 * 1024;

/// A quick run has half of `cases`, and a full run four times as many.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases: quick_or_full(cases / 2, 4 * cases),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Every code point. A quick run samples those beyond the first two planes, which are much alike.
pub fn code_points() -> impl Iterator<Item = char> {
    let step = quick_or_full(1024, 1);
    // Each sample is two neighbours, so that the last and the first of every plane are among them.
    ('\0'..=char::MAX).filter(move |&c| c < '\u{20000}' || (u32::from(c) + 1) % step < 2)
}

/// Up to `most` of `pieces`, joined.
pub fn joined(pieces: &'static [&'static [u8]], most: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(select(pieces), 0..=most).prop_map(|pieces| pieces.concat())
}

/// Half of the time, puts one of `faults` somewhere into the text.
pub fn damaged(
    text: impl Strategy<Value = Vec<u8>>,
    faults: &'static [&'static [u8]],
) -> impl Strategy<Value = Vec<u8>> {
    let damage = prop::option::of((any::<prop::sample::Index>(), select(faults)));
    (text, damage).prop_map(|(text, damage)| match damage {
        Some((at, fault)) => {
            let (before, after) = text.split_at(at.index(text.len() + 1));
            [before, fault, after].concat()
        }
        None => text,
    })
}

/// Gives at most `first` bytes in its first read, and at most `later` in each other.
pub struct Cut<'a> {
    pub bytes: &'a [u8],
    pub first: usize,
    pub later: usize,
}

impl Read for Cut<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(std::mem::replace(&mut self.first, self.later));
        self.bytes.read(&mut buffer[..len])
    }
}

/// The output, and the message of the fault.
pub fn run(filter: &Filter, reader: impl Read) -> (Vec<u8>, Option<String>) {
    let mut output = Vec::new();
    let message = match filter.copy(reader, &mut output) {
        Ok(()) => None,
        Err(Error::Data(error)) => Some(error.to_string()),
        Err(error) => panic!("{error}"),
    };
    (output, message)
}

/// Asserts the oracle's outcome, and one and the same message, on every back end: for a small
/// input split at every offset, and for a large one around the edges of the buffers.
#[track_caller]
pub fn check(filter: &Filter, input: &[u8], expected: &Outcome) {
    let (output, message) = run(filter, input);
    let shown = input[..input.len().min(400)].as_bstr();
    assert!(
        output == expected.output,
        "{shown:?} gave {:?}",
        output[..output.len().min(400)].as_bstr()
    );
    assert_eq!(message.is_some(), expected.fault.is_some(), "{shown:?} gave {message:?}");
    if let (Some(Fault::At(at)), Some(message)) = (expected.fault, &message) {
        let lines: Vec<_> = input[..at].split_str("\n").collect();
        let place = format!("{}:{}: ", lines.len(), lines[lines.len() - 1].len() + 1);
        assert!(message.starts_with(&place), "{shown:?}: {message} is not at {place}");
    }
    let cuts: Vec<(usize, usize)> = match input.len() {
        len @ ..=400 => (1..=len).map(|first| (first, CHUNK)).chain([(1, 1), (2, 3)]).collect(),
        _ => [(CHUNK, CHUNK), (CHUNK - 1, CHUNK), (1, 6 * 1024 + 1), (5, 333)].into(),
    };
    for backend in Backend::available() {
        let filter = filter.clone().with_backend(backend);
        assert_eq!(filter.apply(input).ok().as_ref(), message.is_none().then_some(&output));
        for &(first, later) in &cuts {
            let cut = run(&filter, Cut { bytes: input, first, later });
            assert!(cut.0 == output, "{shown:?} on {backend}, cut at {first} and each {later}");
            assert_eq!(cut.1, message, "{shown:?} on {backend}, cut at {first} and each {later}");
        }
    }
}

/// More than two chunks of `pieces` in a seeded order.
pub fn large(pieces: &[&[u8]], seed: u64) -> Vec<u8> {
    let (mut rng, mut text) = (fastrand::Rng::with_seed(seed), Vec::new());
    while text.len() < 2 * CHUNK + 999 {
        text.extend(pieces[rng.usize(..pieces.len())]);
    }
    text
}

/// Otherwise a back end could drop out of every test, and out of the program, unnoticed.
#[test]
fn the_back_ends_are_those_that_this_cpu_can_run() {
    let mut expected = vec!["scalar"];
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        expected.extend(has!("sse4.2").then_some("sse4"));
        expected.extend(has!("avx2").then_some("avx2"));
        expected.extend(has!("avx512vbmi2").then_some("avx512"));
    }
    #[cfg(target_arch = "aarch64")]
    expected.push("neon");

    let names: Vec<_> = Backend::available().map(|backend| backend.to_string()).collect();
    // Straight to stderr, so that it shows without `--nocapture`.
    io::Write::write_all(&mut io::stderr(), format!("back ends: {names:?}\n").as_bytes()).unwrap();
    assert_eq!(names, expected);
    assert_eq!(Backend::best().to_string(), expected[expected.len() - 1]);
}
