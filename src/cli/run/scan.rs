//! A job that prints what each input holds.

use std::{
    io::{BufWriter, Read, Seek, SeekFrom, Write},
    iter,
    num::NonZeroUsize,
    slice,
    sync::Arc,
};

use anyhow::{Context, Result, bail};

use super::transfer::Transfer;
use crate::{
    Backend, Filter,
    cli::{
        auto::{
            stream::{GuessedStream, Role},
            switch::Switch,
        },
        driver::{Driver, Source},
        files::{
            destination::Destination,
            input::{Input, Lookahead},
            replacement::Force,
        },
        findings::{OutputFormat, Printer, summary::Summary},
        progress::{Progress, When},
        report::{self, Status},
        sys::FileKind,
    },
    fields::Format,
    probe::{
        self, Content, Opening, Probe,
        guess::{Guess, Guesser, Reading},
    },
    scan::{Report, Scanner, totals::Totals},
    text::{Step, Text},
};

pub(crate) struct ScanJob {
    pub(crate) scanner: Scanner,
    pub(crate) guesser: Guesser,
    /// Whether an input is read as its guess says, if that is sure. If not, the scanner says how.
    pub(crate) follows_guess: bool,
    pub(crate) inputs: Vec<Input>,
    pub(crate) format: OutputFormat,
    pub(crate) is_raw: bool,
    /// Whether an input that is not clean makes the job fail.
    pub(crate) checks: bool,
    pub(crate) progress: When,
    /// The most to use. `None` is the default.
    pub(crate) threads: Option<NonZeroUsize>,
}

struct Scanned {
    report: Report,
    /// How the input has been read, unless it has a BOM.
    reading: Reading,
    /// There is none if nothing would be said of it.
    guess: Option<Guess>,
}

/// Runs a scanner's filter on a source.
type Count<'a> = &'a dyn Fn(&Filter, Source<'_>) -> Result<Report>;

impl ScanJob {
    /// An input that fails is reported, and the others still run.
    pub(super) fn run(mut self, backend: Backend) -> Result<Status> {
        self.scanner = self.scanner.with_backend(backend);
        self.guesser = self.guesser.with_backend(backend);
        let destination = Destination::open(None, Force::Refuse)?;
        let output_kind = destination.kind()?;
        let mut printer = Printer::for_stdout(self.format);
        let mut status = Status::Success;
        for input in &self.inputs {
            match self.scan(input, &output_kind, destination.name()) {
                Ok(found) => {
                    let summary = Summary::new(
                        &found.report,
                        found.reading,
                        found.guess.as_ref(),
                        self.is_raw,
                    );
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

    fn scan(&self, input: &Input, output_kind: &FileKind, output_name: &str) -> Result<Scanned> {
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
        let probe = Probe::of(sample, self.scanner.reading.encoding);
        let starts_as_utf8 = probe.content == Content::Text && probe::is_utf8(sample);
        let by_name = input.path().and_then(Format::by_name);
        let is_json = !self.is_raw
            && (by_name == Some(Format::Json) || self.scanner.opening(sample) == Opening::Json);
        let scanner = self.scanner.clone().json(is_json);
        let count = |filter: &Filter, source: Source<'_>| {
            let mut totals = Totals::default();
            let done_before = progress.done();
            let driver = Driver::new(self.threads, progress.counter());
            let mut transfer = Transfer { driver, output: &mut totals, output_name };
            transfer.run(filter, slice::from_ref(input), &mut iter::once(Ok(source)))?;
            Ok(totals.into_report(progress.done() - done_before, probe, is_json))
        };
        if !self.follows_guess && !matches!(self.format, OutputFormat::Json) {
            let report = count(&scanner.filter(), lookahead.into_source())?;
            Ok(Scanned { report, reading: self.scanner.reading, guess: None })
        } else if lookahead.can_be_read_again() {
            self.scan_file(scanner, input, lookahead.into_source(), starts_as_utf8, &count)
        } else {
            self.scan_stream(&scanner, input, lookahead, &count)
        }
    }

    /// A file that starts as UTF-8 is counted first. If all of it is that, it is read only once.
    fn scan_file(
        &self,
        mut scanner: Scanner,
        input: &Input,
        source: Source<'_>,
        starts_as_utf8: bool,
        count: Count<'_>,
    ) -> Result<Scanned> {
        let Source::File(mut file) = source else {
            bail!("{}: cannot go back in the file", input.name())
        };
        let start = file.stream_position().with_context(|| input.name())?;
        let mut from_start = || {
            file.seek(SeekFrom::Start(start))
                .and_then(|_| file.try_clone())
                .with_context(|| input.name())
        };
        let mut report = None;
        if starts_as_utf8 && scanner.reading == Reading::UTF_8 {
            report = Some(count(&scanner.filter(), Source::File(from_start()?))?);
        }
        let is_plain = |report: &Report| {
            report.invalid_bytes().next().is_none()
                && !report.chars().any(|(found, _)| found == '\x1B')
        };
        // Without stray bytes and escape sequences, it has the guess that an empty input has.
        let judged_len = if report.as_ref().is_some_and(is_plain) { 0 } else { u64::MAX };
        let guess = self
            .guesser
            .guess_reader(from_start()?.take(judged_len))
            .with_context(|| input.name())?;
        if let Some(sure) =
            guess.sure().filter(|sure| self.follows_guess && sure.reading != scanner.reading)
        {
            scanner.reading = sure.reading;
            report = None;
        }
        let mut report = match report {
            Some(report) => report,
            None => count(&scanner.filter(), Source::File(from_start()?))?,
        };
        // The scan has judged a sample of the words, but its advice is for all of them.
        if let Some((misreading, _)) = &report.damage.misreading {
            let there =
                Text::new().decode_from(scanner.reading.encoding).encode_to(misreading.wrong);
            let there =
                if report.is_json { there.step(Step::UnicodeEscapes) } else { there }.compile()?;
            let guess = self.guesser.guess_reader(there.reader(from_start()?));
            if !guess.is_ok_and(|guess| guess.confirms(misreading.right)) {
                report.damage.misreading = None;
            }
        }
        // Standard input is left at its end, as by any other reader.
        file.seek(SeekFrom::Start(start + report.bytes())).with_context(|| input.name())?;
        Ok(Scanned { report, reading: scanner.reading, guess: Some(guess) })
    }

    fn scan_stream(
        &self,
        scanner: &Scanner,
        input: &Input,
        lookahead: Lookahead,
        count: Count<'_>,
    ) -> Result<Scanned> {
        let switch = Arc::new(Switch::new(self.scanner.decoding()));
        let (role, filter) = match self.follows_guess {
            true => (Role::Advise, scanner.filter_after(switch.decoder())),
            false => (Role::Watch, scanner.filter()),
        };
        let mut stream = GuessedStream::start(Box::new(lookahead), &self.guesser, switch, role)
            .with_context(|| input.name())?;
        let report = count(&filter, Source::Pipe(Box::new(&mut stream)))?;
        let (reading, guess) = stream.finish();
        let reading = if self.follows_guess { reading } else { self.scanner.reading };
        Ok(Scanned { report, reading, guess: Some(guess) })
    }
}
