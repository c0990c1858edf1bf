//! Encoding valid UTF-8.

mod bom;
mod choose;
mod iso_2022_jp;
mod table;
mod unmappable;
mod wide;

pub(crate) use self::{bom::with_bom, choose::encode};
