//! Finding the doubts about a job, from its command line and from the first bytes of its inputs.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use memchr::memmem;

use super::{converted::is_converted_already, doubt::Doubt, target::TargetFile};
use crate::{
    Filter,
    cli::{
        report,
        sys::{self, FileId},
    },
    encoding::{self, Mark},
    map::Table,
    text::Encoding,
};

/// What a job must look out for.
#[derive(Default)]
pub(crate) struct Guard {
    /// Those that hold whatever the input is.
    doubts: Vec<Doubt>,
    /// The encoding of an input with no byte order mark. `None` if the job works on bytes.
    decodes: Option<Encoding>,
    line_ends: LineEndChange,
    warns: Warns,
    /// Its tables and its key.
    settings_files: Vec<FileId>,
}

/// What a job makes of every line end. Each does more harm to UTF-16 than the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LineEndChange {
    #[default]
    None,
    ToLf,
    ToCrlf,
}

/// Whether a doubt is said where no input is replaced.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Warns {
    /// For the codecs, which refuse what they cannot read, and under the name `tr`.
    #[default]
    Never,
    /// For byte-mode `tr`, whose scripts expect GNU's silence.
    OnTerminal,
    Always,
}

impl Guard {
    pub(crate) fn on_bytes(warns: Warns) -> Guard {
        Guard { warns, ..Guard::default() }
    }

    /// `encoding` is that of an input with no byte order mark.
    pub(crate) fn decoding(encoding: Encoding) -> Guard {
        Guard { decodes: Some(encoding), warns: Warns::Always, ..Guard::default() }
    }

    pub(crate) fn add_doubt(&mut self, message: impl Into<String>) {
        self.doubts.push(Doubt::Command(message.into()));
    }

    /// The job has read its table or its key from `path`.
    pub(crate) fn add_settings_file(&mut self, path: &Path) {
        self.settings_files.extend(path.metadata().ok().as_ref().and_then(sys::file_id));
    }

    pub(crate) fn add_line_ends(&mut self, line_ends: LineEndChange) {
        self.line_ends = self.line_ends.max(line_ends);
    }

    /// A table may do to line ends what the built-in ones do.
    pub(crate) fn add_table(&mut self, table: &Table) {
        if table.get("\r").is_some() && table.get("\r\n").is_some() {
            self.add_line_ends(if table.get("\n").is_some() {
                LineEndChange::ToCrlf
            } else {
                LineEndChange::ToLf
            });
        }
    }

    /// Whether its warnings are to be given.
    pub(crate) fn is_heard(&self) -> bool {
        match self.warns {
            Warns::Never => false,
            Warns::OnTerminal => io::stderr().is_terminal(),
            Warns::Always => true,
        }
    }

    pub(crate) fn warn_about_command(&self) {
        self.doubts.iter().for_each(report::warn);
    }

    /// For an input that starts with `head`, and goes through `filter`.
    pub(crate) fn doubt_about_head(&self, head: &[u8], filter: &Filter) -> Option<Doubt> {
        let works_on_bytes = self.decodes.is_none();
        if Mark::starting(head).is_some_and(Mark::is_utf16) {
            return works_on_bytes.then_some(Doubt::MarkedUtf16);
        }
        if let Some(format) = encoding::packed_format(head) {
            // A decoder refuses such an input by itself.
            let loses_data = works_on_bytes && !filter.only_permutes_bytes();
            return loses_data.then_some(Doubt::Packed(format));
        }
        let decodes_utf16 = self.decodes.is_some_and(Encoding::is_utf16);
        (!decodes_utf16 && self.breaks_wide_line_ends(head)).then_some(Doubt::UnmarkedUtf16)
    }

    /// For an input that `filter`'s output would replace.
    pub(crate) fn doubt_about_input(
        &self,
        target: &TargetFile,
        head: &[u8],
        filter: &Filter,
    ) -> Option<Doubt> {
        let converted = || {
            let encoding = self.decodes.filter(|_| Mark::starting(head).is_none())?;
            is_converted_already(&target.path, encoding)
                .then_some(Doubt::ConvertedAlready(encoding))
        };
        self.doubt_about_replacing(target)
            .or_else(|| self.doubts.first().cloned())
            .or_else(|| self.doubt_about_head(head, filter))
            .or_else(converted)
    }

    /// For any file that would be replaced.
    pub(crate) fn doubt_about_replacing(&self, target: &TargetFile) -> Option<Doubt> {
        let id = sys::file_id(target.original.as_ref()?)?;
        self.settings_files.contains(&id).then_some(Doubt::OwnSettings)
    }

    /// In UTF-16 a NUL parts CR from LF, so each would count as a line end. And a CR put before a
    /// lone LF would shift all later code units by a byte.
    fn breaks_wide_line_ends(&self, head: &[u8]) -> bool {
        let holds = |bytes: &[u8]| memmem::find(head, bytes).is_some();
        let abounds_in_nuls = || bytecount::count(head, 0) > head.len() / 3;
        match self.line_ends {
            LineEndChange::None => false,
            LineEndChange::ToLf => holds(b"\r\0\n"),
            LineEndChange::ToCrlf => holds(b"\r\0\n") || (holds(b"\0\n\0") && abounds_in_nuls()),
        }
    }
}
