//! The steps and tables of a conversion in their order, on all of a text or on its fields.

use std::sync::Arc;

use super::step::{Stages, Step};
use crate::{
    decode::OnInvalid,
    encoding::{Encoding, Unmappable, substituter},
    fields::{
        FieldFilter, Fields, Format, JsonRules, filter_fields,
        json::rules::{EscapeRule, ignores_strings},
    },
    map::Table,
};

#[derive(Clone, Debug)]
pub(super) enum Edit {
    Step(Step),
    Table(Arc<Table>),
}

impl Edit {
    /// Whether it is a step that passes `test`.
    fn is(&self, test: impl Fn(Step) -> bool) -> bool {
        matches!(*self, Edit::Step(step) if test(step))
    }
}

pub(super) fn with_edits<'a, 'e>(
    stages: Stages<'a>,
    edits: impl IntoIterator<Item = &'e Edit>,
) -> Stages<'a> {
    edits.into_iter().fold(stages, |stages, edit| match edit {
        Edit::Step(step) => stages.step(*step),
        Edit::Table(table) => stages.table(table),
    })
}

/// The edits work on what `fields` say, but for those that are for the file's own text.
pub(super) fn with_edits_of_fields<'a>(
    mut stages: Stages<'a>,
    edits: &[Edit],
    fields: &Fields,
) -> Stages<'a> {
    let (kept, invalid) = (stages.kept, stages.invalid);
    let is_json = fields.format == Format::Json;
    let is_for_escapes = |step| is_json && step == Step::UnicodeEscapes;
    let filter_of = |edits: &[&Edit]| {
        with_edits(Stages::new(None, kept, invalid), edits.iter().copied()).finish()
    };
    let mut rules = JsonRules::new(invalid);
    if edits.iter().any(|edit| edit.is(is_for_escapes)) {
        match fields.names.is_empty() {
            true => stages = stages.step(Step::UnicodeEscapes),
            false => rules.escapes = EscapeRule::DropUnicode,
        }
    }
    if is_json && edits.iter().any(|edit| edit.is(Step::changes_case)) {
        let tables = Vec::from_iter(edits.iter().filter(|edit| !edit.is(|_| true)));
        rules.set_filter_of_literals(&filter_of(&tables));
    }
    let is_for_file = |step: Step| step.is_for_line_ends() || is_for_escapes(step);
    let inner = Vec::from_iter(edits.iter().filter(|edit| !edit.is(is_for_file)));
    rules.ignores_strings = is_json
        && fields.names.is_empty()
        && inner.iter().all(|edit| match edit {
            Edit::Step(step) => step.ignores_quotes(),
            Edit::Table(table) => ignores_strings(table.dictionary.pairs()),
        });
    if !inner.is_empty() || !fields.names.is_empty() || is_json && !rules.keeps_escapes() {
        let filter = FieldFilter::replacing(filter_of(&inner));
        stages = stages.then(filter_fields(filter, fields, rules));
    }
    with_edits(stages, edits.iter().filter(|edit| edit.is(Step::is_for_line_ends)))
}

/// Does to all `fields` what the encoder would do to the characters that `output` lacks, so that
/// the result is quoted or escaped.
pub(super) fn with_substitutes<'a>(
    stages: Stages<'a>,
    fields: &Fields,
    output: Encoding,
    unmappable: Unmappable,
) -> Stages<'a> {
    // In JSON, neither a question mark nor a deletion needs an escape.
    let may_make_syntax = fields.format != Format::Json || unmappable == Unmappable::Ascii;
    let Some(filter) = substituter(output, unmappable).filter(|_| may_make_syntax) else {
        return stages;
    };
    let mut rules = JsonRules::new(OnInvalid::Keep);
    rules.escapes = EscapeRule::Skip;
    stages.then(filter_fields(FieldFilter::replacing(filter), &fields.all(), rules))
}
