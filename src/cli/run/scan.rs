//! A job that prints what each input holds.

use std::{
    io::{BufWriter, Write},
    slice,
};

use anyhow::{Result, bail};

use super::{
    file_set::{FileSet, Outcomes, ShowsCounts},
    scan_input::{Scanned, Scans},
};
use crate::{
    Backend,
    cli::{
        files::{destination::Destination, input::Input, replacement::Force, walk::Walk},
        findings::{
            OutputFormat, Printer,
            commands::FolderCommand,
            overview::{Entry, Overview},
            summary::{self, Summary},
        },
        progress::{Progress, When},
        report::{self, Status},
        sys::FileKind,
    },
};

pub(crate) struct ScanJob {
    pub(crate) scans: Scans,
    pub(crate) operands: Vec<Input>,
    /// Under `-r`, this finds the files of the folders among the operands.
    pub(crate) walk: Option<Walk>,
    pub(crate) format: OutputFormat,
    /// If there is one, an overview that ends with this command is printed in place of `format`.
    pub(crate) overview: Option<FolderCommand>,
    /// Whether an input that is not clean makes the job fail.
    pub(crate) checks: bool,
    pub(crate) progress: When,
}

/// What the inputs have come to.
struct Verdicts {
    outcomes: Outcomes,
    are_all_clean: bool,
}

impl ScanJob {
    /// An input that fails is reported, and the others still run.
    pub(super) fn run(mut self, backend: Backend) -> Result<Status> {
        self.scans = self.scans.with_backend(backend);
        let stdout = Destination::open(None, Force::Refuse)?;
        let files = FileSet::new(&self.operands, self.walk.as_ref(), false, &mut self.scans.opener);
        let Verdicts { outcomes, are_all_clean } = match &self.overview {
            Some(command) => self.print_overview(&files, command, &stdout)?,
            None => self.print_reports(&files, &stdout)?,
        };
        stdout.finish()?;
        let status = outcomes.finish(outcomes.done, "scanned", ShowsCounts::OnTerminal);
        Ok(if self.checks && !are_all_clean { Status::Failure } else { status })
    }

    fn print_reports(&self, files: &FileSet, stdout: &Destination) -> Result<Verdicts> {
        let mut printer = Printer::for_stdout(self.format);
        let mut are_all_clean = true;
        let outcomes = self.for_each(
            files,
            stdout,
            |_, found| found,
            |input, found| {
                let summary = self.summary_of(&found);

                are_all_clean &= summary.is_clean();
                let mut output = BufWriter::new(stdout.descriptor());
                let printed =
                    printer.print(input, &summary, &mut output).and_then(|()| output.flush());
                printed.map_err(|error| report::write_error(error, stdout.name()))
            },
        )?;
        Ok(Verdicts { outcomes, are_all_clean })
    }

    fn print_overview(
        &self,
        files: &FileSet,
        command: &FolderCommand,
        stdout: &Destination,
    ) -> Result<Verdicts> {
        let mut overview = Overview::for_stdout();
        let judge = |input: &Input, found| Entry::new(input, &self.summary_of(&found));
        let outcomes = self.for_each(files, stdout, judge, |input, entry| {
            overview.add(input, entry).map_or(Ok(()), |line| stdout.write_all(line.as_bytes()))
        })?;
        stdout.write_all(overview.ending(outcomes.done, command).as_bytes())?;
        Ok(Verdicts { outcomes, are_all_clean: overview.unclean_files == 0 })
    }

    fn summary_of<'a>(&self, found: &'a Scanned) -> Summary<'a> {
        let Scanned { report, reading, guess, packer } = found;
        Summary::new(report, *reading, guess.as_ref(), *packer, self.scans.is_raw)
    }

    /// Scans each input. `judge` works side by side, and `take` in order.
    fn for_each<T: Send>(
        &self,
        files: &FileSet,
        stdout: &Destination,
        judge: impl Fn(&Input, Scanned) -> T + Sync,
        take: impl FnMut(&Input, T) -> Result<()> + Send,
    ) -> Result<Outcomes> {
        let output = stdout.kind()?;
        // The bar of one input is gone before its report is printed, so only a pager is in its way.
        let when = match output {
            FileKind::Other if self.walk.is_none() => self.progress,
            _ => self.progress.beside(&output),
        };
        let of_all = self.walk.as_ref().map(|_| Progress::start(when, &files.inputs));
        let work = |input: &Input| {
            let is_named = !matches!(input, Input::Found(_));
            if is_named && output.regular().is_some_and(|output| input.is_same_file(output)) {
                bail!(
                    "{}: the input is also the output, which the shell may have emptied",
                    input.name()
                );
            }
            let progress = match &of_all {
                Some(progress) => progress,
                None => &Progress::start(when, slice::from_ref(input)),
            };
            let found = self.scans.scan(input, &|len| progress.add(len))?;
            if summary::looks_binary(&found.report) {
                self.scans.opener.leave_out_if_mostly_binary(input)?;
            }
            Ok(judge(input, found))
        };
        files.for_each(&self.scans.opener, work, take)
    }
}
