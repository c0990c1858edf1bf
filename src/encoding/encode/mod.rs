//! Encoding valid UTF-8.

mod choose;
mod iso_2022_jp;
mod marked;
mod table;
mod unmappable;
mod utf16;

pub(crate) use self::{choose::encode, marked::with_mark};
