//! The program, run as a user runs it.

#![cfg(unix)]

mod advice;
mod auto;
mod codecs;
mod gnu;
mod manual;
mod map;
mod matching;
#[path = "../support/needs.rs"]
mod needs;
#[path = "../oracle/mod.rs"]
mod oracle;
mod process;
mod repair;
mod scan;
#[path = "../support/sentences.rs"]
mod sentences;
mod stops;
mod support;
mod text;
mod threads;
mod tr;

// These look into `/proc`, and use what only Linux has.
#[cfg(target_os = "linux")]
mod completions;
#[cfg(target_os = "linux")]
mod dry_run;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod fields;
mod files;
#[cfg(target_os = "linux")]
mod folders;
#[cfg(target_os = "linux")]
mod packed;
#[cfg(target_os = "linux")]
mod pty;
#[cfg(target_os = "linux")]
mod system;
#[cfg(target_os = "linux")]
mod terminal;
#[path = "../support/volume.rs"]
mod volume;
