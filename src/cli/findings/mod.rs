//! Printing what `scan` has found: for people, with advice, or as JSON.

mod advice;
mod character;
mod command_line;
mod json;
mod page;
mod printer;
mod screen;
mod summary;
mod table;
mod trouble;

pub(super) use self::{
    page::Detail,
    printer::{Format, Printer},
    summary::Summary,
};
