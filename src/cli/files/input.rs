//! The operands that name what to read, and opening them.

use std::{
    fs::{File, Metadata},
    io::{self, IsTerminal, Seek},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use super::{descriptor::links_from, lookahead::Lookahead};
use crate::{
    cli::{
        report,
        sys::{self, FileId, FileKind},
    },
    encoding::Encoding,
    probe::{Content, Controls, Probe, SAMPLE_LEN, guess::Reading},
    stream::io::{CHUNK, ReadBuffer},
};

#[derive(Clone)]
pub(crate) enum Input {
    Stdin,
    Path(PathBuf),
    /// A folder, for a command that has `-r`.
    Folder(PathBuf),
    /// A regular file that has been found in a folder. It is left out if it holds no text.
    Found(PathBuf),
    /// A name that is not to be opened, and the reason.
    Refused(PathBuf, String),
}

impl Input {
    /// There is always at least one.
    pub(crate) fn list(operands: Vec<PathBuf>) -> Vec<Input> {
        if operands.is_empty() {
            return vec![Input::Stdin];
        }
        operands.into_iter().map(Input::new).collect()
    }

    /// The same for a command that has `-r`. If that is given, no operand is the current folder.
    pub(crate) fn list_with_folders(operands: Vec<PathBuf>, is_recursive: bool) -> Vec<Input> {
        if operands.is_empty() && is_recursive {
            return vec![Input::Folder(PathBuf::new())];
        }
        let with_folder = |input| match input {
            Input::Path(path) if path.is_dir() => Input::Folder(path),
            other => other,
        };
        Input::list(operands).into_iter().map(with_folder).collect()
    }

    fn new(operand: PathBuf) -> Input {
        if operand.as_os_str() == "-" {
            Input::Stdin
        } else if links_from(&operand).any(|path| sys::names_closed_descriptor(&path)) {
            // That number may come to be one of xlat's own files, and even its output.
            Input::Refused(
                operand,
                "Bad file descriptor: it was not open when xlat started".to_owned(),
            )
        } else {
            Input::Path(operand)
        }
    }

    /// `None` for standard input.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Input::Stdin => None,
            Input::Path(path)
            | Input::Folder(path)
            | Input::Found(path)
            | Input::Refused(path, _) => Some(path),
        }
    }

    pub(crate) fn name(&self) -> String {
        self.path().map_or_else(|| "<stdin>".to_owned(), report::file_name)
    }

    /// The name under which it may be opened. Standard input has none.
    pub(crate) fn path_to_open(&self) -> io::Result<Option<&Path>> {
        match self {
            Input::Folder(_) => Err(io::Error::other("Is a directory; -r takes the files in it")),
            Input::Refused(_, reason) => Err(io::Error::other(reason.clone())),
            Input::Stdin | Input::Path(_) | Input::Found(_) => Ok(self.path()),
        }
    }

    fn kind(&self) -> io::Result<FileKind> {
        match self.path_to_open()? {
            Some(path) => sys::kind_at(path),
            None => sys::kind_of(&sys::duplicate(&io::stdin())?),
        }
    }

    /// Whether this is the regular file that `other` describes.
    pub(crate) fn is_same_file(&self, other: &Metadata) -> bool {
        sys::file_id(other).is_some_and(|other_id| self.file_id() == Some(other_id))
    }

    /// `None` unless it is a regular file.
    fn file_id(&self) -> Option<FileId> {
        sys::file_id(self.kind().ok()?.regular()?)
    }

    /// Names its encoding, if that has been `guessed`.
    pub(crate) fn announce(&self, guessed: Option<Reading>) {
        if let Some(reading) = self.worth_naming(guessed) {
            report::announce(&self.name(), reading);
        }
    }

    /// In a folder, UTF-8 goes without saying.
    pub(crate) fn worth_naming(&self, guessed: Option<Reading>) -> Option<Reading> {
        guessed.filter(|&reading| reading != Reading::UTF_8 || !matches!(self, Input::Found(_)))
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self, Input::Stdin) && io::stdin().is_terminal()
    }

    /// The bytes that are left to read, if that is known. One that is missing has none.
    pub(crate) fn remaining(&self) -> Option<u64> {
        let Ok(kind) = self.kind() else { return Some(0) };
        let len = kind.regular()?.len();
        let offset = match self {
            Input::Stdin => sys::duplicate(&io::stdin()).ok()?.stream_position().ok()?,
            _ => 0,
        };
        Some(len.saturating_sub(offset))
    }

    /// Opens it, and unpacks it if it `may_be_packed`. To find that out takes a read. `threads` are
    /// the most to use.
    pub(crate) fn open_text(
        &self,
        may_be_packed: bool,
        threads: Option<NonZeroUsize>,
    ) -> io::Result<Lookahead> {
        let lookahead = Lookahead::new(match self.path_to_open()? {
            Some(path) => File::open(path)?,
            None => sys::duplicate(&io::stdin())?,
        })?;
        let may_use_thread = threads != Some(NonZeroUsize::MIN);
        if may_be_packed { lookahead.unpack(may_use_thread) } else { Ok(lookahead) }
    }
}

/// How a job opens its inputs.
pub(crate) struct Opener {
    pub(crate) unpacks: bool,
    /// The encoding that is named for an input with no byte order mark.
    pub(crate) encoding: Encoding,
    /// The most threads to use for one input. `None` is the default.
    pub(crate) threads: Option<NonZeroUsize>,
    /// The job's tables and its outputs.
    pub(crate) own_files: Vec<FileId>,
}

/// Why a file that has been found in a folder is left out. That is no failure.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LeftOut {
    #[error("this is one of the command's own files")]
    OwnFile,
    #[error("this is no text")]
    Binary,
}

impl Opener {
    /// The error is [`LeftOut`] for a file that the job does not take.
    pub(crate) fn open(&self, input: &Input) -> Result<Lookahead> {
        let mut lookahead = input.open_text(self.unpacks, self.threads)?;
        if let Input::Found(_) = input {
            let id = lookahead.metadata().and_then(sys::file_id);
            ensure!(id.is_none_or(|id| !self.own_files.contains(&id)), LeftOut::OwnFile);
            let probe = Probe::of(lookahead.sample(|_| true)?, self.encoding);
            ensure!(probe.is_likely_text, LeftOut::Binary);
        }
        Ok(lookahead)
    }

    /// Leaves out a file of a folder that only starts as text, as an installer does with its
    /// script. That takes another reading, so it is asked only of a file that would change, or has
    /// failed.
    pub(crate) fn leave_out_if_mostly_binary(&self, input: &Input) -> Result<()> {
        if !matches!(input, Input::Found(_)) || !self.encoding.reads_ascii() {
            return Ok(());
        }
        let mut file = input.open_text(self.unpacks, self.threads)?;
        let sample = file.sample(|_| true)?;
        if sample.len() < SAMPLE_LEN || Probe::of(sample, self.encoding).content != Content::Text {
            return Ok(());
        }
        let (mut buffer, mut controls, mut len) = (ReadBuffer::new(CHUNK), Controls::default(), 0);
        while let Some(bytes) = buffer.read_from(&mut file)? {
            (controls, len) = (controls.with_bytes(bytes), len + bytes.len() as u64);
        }
        // Invalid bytes prove nothing, as the text may be in a code page.
        ensure!(!controls.look_binary(len, || false), LeftOut::Binary);
        Ok(())
    }
}
