//! `xlat map`: its options, and the job that they ask for.

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use anyhow::Result;
use clap::{
    ArgGroup, Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{
    fields::FieldArgs,
    folders::FolderArgs,
    options::{DataArgs, InputEncoding, encoding_named, guessing, invalid},
    tables::{TableArgs, insert_file, table_inside_words},
};
use crate::{
    cli::{
        auto::Auto,
        files::{
            guard::{Guard, Reads, Risk},
            replacement::Force,
        },
        formats::Edits,
        packed::packer::Packer,
        report,
        run::{
            Action,
            file_set::ShowsCounts,
            filters::{Filters, Route, Routes},
        },
        write_back::encoded,
    },
    decode::{DeclarationRule, Decoding},
    encoding::Bom,
    map::{Builtin, Map, Table},
    probe::guess::{Reach, Stray},
    text::{Encoding, Invalid, command::check_decoding},
};

#[derive(Args)]
#[command(group = ArgGroup::new("pairs").args(["pair", "table", "builtin", "list"]).multiple(true).required(true))]
#[command(
    override_usage = "xlat map [OPTIONS] <--pair FROM TO|--table FILE|--builtin NAME> [FILE]..."
)]
pub(crate) struct MapArgs {
    /// Replace FROM by TO; both may hold escapes
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_hyphen_values = true)]
    pair: Vec<OsString>,
    /// Read pairs from a CSV file; --help has options for it
    #[arg(long, value_name = "FILE")]
    table: Vec<PathBuf>,
    /// Use a built-in table
    #[arg(long, value_name = "NAME", value_parser = builtins(), hide_possible_values = true)]
    builtin: Vec<Builtin>,
    /// Match only whole words
    #[arg(short, long)]
    words: bool,
    /// Match in any case
    #[arg(long)]
    ignore_case: bool,
    /// Match in any case, and fit the value to the match
    #[arg(long)]
    keep_case: bool,
    /// Print how often each key matches, not the text
    #[arg(long, conflicts_with_all = ["print", "in_place", "dry_run", "check"])]
    count: bool,
    /// Swap the columns
    #[arg(long, hide_short_help = true)]
    invert: bool,
    /// The encoding of the input and the output, or auto
    #[arg(long, value_name = "ENC", value_parser = InputEncoding::parse)]
    from: Option<InputEncoding>,
    /// Read the bytes that are not valid UTF-8 in this single-byte encoding, and write UTF-8
    #[arg(long, value_name = "ENC", value_parser = encoding_named, hide_short_help = true)]
    stray: Option<Encoding>,
    /// As --stray, for all of each line that is not valid UTF-8
    #[arg(long, value_name = "ENC", value_parser = encoding_named, hide_short_help = true)]
    #[arg(conflicts_with = "stray")]
    stray_lines: Option<Encoding>,
    /// For invalid bytes: error, drop, replace or keep [default: error where they could hide a key]
    #[arg(long, value_name = "WHAT", value_parser = invalid())]
    #[arg(hide_possible_values = true, hide_short_help = true)]
    invalid: Option<Invalid>,
    /// Work on the bytes as they stand, whatever the input is
    #[arg(long, hide_short_help = true)]
    #[arg(conflicts_with_all = ["from", "stray", "stray_lines", "invalid"])]
    raw: bool,
    /// Name the built-in tables
    #[arg(long, exclusive = true, hide_short_help = true)]
    list: bool,
    /// Print the table in use as CSV
    #[arg(long, group = "table_files", conflicts_with_all = ["files", "recursive", "in_place", "dry_run", "check"])]
    #[arg(hide_short_help = true)]
    print: bool,
    #[command(flatten)]
    fields: FieldArgs,
    #[command(flatten)]
    data: DataArgs,
    #[command(flatten)]
    folders: FolderArgs,
    #[command(flatten)]
    tables: TableArgs,
}

fn builtins() -> impl TypedValueParser<Value = Builtin> {
    let names = Builtin::ALL.iter().map(|builtin| builtin.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Builtin>())
}

pub(super) fn action(args: MapArgs) -> Result<Action> {
    if args.list {
        let names: String = Builtin::ALL.iter().map(|builtin| format!("{builtin}\n")).collect();
        return Ok(Action::print(names));
    }
    let (from, guesser) = InputEncoding::split(args.from.as_ref());
    let decoding = decoding(&args, from)?;
    let auto = guesser.map(|guesser| guessing(guesser, decoding, !args.count)).transpose()?;
    let mut guard = Guard::new(match auto {
        Some(_) => Reads::GuessedText { to: from },
        None if args.raw => Reads::Bytes,
        None => Reads::Text { from, to: from },
    });
    let table = table(&args, &mut guard)?;
    if args.print {
        let plain = if args.tables.escapes { None } else { table.to_csv().ok() };
        let text = plain.unwrap_or_else(|| table.to_escaped_csv());
        let packer =
            args.data.output.path().filter(|_| !args.raw).and_then(|it| Packer::by_name(&it));
        return Ok(args.data.output.into_printing(text.into_bytes(), packer));
    }
    // Unless an option asks for more, only wide text is decoded, and other input stays bytes.
    let keeps_invalid = args.raw || args.invalid == Some(Invalid::Keep);
    let decodes_all = auto.is_some()
        || decoding.stray.is_some()
        || !keeps_invalid && (args.from.is_some() || args.invalid.is_some());
    let fits_text = if args.raw {
        Ok(())
    } else {
        table.check_utf8("so it cannot stand in decoded text (--raw works on bytes)")
    };
    if decodes_all {
        fits_text.clone()?;
    }
    guard.risk = match args.invalid {
        // No file is replaced, so the keys need not be walked.
        _ if !args.data.output.names_output() => None,
        Some(Invalid::Drop | Invalid::Replace) if auto.is_none() => {
            Some(Risk::PassesInvalid(decoding.reading()))
        }
        // No whole word starts after a stray byte.
        _ if decodes_all || args.words => None,
        _ => table
            .iter()
            .map(|(key, _)| key[0])
            .max()
            .map(|highest_start| Risk::MatchesBytes { highest_start }),
    };
    let map = Map::new(table)
        .words(args.words)
        .ignore_case(args.ignore_case)
        .keep_case(args.keep_case)
        .keep_invalid(keeps_invalid || decodes_all);
    let (compiled, counter) = if args.count {
        let counter = map.counter()?;
        (counter.compiled.clone(), Some(counter))
    } else {
        (map.into_replacer()?, None)
    };
    let edits = Edits {
        tables: vec![Arc::clone(&compiled.pairs)],
        has_builtin_quotes: args.builtin.contains(&Builtin::Quotes),
        matches_words: args.words,
        ignores_case: args.ignore_case || args.keep_case,
        only_counts: args.count,
        ..Edits::default()
    };
    let decoder = auto.as_ref().map_or_else(|| decoding.compile(), Auto::decoder);
    let (counts, chooses_by_bom) = (args.count, !args.raw && auto.is_none());
    let fits_text = fits_text.map_err(|error| error.to_string());
    let filters = Filters::new(args.fields.into_choice(edits, args.raw)?, move |fields| {
        let on_bytes = compiled.filter(fields, decoding.invalid);
        let to_utf8 = decoder.clone().then(on_bytes.clone());
        // What has been decoded is written back as it came. Counts are not text.
        let decoded =
            |encoding| if counts { to_utf8.clone() } else { encoded(to_utf8.clone(), encoding) };
        let mut routes = Routes::from(if decodes_all { decoded(from) } else { on_bytes });
        for bom in
            Bom::ALL.into_iter().filter(|bom| chooses_by_bom && (decodes_all || bom.is_wide()))
        {
            let route = || Route { filter: decoded(bom.encoding()), bom: (!counts).then_some(bom) };
            routes.by_bom.push((bom, fits_text.clone().map(|()| route())));
        }
        Ok(routes)
    })?;
    let mut job = args.data.into_text_job(filters, guard, &args.folders, args.raw, args.count)?;
    job.shows_counts = ShowsCounts::IfIncomplete;
    job.auto = auto;
    Ok(match counter {
        Some(counter) => Action::Count(job, counter),
        None => Action::Transform(job),
    })
}

fn decoding(args: &MapArgs, encoding: Encoding) -> Result<Decoding> {
    let stray = |page: Option<Encoding>, reach| page.map(|page| Stray { page, reach });
    let decoding = Decoding {
        encoding,
        invalid: args.invalid.unwrap_or_default().into(),
        stray: stray(args.stray, Reach::Byte).or(stray(args.stray_lines, Reach::Line)),
        allows_packed: args.data.output.force() == Force::ReplaceAnyway,
        declarations: DeclarationRule::WrittenBack,
        ..Decoding::STRICT
    };
    check_decoding(decoding, decoding.encoding).map_err(report::conflict)?;
    Ok(decoding)
}

fn table(args: &MapArgs, guard: &mut Guard) -> Result<Table> {
    let mut table = if args.words { Table::new() } else { table_inside_words() };
    for &builtin in &args.builtin {
        table.insert_builtin(builtin)?;
    }
    for path in &args.table {
        insert_file(&mut table, path, &args.tables, guard)?;
    }
    let (pairs, _) = args.pair.as_chunks();
    for [key, value] in pairs {
        table.insert_escaped(key.as_encoded_bytes(), value.as_encoded_bytes())?;
    }
    if args.invert {
        table = table.into_inverse()?;
    }
    Ok(table)
}
