//! `xlat text`: its options, its steps in the order in which they are typed, and the job.

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use anyhow::Result;
use clap::{
    Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, builder::TypedValueParser,
    value_parser,
};

use super::{
    fields::FieldArgs,
    folders::FolderArgs,
    options::{DataArgs, InputEncoding, encoding_named, guessing, invalid, one_of},
    tables::{TableArgs, insert_file, table_inside_words},
    tr::first_doubt,
};
use crate::{
    cli::{
        auto::Auto,
        files::{
            guard::{Cause, Guard, Reads, Risk},
            replacement::Force,
        },
        formats::Edits,
        report,
        run::{
            Action,
            filters::{Filters, Route, Routes},
        },
        write_back::encoded,
    },
    decode::{DeclarationRule, Invalid},
    encoding::{Bom, Encoding, Unmappable},
    map::Table,
    text::{Step, Text},
    tr::Tr,
};

const STEPS_IN_SHORT: &str = "\
Steps, in the order given: --lf --crlf --quotes --spaces --dashes --invisible
  --controls --lower --upper --fold --nfc --nfd --nfkc --nfkd --unaccent --ascii
  --mojibake --ansi-codes --entities --unicode-escapes --pair A B --table FILE";

#[derive(Args)]
#[command(override_usage = "xlat text [OPTIONS] [STEP]... [FILE]...", after_help = STEPS_IN_SHORT)]
pub(crate) struct TextArgs {
    /// The encoding of the input, or auto [default: utf-8]
    #[arg(long, value_name = "ENC", value_parser = InputEncoding::parse)]
    from: Option<InputEncoding>,
    /// The encoding of the output [default: utf-8]
    #[arg(long, value_name = "ENC", value_parser = encoding_named)]
    to: Option<Encoding>,
    /// For invalid bytes: error, drop, replace or keep
    #[arg(long, value_name = "WHAT", default_value = "error", value_parser = invalid())]
    #[arg(hide_possible_values = true, hide_default_value = true)]
    invalid: Invalid,
    /// Read the bytes that are not valid UTF-8 in this single-byte encoding
    #[arg(long, value_name = "ENC", value_parser = encoding_named, hide_short_help = true)]
    stray: Option<Encoding>,
    /// Read each line that is not valid UTF-8 in this single-byte encoding
    #[arg(long, value_name = "ENC", value_parser = encoding_named, hide_short_help = true)]
    #[arg(conflicts_with = "stray")]
    stray_lines: Option<Encoding>,
    /// For what --to lacks: error, drop, replace or ascii
    #[arg(long, value_name = "WHAT", default_value = "error", value_parser = unmappable())]
    #[arg(hide_possible_values = true, hide_default_value = true)]
    unmappable: Unmappable,
    /// Start the output with a byte order mark, as Excel wants
    #[arg(long, hide_short_help = true)]
    bom: bool,
    /// Shield a set of characters from the clean-up steps
    #[arg(long, value_name = "SET", allow_hyphen_values = true, hide_short_help = true)]
    keep: Vec<OsString>,
    /// Take the input as it stands, even if it looks like something else
    #[arg(long, hide_short_help = true)]
    raw: bool,
    /// Name the encodings
    #[arg(long, exclusive = true, hide_short_help = true)]
    list_encodings: bool,
    #[command(flatten)]
    fields: FieldArgs,
    #[command(flatten)]
    data: DataArgs,
    #[command(flatten)]
    folders: FolderArgs,
    #[command(flatten)]
    steps: StepArgs,
    #[command(flatten)]
    tables: TableArgs,
}

fn unmappable() -> impl TypedValueParser<Value = Unmappable> {
    use Unmappable::*;
    one_of([("error", Error), ("drop", Drop), ("replace", Replace), ("ascii", Ascii)])
}

/// The flag of `step`, and its help.
fn flag_of(step: Step) -> (&'static str, &'static str) {
    match step {
        Step::Lf => ("lf", "Make every line end LF; a lone CR is one too"),
        Step::Crlf => ("crlf", "Make every line end CRLF; a lone CR is one too"),
        Step::Quotes => ("quotes", "Make curly quotation marks straight"),
        Step::Spaces => ("spaces", "Make no-break and other special spaces plain"),
        Step::Dashes => ("dashes", "Make hyphens, dashes and minus signs -"),
        Step::Invisible => {
            ("invisible", "Delete soft hyphens, zero-width spaces and direction controls")
        }
        Step::Controls => {
            ("controls", "As --ansi-codes, and delete controls but for tab and line ends")
        }
        Step::Lower => ("lower", "Change to lower case"),
        Step::Upper => ("upper", "Change to upper case"),
        Step::Fold => ("fold", "Fold case, for comparing"),
        Step::Nfc => ("nfc", "Normalise: compose letters and their accents"),
        Step::Nfd => ("nfd", "Normalise: take letters and their accents apart"),
        Step::Nfkc => ("nfkc", "As --nfc, and make ligatures, wide forms and the like plain"),
        Step::Nfkd => ("nfkd", "As --nfd, and make ligatures, wide forms and the like plain"),
        Step::Unaccent => ("unaccent", "Take the accents from Latin and Greek letters"),
        Step::Ascii => ("ascii", "Spell every character in ASCII"),
        Step::Mojibake => ("mojibake", "Repair UTF-8 that was read in a code page and saved again"),
        Step::AnsiCodes => {
            ("ansi-codes", "Delete a terminal's codes for colours, titles and links")
        }
        Step::Entities => ("entities", "Decode HTML's &eacute; and &#233;"),
        Step::UnicodeEscapes => ("unicode-escapes", r"Decode \u00e9, but leave JSON valid"),
    }
}

enum StepArg {
    Flag(Step),
    Pair { key: OsString, value: OsString },
    Table(PathBuf),
}

struct StepArgs(Vec<StepArg>);

impl Args for StepArgs {
    /// The short help has no room for the steps, and only names them.
    fn augment_args(command: Command) -> Command {
        let step = |name: &'static str, help: &'static str| {
            let arg = Arg::new(name).long(name).help(help).action(ArgAction::Append);
            arg.help_heading("Steps, which run in the order given").hide_short_help(true)
        };
        // The parser keeps the place of each occurrence only if it has a value.
        let flags = Step::ALL
            .iter()
            .copied()
            .map(flag_of)
            .map(|(name, help)| step(name, help).num_args(0).default_missing_value(""));
        let pair = step("pair", "Replace FROM by TO; both may hold escapes")
            .value_names(["FROM", "TO"])
            .allow_hyphen_values(true)
            .value_parser(value_parser!(OsString));
        let table = step("table", "Replace by the pairs of a two-column CSV file")
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf));
        command.args(flags).arg(pair).arg(table)
    }

    fn augment_args_for_update(command: Command) -> Command {
        StepArgs::augment_args(command)
    }
}

impl FromArgMatches for StepArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<StepArgs, clap::Error> {
        let places = |name| matches.indices_of(name).into_iter().flatten();
        let mut steps = Vec::new();
        for &step in Step::ALL {
            let (name, _) = flag_of(step);
            steps.extend(places(name).map(|place| (place, StepArg::Flag(step))));
        }
        let cells: Vec<OsString> =
            matches.get_many("pair").into_iter().flatten().cloned().collect();
        let pairs =
            cells.as_chunks().0.iter().cloned().map(|[key, value]| StepArg::Pair { key, value });
        steps.extend(places("pair").step_by(2).zip(pairs));
        let tables = matches.get_many("table").into_iter().flatten().cloned().map(StepArg::Table);
        steps.extend(places("table").zip(tables));
        steps.sort_by_key(|&(place, _)| place);
        Ok(StepArgs(steps.into_iter().map(|(_, step)| step).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = StepArgs::from_arg_matches(matches)?;
        Ok(())
    }
}

pub(super) fn action(args: TextArgs) -> Result<Action> {
    if args.list_encodings {
        return Ok(Action::print(String::from_iter(Encoding::all().map(line_of_names))));
    }
    let keeps_boms = args.data.output.takes_each_file() && args.from.is_none() && args.to.is_none();
    let (from, guesser) = InputEncoding::split(args.from.as_ref());
    let to = args.to.unwrap_or(Encoding::UTF_8);
    let mut guard = Guard::new(if guesser.is_some() {
        Reads::GuessedText { to }
    } else {
        Reads::Text { from, to }
    });
    let mut text = settings(&args, &mut guard).decode_from(from).encode_to(to);
    if keeps_boms && !args.raw {
        text.declarations = Some(DeclarationRule::WrittenBack);
    }
    let mut edits = Edits { unmappable: args.unmappable, ..Edits::default() };
    let text = with_steps(text, &args, &mut guard, &mut edits)?.bom(args.bom);
    let auto = guesser.map(|guesser| guessing(guesser, text.decoding(), false)).transpose()?;
    // To drop all that is not ASCII is a wish, and no mistake about the encoding.
    if args.invalid != Invalid::Error && auto.is_none() && from != Encoding::ASCII {
        guard.risk = Some(Risk::PassesInvalid(text.decoding().reading()));
    }
    let decoder = auto.as_ref().map(Auto::decoder);
    let filters = Filters::new(args.fields.into_choice(edits, args.raw)?, move |fields| {
        let text = fields.into_iter().cloned().fold(text.clone(), Text::fields);
        let (filter, bom) = text.compile_with(decoder.clone()).map_err(report::text_error)?;
        let mut by_bom = Vec::new();
        if keeps_boms {
            let route = |bom: Bom| Route {
                filter: encoded(filter.clone(), bom.encoding()),
                bom: Some(bom),
            };
            by_bom = Bom::ALL.map(|bom| (bom, Ok(route(bom)))).into();
        }
        Ok(Routes { usual: Route { filter, bom }, by_bom })
    })?;
    let mut job = args.data.into_text_job(filters, guard, &args.folders, args.raw, false)?;
    job.auto = auto;
    Ok(Action::Transform(job))
}

fn settings(args: &TextArgs, guard: &mut Guard) -> Text {
    let mut text = Text::new()
        .invalid(args.invalid)
        .unmappable(args.unmappable)
        .keep_declaration(args.raw)
        .allow_packed(args.raw || args.data.output.force() == Force::ReplaceAnyway);
    if let Some(encoding) = args.stray {
        text = text.stray(encoding);
    }
    if let Some(encoding) = args.stray_lines {
        text = text.stray_lines(encoding);
    }
    for set in args.keep.iter().map(|set| set.as_encoded_bytes()) {
        let as_tr = Tr::delete(set).utf8(true);
        for warning in as_tr.warnings() {
            report::warn(format_args!("--keep: {warning}"));
        }
        if let Some(doubt) = first_doubt(&as_tr) {
            guard.add_doubt(Cause::Command(format!("--keep: {doubt}")));
        }
        text = text.keep(set);
    }
    text
}

/// Neighbouring pairs and table files make one table.
fn with_steps(
    mut text: Text,
    args: &TextArgs,
    guard: &mut Guard,
    edits: &mut Edits,
) -> Result<Text> {
    let mut table: Option<Table> = None;
    for step in &args.steps.0 {
        match step {
            StepArg::Pair { key, value } => {
                let table = table.get_or_insert_with(table_inside_words);
                table.insert_escaped(key.as_encoded_bytes(), value.as_encoded_bytes())?;
            }
            StepArg::Table(path) => {
                insert_file(
                    table.get_or_insert_with(table_inside_words),
                    path,
                    &args.tables,
                    guard,
                )?;
            }
            StepArg::Flag(step) => {
                text = with_table(text, table.take(), edits).step(*step);
                edits.steps.push(*step);
            }
        }
    }
    Ok(with_table(text, table, edits))
}

fn with_table(text: Text, table: Option<Table>, edits: &mut Edits) -> Text {
    edits.tables.extend(table.iter().map(|table| Arc::clone(table.dictionary.pairs())));
    table.into_iter().fold(text, Text::table)
}

fn line_of_names(encoding: Encoding) -> String {
    let aliases = Vec::from_iter(encoding.names().skip(1)).join(" ");
    format!("{encoding:15} {aliases}").trim_end().to_owned() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_help_names_every_step() {
        for (name, _) in Step::ALL.iter().copied().map(flag_of) {
            assert!(
                STEPS_IN_SHORT.split_whitespace().any(|word| word == format!("--{name}")),
                "{name}"
            );
        }
    }
}
