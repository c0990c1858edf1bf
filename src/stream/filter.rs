//! The one type that every transformation has.

use std::{
    fmt,
    io::{Read, Write},
    sync::Arc,
};

use super::{
    adapters::{Applier, Reader, Writer},
    driver::{self, Failure, RunOptions, Sources},
    error::Error,
    pipeline::Pipeline,
    stage::Plan,
};
use crate::kernels::Backend;

/// A transformation, compiled to tables and ready to run on any number of inputs.
///
/// A filter is immutable, cheap to clone, and can be shared between threads. The functions of
/// this crate's modules make one.
///
/// | to transform | use |
/// |---|---|
/// | a slice | [`apply`](Filter::apply) |
/// | many short slices | [`applier`](Filter::applier) |
/// | all of a reader into a writer | [`copy`](Filter::copy) |
/// | what is read | [`reader`](Filter::reader) |
/// | what is written | [`writer`](Filter::writer) |
///
/// ```
/// let filter = xlat::digits::encoder(&"9012345678".parse()?);
/// assert_eq!(filter.apply(b"tel. 020-341")?, b"tel. 919-230");
/// # Ok::<(), xlat::Error>(())
/// ```
#[derive(Clone)]
pub struct Filter {
    pub(super) pipeline: Pipeline,
}

impl Filter {
    pub(crate) fn new(plan: impl Plan + 'static) -> Filter {
        let plan: Arc<dyn Plan> = Arc::new(plan);
        Filter { pipeline: Pipeline { plans: [plan].into(), backend: Backend::best() } }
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
        Filter { pipeline: Pipeline { backend, ..self.pipeline } }
    }

    /// The filter that gives this one's output to `next`, as a shell's pipe does. It runs on this
    /// one's back end.
    ///
    /// A fault's position is in the input of the filter that found it. The later filters still get
    /// the output before the fault, and then the end of their input. But a
    /// [digits worksheet](crate::digits::worksheet) is checked whole before anything is written,
    /// so a fault in it, or in a filter before it, leaves no output.
    ///
    /// ```
    /// use xlat::{keypad, tr::Tr};
    ///
    /// let hyphens_to_spaces = Tr::translate("-", " ").compile()?;
    /// let presses = keypad::encoder(&keypad::Key::default(), &keypad::Options::new());
    /// assert_eq!(hyphens_to_spaces.then(presses).apply(b"a-d")?, b"203");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn then(self, next: Filter) -> Filter {
        let plans = self.pipeline.plans.iter().chain(&*next.pipeline.plans).cloned().collect();
        Filter { pipeline: Pipeline { plans, ..self.pipeline } }
    }

    /// Transforms a whole input that is in memory.
    ///
    /// ```
    /// let output = xlat::digits::worksheet().apply(b"3\n0 2 0\n9 0 1 2 3 4 5 6 7 8\n")?;
    /// assert_eq!(output, b"9 1 9\n");
    /// # Ok::<(), xlat::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Data`] if the input is not what the filter reads.
    pub fn apply(&self, input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut output = Vec::with_capacity(input.len());
        self.applier().apply_into(input, &mut output)?;
        Ok(output)
    }

    /// State for transforming many inputs, with the set-up of [`Filter::apply`] done once.
    ///
    /// ```
    /// let mut upper = xlat::tr::Tr::translate("a-z", "A-Z").compile()?.applier();
    /// let mut output = Vec::new();
    /// for word in ["one", "two"] {
    ///     upper.apply_into(word.as_bytes(), &mut output)?;
    /// }
    /// assert_eq!(output, b"ONETWO");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn applier(&self) -> Applier {
        Applier::new(&self.pipeline)
    }

    /// Transforms all of `reader` into `writer`, in constant memory.
    ///
    /// Neither needs a buffer of its own. The writer is flushed before each read, so a live
    /// stream never lags.
    ///
    /// ```
    /// let filter = xlat::digits::decoder(&"9012345678".parse()?);
    /// let mut output = Vec::new();
    /// filter.copy(std::io::Cursor::new("919"), &mut output)?;
    /// assert_eq!(output, b"020");
    /// # Ok::<(), xlat::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Data`] if the input is not what the filter reads. The writer then holds the
    ///   output of the complete tokens before the fault.
    /// - [`Error::Read`] or [`Error::Write`] if the reader or the writer fails.
    /// - [`Error::Spool`] if a large digits worksheet cannot be kept for its second pass.
    pub fn copy(&self, mut reader: impl Read, mut writer: impl Write) -> Result<(), Error> {
        driver::copy(&self.pipeline, &mut reader, &mut writer)
    }

    /// A reader of the transformed bytes of `reader`, in constant memory.
    ///
    /// ```
    /// use std::io::BufRead;
    ///
    /// let filter = xlat::tr::Tr::translate(",", r"\n").compile()?;
    /// let lines: Vec<String> = filter.reader(&b"one,two"[..]).lines().collect::<Result<_, _>>()?;
    /// assert_eq!(lines, ["one", "two"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reader<R: Read>(&self, reader: R) -> Reader<R> {
        Reader::new(&self.pipeline, reader)
    }

    /// A writer that transforms bytes on their way to `writer`, in constant memory. Call
    /// [`Writer::finish`] after the last.
    ///
    /// ```
    /// use std::io::Write;
    ///
    /// let mut writer = xlat::keypad::worksheet().writer(Vec::new());
    /// write!(writer, "{} {}", 23456789, "klor")?;
    /// assert_eq!(writer.finish()?, b"55#555666777\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn writer<W: Write>(&self, writer: W) -> Writer<W> {
        Writer::new(&self.pipeline, writer)
    }

    /// Whether each byte becomes one of its own, so that nothing is lost, whatever the input is.
    pub(crate) fn only_permutes_bytes(&self) -> bool {
        self.pipeline.plans.iter().all(|plan| plan.only_permutes_bytes())
    }

    /// Transforms several sources as one stream, and shares long ones between threads.
    pub(crate) fn run(
        &self,
        sources: &mut Sources<'_, '_>,
        writer: &mut (dyn Write + Send),
        options: RunOptions<'_>,
    ) -> Result<(), Failure> {
        driver::run(&self.pipeline, sources, writer, options)
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("backend", &self.pipeline.backend).finish_non_exhaustive()
    }
}
