//! `xlat scan`: its options, and the job that they ask for.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use clap::Args;

use super::{folders::FolderArgs, options::InputEncoding};
use crate::{
    cli::{
        files::input::{Input, Opener},
        findings::{OutputFormat, commands::FolderCommand, layout::Detail},
        progress::When,
        run::{
            Action,
            scan::ScanJob,
            scan_input::{Scans, Spares},
        },
    },
    scan::Scanner,
};

#[derive(Args)]
pub(crate) struct ScanArgs {
    /// Files to scan, each on its own; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderArgs,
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
    /// Count a compressed file, another known format, and the escapes of JSON as they stand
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

pub(super) fn action(args: ScanArgs) -> Result<Action> {
    let (encoding, guesser) = InputEncoding::split(args.from.as_ref());
    let follows_guess = guesser.is_some() || args.from.is_none() && !args.json;
    let walk = args.folders.walk()?;
    let operands = Input::list_with_folders(args.files, walk.is_some());
    let format = match (args.json, args.all) {
        (true, _) => OutputFormat::Json,
        (false, true) => OutputFormat::ForPeople(Detail::Every),
        (false, false) if args.check => OutputFormat::ForPeople(Detail::FaultsOnly),
        (false, false) => OutputFormat::ForPeople(Detail::OneScreen),
    };
    let overview = (walk.is_some() && !args.json && !args.all).then(|| {
        let FolderArgs { glob, no_ignore, .. } = &args.folders;
        FolderCommand::new(conversion(args.from), glob, *no_ignore, &operands)
    });
    Ok(Action::Scan(ScanJob {
        scans: Scans {
            scanner: Scanner::new().decode_from(encoding).all(args.all),
            guesser: guesser.unwrap_or_default(),
            follows_guess,
            guesses: follows_guess || args.json,
            is_raw: args.raw,
            spares: Spares::default(),
            opener: Opener {
                unpacks: !args.raw,
                encoding,
                threads: args.threads,
                own_files: Vec::new(),
            },
        },
        operands,
        walk,
        format,
        overview,
        checks: args.check,
        progress: args.progress,
    }))
}

/// The option with which `xlat text` reads files as the scan does, and writes plain UTF-8.
fn conversion(from: Option<InputEncoding>) -> String {
    match from {
        None | Some(InputEncoding::Guessed(None)) => "--from auto".to_owned(),
        Some(InputEncoding::Guessed(Some(language))) => format!("--from auto:{language}"),
        Some(InputEncoding::Named(encoding)) => format!("--from {encoding}"),
    }
}
