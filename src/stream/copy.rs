//! Running a filter on a whole input, on one thread.
//!
//! A filter with a *first pass* reads its input twice. That pass reads the whole input, through all
//! the stages before it. So only the input is kept for the second pass, however much those expand
//! it.

use std::{
    fmt,
    io::{Cursor, Read, Write},
};

use super::{
    chain::Chain,
    error::Error,
    filter::Filter,
    io::{CHUNK, ReadBuffer, ReadSome, Rewind, Spool, WriterSink},
    stage::{End, Sink},
};

impl Filter {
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

    /// Transforms a string into a string.
    ///
    /// ```
    /// use xlat::text::{Encoding, Step, Text};
    ///
    /// let text = Text::new().step(Step::Upper);
    /// assert_eq!(text.compile()?.apply_str("Straße")?, "STRASSE");
    ///
    /// let to_latin1 = text.encode_to(Encoding::ISO_8859_1).compile()?;
    /// assert!(matches!(to_latin1.apply_str("é"), Err(xlat::Error::NotUtf8(_))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Data`] if the input is not what the filter reads.
    /// - [`Error::NotUtf8`] if the output is not UTF-8, as in another encoding.
    pub fn apply_str(&self, input: &str) -> Result<String, Error> {
        String::from_utf8(self.apply(input.as_bytes())?).map_err(Error::NotUtf8)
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
        if self.has_first_pass() {
            return Applier(Passes::Several(self.clone()));
        }
        Applier(Passes::One { chain: self.start(), copy: Vec::new() })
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
        let mut sink = WriterSink::new(&mut writer as &mut dyn Write);
        let result = copy_stream(self, &mut reader, &mut sink, &|_| {});
        sink.close(result).map(drop)
    }
}

fn copy_slice(filter: &Filter, bytes: &[u8], sink: &mut dyn Sink) -> Result<(), Error> {
    let mut buffer = ReadBuffer::new(bytes.len().clamp(1, CHUNK));
    let mut source = Cursor::new(bytes);
    let filter = run_first_passes(filter.clone(), &mut source, &mut buffer)?;
    last_pass(&filter, &mut source, &mut buffer, sink, &|_| {})
}

/// Finishes a first pass that has been given the whole stream, and makes the passes that remain.
pub(super) fn copy_spool(
    first_pass: SpooledFirstPass,
    buffer: &mut ReadBuffer,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    let (filter, mut spool) = first_pass.finish(buffer)?;
    last_pass(&filter, &mut spool, buffer, sink, &|_| {})
}

/// Transforms a source that can be read only once.
pub(crate) fn copy_stream(
    filter: &Filter,
    source: &mut dyn ReadSome,
    sink: &mut dyn Sink,
    on_read: OnRead<'_>,
) -> Result<(), Error> {
    let mut buffer = ReadBuffer::new(CHUNK);
    let Some(mut first_pass) = SpooledFirstPass::of(filter) else {
        return last_pass(filter, source, &mut buffer, sink, on_read);
    };
    while let Some(bytes) = buffer.read_from(source)? {
        on_read(bytes.len());
        first_pass.push(bytes)?;
    }
    copy_spool(first_pass, &mut buffer, sink)
}

fn last_pass(
    filter: &Filter,
    source: &mut dyn ReadSome,
    buffer: &mut ReadBuffer,
    sink: &mut dyn Sink,
    on_read: OnRead<'_>,
) -> Result<(), Error> {
    let mut chain = filter.start();
    push_all(source, buffer, &mut chain, sink, on_read)?;
    chain.end(End::Stream, sink)
}

/// Is told the length of each read, on any thread, so that a caller can show progress.
pub(crate) type OnRead<'a> = &'a (dyn Fn(usize) + Sync);

/// The main loop: reads `source` to its end, and pushes each read into `chain`.
pub(super) fn push_all(
    source: &mut dyn ReadSome,
    buffer: &mut ReadBuffer,
    chain: &mut Chain,
    sink: &mut dyn Sink,
    on_read: OnRead<'_>,
) -> Result<(), Error> {
    while let Some(bytes) = buffer.read_from(source)? {
        on_read(bytes.len());
        chain.push(bytes, sink)?;
        // The next read may wait for someone who is waiting for this output.
        sink.flush()?;
    }
    Ok(())
}

/// A filter's earliest first pass, and the stages that lead up to it.
pub(super) struct FirstPass {
    filter: Filter,
    index: usize,
    chain: Chain,
}

impl FirstPass {
    pub(super) fn of(filter: &Filter) -> Option<FirstPass> {
        let index = filter.first_passes().next()?;
        let chain = Chain::new(filter.links().take(index + 1));
        Some(FirstPass { filter: filter.clone(), index, chain })
    }

    /// The sink of this chain is [`NoOutput`].
    pub(super) fn chain(&mut self) -> &mut Chain {
        &mut self.chain
    }

    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.chain.push(bytes, &mut NoOutput)
    }

    /// The filter for the next pass, in which the plan that this one has found takes its place.
    pub(super) fn finish(mut self) -> Result<Filter, Error> {
        self.chain.end(End::Stream, &mut NoOutput)?;
        let plan = self.chain.last_link().stage.second_pass();
        let plan = plan.expect("a first pass without a fault finds a plan");
        Ok(self.filter.with_plan_replaced(self.index, plan))
    }
}

pub(super) struct NoOutput;

impl Sink for NoOutput {
    fn push(&mut self, _: &mut [u8]) -> Result<(), Error> {
        unreachable!("a first pass writes nothing")
    }
}

/// Runs every first pass, and gives the filter of the last pass. `source` is left at its start.
fn run_first_passes(
    mut filter: Filter,
    source: &mut dyn Rewind,
    buffer: &mut ReadBuffer,
) -> Result<Filter, Error> {
    while let Some(mut first_pass) = FirstPass::of(&filter) {
        while let Some(bytes) = buffer.read_from(source)? {
            first_pass.push(bytes)?;
        }
        filter = first_pass.finish()?;
        source.rewind()?;
    }
    Ok(filter)
}

/// The first pass over a stream that cannot be read again, and so is kept as it comes.
pub(super) struct SpooledFirstPass {
    first_pass: FirstPass,
    spool: Spool,
}

impl SpooledFirstPass {
    pub(super) fn of(filter: &Filter) -> Option<SpooledFirstPass> {
        Some(SpooledFirstPass { first_pass: FirstPass::of(filter)?, spool: Spool::new() })
    }

    pub(super) fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.spool.keep(bytes)?;
        self.first_pass.push(bytes)
    }

    /// Runs any further first passes, and gives the filter of the last pass, and its source.
    pub(super) fn finish(self, buffer: &mut ReadBuffer) -> Result<(Filter, Spool), Error> {
        let SpooledFirstPass { first_pass, mut spool } = self;
        let filter = first_pass.finish()?;
        spool.rewind()?;
        let filter = run_first_passes(filter, &mut spool, buffer)?;
        Ok((filter, spool))
    }
}

/// A filter's state and buffers, kept for the next input. [`Filter::applier`] makes one.
///
/// Once its buffers have grown to fit, an input costs no allocation. Only the worksheets allocate
/// each time, since they build their tables from the key in the input, and the filters on
/// [fields](crate::fields), which start a new reader.
///
/// ```
/// let mut mask = xlat::digits::encoder(&"9012345678".parse()?).applier();
/// let mut masked = Vec::new();
/// for (number, expected) in [("020", "919"), ("341", "230")] {
///     masked.clear();
///     mask.apply_into(number.as_bytes(), &mut masked)?;
///     assert_eq!(masked, expected.as_bytes());
/// }
/// # Ok::<(), xlat::Error>(())
/// ```
pub struct Applier(Passes);

enum Passes {
    One {
        chain: Chain,
        /// A copy of the input, or of a chunk of it, for the stages to overwrite.
        copy: Vec<u8>,
    },
    /// The last pass depends on the input, so its chain cannot be kept.
    Several(Filter),
}

impl Applier {
    /// Transforms a whole input, and appends the result to `output`. Nothing carries over from one
    /// input to the next.
    ///
    /// ```
    /// let mut squeeze = xlat::tr::Tr::squeeze("-").compile()?.applier();
    /// let mut output = Vec::new();
    /// squeeze.apply_into(b"a--", &mut output)?;
    /// squeeze.apply_into(b"--b", &mut output)?;
    /// assert_eq!(output, b"a--b");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Data`] if the input is not what the filter reads. The output of the complete tokens
    /// before the fault has then been appended, and the next input starts afresh.
    pub fn apply_into(&mut self, input: &[u8], output: &mut Vec<u8>) -> Result<(), Error> {
        match &mut self.0 {
            Passes::One { chain, copy } => {
                chain.reset();
                for chunk in input.chunks(CHUNK) {
                    chunk.clone_into(copy);
                    chain.push(copy, output)?;
                }
                chain.end(End::Stream, output)
            }
            Passes::Several(filter) => copy_slice(filter, input, output),
        }
    }
}

impl fmt::Debug for Applier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Applier").finish_non_exhaustive()
    }
}
