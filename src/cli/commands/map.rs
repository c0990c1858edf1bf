//! `xlat map`.

use std::{fs::File, path::Path};

use anyhow::{Context, Result};

use crate::{
    cli::{
        files::{Force, Guard, Warns},
        options::{MapArgs, TableArgs},
        report,
        run::Action,
    },
    map::{Builtin, Map, SizeLimit, Table},
};

pub(super) fn action(args: MapArgs) -> Result<Action> {
    if args.list {
        let names: String = Builtin::ALL.iter().map(|builtin| format!("{builtin}\n")).collect();
        return Ok(Action::print(names));
    }
    let mut guard = Guard::on_bytes(Warns::Always);
    let table = table(&args, &mut guard)?;
    if args.print {
        if args.data.output.force() == Force::Refuse {
            guard.warn_about_command();
        }
        let text = printed(&table, &args.tables)?;
        return Ok(args.data.output.into_printing(text.into_bytes()));
    }
    guard.add_table(&table);
    let map =
        Map::new(table).words(args.words).ignore_case(args.ignore_case).keep_case(args.keep_case);
    if args.count {
        let counter = map.counter()?;
        return Ok(Action::Count(args.data.into_job(counter.filter(), guard), counter));
    }
    Ok(Action::Transform(args.data.into_job(map.compile()?, guard)))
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

fn printed(table: &Table, args: &TableArgs) -> Result<String> {
    if args.escapes {
        return Ok(table.to_escaped_csv());
    }
    let text = table.to_csv()?;
    if let Some(warning) = table.formula_warning() {
        report::warn(report::table_warning(&warning));
    }
    Ok(text)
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
    for warning in table.insert_csv_with_warnings(&name, file, &options)? {
        let message = report::table_warning(&warning);
        if warning.is_doubt { guard.add_doubt(message) } else { report::warn(message) }
    }
    guard.add_settings_file(path);
    Ok(())
}
