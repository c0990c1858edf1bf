//! What the program needs of Unix. `windows.rs` has the same names.

mod descriptors;
mod files;
mod signals;

pub(super) use self::{descriptors::*, files::*, signals::*};
