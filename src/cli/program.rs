//! From the process's arguments to its exit status.

use std::{env, ffi::OsString};

use anyhow::Result;

use super::{
    cleanup, commands,
    options::{self, CalledAs},
    report::{self, Status},
    sys,
};
use crate::Backend;

/// Runs the program on the process's arguments, and gives its exit status.
pub fn main() -> u8 {
    sys::fill_closed_streams();
    sys::die_on_closed_pipe();
    let args: Vec<OsString> = env::args_os().collect();
    let called_as = CalledAs::of(&args);
    match called_as {
        CalledAs::Tr => report::speak_as("tr"),
        CalledAs::XlatTr | CalledAs::Xlat => {
            sys::fail_on_size_limit();
            sys::end_on_signals_as_first_process();
        }
    }
    let status = run(&args, called_as).unwrap_or_else(|error| report::failure(&error));
    cleanup::obey_signal();
    match status {
        Status::Success => 0,
        Status::BadCommandLine if called_as == CalledAs::Xlat => 2,
        // GNU tr has one status for every error.
        Status::BadCommandLine | Status::Failure => 1,
    }
}

fn run(args: &[OsString], called_as: CalledAs) -> Result<Status> {
    let backend = backend()?;
    let command = options::parse(args, called_as, backend)?;
    commands::action(command, called_as)?.run(backend)
}

fn backend() -> Result<Backend> {
    let Some(name) = env::var_os("XLAT_SIMD").filter(|name| !name.is_empty()) else {
        return Ok(Backend::best());
    };
    name.to_string_lossy().parse().map_err(|error| report::usage(format!("XLAT_SIMD: {error}")))
}
