//! The options that several subcommands share, and the settings that they resolve to.

use std::{ffi::OsString, num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use clap::{
    Args,
    builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser},
};

use super::folders::FolderArgs;
use crate::{
    cli::{
        auto::Auto,
        files::{guard::Guard, input::Input, replacement::Force},
        packed::packer::Packer,
        progress::When,
        report,
        run::{
            Action,
            filters::Filters,
            job::{IfChanged, Job, Settings, Target},
        },
    },
    decode::{Decoding, Invalid},
    probe::guess::{Guesser, Language},
    text::Encoding,
};

#[derive(Args)]
pub(crate) struct DataArgs {
    /// Files to read as one stream; none, or -, is standard input
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) output: OutputArgs,
}

#[derive(Args, Default)]
pub(super) struct OutputArgs {
    /// Replace FILE as a whole, or not at all
    #[arg(short, long, value_name = "FILE", conflicts_with = "in_place")]
    output: Option<PathBuf>,
    /// Replace each input file as a whole, or not at all
    #[arg(long)]
    in_place: bool,
    /// Show where --in-place would first change each file
    #[arg(long, conflicts_with = "output")]
    dry_run: bool,
    /// As --dry-run, and exit 1 if any file would change
    #[arg(long, conflicts_with = "output", hide_short_help = true)]
    check: bool,
    /// Keep each original beside it [suffix: .bak]
    #[arg(long, value_name = "SUFFIX", requires = "in_place", conflicts_with = "output")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = ".bak")]
    #[arg(value_parser = OsStringValueParser::new().try_map(backup_suffix))]
    backup: Option<OsString>,
    /// Go on even where that may do harm
    #[arg(long)]
    force: bool,
    /// Show a progress bar: auto, always or never
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    #[arg(hide_possible_values = true, hide_default_value = true, hide_short_help = true)]
    progress: When,
    /// Use at most N threads [default: 1 to 8, by the job]
    #[arg(long, value_name = "N", hide_short_help = true)]
    threads: Option<NonZeroUsize>,
}

impl DataArgs {
    pub(super) fn into_job(self, filters: impl Into<Filters>, guard: Guard) -> Job {
        self.output.into_job(filters.into(), Input::list(self.files), guard)
    }

    /// The job of `text` or `map`, which take folders and packed files. If `counts`, it writes no
    /// text.
    pub(super) fn into_text_job(
        self,
        filters: Filters,
        guard: Guard,
        folders: &FolderArgs,
        is_raw: bool,
        counts: bool,
    ) -> Result<Job> {
        let mut walk = folders.walk()?;
        if let Some(walk) = &mut walk {
            if !self.output.takes_each_file() && !counts {
                return Err(report::usage(
                    "-r needs --in-place, --dry-run or --check, or the --count of `xlat map`",
                ));
            }
            walk.backup_suffix.clone_from(&self.output.backup);
        }
        // A filter that permutes bytes can be undone, whatever they are.
        let unpacks = !is_raw && !filters.only_permute_bytes();
        let mut job = self.output.into_job(
            filters,
            Input::list_with_folders(self.files, walk.is_some()),
            guard,
        );
        (job.walk, job.is_raw, job.opener.unpacks) = (walk, is_raw, unpacks);
        Ok(job)
    }
}

impl OutputArgs {
    pub(super) fn is_in_place(&self) -> bool {
        self.in_place
    }

    /// Whether each input is replaced on its own, or would be.
    pub(super) fn takes_each_file(&self) -> bool {
        self.in_place || self.dry_run || self.check
    }

    /// Whether the data goes elsewhere than GNU tr's would.
    pub(super) fn names_output(&self) -> bool {
        self.takes_each_file() || self.output.is_some()
    }

    pub(super) fn into_printing(self, text: Vec<u8>, packer: Option<Packer>) -> Action {
        Action::Print { text, path: self.path(), force: self.force(), packer }
    }

    fn into_job(self, filters: Filters, inputs: Vec<Input>, guard: Guard) -> Job {
        let force = self.force();
        let target = if self.check {
            Target::DryRun(IfChanged::Fail)
        } else if self.dry_run {
            Target::DryRun(IfChanged::Succeed)
        } else if self.in_place {
            Target::InPlace
        } else {
            Target::OneStream { path: self.path() }
        };
        let settings =
            Settings { target, backup_suffix: self.backup, force, progress: self.progress };
        Job::new(filters, inputs, guard, settings, self.threads)
    }

    pub(super) fn path(&self) -> Option<PathBuf> {
        self.output.clone().filter(|path| path.as_os_str() != "-")
    }

    pub(super) fn force(&self) -> Force {
        if self.force { Force::ReplaceAnyway } else { Force::Refuse }
    }
}

fn backup_suffix(suffix: OsString) -> Result<OsString, &'static str> {
    let has_separator = suffix.to_string_lossy().contains(std::path::is_separator);
    if suffix.is_empty() || has_separator {
        return Err("a suffix is not empty, and holds no slash");
    }
    Ok(suffix)
}

/// The value of `--from`.
#[derive(Clone)]
pub(super) enum InputEncoding {
    Named(Encoding),
    /// It may have the language to expect.
    Guessed(Option<Language>),
}

impl InputEncoding {
    pub(super) fn parse(value: &str) -> Result<InputEncoding, String> {
        let (name, code) =
            value.split_once(':').map_or((value, None), |(name, code)| (name, Some(code)));
        if !name.eq_ignore_ascii_case("auto") {
            return encoding_named(value).map(InputEncoding::Named);
        }
        let language = code.map(str::parse).transpose().map_err(|error| {
            let codes = Vec::from_iter(Language::all().map(|language| language.to_string()));
            format!("{error}; it has {}", codes.join(" "))
        })?;
        Ok(InputEncoding::Guessed(language))
    }

    /// The named encoding or else UTF-8, and the guesser if there is one.
    pub(super) fn split(from: Option<&InputEncoding>) -> (Encoding, Option<Guesser>) {
        match from {
            Some(InputEncoding::Named(encoding)) => (*encoding, None),
            Some(InputEncoding::Guessed(language)) => (
                Encoding::UTF_8,
                Some(language.iter().copied().fold(Guesser::new(), Guesser::language)),
            ),
            None => (Encoding::UTF_8, None),
        }
    }
}

/// Fails if `decoding` has a code page for stray bytes, which a guess would choose itself.
pub(super) fn guessing(guesser: Guesser, decoding: Decoding, writes_back: bool) -> Result<Auto> {
    if decoding.stray.is_some() {
        return Err(report::usage(
            "--from auto finds the code page of stray bytes itself; leave out one of the two options",
        ));
    }
    Ok(Auto::new(guesser, decoding, writes_back))
}

pub(super) fn encoding_named(name: &str) -> Result<Encoding, String> {
    const WAYS_ON: &str = "--from auto finds an input's encoding, \
                           and --list-encodings of `xlat text` names them all";
    name.parse().map_err(|error| match name.to_ascii_lowercase().as_str() {
        "auto" => "only an input's encoding is guessed, with --from auto".to_owned(),
        family @ ("ansi" | "oem" | "dos" | "ebcdic") => {
            format!("'{family}' is a different encoding in different countries; {WAYS_ON}")
        }
        name if name.contains("//translit") => {
            "leave out //TRANSLIT, and use --unmappable ascii of `xlat text`".to_owned()
        }
        name if name.contains("//ignore") => {
            "leave out //IGNORE, and use --invalid drop, or --unmappable drop of `xlat text`"
                .to_owned()
        }
        _ => format!("{error}; {WAYS_ON}"),
    })
}

pub(super) fn invalid() -> impl TypedValueParser<Value = Invalid> {
    use Invalid::*;
    one_of([("error", Error), ("drop", Drop), ("replace", Replace), ("keep", Keep)])
}

pub(super) fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |chosen| {
        let found = choices.iter().find(|(name, _)| *name == chosen);
        found.expect("the parser has checked the name").1
    })
}
