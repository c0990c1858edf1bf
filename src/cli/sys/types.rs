//! The types that every system's functions share.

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
