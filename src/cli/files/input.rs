//! The operands that name what to read.

use std::{
    fs::{File, Metadata},
    io::{self, IsTerminal, Seek},
    path::{Path, PathBuf},
};

use super::{lookahead::Lookahead, resolve::links_from};
use crate::cli::{
    report,
    sys::{self, FileId, FileKind},
};

pub(crate) enum Input {
    Stdin,
    Path(PathBuf),
    /// Such as `/dev/fd/3`, where xlat was not started with a descriptor 3. That number may come
    /// to be one of its own files, and even its output.
    ClosedDescriptor(PathBuf),
}

impl Input {
    /// There is always at least one.
    pub(crate) fn list(operands: Vec<PathBuf>) -> Vec<Input> {
        if operands.is_empty() {
            return vec![Input::Stdin];
        }
        operands.into_iter().map(Input::new).collect()
    }

    fn new(operand: PathBuf) -> Input {
        if operand.as_os_str() == "-" {
            Input::Stdin
        } else if links_from(&operand).any(|path| sys::names_closed_descriptor(&path)) {
            Input::ClosedDescriptor(operand)
        } else {
            Input::Path(operand)
        }
    }

    /// `None` for standard input.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Input::Stdin => None,
            Input::Path(path) | Input::ClosedDescriptor(path) => Some(path),
        }
    }

    pub(crate) fn name(&self) -> String {
        self.path().map_or_else(|| "<stdin>".to_owned(), report::file_name)
    }

    fn kind(&self) -> io::Result<FileKind> {
        match self {
            Input::Stdin => sys::kind_of(&sys::duplicate(&io::stdin())?),
            Input::Path(path) => sys::kind_at(path),
            Input::ClosedDescriptor(_) => Err(closed_descriptor()),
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

    pub(crate) fn open(&self) -> io::Result<Lookahead> {
        let file = match self {
            Input::Stdin => sys::duplicate(&io::stdin())?,
            Input::Path(path) => File::open(path)?,
            Input::ClosedDescriptor(_) => return Err(closed_descriptor()),
        };
        Lookahead::new(file)
    }
}

fn closed_descriptor() -> io::Error {
    io::Error::new(
        io::ErrorKind::NotFound,
        "Bad file descriptor: it was not open when xlat started",
    )
}
