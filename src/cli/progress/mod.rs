//! The progress bar.

mod bar;
mod display;

pub(super) use self::display::{Progress, When};
