//! `xlat text`.

use anyhow::Result;

use super::map;
use crate::{
    Filter,
    cli::{
        files::{Force, Guard},
        options::{StepArg, TextArgs},
        report,
        run::Action,
    },
    encoding::{self, Mark},
    map::Table,
    text::{Encoding, Text, Unmappable},
    tr::Tr,
};

pub(super) fn action(args: TextArgs) -> Result<Action> {
    if args.list_encodings {
        return Ok(Action::print(Encoding::list()));
    }
    let keeps_marks = args.data.output.is_in_place() && args.from.is_none() && args.to.is_none();
    let text = with_steps(settings(&args), &args)?.bom(args.bom && !keeps_marks);
    let filter = text.compile().map_err(report::text_error)?;
    let mut job = args.data.into_job(filter);
    job.guard = Guard::Decodes(args.from.unwrap_or(Encoding::UTF_8));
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

fn settings(args: &TextArgs) -> Text {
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
        for warning in Tr::delete(set).utf8(true).warnings() {
            report::say(format_args!("warning: --keep: {warning}"));
        }
        text = text.keep(set);
    }
    text
}

/// Neighbouring pairs and table files make one table.
fn with_steps(mut text: Text, args: &TextArgs) -> Result<Text> {
    let mut table: Option<Table> = None;
    for step in &args.steps.0 {
        match step {
            StepArg::Pair { key, value } => {
                let table = table.get_or_insert_default();
                table.insert_escaped(key.as_encoded_bytes(), value.as_encoded_bytes())?;
            }
            StepArg::Table(path) => {
                map::insert_file(table.get_or_insert_default(), path, &args.tables)?;
            }
            StepArg::Flag(step) => text = with_table(text, table.take()).step(*step),
        }
    }
    Ok(with_table(text, table))
}

fn with_table(text: Text, table: Option<Table>) -> Text {
    match table {
        Some(table) => text.table(table),
        None => text,
    }
}
