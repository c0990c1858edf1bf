//! A job that prints how often each key matches, in place of the text.

use std::{
    fmt,
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, Result};

use super::{
    file_set::{FileSet, Outcomes},
    job::{Job, Target},
    transfer::{self, Transfer},
};
use crate::{
    cli::{
        auto::{Auto, Routed},
        driver::Driver,
        files::{destination::Destination, input::Input},
        progress::Progress,
        report::{self, Status},
    },
    map::{Counter, compiled::Tally},
    unicode::escape::{Spelled, is_formula, letter_for, write_character},
};

pub(super) fn run(mut job: Job, mut counter: Counter) -> Result<Status> {
    let Target::OneStream { path } = &job.settings.target else {
        unreachable!("the parser allows counts no other target")
    };
    let packer = job.packer_for(path.as_deref());
    refuse_to_replace_input(&job, path.as_deref())?;
    let destination = Destination::open(path.as_deref(), job.settings.force)?;
    match &destination {
        Destination::Direct { descriptor, .. } => {
            job.same_file_rule.check(&job.inputs, &descriptor.file, &destination.kind()?)?;
        }
        Destination::Replace(replacement) => {
            let target = &replacement.target;
            if let Some(stop) = job.replacement_guard().and_then(|guard| guard.target_stop(target))
            {
                return Err(stop).context(target.name.clone());
            }
        }
    }
    let output_name = destination.name();
    let mut of_folders = None;
    if job.walk.is_some() {
        job.opener.own_files.extend(destination.file_ids());
        of_folders = Some(count_each(&job.file_set(), &job, &mut counter.tally)?);
    } else {
        // The bar is gone before the first line is printed.
        let progress = Progress::start(job.settings.progress, &job.inputs);
        let on_progress = |len| progress.add(len);
        let driver = Driver::new(job.opener.threads, &on_progress);
        Transfer { driver, output: &mut counter.tally, output_name }.run_job(&job)?;
    }
    destination.write_with(packer, job.opener.threads, |output| {
        print_counts(&counter, output).map_err(|error| report::write_error(error, output_name))
    })?;
    destination.finish()?;
    Ok(of_folders.map_or(Status::Success, |outcomes| {
        outcomes.finish(outcomes.done, "read", job.shows_counts)
    }))
}

/// Nothing counts of a file that fails.
fn count_each(files: &FileSet, job: &Job, sum: &mut Tally) -> Result<Outcomes> {
    let progress = Progress::start(job.settings.progress, &files.inputs);
    let on_progress = |len| progress.add(len);
    let blank = sum.clone();
    let work = |input: &Input| {
        let auto = job.auto.as_ref().map(Auto::apart);
        let Routed { route, source, guessed } =
            transfer::open(job, auto.as_ref(), input).with_context(|| input.name())?;
        let mut tally = blank.clone();
        let driver = Driver::new(job.opener.threads, &on_progress);
        let mut transfer = Transfer { driver, output: &mut tally, output_name: "the counts" };
        transfer.run_one(&route.filter, input, source)?;
        Ok((guessed, tally))
    };
    files.for_each(&job.opener, work, |input, (guessed, tally)| {
        input.announce(guessed);

        *sum += tally;
        Ok(())
    })
}

fn refuse_to_replace_input(job: &Job, path: Option<&Path>) -> Result<()> {
    let Some(output) = path.and_then(|path| path.metadata().ok()) else { return Ok(()) };
    match job.inputs.iter().find(|input| input.is_same_file(&output)) {
        Some(input) => Err(report::usage(format!(
            "{}: the counts would replace this input; give -o another file",
            input.name()
        ))),
        None => Ok(()),
    }
}

fn print_counts(counter: &Counter, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    for (count, key, value) in counter.counts() {
        writeln!(output, "{count}\t{}\t{}", OnOneLine(key), OnOneLine(value))?;
    }
    output.flush()
}

/// A cell of a line with tabs between. Only control characters, backslashes and stray bytes are
/// escaped, each in the shortest way, and the first character of a formula.
struct OnOneLine<'a>(&'a [u8]);

impl fmt::Display for OnOneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut cell = self.0;
        if is_formula(cell) && cell[0] >= b' ' {
            write!(f, "\\x{:02X}", cell[0])?;
            cell = &cell[1..];
        }
        for chunk in cell.utf8_chunks() {
            let mut rest = chunk.valid();
            while let Some((at, character)) =
                rest.char_indices().find(|&(_, c)| c.is_control() || c == '\\')
            {
                f.write_str(&rest[..at])?;
                rest = &rest[at + character.len_utf8()..];
                // An octal escape of fewer than three digits would take in a digit after it.
                let may_be_short =
                    character < ' ' && !rest.starts_with(|next: char| next.is_digit(8));
                if may_be_short && letter_for(character).is_none() {
                    write!(f, "\\{:o}", u32::from(character))?;
                } else {
                    write_character(character, f)?;
                }
            }
            write!(f, "{rest}{}", Spelled(chunk.invalid()))?;
        }
        Ok(())
    }
}
