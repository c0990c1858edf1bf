//! Scanning one input: guessing its encoding, and counting what it holds in that.

use std::{
    fs::Metadata,
    io::Write,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use anyhow::{Context, Result};

use super::transfer::Transfer;
use crate::{
    Applier, Backend, Filter,
    cli::{
        auto::{
            stream::{GuessedStream, Role},
            switch::Switch,
        },
        driver::{Driver, OnProgress, Source},
        files::{
            input::{Input, Opener},
            lookahead::Lookahead,
        },
        packed::packer::Packer,
    },
    fields::Format,
    probe::{
        self, Content, Opening, Probe,
        guess::{Guess, Guesser, Reading},
    },
    scan::{Report, Scanner, totals::Totals},
    text::{Step, Text},
};

/// How each input is scanned.
pub(crate) struct Scans {
    pub(crate) scanner: Scanner,
    pub(crate) guesser: Guesser,
    /// Whether an input is read as its guess says, if that is sure. If not, the scanner says how.
    pub(crate) follows_guess: bool,
    /// Whether there is a guess at all.
    pub(crate) guesses: bool,
    pub(crate) is_raw: bool,
    pub(crate) opener: Opener,
    pub(crate) spares: Spares,
}

/// What takes longer to make than a short file takes to scan, and so serves for many.
#[derive(Default)]
pub(crate) struct Spares {
    /// The scanner's filters that are not in use, for plain text and for JSON.
    appliers: [Mutex<Vec<Applier>>; 2],
    guess_of_nothing: OnceLock<Guess>,
}

pub(super) struct Scanned {
    pub(super) report: Report,
    /// How the input has been read, unless it has a BOM.
    pub(super) reading: Reading,
    pub(super) guess: Option<Guess>,
    pub(super) packer: Option<Packer>,
}

/// What the sample has shown of an input, and how to show the progress of its scan.
#[derive(Clone, Copy)]
struct Subject<'a> {
    input: &'a Input,
    probe: Probe,
    is_json: bool,
    on_progress: OnProgress<'a>,
}

impl Scans {
    pub(super) fn with_backend(self, backend: Backend) -> Scans {
        let (scanner, guesser) =
            (self.scanner.with_backend(backend), self.guesser.with_backend(backend));
        Scans { scanner, guesser, ..self }
    }

    pub(super) fn scan(&self, input: &Input, on_progress: OnProgress<'_>) -> Result<Scanned> {
        let mut lookahead = self.opener.open(input).with_context(|| input.name())?;
        // Nothing is printed before the end, so the whole sample can be awaited.
        let sample = lookahead.sample(|_| true).with_context(|| input.name())?;
        let probe = Probe::of(sample, self.scanner.reading.encoding);
        let starts_as_utf8 = probe.content == Content::Text && probe::is_utf8(sample);
        let by_name = input.path().and_then(Format::by_name);
        let is_json = !self.is_raw
            && (by_name == Some(Format::Json) || self.scanner.opening(sample) == Opening::Json);
        let subject = Subject { input, probe, is_json, on_progress };
        let scanner = self.scanner.clone().json(is_json);
        if !self.guesses {
            let packer = lookahead.packer();
            let report = self.count(subject, &scanner.filter(), lookahead.into_source())?;
            Ok(Scanned { report, reading: self.scanner.reading, guess: None, packer })
        } else if lookahead.can_be_read_again() {
            self.scan_file(subject, scanner, lookahead, starts_as_utf8)
        } else {
            self.scan_stream(subject, &scanner, lookahead)
        }
    }

    /// Runs a scanner's filter on a source.
    fn count(&self, subject: Subject<'_>, filter: &Filter, source: Source<'_>) -> Result<Report> {
        let mut totals = Totals::default();
        let driver = Driver::new(self.opener.threads, subject.on_progress);
        let mut transfer = Transfer { driver, output: &mut totals, output_name: "the report" };
        let len = transfer.run_one(filter, subject.input, source)?;
        Ok(totals.into_report(len, subject.probe, subject.is_json))
    }

    /// Counts a regular file from its start.
    fn count_file(
        &self,
        subject: Subject<'_>,
        scanner: &Scanner,
        file: &mut Lookahead,
    ) -> Result<Report> {
        let Some(text) = file.whole_text().filter(|_| scanner.reading == self.scanner.reading)
        else {
            let source = file.source_from_start().with_context(|| subject.input.name())?;
            return self.count(subject, &scanner.filter(), source);
        };
        let spares = &self.spares.appliers[usize::from(subject.is_json)];
        let spares = || spares.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = spares().pop();
        let mut applier = spare.unwrap_or_else(|| scanner.filter().applier());
        let (mut records, mut totals) = (Vec::new(), Totals::default());
        applier.apply_into(text, &mut records)?;
        spares().push(applier);
        totals.write_all(&records)?;
        (subject.on_progress)(file.metadata().map_or(0, Metadata::len));
        Ok(totals.into_report(text.len() as u64, subject.probe, subject.is_json))
    }

    /// A file that starts as UTF-8 is counted first. If all of it is that, it is read only once.
    fn scan_file(
        &self,
        subject: Subject<'_>,
        mut scanner: Scanner,
        mut file: Lookahead,
        starts_as_utf8: bool,
    ) -> Result<Scanned> {
        let name = || subject.input.name();
        file.hold_if_short().with_context(name)?;
        let mut report = None;
        if starts_as_utf8 && scanner.reading == Reading::UTF_8 {
            report = Some(self.count_file(subject, &scanner, &mut file)?);
        }
        let is_plain = |report: &Report| {
            report.invalid_bytes().next().is_none()
                && !report.chars().any(|(found, _)| found == '\x1B')
        };
        // Without stray bytes and escape sequences, it has the guess that an empty input has.
        let guess = match report.as_ref().is_some_and(is_plain) {
            true => self.spares.guess_of_nothing.get_or_init(|| self.guesser.guess(b"")).clone(),
            false => file
                .rewind()
                .and_then(|()| self.guesser.guess_reader(&mut file))
                .with_context(name)?,
        };
        if let Some(sure) =
            guess.sure().filter(|sure| self.follows_guess && sure.reading != scanner.reading)
        {
            scanner.reading = sure.reading;
            report = None;
        }
        let mut report = match report {
            Some(report) => report,
            None => self.count_file(subject, &scanner, &mut file)?,
        };
        // The scan has judged a sample of the words, but its advice is for all of them.
        if let Some((misreading, _)) = &report.damage.misreading {
            let there =
                Text::new().decode_from(scanner.reading.encoding).encode_to(misreading.wrong);
            let there =
                if report.is_json { there.step(Step::UnicodeEscapes) } else { there }.compile()?;
            file.rewind().with_context(name)?;
            let guess = self.guesser.guess_reader(there.reader(&mut file));
            if !guess.is_ok_and(|guess| guess.confirms(misreading.right)) {
                report.damage.misreading = None;
            }
        }
        let packer = file.packer();
        if subject.input.path().is_none() {
            file.skip_rest().with_context(name)?;
        }
        Ok(Scanned { report, reading: scanner.reading, guess: Some(guess), packer })
    }

    fn scan_stream(
        &self,
        subject: Subject<'_>,
        scanner: &Scanner,
        lookahead: Lookahead,
    ) -> Result<Scanned> {
        let packer = lookahead.packer();
        let switch = Arc::new(Switch::new(self.scanner.decoding()));
        let (role, filter) = match self.follows_guess {
            true => (Role::Advise, scanner.filter_after(switch.decoder())),
            false => (Role::Watch, scanner.filter()),
        };
        let mut stream = GuessedStream::start(Box::new(lookahead), &self.guesser, switch, role)
            .with_context(|| subject.input.name())?;
        let report = self.count(subject, &filter, Source::Pipe(Box::new(&mut stream)))?;
        let (reading, guess) = stream.finish();
        let reading = if self.follows_guess { reading } else { self.scanner.reading };
        Ok(Scanned { report, reading, guess: Some(guess), packer })
    }
}
