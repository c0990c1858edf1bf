//! The name that the program was started under.

use std::{ffi::OsString, path::Path};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CalledAs {
    /// Through a link named `tr`: GNU's command line, and nothing more.
    Tr,
    XlatTr,
    /// With any other subcommand, or none.
    Xlat,
}

impl CalledAs {
    /// `args` start with the program.
    pub(crate) fn of(args: &[OsString]) -> CalledAs {
        let program = args.first().and_then(|program| Path::new(program).file_stem());
        if program.is_some_and(|name| name == "tr") {
            CalledAs::Tr
        } else if args.get(1).is_some_and(|subcommand| subcommand == "tr") {
            CalledAs::XlatTr
        } else {
            CalledAs::Xlat
        }
    }
}
