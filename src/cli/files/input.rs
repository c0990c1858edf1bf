//! The operands that name what to read.

use std::{
    fs::{File, Metadata},
    io::{self, IsTerminal, Seek},
    path::PathBuf,
};

use super::descriptor::Descriptor;
use crate::{
    cli::{
        report,
        sys::{self, FileId},
    },
    stream::driver::Opened,
};

pub(crate) enum Input {
    Stdin,
    Path(PathBuf),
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
        if operand.as_os_str() == "-" { Input::Stdin } else { Input::Path(operand) }
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Input::Stdin => "<stdin>".to_owned(),
            Input::Path(path) => report::file_name(path),
        }
    }

    pub(crate) fn metadata(&self) -> io::Result<Metadata> {
        match self {
            Input::Stdin => sys::duplicate(&io::stdin())?.metadata(),
            Input::Path(path) => path.metadata(),
        }
    }

    /// Whether this is the regular file that `other` describes.
    pub(crate) fn is_same_file(&self, other: &Metadata) -> bool {
        let Some(other_id) = sys::file_id(other) else { return false };
        other.is_file() && self.file_id() == Some(other_id)
    }

    pub(crate) fn file_id(&self) -> Option<FileId> {
        sys::file_id(&self.metadata().ok()?)
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self, Input::Stdin) && io::stdin().is_terminal()
    }

    /// The bytes that are left to read, if that is known.
    pub(crate) fn remaining(&self) -> Option<u64> {
        let len = self.metadata().ok().filter(Metadata::is_file)?.len();
        let offset = match self {
            Input::Stdin => sys::duplicate(&io::stdin()).ok()?.stream_position().ok()?,
            Input::Path(_) => 0,
        };
        Some(len.saturating_sub(offset))
    }

    pub(crate) fn open(&self) -> io::Result<Opened> {
        let file = match self {
            Input::Stdin => sys::duplicate(&io::stdin())?,
            Input::Path(path) => File::open(path)?,
        };
        if file.metadata()?.is_file() {
            Ok(Opened::File(file))
        } else {
            Ok(Opened::Stream(Box::new(Descriptor::new(file))))
        }
    }
}
