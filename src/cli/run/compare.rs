//! Comparing a file with its own result, as `--in-place` and `--dry-run` do.
//!
//! Nothing is written for as long as the two are the same. So the filter runs once, and a file that
//! would not change is not touched.

use std::{
    fs::{File, Metadata},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    iter, slice,
};

use anyhow::{Context, Error, Result};

use super::{job::Job, transfer::Transfer};
use crate::{
    Filter,
    cli::{
        driver::Driver,
        files::{
            guard::{Applies, Stop},
            input::{Input, Lookahead},
            replacement::TargetFile,
        },
        formats::Start,
        progress::Progress,
    },
    probe::{SAMPLE_LEN, guess::Reading},
};

pub(super) struct OwnTarget<'a> {
    job: &'a Job,
    input: &'a Input,
    pub(super) target: TargetFile,
    pub(super) original: Original,
    filter: Filter,
    /// How it is read, if that has been guessed.
    pub(super) guessed: Option<Reading>,
    /// A stop that applies only once the file proves to change.
    pub(super) stop_on_change: Option<Stop>,
}

impl<'a> OwnTarget<'a> {
    /// Fails for a file that is stopped whether it changes or not.
    pub(super) fn open(
        job: &'a Job,
        input: &'a Input,
        target: TargetFile,
    ) -> Result<OwnTarget<'a>> {
        let original = Original::open(&target)?;
        let (route, guessed) = match &job.auto {
            Some(auto) => auto.open(input, &job.filters).map(|it| (it.route, it.reading))?,
            None => {
                let (sample, encoding) = (original.sample(), job.named_encoding());
                let is_all = sample.len() < SAMPLE_LEN;
                let start = Start { name: input.path(), bytes: sample, is_all, encoding };
                let routes = match job.filters.routes_by_start(start) {
                    Some(routes) => routes?,
                    None => job.filters.routes(input, &mut input.open()?, encoding)?,
                };
                (routes.choose(sample, encoding)?, None)
            }
        };
        let filter = route.filter_with_bom();
        let has_backup = job.settings.backup_suffix.is_some();
        let stop = match job.replacement_guard() {
            Some(guard) => {
                guard.replacement_stop(&target, original.sample(), &filter, has_backup)?
            }
            None => None,
        };
        match stop {
            Some(stop) if stop.applies != Applies::IfReplacedAndChanged => Err(stop.into()),
            stop_on_change => {
                Ok(OwnTarget { job, input, target, original, filter, guessed, stop_on_change })
            }
        }
    }

    /// Transforms the whole file. At the first byte that differs, `start` makes the writer that
    /// gets the output from there on. If none differs, there is no writer.
    pub(super) fn transform<W: Write + Send>(
        &mut self,
        progress: &Progress,
        start: impl Fn(&TargetFile, &mut Original) -> Result<W> + Send + Sync,
    ) -> Result<Option<W>> {
        let name = &self.target.name;
        let mut output = OnChange::new(&mut self.original, |original| {
            let stop = match (&self.stop_on_change, self.job.replacement_guard()) {
                (None, Some(guard)) => guard.risk_stop(&self.target)?,
                (stop, _) => stop.clone(),
            };
            stop.map_or_else(|| start(&self.target, original), |stop| Err(stop.into()))
        });
        let driver = Driver::new(self.job.settings.threads, progress.counter());
        let mut source = iter::once(self.input.open().map(Lookahead::into_source));
        let mut transfer = Transfer { driver, output: &mut output, output_name: name };
        let result = transfer.run(&self.filter, slice::from_ref(self.input), &mut source);
        if let Some(failure) = output.take_failure() {
            return Err(failure.context(name.clone()));
        }
        result?;
        output.finish().with_context(|| name.clone())
    }
}

/// At the first byte that differs, `start` makes the writer that gets the output from there on.
struct OnChange<'a, W, Start> {
    original: &'a mut Original,
    start: Start,
    writer: Option<W>,
    /// Why there is no writer. `Write` has no room for such an error.
    failure: Option<Error>,
}

impl<'a, W: Write, Start: Fn(&mut Original) -> Result<W>> OnChange<'a, W, Start> {
    fn new(original: &'a mut Original, start: Start) -> Self {
        OnChange { original, start, writer: None, failure: None }
    }

    /// After a write has failed: the cause, if it was not the writer.
    fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// The writer, unless the output was the same as the file to its end.
    fn finish(self) -> Result<Option<W>> {
        if self.writer.is_none() && !self.original.is_at_end()? {
            return (self.start)(self.original).map(Some);
        }
        Ok(self.writer)
    }

    /// Returns how many of `bytes` are the same as the file's. At 0, it has started the writer.
    fn compare(&mut self, bytes: &[u8]) -> Result<usize> {
        let same_len = self.original.skip_same(bytes)?;
        if same_len == 0 {
            self.writer = Some((self.start)(self.original)?);
        }
        Ok(same_len)
    }
}

impl<W: Write, Start: Fn(&mut Original) -> Result<W>> Write for OnChange<'_, W, Start> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(writer) = &mut self.writer {
            return writer.write(bytes);
        }
        if bytes.is_empty() {
            return Ok(0);
        }
        match self.compare(bytes) {
            Ok(0) => self.write(bytes),
            Ok(same_len) => Ok(same_len),
            Err(failure) => {
                self.failure = Some(failure);
                Err(io::ErrorKind::Other.into())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.as_mut().map_or(Ok(()), Write::flush)
    }
}

const BUFFER_LEN: usize = 64 * 1024;

pub(super) struct Original {
    reader: BufReader<Uninterrupted>,
    sample: Vec<u8>,
    /// How many of its bytes the output has matched.
    same_len: u64,
}

impl Original {
    fn open(target: &TargetFile) -> io::Result<Original> {
        let file = Uninterrupted(File::open(&target.path)?);
        let mut reader = BufReader::with_capacity(BUFFER_LEN, file);
        // A read that finds the end of a short file would empty the buffer.
        let sample_len = target.original.as_ref().map_or(0, Metadata::len).min(SAMPLE_LEN as u64);
        let mut sample = Vec::with_capacity(SAMPLE_LEN);
        reader.by_ref().take(sample_len).read_to_end(&mut sample)?;
        reader.seek_relative(-(sample.len() as i64))?;
        Ok(Original { reader, sample, same_len: 0 })
    }

    pub(super) fn file(&self) -> &File {
        &self.reader.get_ref().0
    }

    fn sample(&self) -> &[u8] {
        &self.sample
    }

    /// Moves past some of the bytes that it has in common with `output`, and returns how many.
    /// That is 0 only at a difference, or at its end.
    fn skip_same(&mut self, output: &[u8]) -> io::Result<usize> {
        let own = self.reader.fill_buf()?;
        let mut len = own.len().min(output.len());
        if own[..len] != output[..len] {
            len = own.iter().zip(output).take_while(|(own, output)| own == output).count();
        }
        self.reader.consume(len);
        self.same_len += len as u64;
        Ok(len)
    }

    fn is_at_end(&mut self) -> io::Result<bool> {
        Ok(self.reader.fill_buf()?.is_empty())
    }

    /// Reads again the bytes that the output has matched.
    pub(super) fn same_part(&mut self) -> io::Result<impl BufRead> {
        self.reader.rewind()?;
        Ok(self.reader.by_ref().take(self.same_len))
    }

    /// What follows those.
    pub(super) fn rest(&mut self) -> impl BufRead {
        self.reader.by_ref()
    }
}

/// Reads again after a signal, which `BufRead::fill_buf` does not.
struct Uninterrupted(File);

impl Read for Uninterrupted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

impl Seek for Uninterrupted {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
