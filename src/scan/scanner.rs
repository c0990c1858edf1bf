//! The settings of a scan, and running it.

use std::io::{self, Read};

use super::{report::Report, stage::CountPlan, totals::Totals};
use crate::{
    decode::{Decoding, OnInvalid, stage::readable_as_ascii},
    encoding::Encoding,
    kernels::Backend,
    probe::{self, Opening, Probe, SAMPLE_LEN, guess::Reading},
    stream::{Error, Filter, io::ReadSome},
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
    pub(crate) reading: Reading,
    counts_all: bool,
    /// `None` leaves it to the start of each input.
    pub(crate) is_json: Option<bool>,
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
        Scanner {
            reading: Reading::UTF_8,
            counts_all: false,
            is_json: None,
            backend: Backend::best(),
        }
    }

    /// `--from`: the encoding of an input that has no byte order mark.
    ///
    /// ```
    /// let report = xlat::scan::Scanner::new().decode_from("cp1252".parse()?).scan(&b"\x80"[..])?;
    /// assert!(report.chars().map(|(character, _)| character).eq(['€']));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decode_from(self, encoding: Encoding) -> Scanner {
        Scanner { reading: Reading::of(encoding), ..self }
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

    /// Says whether the input is JSON. Without this, it is if it starts as JSON does.
    ///
    /// There, the escape of a character beyond ASCII, or of a control other than tab, LF and CR,
    /// counts as that character, at the place of its backslash.
    ///
    /// ```
    /// let (scanner, input) = (xlat::scan::Scanner::new(), br#"["\u200b"]"#);
    /// assert_eq!(scanner.scan(&input[..])?.chars().count(), 1);
    /// assert_eq!(scanner.json(false).scan(&input[..])?.chars().count(), 0);
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn json(self, is_json: bool) -> Scanner {
        Scanner { is_json: Some(is_json), ..self }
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
        let mut sampled = Sampled { reader, sample: Vec::new(), len: 0, has_ended: false };
        let mut buffer = [0; SAMPLE_LEN];
        while self.opening(&sampled.sample) == Opening::Undecided
            && let room @ [_, ..] = &mut buffer[sampled.sample.len()..]
            && sampled.read_some(room)? > 0
        {}
        let start = sampled.sample.clone();
        let is_json = self.is_json.unwrap_or_else(|| self.opening(&start) == Opening::Json);
        let mut totals = Totals::default();
        self.clone().json(is_json).filter().copy(start.chain(&mut sampled), &mut totals)?;
        let probe = Probe::of(&sampled.sample, self.reading.encoding);
        Ok(totals.into_report(sampled.len, probe, is_json))
    }

    pub(crate) fn opening(&self, start: &[u8]) -> Opening {
        match probe::may_become_bom(start) {
            true => Opening::Undecided,
            false => Opening::of(&readable_as_ascii(start, self.reading.encoding)),
        }
    }

    /// The filter whose output goes to [`Totals`].
    pub(crate) fn filter(&self) -> Filter {
        self.filter_after(self.decoding().compile())
    }

    pub(crate) fn decoding(&self) -> Decoding {
        let decoding =
            Decoding { invalid: OnInvalid::Tag, allows_packed: true, ..Decoding::STRICT };
        decoding.with_reading(self.reading)
    }

    pub(crate) fn filter_after(&self, decoder: Filter) -> Filter {
        let counting = Filter::new(CountPlan {
            counts_all: self.counts_all,
            is_json: self.is_json == Some(true),
        });
        decoder.then(counting).with_backend(self.backend)
    }
}

/// Keeps the sample and the length of what is read through it.
struct Sampled<R> {
    reader: R,
    sample: Vec<u8>,
    len: u64,
    /// A terminal would wait again after its end.
    has_ended: bool,
}

impl<R: Read> Read for Sampled<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = if self.has_ended { 0 } else { self.reader.read(buffer)? };
        self.has_ended = len == 0;
        self.sample.extend_from_slice(&buffer[..len.min(SAMPLE_LEN - self.sample.len())]);
        self.len += len as u64;
        Ok(len)
    }
}
