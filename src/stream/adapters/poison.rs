//! Remembering an error, so that a stream that has failed never seems to go on or to end well.

use std::io;

use crate::stream::error::{DataError, Error};

pub(super) enum Poison {
    BadData(DataError),
    /// An [`io::Error`] cannot be cloned, so it is given only once.
    Other,
}

impl Poison {
    pub(super) fn of(error: &Error) -> Poison {
        match error {
            Error::Data(fault) => Poison::BadData(fault.clone()),
            _ => Poison::Other,
        }
    }

    /// The error for each later call.
    pub(super) fn error(&self) -> io::Error {
        match self {
            Poison::BadData(fault) => fault.clone().into(),
            Poison::Other => io::Error::other("the filter has stopped at an earlier error"),
        }
    }
}
