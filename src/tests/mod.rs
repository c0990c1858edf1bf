//! Tests of whole chains that need the private API, to run threads on short files.

mod cases;
mod chains;
#[cfg(unix)]
mod changing_files;
#[cfg(unix)]
mod fences;
mod pipes;
#[cfg(feature = "cli")]
mod probe;
mod scan;
mod threads;
