//! The steps of `xlat text` that mend what a scan has found, and where each may do harm.

use super::{
    commands::has_extension,
    summary::{Summary, Trouble},
};
use crate::{
    cli::files::input::Input,
    probe::Content,
    scan::LineEnds,
    unicode::{normal::Form, special},
};

listed_enum! {
    /// They are in the order in which they must run. The first three would be hampered by the
    /// others, which destroy what they go by.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Repair {
        LoneSurrogates,
        AnsiCodes,
        Mojibake,
        Nuls,
        LineEnds,
        Invisible,
        Spaces,
        Nfc,
    }
}

impl Repair {
    pub(super) fn option(self) -> &'static str {
        match self {
            Repair::LoneSurrogates => "--invalid drop",
            Repair::AnsiCodes => "--ansi-codes",
            Repair::Mojibake => "--mojibake",
            // While a file has a NUL, only a command that deletes it may replace the file.
            Repair::Nuls => r"--pair '\0' ''",
            Repair::LineEnds => "--lf",
            Repair::Invisible => "--invisible",
            Repair::Spaces => "--spaces",
            Repair::Nfc => "--nfc",
        }
    }

    /// Whether the input has what this mends.
    pub(super) fn applies_to(self, summary: &Summary<'_>) -> bool {
        match self {
            Repair::LoneSurrogates => summary.has(Trouble::Surrogate),
            Repair::AnsiCodes => summary.has(Trouble::EscapeCodes),
            Repair::Mojibake => summary.has(Trouble::Garbled) && summary.misreading().is_none(),
            Repair::Nuls => summary.has_char(|c| c == '\0'),
            Repair::LineEnds => summary.has_cr(),
            Repair::Invisible => summary.has_char(special::is_invisible),
            Repair::Spaces => summary.has_char(special::is_space),
            Repair::Nfc => summary.report.has_composable_accent,
        }
    }

    /// What it may destroy in an input that is read as its own command reads it.
    fn harm_to(self, summary: &Summary<'_>) -> Option<&'static str> {
        let (may_harm, what) = match self {
            Repair::LoneSurrogates => {
                (summary.has(Trouble::Invalid), "invalid bytes that may be text")
            }
            Repair::Nuls => (nuls_may_delimit(summary), "NULs that may be delimiters"),
            Repair::LineEnds => (lone_crs_may_be_data(summary), "lone CRs that may be data"),
            Repair::Invisible => (
                self.applies_to(summary) && summary.needs.are_at_risk(),
                "invisible marks that its script may need",
            ),
            Repair::AnsiCodes | Repair::Mojibake | Repair::Spaces | Repair::Nfc => return None,
        };
        may_harm.then_some(what)
    }

    /// What it may destroy in an input that gets the command of a whole folder.
    pub(super) fn harm_in_folder(
        self,
        input: &Input,
        summary: &Summary<'_>,
    ) -> Option<&'static str> {
        let has = |test: fn(char) -> bool| summary.report.chars().any(|(found, _)| test(found));
        let is_misread = summary.misreading().is_some();
        let is_batch_file =
            || input.path().is_some_and(|path| has_extension(path, &["bat", "cmd"]));
        const BYTES_OF_LETTERS: &str = "garbled text that needs its own command";
        match self {
            _ if summary.misread == Some(Content::Binary) => Some("what looks like binary data"),
            // Such a file fails as a whole.
            _ if !summary.open_choice().is_empty() && self != Repair::LoneSurrogates => None,
            Repair::Mojibake if is_misread && summary.report.damage.mojibake.is_some() => {
                Some(BYTES_OF_LETTERS)
            }
            Repair::Invisible if is_misread && has(special::is_invisible) => Some(BYTES_OF_LETTERS),
            Repair::Spaces if is_misread && has(special::is_space) => Some(BYTES_OF_LETTERS),
            Repair::LineEnds if summary.has_cr() && is_batch_file() => {
                Some("CRLFs that Windows needs to run it")
            }
            Repair::Nfc if !self.applies_to(summary) && has(is_changed_by_nfc) => {
                Some("characters that it would exchange for others")
            }
            _ => self.harm_to(summary),
        }
    }
}

/// The ohm sign is such a character, and so are some ideographs in Japanese names.
fn is_changed_by_nfc(character: char) -> bool {
    character > '\u{300}' && !Form::Composed.is_normal(character.encode_utf8(&mut [0; 4]))
}

/// The options that mend the faults of one input, and risk nothing.
pub(super) fn repairs(summary: &Summary<'_>) -> Vec<String> {
    let mut options = Vec::new();
    for &repair in Repair::ALL.iter().filter(|repair| repair.applies_to(summary)) {
        match (repair, repair.harm_to(summary)) {
            (Repair::LineEnds, _) => options.extend(line_end_repairs(summary)),
            (_, None) => options.push(repair.option().to_owned()),
            // A garbled byte order mark would be a real one after its repair.
            (Repair::Invisible, Some(_))
                if summary.report.damage.revealed.contains(&'\u{FEFF}') =>
            {
                options.push(r"--pair '\uFEFF' ''".to_owned());
            }
            (_, Some(_)) => {}
        }
    }
    options
}

pub(super) fn line_end_repairs(summary: &Summary<'_>) -> Vec<String> {
    if !lone_crs_may_be_data(summary) {
        return Vec::from_iter(summary.has_cr().then(|| "--lf".to_owned()));
    }
    let longest = 1 + summary.report.long_line_ends.max_extra_crs as usize;
    let pairs = (1..=longest).map(|count| format!(r"--pair '{}\n' '\n'", r"\r".repeat(count)));
    pairs.filter(|_| summary.report.line_ends().crlf > 0).collect()
}

/// Whether the input has NULs and no line ends, as the output of `find -print0` has.
pub(super) fn nuls_may_delimit(summary: &Summary<'_>) -> bool {
    summary.has_char(|c| c == '\0')
        && summary.report.line_ends() == LineEnds::default()
        && !summary.report.is_json
}

/// Among other line ends, as in a quoted field or a progress bar.
pub(super) fn lone_crs_may_be_data(summary: &Summary<'_>) -> bool {
    let ends = summary.report.line_ends();
    summary.lone_crs() > 0 && ends.lf + ends.crlf > 0 && !summary.report.is_json
}
