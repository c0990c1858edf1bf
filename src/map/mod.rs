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
mod cells;
mod columns;
mod command;
mod counter;
mod csv_options;
mod delimiter;
mod diagnosis;
mod error;
mod header;
mod inverse;
mod iter;
mod limits;
mod lines;
mod loader;
mod misreadings;
mod places;
mod print;
mod row;
mod rows;
mod sheet;
mod sheet_text;
mod survey;
mod table;
mod unescape;

pub use self::{
    builtin::Builtin,
    command::Map,
    counter::Counter,
    csv_options::CsvOptions,
    delimiter::Delimiter,
    error::{ParseNameError, TableError, TableErrorKind},
    iter::Iter,
    table::Table,
};
#[cfg(feature = "cli")]
pub(crate) use self::{error::TableRemedy, limits::SizeLimit};
