//! A filter with its inputs and its settings.

use std::{
    ffi::OsString,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use crate::{
    Backend, Filter,
    cli::{
        files::{self, Descriptor, Force, Guard, Input, Replacement, SameFileRule},
        progress::{Progress, When},
        report,
    },
    encoding::Mark,
    stream::driver::{RunOptions, Threads},
};

pub(crate) struct Job {
    pub(crate) filter: Filter,
    pub(crate) inputs: Vec<Input>,
    pub(crate) settings: Settings,
    /// Under `--in-place`, the filters that take its place for a file with a byte order mark.
    pub(crate) filters_by_mark: Vec<(Mark, Filter)>,
    pub(crate) guard: Guard,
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
        Job {
            filter,
            filters_by_mark: Vec::new(),
            inputs,
            settings,
            guard: Guard::Bytes { hazard: None },
            same_file_rule: SameFileRule::Refuse,
        }
    }

    pub(super) fn with_backend(mut self, backend: Backend) -> Job {
        self.filter = self.filter.with_backend(backend);
        for (_, filter) in &mut self.filters_by_mark {
            *filter = filter.clone().with_backend(backend);
        }
        self
    }

    /// The filter that rewrites the file at `path`.
    pub(super) fn filter_for(&self, path: &Path) -> &Filter {
        if self.filters_by_mark.is_empty() {
            return &self.filter;
        }
        let file_mark = files::mark_of(path);
        let found = self.filters_by_mark.iter().find(|(mark, _)| Some(*mark) == file_mark);
        found.map_or(&self.filter, |(_, filter)| filter)
    }

    /// For a replacement of one of the job's inputs. `overrides` names the options that allow it.
    pub(super) fn refuse_likely_damage(
        &self,
        replacement: &Replacement,
        overrides: &str,
    ) -> Result<()> {
        if self.settings.force == Force::Refuse
            && let Some(reason) = self.guard.likely_damage(&replacement.target)
        {
            let name = &replacement.name;
            bail!("{name}: {reason}; since damage is likely, it is replaced only with {overrides}");
        }
        Ok(())
    }
}

/// Runs `filter` on `inputs`, as one stream.
pub(super) fn transform(
    filter: &Filter,
    inputs: &[Input],
    mut output: &Descriptor,
    output_name: &str,
    threads: Option<NonZeroUsize>,
    progress: &Progress,
) -> Result<()> {
    let options = RunOptions { progress: progress.counter(), threads: Threads::at_most(threads) };
    let mut sources = inputs.iter().map(Input::open);
    filter.run(&mut sources, &mut output, options).map_err(|failure| {
        report::filter_error(failure.error, &inputs[failure.source].name(), output_name)
    })
}
