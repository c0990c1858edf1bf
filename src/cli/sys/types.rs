//! The types that every system's functions share.

use std::fs::Metadata;

/// What a name or a descriptor stands for.
pub(crate) enum FileKind {
    Regular(Metadata),
    /// A pipe or a socket, with another program at its other end.
    Pipe,
    /// A terminal, another device or a directory.
    Other,
}

impl FileKind {
    pub(crate) fn regular(&self) -> Option<&Metadata> {
        match self {
            FileKind::Regular(metadata) => Some(metadata),
            FileKind::Pipe | FileKind::Other => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Read,
    Write,
}

/// Who may read and write a new file.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    OwnerOnly,
    AsUmaskAllows,
}

/// What tells one file from another, whatever their names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId {
    pub(super) device: u64,
    pub(super) inode: u64,
}
