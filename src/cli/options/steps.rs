//! The steps of `text`, in the order in which they are typed.

use std::{ffi::OsString, path::PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::text::Step;

/// Each step with its flag and its help.
const FLAGS: [(Step, &str, &str); 16] = [
    (Step::Lf, "lf", "Make every line end LF; a lone CR is one too"),
    (Step::Crlf, "crlf", "Make every line end CRLF; a lone CR is one too"),
    (Step::Quotes, "quotes", "Make curly quotation marks straight"),
    (Step::Spaces, "spaces", "Make no-break and other special spaces plain"),
    (Step::Dashes, "dashes", "Make hyphens, dashes and minus signs -"),
    (Step::Invisible, "invisible", "Delete soft hyphens, zero-width spaces and direction controls"),
    (Step::Controls, "controls", "Delete control characters, but for tab and line ends"),
    (Step::Lower, "lower", "Change to lower case"),
    (Step::Upper, "upper", "Change to upper case"),
    (Step::Fold, "fold", "Fold case, for comparing"),
    (Step::Nfc, "nfc", "Normalise: compose letters and their accents"),
    (Step::Nfd, "nfd", "Normalise: take letters and their accents apart"),
    (Step::Nfkc, "nfkc", "As --nfc, and make ligatures, wide forms and the like plain"),
    (Step::Nfkd, "nfkd", "As --nfd, and make ligatures, wide forms and the like plain"),
    (Step::Unaccent, "unaccent", "Take the accents from Latin and Greek letters"),
    (Step::Ascii, "ascii", "Spell every character in ASCII"),
];

pub(crate) enum StepArg {
    Flag(Step),
    Pair { key: OsString, value: OsString },
    Table(PathBuf),
}

pub(crate) struct StepArgs(pub(crate) Vec<StepArg>);

impl Args for StepArgs {
    /// The short help has no room for the steps, and only names them.
    fn augment_args(command: Command) -> Command {
        let step = |name: &'static str, help: &'static str| {
            let arg = Arg::new(name).long(name).help(help).action(ArgAction::Append);
            arg.help_heading("Steps, which run in the order given").hide_short_help(true)
        };
        // The parser keeps the place of each occurrence only if it has a value.
        let flags =
            FLAGS.map(|(_, name, help)| step(name, help).num_args(0).default_missing_value(""));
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
        for (step, name, _) in FLAGS {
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
