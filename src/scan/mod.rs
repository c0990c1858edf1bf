//! Finding out what a text holds, in one pass: its line ends, its invalid bytes, its characters
//! and its damage.
//!
//! ```
//! let report = xlat::scan::Scanner::new().scan(&b"id\r\nJos\xC3\xA9 \xFF\r\n"[..])?;
//! assert_eq!(report.line_ends().crlf, 2);
//! let (character, found) = report.chars().next().unwrap();
//! assert_eq!((character, found.count, found.line, found.column), ('é', 1, 2, 4));
//! assert!(report.invalid_bytes().map(|(byte, _)| byte).eq([0xFF]));
//! # Ok::<(), xlat::Error>(())
//! ```

mod counts;
pub(crate) mod damage;
mod json;
pub(crate) mod misreading;
mod record;
mod report;
pub(crate) mod scanner;
mod stage;
pub(crate) mod totals;

pub use self::{
    report::{LineEnds, Occurrences, Report},
    scanner::Scanner,
};
