//! The `xlat` program: arguments, files, signals and exit statuses. It knows no transformation.
//!
//! `commands` turns the command line into an action, which `run` carries out on `files`. Nothing
//! after `commands` sees a raw argument.

pub(crate) mod auto;
mod cleanup;
mod commands;
pub(crate) mod driver;
pub(crate) mod files;
mod findings;
mod formats;
pub(crate) mod packed;
mod progress;
mod report;
mod run;
mod sys;
mod write_back;

use std::{env, ffi::OsString};

use anyhow::Result;

pub use self::cleanup::ExitingAllocator;
use self::{commands::tr::CalledAs, report::Status};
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
    let status = run_command(&args, called_as).unwrap_or_else(|error| report::failure(&error));
    cleanup::obey_signal();
    match status {
        Status::Success => 0,
        Status::BadCommandLine if called_as == CalledAs::Xlat => 2,
        // GNU tr has one status for every error.
        Status::BadCommandLine | Status::Failure => 1,
    }
}

fn run_command(args: &[OsString], called_as: CalledAs) -> Result<Status> {
    let backend = backend()?;
    let command = commands::parse(args, called_as, backend)?;
    commands::action(command, called_as)?.run(backend)
}

fn backend() -> Result<Backend> {
    let Some(name) = env::var_os("XLAT_SIMD").filter(|name| !name.is_empty()) else {
        return Ok(Backend::best());
    };
    name.to_string_lossy().parse().map_err(|error| report::usage(format!("XLAT_SIMD: {error}")))
}
