//! What the program needs of the operating system. `unix` and `windows` have the same names.

mod spawn;
mod types;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use self::unix::*;
#[cfg(windows)]
pub(super) use self::windows::*;
pub(super) use self::{
    spawn::{spawn, usable_threads},
    types::{Access, Direction, FileId, FileKind},
};
