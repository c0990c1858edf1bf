//! A filter with its inputs and its settings.

use std::{
    ffi::OsString,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use super::{
    file_set::{FileSet, ShowsCounts},
    filters::Filters,
};
use crate::{
    Backend,
    cli::{
        auto::Auto,
        files::{
            destination::SameFileRule,
            guard::Guard,
            input::{Input, Opener},
            replacement::Force,
            walk::Walk,
        },
        packed::packer::Packer,
        progress::When,
    },
    encoding::Encoding,
};

pub(crate) struct Job {
    pub(super) filters: Filters,
    /// Under `--from auto`, this chooses how the filters read each input.
    pub(crate) auto: Option<Auto>,
    pub(super) inputs: Vec<Input>,
    /// Under `-r`, this finds the files of the folders among the inputs.
    pub(crate) walk: Option<Walk>,
    pub(crate) shows_counts: ShowsCounts,
    /// The job packs its output only if this unpacks.
    pub(crate) opener: Opener,
    /// Whether each input is a stream of its own, as a worksheet is, even if they have one output.
    pub(crate) keeps_inputs_apart: bool,
    pub(crate) settings: Settings,
    /// There is none under the name `tr`.
    pub(crate) guard: Option<Guard>,
    /// Under `--raw`, only a replacement can be stopped.
    pub(crate) is_raw: bool,
    pub(crate) same_file_rule: SameFileRule,
}

/// The options that every job has.
pub(crate) struct Settings {
    pub(crate) target: Target,
    /// Each file that is replaced is kept under its name and this.
    pub(crate) backup_suffix: Option<OsString>,
    pub(crate) force: Force,
    pub(crate) progress: When,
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
    pub(crate) fn new(
        filters: impl Into<Filters>,
        inputs: Vec<Input>,
        guard: Guard,
        settings: Settings,
        threads: Option<NonZeroUsize>,
    ) -> Job {
        let (encoding, own_files) = (guard.named_encoding(), guard.settings_files.clone());
        Job {
            filters: filters.into(),
            auto: None,
            inputs,
            walk: None,
            shows_counts: ShowsCounts::OnTerminal,
            opener: Opener { unpacks: false, encoding, threads, own_files },
            keeps_inputs_apart: false,
            settings,
            guard: Some(guard),
            is_raw: false,
            same_file_rule: SameFileRule::Refuse,
        }
    }

    pub(super) fn with_backend(mut self, backend: Backend) -> Job {
        self.filters = self.filters.with_backend(backend);
        if let Some(auto) = &mut self.auto {
            auto.guesser = auto.guesser.clone().with_backend(backend);
        }
        self
    }

    pub(super) fn named_encoding(&self) -> Encoding {
        self.opener.encoding
    }

    /// Its inputs, for a job that takes each on its own.
    pub(super) fn file_set(&mut self) -> FileSet {
        let replaces = !matches!(self.settings.target, Target::OneStream { .. });
        FileSet::new(&self.inputs, self.walk.as_ref(), replaces, &mut self.opener)
    }

    /// The packer of an output, by its name.
    pub(super) fn packer_for(&self, output: Option<&Path>) -> Option<Packer> {
        output.filter(|_| self.opener.unpacks).and_then(Packer::by_name)
    }

    /// The guard of a file that would be replaced, unless `--force` lifts every stop.
    pub(super) fn replacement_guard(&self) -> Option<&Guard> {
        self.guard.as_ref().filter(|_| self.settings.force == Force::Refuse)
    }

    /// The guard of any other input, if it has anything to say.
    pub(super) fn stream_guard(&self) -> Option<&Guard> {
        let is_heard = |guard: &&Guard| !self.is_raw && (guard.stops_streams() || guard.warns());
        self.replacement_guard().filter(is_heard)
    }
}
