//! Deciding what stops a job, from its command line and from the probe of each input.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use super::{
    converted,
    stop::{Applies, Cause, Stop},
    target::TargetFile,
};
use crate::{
    Filter,
    cli::sys::{self, FileId},
    probe::{Kind, Probe},
    text::Encoding,
};

/// What a job must look out for.
pub(crate) struct Guard {
    reads: Reads,
    /// The first doubt about the command line.
    doubt: Option<Cause>,
    /// The job's tables and its key.
    settings_files: Vec<FileId>,
}

/// What a job takes its input for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reads {
    /// `text` and `map`, which decode wide text that has a byte order mark. The encodings are those
    /// of an input that has none, and of its output.
    Text { from: Encoding, to: Encoding },
    /// `tr --utf8`.
    Utf8,
    /// The codecs, which refuse what they cannot read, and `map --raw`.
    Bytes,
    /// Byte-mode `tr`. Its scripts expect GNU's ways, so unless it replaces a file, it only warns,
    /// and only on a terminal.
    BytesOfTr,
}

impl Guard {
    pub(crate) fn new(reads: Reads) -> Guard {
        Guard { reads, doubt: None, settings_files: Vec::new() }
    }

    pub(crate) fn add_doubt(&mut self, doubt: Cause) {
        self.doubt.get_or_insert(doubt);
    }

    /// The job has read its table or its key from `path`.
    pub(crate) fn add_settings_file(&mut self, path: &Path) {
        self.settings_files.extend(path.metadata().ok().as_ref().and_then(sys::file_id));
    }

    /// The encoding that is named for an input with no byte order mark.
    pub(crate) fn named_encoding(&self) -> Encoding {
        match self.reads {
            Reads::Text { from, .. } => from,
            Reads::Utf8 | Reads::Bytes | Reads::BytesOfTr => Encoding::UTF_8,
        }
    }

    /// Whether it can stop a job that replaces no file.
    pub(crate) fn stops_streams(&self) -> bool {
        matches!(self.reads, Reads::Text { .. } | Reads::Utf8)
    }

    /// Whether what would stop a replacement is said where no file is replaced.
    pub(crate) fn warns(&self) -> bool {
        self.reads == Reads::BytesOfTr && io::stderr().is_terminal()
    }

    pub(crate) fn command_stop(&self) -> Option<Stop> {
        let applies = if self.stops_streams() { Applies::Always } else { Applies::IfReplaced };
        Some(self.doubt.clone()?.stops(applies))
    }

    /// For any file that would be replaced, be it an input or not.
    pub(crate) fn target_stop(&self, target: &TargetFile) -> Option<Stop> {
        let id = sys::file_id(target.original.as_ref()?)?;
        self.settings_files.contains(&id).then(|| Cause::OwnSettings.stops(Applies::IfReplaced))
    }

    /// For an input that goes through `filter`, as far as its kind tells.
    pub(crate) fn kind_stop(&self, probe: Probe, filter: &Filter) -> Option<Stop> {
        let named = self.named_encoding();
        let decodes = matches!(self.reads, Reads::Text { .. });
        let cause = match probe.kind {
            // Such a filter can be undone.
            Kind::Format(_) if filter.only_permutes_bytes() => return None,
            Kind::Format(format) => Cause::Format(format),
            Kind::Wide(encoding) if probe.bom.is_some() && !decodes => Cause::MarkedWide(encoding),
            Kind::Wide(encoding) if probe.bom.is_none() && !named.is_wide() => {
                Cause::UnmarkedWide(encoding)
            }
            Kind::Iso2022(variant) if named != Encoding::ISO_2022_JP => Cause::Iso2022(variant),
            Kind::Wide(_) | Kind::Iso2022(_) | Kind::Ebcdic | Kind::Binary | Kind::Text => {
                return None;
            }
        };
        let applies = match cause {
            _ if self.stops_streams() => Applies::Always,
            Cause::Format(_) => Applies::IfReplacedAndChanged,
            _ => Applies::IfReplaced,
        };
        Some(cause.stops(applies))
    }

    /// For an input with this `sample` that the output of `filter` would replace.
    pub(crate) fn replacement_stop(
        &self,
        target: &TargetFile,
        sample: &[u8],
        filter: &Filter,
        has_backup: bool,
    ) -> io::Result<Option<Stop>> {
        let probe = Probe::of(sample, self.named_encoding());
        let stop = self
            .command_stop()
            .filter(|stop| !(has_backup && matches!(stop.cause, Cause::MeantLoss(_))))
            .or_else(|| self.target_stop(target))
            .or_else(|| self.kind_stop(probe, filter));
        if stop.is_some() {
            return Ok(stop);
        }
        let named = self.named_encoding();
        if converted::would_garble(&target.path, probe, named)? {
            return Ok(Some(Cause::ConvertedAlready(named).stops(Applies::Always)));
        }
        let is_binary = probe.has_nul && !matches!(probe.kind, Kind::Wide(_)) && !named.is_wide();
        let is_at_risk =
            is_binary && !filter.only_permutes_bytes() && self.keeps_nul(sample, filter);
        Ok(is_at_risk.then(|| Cause::Binary.stops(Applies::IfReplacedAndChanged)))
    }

    /// A job that takes every NUL out is meant for a text that has some.
    fn keeps_nul(&self, sample: &[u8], filter: &Filter) -> bool {
        let mut output = Vec::new();
        // A fault is either where the sample is cut, or one that the job will report.
        let _ = filter.copy(sample, &mut output);
        let unit_len = match self.reads {
            Reads::Text { to, .. } => to.unit_len(),
            Reads::Utf8 | Reads::Bytes | Reads::BytesOfTr => 1,
        };
        output.chunks(unit_len).any(|unit| unit.iter().all(|&byte| byte == 0))
    }
}
