//! Tests that need the private API, such as those that run threads on short files.

#[cfg(feature = "cli")]
mod auto;
mod cases;
mod chains;
#[cfg(unix)]
mod changing_files;
#[cfg(feature = "cli")]
mod converted;
#[cfg(feature = "cli")]
mod driver;
#[cfg(unix)]
mod fences;
#[cfg(unix)]
mod fields;
#[cfg(feature = "cli")]
mod packed;
mod probe;
mod scan;
mod threads;
