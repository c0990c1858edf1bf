//! The operands that name what to read.

use std::{
    fs::{File, Metadata},
    io::{self, IsTerminal, Seek},
    path::PathBuf,
};

use super::{descriptor::Descriptor, report, sys};
use crate::stream::Source;

pub(super) enum Input {
    Stdin,
    Path(PathBuf),
}

impl Input {
    /// There is always at least one.
    pub(super) fn list(operands: Vec<PathBuf>) -> Vec<Input> {
        if operands.is_empty() {
            return vec![Input::Stdin];
        }
        let input =
            |path: PathBuf| if path.as_os_str() == "-" { Input::Stdin } else { Input::Path(path) };
        operands.into_iter().map(input).collect()
    }

    pub(super) fn name(&self) -> String {
        match self {
            Input::Stdin => "<stdin>".to_owned(),
            Input::Path(path) => report::name(path),
        }
    }

    pub(super) fn metadata(&self) -> io::Result<Metadata> {
        match self {
            Input::Stdin => sys::duplicate(&io::stdin())?.metadata(),
            Input::Path(path) => path.metadata(),
        }
    }

    /// Whether this is the regular file that `other` describes.
    pub(super) fn is_file(&self, other: &Metadata) -> bool {
        let id = sys::file_id(other).filter(|_| other.is_file());
        id.is_some() && self.metadata().is_ok_and(|metadata| sys::file_id(&metadata) == id)
    }

    pub(super) fn is_terminal(&self) -> bool {
        matches!(self, Input::Stdin) && io::stdin().is_terminal()
    }

    /// The bytes that are left to read, if that is known.
    pub(super) fn remaining(&self) -> Option<u64> {
        let len = self.metadata().ok().filter(Metadata::is_file)?.len();
        let offset = match self {
            Input::Stdin => sys::duplicate(&io::stdin()).ok()?.stream_position().ok()?,
            Input::Path(_) => 0,
        };
        Some(len.saturating_sub(offset))
    }

    pub(super) fn open(&self) -> io::Result<Source<'static>> {
        let file = match self {
            Input::Stdin => sys::duplicate(&io::stdin())?,
            Input::Path(path) => File::open(path)?,
        };
        Ok(match file.metadata()?.is_file() {
            true => Source::File(file),
            false => Source::Reader(Box::new(Descriptor::new(file))),
        })
    }
}
