//! What the program needs of Unix.

mod descriptors;
mod files;
mod signals;

pub(crate) use self::{descriptors::*, files::*, signals::*};
