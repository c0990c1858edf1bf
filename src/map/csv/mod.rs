//! Table files, which are CSV as a spreadsheet saves it.

pub(super) mod cells;
pub(super) mod options;
pub(super) mod read;
mod rows;
pub(super) mod window;
pub(super) mod write;
