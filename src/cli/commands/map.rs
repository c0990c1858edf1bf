//! `xlat map`.

use std::fs::File;

use anyhow::{Context, Result};

use crate::{
    cli::{options::MapArgs, report, run::Action},
    map::{Builtin, CsvOptions, Table},
};

pub(super) fn action(args: MapArgs) -> Result<Action> {
    if args.list {
        let names: String = Builtin::ALL.iter().map(|builtin| format!("{builtin}\n")).collect();
        return Ok(Action::print(names));
    }
    let table = table(&args)?;
    if args.print {
        return Ok(args.data.output.into_printing(table.to_csv()?.into_bytes()));
    }
    Ok(Action::Transform(args.data.into_job(table.compile())))
}

fn table(args: &MapArgs) -> Result<Table> {
    let mut options = CsvOptions::new().header(args.header);
    if let Some(delimiter) = args.delimiter {
        options = options.delimiter(delimiter);
    }
    let mut table = Table::new();
    for &builtin in &args.builtin {
        table.insert_builtin(builtin)?;
    }
    for path in &args.table {
        let name = report::file_name(path);
        let file = File::open(path).with_context(|| name.clone())?;
        table.insert_csv(&name, file, &options)?;
    }
    let (pairs, _) = args.pair.as_chunks();
    for [key, value] in pairs {
        table.insert_escaped(key.as_encoded_bytes(), value.as_encoded_bytes())?;
    }
    if args.invert {
        table = table.inverse()?;
    }
    Ok(table)
}
