//! Comparing a file with its own result, as `--in-place` and `--dry-run` do.
//!
//! Nothing is written for as long as the two are the same. So the filter runs once, and a file that
//! would not change is not touched.

use std::io::{self, BufRead, BufReader, Read, Write};

use anyhow::{Context, Error, Result, bail};

use super::{job::Job, transfer::Transfer};
use crate::{
    Filter,
    cli::{
        driver::{Driver, OnProgress},
        files::{
            guard::{self, Applies, Stop},
            input::Input,
            lookahead::Lookahead,
            replacement::TargetFile,
        },
        packed::packer::Packer,
    },
    probe::guess::Reading,
};

/// The file that `input` names, as it is before any reading.
pub(super) fn own_target(input: &Input) -> Result<TargetFile> {
    let Some(path) = input.path_to_open().with_context(|| input.name())? else {
        bail!("--in-place needs files, not standard input, and so do --dry-run and --check");
    };
    TargetFile::existing(path).with_context(|| input.name())
}

/// An input that its own result would replace.
pub(super) struct OwnTarget<'a> {
    job: &'a Job,
    input: &'a Input,
    pub(super) target: TargetFile,
    /// The packer of the file, if the job works on its text.
    pub(super) packer: Option<Packer>,
    filter: Filter,
    /// How it is read, if that has been guessed.
    pub(super) guessed: Option<Reading>,
    /// A stop that its sample has shown, and that applies only once the file proves to change.
    deferred_stop: Option<Stop>,
}

impl<'a> OwnTarget<'a> {
    /// Fails for a file that is stopped whether it changes or not.
    pub(super) fn open(
        job: &'a Job,
        input: &'a Input,
        target: TargetFile,
    ) -> Result<(OwnTarget<'a>, Original)> {
        let mut lookahead = job.opener.open(input)?;
        let packer = lookahead.packer();
        let reopen = || input.open_text(packer.is_some(), job.opener.threads);
        let (route, guessed) = match &job.auto {
            Some(auto) => {
                let routed = auto.apart().route(input, reopen()?, &job.filters)?;
                (routed.route, routed.guessed)
            }
            None => {
                let encoding = job.named_encoding();
                let routes = job.filters.routes(input, &mut lookahead, encoding)?;
                (routes.choose(lookahead.sample(|_| true)?, encoding)?, None)
            }
        };
        let filter = route.filter_with_bom();
        let has_backup = job.settings.backup_suffix.is_some();
        let stop = match job.replacement_guard() {
            Some(guard) => {
                let sample = lookahead.sample(|_| true)?;
                guard.replacement_stop(&target, reopen, sample, &filter, has_backup)?
            }
            None => None,
        };
        match stop {
            Some(stop) if stop.applies != Applies::IfReplacedAndChanged => Err(stop.into()),
            deferred_stop => {
                let file = OwnTarget { job, input, target, packer, filter, guessed, deferred_stop };
                Ok((file, Original::new(lookahead)))
            }
        }
    }

    fn reopen(&self) -> io::Result<Lookahead> {
        self.input.open_text(self.packer.is_some(), self.job.opener.threads)
    }

    /// The stop that applies if the file changes. Finding it may take another reading.
    pub(super) fn stop_on_change(&self) -> io::Result<Option<Stop>> {
        let Some(guard) = self.job.replacement_guard() else { return Ok(None) };
        match self.deferred_stop.clone().or(guard::index_stop(&self.target, self.packer)?) {
            None => guard.risk_stop(|| self.reopen()),
            stop => Ok(stop),
        }
    }

    /// Transforms the whole file. At the first byte that differs, `start` makes the writer that
    /// gets the output from there on. If none differs, there is no writer.
    pub(super) fn transform<W: Write + Send>(
        &self,
        original: Original,
        on_progress: OnProgress<'_>,
        start: impl Fn(Original) -> Result<W> + Send + Sync,
    ) -> Result<Option<W>> {
        let name = &self.target.name;
        let mut output = OnChange::new(original, |original| {
            self.job.opener.leave_out_if_mostly_binary(self.input)?;
            self.stop_on_change()?.map_or_else(|| start(original), |stop| Err(stop.into()))
        });
        let driver = Driver::new(self.job.opener.threads, on_progress);
        let source = self.reopen().with_context(|| self.input.name())?.into_source();
        let mut transfer = Transfer { driver, output: &mut output, output_name: name };
        let result = transfer.run_one(&self.filter, self.input, source);
        if let Some(failure) = output.take_failure() {
            return Err(failure.context(name.clone()));
        }
        result?;
        output.finish().with_context(|| name.clone())
    }
}

/// At the first byte that differs, `start` makes the writer that gets the output from there on.
struct OnChange<W, Start> {
    /// `None` from that byte on.
    original: Option<Original>,
    start: Start,
    writer: Option<W>,
    /// Why there is no writer. `Write` has no room for such an error.
    failure: Option<Error>,
}

impl<W: Write, Start: Fn(Original) -> Result<W>> OnChange<W, Start> {
    fn new(original: Original, start: Start) -> Self {
        OnChange { original: Some(original), start, writer: None, failure: None }
    }

    /// After a write has failed: the cause, if it was not the writer.
    fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// The writer, unless the output was the same as the file to its end.
    fn finish(self) -> Result<Option<W>> {
        if let Some(mut original) = self.original
            && !original.is_at_end()?
        {
            return (self.start)(original).map(Some);
        }
        Ok(self.writer)
    }

    /// Returns how many of `bytes` are the same as the file's. At 0, it has started the writer.
    fn compare(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut original = self.original.take().context("the comparison has failed")?;
        let same_len = original.skip_same(bytes)?;
        match same_len {
            0 => self.writer = Some((self.start)(original)?),
            _ => self.original = Some(original),
        }
        Ok(same_len)
    }
}

impl<W: Write, Start: Fn(Original) -> Result<W>> Write for OnChange<W, Start> {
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
                self.failure.get_or_insert(failure);
                Err(io::ErrorKind::Other.into())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.as_mut().map_or(Ok(()), Write::flush)
    }
}

const BUFFER_LEN: usize = 64 * 1024;

/// The text of a file, as far as it has been compared.
pub(super) struct Original {
    reader: BufReader<Uninterrupted>,
    /// How many of its bytes the output has matched.
    same_len: u64,
}

impl Original {
    fn new(lookahead: Lookahead) -> Original {
        Original {
            reader: BufReader::with_capacity(BUFFER_LEN, Uninterrupted(lookahead)),
            same_len: 0,
        }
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
        self.reader.consume(self.reader.buffer().len());
        self.reader.get_mut().0.rewind()?;
        Ok(self.reader.by_ref().take(self.same_len))
    }

    /// What follows those.
    pub(super) fn rest(&mut self) -> impl BufRead {
        self.reader.by_ref()
    }
}

/// Reads again after a signal, which `BufRead::fill_buf` does not.
struct Uninterrupted(Lookahead);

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
