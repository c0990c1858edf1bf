//! Replacing strings by strings, in one pass.
//!
//! The longest key at each position wins, and output is never scanned again. Keys and values are
//! literal bytes. A key matches inside words too, unless a [`Map`] says otherwise.
//!
//! ```
//! let mut table = xlat::map::Table::new();
//! table.insert("ä", "ae")?;
//! table.insert("ß", "ss")?;
//! assert_eq!(table.compile().apply("Gefäß".as_bytes())?, b"Gefaess");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builtin;
mod command;
pub(crate) mod compiled;
mod csv;
pub(crate) mod error;
mod pair;
mod places;
mod table;

pub use self::{
    builtin::Builtin,
    command::Map,
    compiled::Counter,
    csv::{cells::Delimiter, options::CsvOptions},
    error::{ParseNameError, TableError, TableErrorKind},
    table::{Iter, Table},
};
