//! What the program needs of the operating system. `unix` and `windows` have the same names.

mod types;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub(super) use self::types::{Access, Direction, FileId};
#[cfg(unix)]
pub(super) use self::unix::*;
#[cfg(windows)]
pub(super) use self::windows::*;
