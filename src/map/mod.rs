//! Replacing strings by strings, in one pass.
//!
//! The longest key at each position wins, and output is never scanned again. Keys and values are
//! literal bytes.
//!
//! ```
//! let mut table = xlat::map::Table::new();
//! table.insert("ä", "ae")?;
//! table.insert("ß", "ss")?;
//! assert_eq!(table.compile().apply("Gefäß".as_bytes())?, b"Gefaess");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod automaton;
mod builtin;
mod error;
mod pairs;
mod replace;
mod rows;
mod search;
mod sheet;
mod table;

pub use self::{
    builtin::Builtin,
    error::{TableError, TableErrorKind},
    sheet::{CsvOptions, Delimiter},
    table::Table,
};

const MAX_KEY_LEN: usize = 256;
const MAX_VALUE_LEN: usize = 4 * 1024;
/// The limit on a table file, and on all the keys and values of a table together.
const MAX_TABLE_LEN: usize = 16 * 1024 * 1024;
