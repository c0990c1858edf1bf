//! A filter with its inputs and its settings.

use std::{ffi::OsString, num::NonZeroUsize, path::PathBuf};

use anyhow::{Result, bail};

use crate::{
    Filter,
    cli::{
        files::{self, Descriptor, Force, Input, Replacement, SameFileRule},
        progress::{Progress, When},
        report,
    },
    stream::driver::{RunOptions, Threads},
};

pub(crate) struct Job {
    pub(crate) filter: Filter,
    pub(crate) inputs: Vec<Input>,
    pub(crate) settings: Settings,
    /// Why this job is likely to damage an input that it replaces.
    pub(crate) hazard: Option<&'static str>,
    pub(crate) same_file_rule: SameFileRule,
}

/// The options that every job has.
pub(crate) struct Settings {
    pub(crate) target: Target,
    pub(crate) force: Force,
    pub(crate) progress: When,
    /// The most to use. `None` is the default.
    pub(crate) threads: Option<NonZeroUsize>,
}

pub(crate) enum Target {
    /// All inputs give one output. With no `path`, that is standard output.
    OneStream { path: Option<PathBuf> },
    /// Each input is replaced by its own output.
    InPlace { backup_suffix: Option<OsString> },
}

impl Job {
    pub(crate) fn new(filter: Filter, inputs: Vec<Input>, settings: Settings) -> Job {
        Job { filter, inputs, settings, hazard: None, same_file_rule: SameFileRule::Refuse }
    }

    /// For a replacement of one of the job's inputs. `overrides` names the options that allow it.
    pub(super) fn refuse_likely_damage(
        &self,
        replacement: &Replacement,
        overrides: &str,
    ) -> Result<()> {
        if self.settings.force == Force::Refuse
            && let Some(reason) = files::likely_damage(&replacement.target, self.hazard)
        {
            let name = &replacement.name;
            bail!("{name}: {reason}; since damage is likely, it is replaced only with {overrides}");
        }
        Ok(())
    }

    /// Runs the filter on `inputs`, as one stream.
    pub(super) fn transform(
        &self,
        inputs: &[Input],
        mut output: &Descriptor,
        output_name: &str,
        threads: Option<NonZeroUsize>,
        progress: &Progress,
    ) -> Result<()> {
        let options =
            RunOptions { progress: progress.counter(), threads: Threads::at_most(threads) };
        let mut sources = inputs.iter().map(Input::open);
        self.filter.run(&mut sources, &mut output, options).map_err(|failure| {
            report::filter_error(failure.error, &inputs[failure.source].name(), output_name)
        })
    }
}
