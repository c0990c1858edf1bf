//! `xlat map`.

use std::{fs::File, path::Path};

use anyhow::{Context, Result};

use crate::{
    Filter,
    cli::{
        files::{Force, Guard, Reads},
        options::{MapArgs, TableArgs},
        report,
        run::Action,
    },
    decode::Decoding,
    encoding::{self, Bom},
    map::{Builtin, Map, SizeLimit, Table},
    text::{self, Encoding, Invalid, Unmappable},
};

pub(super) fn action(args: MapArgs) -> Result<Action> {
    if args.list {
        let names: String = Builtin::ALL.iter().map(|builtin| format!("{builtin}\n")).collect();
        return Ok(Action::print(names));
    }
    let decoding = decoding(&args)?;
    let from = decoding.encoding;
    let mut guard =
        Guard::new(if args.raw { Reads::Bytes } else { Reads::Text { from, to: from } });
    let table = table(&args, &mut guard)?;
    if args.print {
        let plain = if args.tables.escapes { None } else { table.to_csv().ok() };
        let text = plain.unwrap_or_else(|| table.to_escaped_csv());
        return Ok(args.data.output.into_printing(text.into_bytes()));
    }
    // Unless an option asks for more, only wide text is decoded, and other input stays bytes.
    let keeps_invalid = args.raw || args.invalid == Some(Invalid::Keep);
    let decodes_all =
        args.stray.is_some() || !keeps_invalid && (args.from.is_some() || args.invalid.is_some());
    let fits_text = if args.raw {
        Ok(())
    } else {
        table.check_utf8("so it cannot stand in decoded text (--raw works on bytes)")
    };
    if decodes_all {
        fits_text.clone()?;
    }
    let map = Map::new(table)
        .words(args.words)
        .ignore_case(args.ignore_case)
        .keep_case(args.keep_case)
        .keep_invalid(keeps_invalid || decodes_all);
    let (on_bytes, counter) = if args.count {
        let counter = map.counter()?;
        (counter.filter(), Some(counter))
    } else {
        (map.compile()?, None)
    };

    // What has been decoded is written back as it came. Counts are not text, and stay as they are.
    let to_utf8 = decoding.compile().then(on_bytes.clone());
    let decoded = |bom: Option<Bom>| match bom {
        _ if args.count => to_utf8.clone(),
        Some(bom) => with_bom_kept(to_utf8.clone(), bom),
        None => encoding::encode(to_utf8.clone(), from, Unmappable::Error),
    };
    let unmarked = if decodes_all { decoded(None) } else { on_bytes };
    let mut job = args.data.into_job(unmarked, guard);
    job.is_raw = args.raw;
    for bom in Bom::ALL.into_iter().filter(|bom| !args.raw && (decodes_all || bom.is_wide())) {
        let filter = fits_text.as_ref().map(|()| decoded(Some(bom)));
        job.filters_by_bom.push((bom, filter.map_err(ToString::to_string)));
    }
    Ok(match counter {
        Some(counter) => Action::Count(job, counter),
        None => Action::Transform(job),
    })
}

/// Writes the output of `to_utf8` after `bom`, and in the encoding that this names.
pub(super) fn with_bom_kept(to_utf8: Filter, bom: Bom) -> Filter {
    encoding::with_bom(encoding::encode(to_utf8, Encoding::of_bom(bom), Unmappable::Error), bom)
}

fn decoding(args: &MapArgs) -> Result<Decoding> {
    let decoding = Decoding {
        encoding: args.from.unwrap_or(Encoding::UTF_8),
        invalid: args.invalid.unwrap_or_default().into(),
        stray: args.stray,
        allows_packed: args.data.output.force() == Force::ReplaceAnyway,
        ..Decoding::STRICT
    };
    text::check_decoding(decoding, decoding.encoding).map_err(report::conflict)?;
    Ok(decoding)
}

fn table(args: &MapArgs, guard: &mut Guard) -> Result<Table> {
    let size_limit = if args.words { SizeLimit::Gibibyte } else { SizeLimit::InsideWords };
    let mut table = Table::with_limit(size_limit);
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

pub(super) fn insert_file(
    table: &mut Table,
    path: &Path,
    args: &TableArgs,
    guard: &mut Guard,
) -> Result<()> {
    let options = args.csv_options()?;
    let name = report::file_name(path);
    let file = File::open(path).with_context(|| name.clone())?;
    table.check_room_for(&name, file.metadata().with_context(|| name.clone())?.len())?;
    table.insert_csv(&name, file, &options)?;
    guard.add_settings_file(path);
    Ok(())
}
