//! `xlat text`.

use anyhow::Result;

use super::map;
use crate::{
    Filter,
    cli::{
        files::{Force, Guard, LineEndChange},
        options::{StepArg, TextArgs},
        report,
        run::Action,
    },
    encoding::{self, Mark},
    map::{SizeLimit, Table},
    text::{Encoding, Step, Text, Unmappable},
    tr::Tr,
};

pub(super) fn action(args: TextArgs) -> Result<Action> {
    if args.list_encodings {
        return Ok(Action::print(Encoding::list()));
    }
    let keeps_marks =
        args.data.output.takes_each_file() && args.from.is_none() && args.to.is_none();
    let mut guard = Guard::decoding(args.from.unwrap_or(Encoding::UTF_8));
    let text = settings(&args, &mut guard);
    let text = with_steps(text, &args, &mut guard)?.bom(args.bom && !keeps_marks);
    let filter = text.compile().map_err(report::text_error)?;
    let mut job = args.data.into_job(filter, guard);
    if keeps_marks {
        let to_utf8 = job.filter.clone();
        job.filters_by_mark = Mark::ALL.map(|mark| (mark, then_marked(&to_utf8, mark))).into();
        if args.bom {
            job.filter = then_marked(&to_utf8, Mark::Utf8);
        }
    }
    Ok(Action::Transform(job))
}

/// Writes the output of `to_utf8` with `mark`, and in its encoding.
fn then_marked(to_utf8: &Filter, mark: Mark) -> Filter {
    let encoded = encoding::encode(to_utf8.clone(), Encoding::of_mark(mark), Unmappable::Error);
    encoding::with_mark(encoded, mark)
}

fn settings(args: &TextArgs, guard: &mut Guard) -> Text {
    let mut text = Text::new()
        .decode_from(args.from.unwrap_or(Encoding::UTF_8))
        .encode_to(args.to.unwrap_or(Encoding::UTF_8))
        .invalid(args.invalid)
        .unmappable(args.unmappable)
        .allow_packed(args.data.output.force() == Force::ReplaceAnyway);
    if let Some(encoding) = args.stray {
        text = text.stray(encoding);
    }
    for set in args.keep.iter().map(|set| set.as_encoded_bytes()) {
        let as_tr = Tr::delete(set).utf8(true);
        for warning in as_tr.warnings() {
            report::warn(format_args!("--keep: {warning}"));
        }
        if let Some(doubt) = as_tr.doubt() {
            guard.add_doubt(format!("--keep: {}", report::set_doubt(&doubt)));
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
            StepArg::Flag(step) => {
                text = with_table(text, table.take(), guard).step(*step);
                guard.add_line_ends(line_ends_after(*step));
            }
        }
    }
    Ok(with_table(text, table, guard))
}

fn with_table(text: Text, table: Option<Table>, guard: &mut Guard) -> Text {
    let Some(table) = table else { return text };
    guard.add_table(&table);
    text.table(table)
}

fn line_ends_after(step: Step) -> LineEndChange {
    match step {
        Step::Lf => LineEndChange::ToLf,
        Step::Crlf => LineEndChange::ToCrlf,
        _ => LineEndChange::None,
    }
}
