//! Table files, which are CSV as a spreadsheet saves it.

pub(crate) mod cells;
pub(crate) mod options;
pub(crate) mod read;
pub(crate) mod rows;
pub(crate) mod window;
pub(crate) mod write;
