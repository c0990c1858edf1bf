//! Running a filter from inputs to an output.

use std::{io::Write, ops::ControlFlow};

use anyhow::Result;

use crate::{
    Filter,
    cli::{
        files::{Guard, Input},
        progress::Progress,
        report,
    },
    stream::driver::{HeadWatcher, RunOptions, Threads},
};

pub(super) struct Transfer<'a> {
    pub(super) filter: &'a Filter,
    pub(super) threads: Threads,
    pub(super) progress: &'a Progress,
    /// With one, each input that is in doubt draws a warning.
    pub(super) warning_guard: Option<&'a Guard>,
}

impl Transfer<'_> {
    /// `inputs` are one stream.
    pub(super) fn run(
        &self,
        inputs: &[Input],
        output: &mut (dyn Write + Send),
        output_name: &str,
    ) -> Result<()> {
        let warn = self.warning_guard.map(|guard| {
            move |source: usize, head: &[u8]| {
                let Some(doubt) = guard.doubt_about_head(head, self.filter) else {
                    return ControlFlow::Continue(());
                };
                report::warn(format_args!("{}: {doubt}", inputs[source].name()));
                ControlFlow::Break(())
            }
        });
        let options = RunOptions {
            progress: Some(self.progress.counter()),
            threads: self.threads,
            head_watcher: warn.as_ref().map(|warn| warn as HeadWatcher<'_>),
        };
        let mut sources = inputs.iter().map(Input::open);
        self.filter.run(&mut sources, output, options).map_err(|failure| {
            report::filter_error(failure.error, &inputs[failure.source].name(), output_name)
        })
    }
}
