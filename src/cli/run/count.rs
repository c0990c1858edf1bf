//! A job that prints how often each key matches, in place of the text.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, Result};

use super::{
    job::{Job, Target},
    transfer::Transfer,
};
use crate::{
    cli::{files::Destination, progress::Progress, report},
    map::Counter,
    stream::driver::Threads,
    unicode::spelled::OnOneLine,
};

pub(super) fn run(job: &Job, mut counter: Counter) -> Result<()> {
    let Target::OneStream { path } = &job.settings.target else {
        unreachable!("the parser allows counts no other target")
    };
    let path = path.as_deref();
    refuse_to_replace_input(job, path)?;
    let destination = Destination::open(path, job.settings.force)?;
    let mut output = destination.descriptor();
    match &destination {
        Destination::Direct { .. } => {
            job.same_file_rule.check(&job.inputs, &output.file, &destination.kind()?)?;
        }
        Destination::Replace(replacement) => {
            let target = &replacement.target;
            if let Some(stop) = job.replacement_guard().and_then(|guard| guard.target_stop(target))
            {
                return Err(stop).context(target.name.clone());
            }
        }
    }
    // The bar is gone before the first line is printed.
    {
        let progress = &Progress::start(job.settings.progress, &job.inputs);
        let threads = Threads::at_most(job.settings.threads);
        let output_name = destination.name();
        Transfer { threads, progress, output: counter.tally(), output_name }.run_job(job)?;
    }
    print(&counter, &mut output).map_err(|error| report::write_error(error, destination.name()))?;
    destination.finish()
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

fn print(counter: &Counter, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    for (count, key, value) in counter.counts() {
        writeln!(output, "{count}\t{}\t{}", OnOneLine(key), OnOneLine(value))?;
    }
    output.flush()
}
