//! The settings of a scan, and running it.

use std::{
    io::{self, Read},
    iter,
    num::NonZeroUsize,
    sync::atomic::{AtomicU64, Ordering},
};

use super::{report::Report, stage::CountPlan, totals::Totals};
use crate::{
    decode::Decoding,
    encoding::{Encoding, OnInvalid},
    kernels::Backend,
    probe::{Probe, SAMPLE_LEN},
    stream::{
        Error, Filter,
        driver::{Opened, RunOptions, Threads},
    },
};

/// One command line of `xlat scan`.
///
/// Input is decoded as by [`Text`](crate::text::Text): a byte order mark is obeyed, and nothing is
/// guessed. No content is an error. Memory depends only on how many different characters there are.
///
/// ```
/// let scanner = xlat::scan::Scanner::new();
/// for text in ["5\u{A0}kg", "\u{A0}"] {
///     assert!(scanner.scan(text.as_bytes())?.chars().any(|(found, _)| found == '\u{A0}'));
/// }
/// # Ok::<(), xlat::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Scanner {
    encoding: Encoding,
    counts_all: bool,
    backend: Backend,
}

impl Default for Scanner {
    fn default() -> Scanner {
        Scanner::new()
    }
}

impl Scanner {
    /// For UTF-8.
    ///
    /// ```
    /// assert_eq!(xlat::scan::Scanner::new().scan(&b"caf\xE9"[..])?.invalid_bytes().count(), 1);
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn new() -> Scanner {
        Scanner { encoding: Encoding::UTF_8, counts_all: false, backend: Backend::best() }
    }

    /// `--from`: the encoding of an input that has no byte order mark.
    ///
    /// ```
    /// let report = xlat::scan::Scanner::new().decode_from("cp1252".parse()?).scan(&b"\x80"[..])?;
    /// assert!(report.chars().map(|(character, _)| character).eq(['€']));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decode_from(self, encoding: Encoding) -> Scanner {
        Scanner { encoding, ..self }
    }

    /// `--all`: counts printable ASCII, tab, LF and CR too, which takes longer.
    ///
    /// ```
    /// assert_eq!(xlat::scan::Scanner::new().all(true).scan(&b"abba\n"[..])?.chars().count(), 3);
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn all(self, all: bool) -> Scanner {
        Scanner { counts_all: all, ..self }
    }

    /// Runs on `backend` in place of the best one. The report is the same.
    ///
    /// ```
    /// let scanner = xlat::scan::Scanner::new().with_backend("scalar".parse()?);
    /// assert_eq!(scanner.scan(&b"a\n"[..])?.line_ends().lf, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_backend(self, backend: Backend) -> Scanner {
        Scanner { backend, ..self }
    }

    /// Reads all of `reader`, which needs no buffer of its own.
    ///
    /// ```
    /// assert_eq!(xlat::scan::Scanner::new().scan(std::io::empty())?.bytes(), 0);
    /// # Ok::<(), xlat::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the reader fails.
    pub fn scan(&self, reader: impl Read) -> Result<Report, Error> {
        let mut sampled = Sampled { reader, sample: Vec::new() };
        let source = Opened::Stream(Box::new(&mut sampled));
        let one_thread = Threads::at_most(Some(NonZeroUsize::MIN));
        let totals = self.count(source, one_thread, &AtomicU64::new(0))?;
        Ok(totals.into_report(Probe::of(&sampled.sample, self.encoding)))
    }

    /// `progress` grows by the length of the source, and nothing else may add to it meanwhile.
    pub(crate) fn count(
        &self,
        source: Opened<'_>,
        threads: Threads,
        progress: &AtomicU64,
    ) -> Result<Totals, Error> {
        let options = RunOptions { progress: Some(progress), threads };
        let mut totals = Totals::default();
        let bytes_before = progress.load(Ordering::Relaxed);
        let result = self.filter().run(&mut iter::once(Ok(source)), &mut totals, options);
        result.map_err(|failure| failure.error)?;
        totals.bytes = progress.load(Ordering::Relaxed) - bytes_before;
        Ok(totals)
    }

    fn filter(&self) -> Filter {
        let decoding = Decoding {
            encoding: self.encoding,
            invalid: OnInvalid::Tag,
            allows_packed: true,
            ..Decoding::STRICT
        };
        let counting = Filter::new(CountPlan { counts_all: self.counts_all });
        decoding.compile().then(counting).with_backend(self.backend)
    }
}

/// Keeps the sample of what is read through it.
struct Sampled<R> {
    reader: R,
    sample: Vec<u8>,
}

impl<R: Read> Read for Sampled<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        self.sample.extend_from_slice(&buffer[..len.min(SAMPLE_LEN - self.sample.len())]);
        Ok(len)
    }
}
