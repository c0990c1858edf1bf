//! Running a job from its inputs to an output. Each input is probed as it is opened.

use std::{io::Write, iter, mem, slice, sync::Arc};

use anyhow::{Context, Result};

use super::{filters::Route, job::Job};
use crate::{
    Filter,
    cli::{
        auto::{Auto, Routed},
        driver::{Driver, Source, Sources},
        files::{
            guard::{Applies, Stop},
            input::Input,
        },
        report,
    },
    probe::{self, Probe},
};

pub(super) struct Transfer<'a> {
    pub(super) driver: Driver<'a>,
    pub(super) output: &'a mut (dyn Write + Send),
    pub(super) output_name: &'a str,
}

impl Transfer<'_> {
    /// Runs a job that replaces none of its inputs, or that the guard has let pass. Neighbouring
    /// inputs that have the same filter are one stream, unless the job keeps them apart. An input
    /// that fails to open, or is stopped, ends the stream before it, and the job.
    pub(super) fn run_job(&mut self, job: &Job) -> Result<()> {
        let mut first = 0;
        let open_named = |input: &Input| {
            let Routed { route, source, guessed } =
                open(job, job.auto.as_ref(), input).with_context(|| input.name())?;
            input.announce(guessed);
            Ok((route, source))
        };
        let mut opened = job.inputs.iter().map(open_named).peekable();
        let mut last_bom = None;
        while let Some((route, source)) = opened.next().transpose()? {
            let inputs = &job.inputs[first..];
            let max_len = if job.keeps_inputs_apart { 1 } else { inputs.len() };
            let continues = |next: &Result<(Route, _)>| {
                next.as_ref().is_ok_and(|(next, _)| {
                    Arc::ptr_eq(&next.filter.plans, &route.filter.plans) && next.bom == route.bom
                })
            };
            let has_its_bom = mem::replace(&mut last_bom, route.bom) == route.bom;
            let filter = if has_its_bom { route.filter.clone() } else { route.filter_with_bom() };
            let others = iter::from_fn(|| Some(opened.next_if(continues)?.ok()?.1));
            let stream = iter::once(source).chain(others).take(max_len).inspect(|_| first += 1);
            self.run(&filter, inputs, &mut stream.map(Ok))?;
        }
        Ok(())
    }

    /// Runs `input` as a stream of its own, and returns the length of its text.
    pub(super) fn run_one(
        &mut self,
        filter: &Filter,
        input: &Input,
        source: Source<'_>,
    ) -> Result<u64> {
        self.run(filter, slice::from_ref(input), &mut iter::once(Ok(source)))
    }

    /// `sources` are one stream, and are the first of `inputs`. This returns their length.
    fn run(
        &mut self,
        filter: &Filter,
        inputs: &[Input],
        sources: &mut Sources<'_, '_>,
    ) -> Result<u64> {
        self.driver.run(filter, sources, self.output).map_err(|failure| {
            report::filter_error(failure.error, &inputs[failure.source].name(), self.output_name)
        })
    }
}

/// Fails or warns if the command line of a job that replaces no file is in doubt.
pub(super) fn check_command(job: &Job) -> Result<()> {
    match job.stream_guard().and_then(|guard| guard.command_stop()) {
        Some(stop @ Stop { applies: Applies::Always, .. }) => return Err(stop.into()),
        Some(Stop { cause, .. }) => report::warn(cause),
        None => {}
    }
    Ok(())
}

/// Opens `input`, and gives its route, unless it is stopped.
pub(super) fn open(job: &Job, auto: Option<&Auto>, input: &Input) -> Result<Routed> {
    let mut lookahead = job.opener.open(input)?;
    if let Some(auto) = auto {
        return auto.route(input, lookahead, &job.filters);
    }
    let guard = job.stream_guard();
    let routes = job.filters.routes(input, &mut lookahead, job.named_encoding())?;
    let chooses_by_bom = !routes.by_bom.is_empty();
    if guard.is_none() && !chooses_by_bom {
        return Ok(Routed {
            route: routes.usual.clone(),
            source: lookahead.into_source(),
            guessed: None,
        });
    }
    // A filter that decodes would wait for the rest of a byte order mark in any case.
    let waits_for_bom = chooses_by_bom || !job.named_encoding().is_utf8();
    let sample = lookahead.sample(|start| waits_for_bom && probe::may_become_bom(start))?;
    let route = routes.choose(sample, job.named_encoding())?;
    if let Some(guard) = guard {
        let probe = Probe::of(sample, guard.named_encoding());
        match guard.content_stop(probe, &route.filter) {
            Some(stop @ Stop { applies: Applies::Always, .. }) => return Err(stop.into()),
            Some(Stop { cause, .. }) => report::warn(format_args!("{}: {cause}", input.name())),
            None if probe.bom.is_none() => lookahead.refuse_utf8(guard.named_encoding())?,
            None => {}
        }
    }
    Ok(Routed { route, source: lookahead.into_source(), guessed: None })
}
