//! `xlat scan`: its options, and the job that they ask for.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::Args;

use super::options::InputEncoding;
use crate::{
    cli::{
        files::input::Input,
        findings::{OutputFormat, layout::Detail},
        progress::When,
        run::{Action, scan::ScanJob},
    },
    scan::Scanner,
};

#[derive(Args)]
pub(crate) struct ScanArgs {
    /// Files to scan, each on its own; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The encoding of the input [default: auto, but utf-8 with --json]
    #[arg(long, value_name = "ENC", value_parser = InputEncoding::parse)]
    from: Option<InputEncoding>,
    /// List every character, ASCII too
    #[arg(long)]
    all: bool,
    /// Print a JSON object for each file, one a line
    #[arg(long)]
    json: bool,
    /// Exit 1 unless every file is clean
    #[arg(long)]
    check: bool,
    /// Count a known format, and the escapes of JSON, as they stand
    #[arg(long)]
    raw: bool,
    /// Show a progress bar: auto, always or never
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    #[arg(hide_possible_values = true, hide_default_value = true)]
    progress: When,
    /// Use at most N threads [default: 1 to 8, by the job]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub(super) fn action(args: ScanArgs) -> Action {
    let (encoding, guesser) = InputEncoding::split(args.from.as_ref());
    let follows_guess = guesser.is_some() || args.from.is_none() && !args.json;
    let detail = match (args.all, args.check) {
        (true, _) => Detail::Every,
        (false, true) => Detail::FaultsOnly,
        (false, false) => Detail::OneScreen,
    };
    Action::Scan(ScanJob {
        scanner: Scanner::new().decode_from(encoding).all(args.all),
        guesser: guesser.unwrap_or_default(),
        follows_guess,
        inputs: Input::list(args.files),
        format: if args.json { OutputFormat::Json } else { OutputFormat::ForPeople(detail) },
        is_raw: args.raw,
        checks: args.check,
        progress: args.progress,
        threads: args.threads,
    })
}
