//! The one type that every transformation has.

use std::{
    fmt,
    io::{Read, Write},
    sync::Arc,
};

use crate::{
    Backend, Error,
    stream::{self, Reading, Source, Start, Transform},
};

/// A transformation, compiled to tables and ready to run on any number of inputs.
///
/// A filter is immutable, cheap to clone, and can be shared between threads. The functions of
/// this crate's modules make one.
///
/// ```
/// let filter = xlat::digits::encoder(&"9012345678".parse()?);
/// assert_eq!(filter.apply(b"tel. 020-341")?, b"tel. 919-230");
/// # Ok::<(), xlat::Error>(())
/// ```
#[derive(Clone)]
pub struct Filter {
    pub(crate) start: Arc<Start>,
    reading: Reading,
    backend: Backend,
}

impl Filter {
    /// `start` makes the state for one run.
    pub(crate) fn new<T: Transform + 'static>(
        reading: Reading,
        start: impl Fn() -> T + Send + Sync + 'static,
    ) -> Filter {
        let start = Arc::new(move || Box::new(start()) as Box<dyn Transform>);
        Filter { start, reading, backend: Backend::best() }
    }

    /// Runs on `backend` in place of the best one. The output is the same.
    ///
    /// ```
    /// let filter = xlat::keypad::worksheet().with_backend("scalar".parse()?);
    /// assert_eq!(filter.apply(b"23456789 klor")?, b"55#555666777\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Filter {
        Filter { backend, ..self }
    }

    /// Transforms a whole input that is in memory.
    ///
    /// ```
    /// let output = xlat::digits::worksheet().apply(b"3\n0 2 0\n9 0 1 2 3 4 5 6 7 8\n")?;
    /// assert_eq!(output, b"9 1 9\n");
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn apply(&self, input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut output = Vec::with_capacity(input.len());
        self.run(Source::Slice(input), &mut output)?;
        Ok(output)
    }

    /// Transforms all of `reader` into `writer`, in constant memory.
    ///
    /// Neither needs a buffer of its own. The writer is flushed before each read, so a live
    /// stream never lags. After bad data it holds the output of the complete tokens before the
    /// fault.
    ///
    /// ```
    /// let filter = xlat::digits::decoder(&"9012345678".parse()?);
    /// let mut output = Vec::new();
    /// filter.copy(std::io::Cursor::new("919"), &mut output)?;
    /// assert_eq!(output, b"020");
    /// # Ok::<(), xlat::Error>(())
    /// ```
    pub fn copy(&self, reader: impl Read, mut writer: impl Write) -> Result<(), Error> {
        self.run(Source::Reader(Box::new(reader)), &mut writer)
    }

    fn run(&self, source: Source<'_>, writer: &mut dyn Write) -> Result<(), Error> {
        let len = if let Source::Slice(bytes) = source { Some(bytes.len()) } else { None };
        let options = stream::Options { len, ..stream::Options::default() };
        self.run_all(&mut [Ok(source)].into_iter(), writer, &options)
    }

    /// Transforms several sources as one stream.
    pub(crate) fn run_all(
        &self,
        sources: &mut stream::Sources<'_, '_>,
        writer: &mut dyn Write,
        options: &stream::Options<'_>,
    ) -> Result<(), Error> {
        stream::run(&*self.start, self.reading, self.backend, sources, writer, options)
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("backend", &self.backend).finish_non_exhaustive()
    }
}
