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

mod builtin;
mod csv_options;
mod delimiter;
mod error;
mod iter;
mod limits;
mod places;
mod rows;
mod sheet;
mod sheet_text;
mod table;
mod unescape;

#[cfg(feature = "cli")]
pub(crate) use self::error::TableRemedy;
pub use self::{
    builtin::Builtin,
    csv_options::CsvOptions,
    delimiter::Delimiter,
    error::{ParseNameError, TableError, TableErrorKind},
    iter::Iter,
    table::Table,
};
