//! A job that prints what each input holds.

use std::{
    io::{BufWriter, Write},
    iter,
    num::NonZeroUsize,
    slice,
};

use anyhow::{Context, Result, bail};

use super::transfer::Transfer;
use crate::{
    Backend,
    cli::{
        driver::Driver,
        files::{destination::Destination, input::Input, replacement::Force},
        findings::{OutputFormat, Printer, summary::Summary},
        progress::{Progress, When},
        report::{self, Status},
        sys::FileKind,
    },
    encoding::Encoding,
    probe::Probe,
    scan::{Report, Scanner, scanner::Totals},
};

pub(crate) struct ScanJob {
    pub(crate) scanner: Scanner,
    /// The encoding of an input that has no BOM.
    pub(crate) encoding: Encoding,
    pub(crate) inputs: Vec<Input>,
    pub(crate) format: OutputFormat,
    pub(crate) is_raw: bool,
    /// Whether an input that is not clean makes the job fail.
    pub(crate) checks: bool,
    pub(crate) progress: When,
    /// The most to use. `None` is the default.
    pub(crate) threads: Option<NonZeroUsize>,
}

impl ScanJob {
    /// An input that fails is reported, and the others still run.
    pub(super) fn run(mut self, backend: Backend) -> Result<Status> {
        self.scanner = self.scanner.with_backend(backend);
        let destination = Destination::open(None, Force::Refuse)?;
        let output_kind = destination.kind()?;
        let mut printer = Printer::for_stdout(self.format);
        let mut status = Status::Success;
        for input in &self.inputs {
            match self.scan(input, &output_kind, destination.name()) {
                Ok(found) => {
                    let summary = Summary::new(&found, self.encoding, self.is_raw);
                    if self.checks && !summary.is_clean() {
                        status = Status::Failure;
                    }
                    let mut output = BufWriter::new(destination.descriptor());
                    let printed = printer.print(input, &summary, &mut output);
                    let flushed = printed.and_then(|()| output.flush());
                    flushed.map_err(|error| report::write_error(error, destination.name()))?;
                }
                Err(error) => status = report::failure(&error),
            }
        }
        destination.finish()?;
        Ok(status)
    }

    fn scan(&self, input: &Input, output_kind: &FileKind, output_name: &str) -> Result<Report> {
        if output_kind.regular().is_some_and(|output| input.is_same_file(output)) {
            bail!(
                "{}: the input is also the output, which the shell may have emptied",
                input.name()
            );
        }
        let mut lookahead = input.open().with_context(|| input.name())?;
        // The bar is gone before the report is printed, so only a pager is in its way.
        let when = match output_kind {
            FileKind::Pipe => self.progress.beside(output_kind),
            FileKind::Regular(_) | FileKind::Other => self.progress,
        };
        let progress = Progress::start(when, slice::from_ref(input));

        // Nothing is printed before the end, so the whole sample can be awaited.
        let sample = lookahead.sample(|_| true).with_context(|| input.name())?;
        let probe = Probe::of(sample, self.encoding);
        let mut totals = Totals::default();
        let driver = Driver::new(self.threads, progress.counter());
        let mut source = iter::once(Ok(lookahead.into_source()));
        let mut transfer = Transfer { driver, output: &mut totals, output_name };
        transfer.run(&self.scanner.filter(), slice::from_ref(input), &mut source)?;
        Ok(totals.into_report(progress.done(), probe))
    }
}
