//! What is said of a table that is accepted.

#![cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program warns"))]

use super::error::{Location, TableRemedy};

pub(crate) struct TableWarning {
    /// It starts with its place.
    pub(crate) message: String,
    pub(crate) remedy: TableRemedy,
    /// Whether it is almost surely a mistake.
    pub(crate) is_doubt: bool,
}

impl TableWarning {
    pub(super) fn new(
        location: Location,
        message: impl AsRef<str>,
        remedy: TableRemedy,
    ) -> TableWarning {
        let message = format!("{location}: {}", message.as_ref());
        TableWarning { message, remedy, is_doubt: false }
    }

    pub(super) fn doubt(location: Location, message: String, remedy: TableRemedy) -> TableWarning {
        TableWarning { is_doubt: true, ..TableWarning::new(location, message, remedy) }
    }
}
