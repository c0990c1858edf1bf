//! `xlat text`.

use anyhow::Result;

use super::map::{self, with_bom_kept};
use crate::{
    cli::{
        files::{Cause, Force, Guard, Reads},
        options::{StepArg, TextArgs},
        report,
        run::Action,
    },
    encoding::Bom,
    map::{SizeLimit, Table},
    text::{Encoding, Text},
    tr::Tr,
};

pub(super) fn action(args: TextArgs) -> Result<Action> {
    if args.list_encodings {
        return Ok(Action::print(Encoding::list()));
    }
    let keeps_boms = args.data.output.takes_each_file() && args.from.is_none() && args.to.is_none();
    let [from, to] = [args.from, args.to].map(|named| named.unwrap_or(Encoding::UTF_8));
    let mut guard = Guard::new(Reads::Text { from, to });
    let text = settings(&args, &mut guard).decode_from(from).encode_to(to);
    let text = with_steps(text, &args, &mut guard)?.bom(args.bom && !keeps_boms);
    let filter = text.compile().map_err(report::text_error)?;
    let mut job = args.data.into_job(filter, guard);
    job.is_raw = args.raw;
    if keeps_boms {
        let marked = |bom| with_bom_kept(job.filter.clone(), bom);
        job.filters_by_bom = Bom::ALL.map(|bom| (bom, Ok(marked(bom)))).into();
        if args.bom {
            job.filter = marked(Bom::Utf8);
        }
    }
    Ok(Action::Transform(job))
}

fn settings(args: &TextArgs, guard: &mut Guard) -> Text {
    let mut text = Text::new()
        .invalid(args.invalid)
        .unmappable(args.unmappable)
        .allow_packed(args.raw || args.data.output.force() == Force::ReplaceAnyway);
    if let Some(encoding) = args.stray {
        text = text.stray(encoding);
    }
    for set in args.keep.iter().map(|set| set.as_encoded_bytes()) {
        let as_tr = Tr::delete(set).utf8(true);
        for warning in as_tr.warnings() {
            report::warn(format_args!("--keep: {warning}"));
        }
        if let Some(doubt) = as_tr.doubt() {
            guard.add_doubt(Cause::Command(format!("--keep: {}", report::set_doubt(&doubt))));
        }
        text = text.keep(set);
    }
    text
}

/// Neighbouring pairs and table files make one table.
fn with_steps(mut text: Text, args: &TextArgs, guard: &mut Guard) -> Result<Text> {
    let new_table = || Table::with_limit(SizeLimit::InsideWords);
    let mut table: Option<Table> = None;
    for step in &args.steps.0 {
        match step {
            StepArg::Pair { key, value } => {
                let table = table.get_or_insert_with(new_table);
                table.insert_escaped(key.as_encoded_bytes(), value.as_encoded_bytes())?;
            }
            StepArg::Table(path) => {
                map::insert_file(table.get_or_insert_with(new_table), path, &args.tables, guard)?;
            }
            StepArg::Flag(step) => text = with_table(text, table.take()).step(*step),
        }
    }
    Ok(with_table(text, table))
}

fn with_table(text: Text, table: Option<Table>) -> Text {
    table.into_iter().fold(text, Text::table)
}
