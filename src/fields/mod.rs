//! Changing what the fields of CSV, TSV and JSON say, and copying the rest.
//!
//! Give [`Fields`] to a [`Text`](crate::text::Text::fields) or a [`Map`](crate::map::Map::fields).
//! Each field is then an input of its own, without its quotes and escapes. A field that changes is
//! quoted or escaped again as its format needs, and any other keeps its bytes.
//!
//! ```
//! use xlat::{
//!     fields::{Fields, Format},
//!     text::{Step, Text},
//! };
//!
//! let titles = Fields::new(Format::Csv).field("title");
//! let filter = Text::new().step(Step::Quotes).fields(titles).compile()?;
//! let output = filter.apply_str("title,note\nOn “Emma”,“long”\n")?;
//! assert_eq!(output, "title,note\n\"On \"\"Emma\"\"\",“long”\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
pub(crate) mod csv;
pub(crate) mod delimiter;
mod field;
pub(crate) mod json;
mod settings;
pub(crate) mod stage;
mod writer;

pub use self::settings::{DelimiterError, Fields, Format};
pub(crate) use self::{batch::FieldFilter, json::rules::JsonRules, stage::filter_fields};
