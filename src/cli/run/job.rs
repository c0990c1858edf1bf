//! A filter with its inputs and its settings.

use std::{ffi::OsString, num::NonZeroUsize, path::PathBuf};

use crate::{
    Backend, Filter,
    cli::{
        files::{Force, Guard, Input, SameFileRule},
        progress::When,
    },
    encoding::Mark,
};

pub(crate) struct Job {
    pub(crate) filter: Filter,
    pub(crate) inputs: Vec<Input>,
    /// Whether each input is a stream of its own, as a worksheet is, even if they have one output.
    pub(crate) keeps_inputs_apart: bool,
    pub(crate) settings: Settings,
    /// Under `--in-place`, the filters that take its place for a file with a byte order mark.
    pub(crate) filters_by_mark: Vec<(Mark, Filter)>,
    pub(crate) guard: Guard,
    pub(crate) same_file_rule: SameFileRule,
}

/// The options that every job has.
pub(crate) struct Settings {
    pub(crate) target: Target,
    /// Each file that is replaced is kept under its name and this.
    pub(crate) backup_suffix: Option<OsString>,
    pub(crate) force: Force,
    pub(crate) progress: When,
    /// The most to use. `None` is the default.
    pub(crate) threads: Option<NonZeroUsize>,
}

pub(crate) enum Target {
    /// All inputs give one output. With no `path`, that is standard output.
    OneStream { path: Option<PathBuf> },
    /// Each input is replaced by its own output.
    InPlace,
    /// Each input is compared with its own output.
    DryRun(IfChanged),
}

/// The status of a dry run in which a file would change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfChanged {
    Succeed,
    Fail,
}

impl Job {
    pub(crate) fn new(filter: Filter, inputs: Vec<Input>, guard: Guard, settings: Settings) -> Job {
        Job {
            filter,
            filters_by_mark: Vec::new(),
            inputs,
            keeps_inputs_apart: false,
            settings,
            guard,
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

    /// The filter that rewrites a file that starts with `head`.
    pub(super) fn filter_for(&self, head: &[u8]) -> &Filter {
        let file_mark = Mark::starting(head);
        let found = self.filters_by_mark.iter().find(|(mark, _)| Some(*mark) == file_mark);
        found.map_or(&self.filter, |(_, filter)| filter)
    }

    /// The guard, unless `--force` or `--backup` sets all doubts aside.
    pub(super) fn active_guard(&self) -> Option<&Guard> {
        let Settings { force, backup_suffix, .. } = &self.settings;
        (*force == Force::Refuse && backup_suffix.is_none()).then_some(&self.guard)
    }
}
