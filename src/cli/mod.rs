//! The `xlat` program: arguments, files, signals and exit statuses. It knows no transformation.
//!
//! `options` parses the command line. `commands` turns it into an action, which `run` carries out
//! on `files`. Nothing after `commands` sees a raw argument.

mod allocator;
mod cleanup;
mod commands;
mod completions;
mod files;
mod findings;
mod options;
mod program;
mod progress;
mod report;
mod run;
mod sys;

pub use self::{allocator::ExitingAllocator, program::main};
