//! The report of many files for people: a line for each that is not clean, their totals, and one
//! command that is safe for all of them.

use std::{array, cmp::Reverse, collections::BTreeMap};

use super::{
    character,
    commands::FolderCommand,
    repairs::Repair,
    screen::{BAD, DOUBTFUL, GOOD, HEADING, Screen, counted, grouped},
    summary::{self, Culprit, Finding, Summary, Trouble},
};
use crate::{cli::files::input::Input, probe::Content};

/// What the overview keeps of one file.
pub(crate) struct Entry {
    /// `None` if it is clean.
    faults: Option<Faults>,
    /// For each [`Repair`], what it may destroy here. A clean file has a say too.
    harms: [Option<&'static str>; Repair::ALL.len()],
}

struct Faults {
    encoding: String,
    troubles: Vec<String>,
    /// Whether some of its text cannot be read.
    is_grave: bool,
    /// The rows of the totals that it counts in.
    rows: Vec<String>,
    needs_conversion: bool,
    repairs: [bool; Repair::ALL.len()],
}

impl Entry {
    pub(crate) fn new(input: &Input, summary: &Summary<'_>) -> Entry {
        Entry {
            faults: (!summary.is_clean()).then(|| Faults::new(summary)),
            harms: array::from_fn(|index| Repair::ALL[index].harm_in_folder(input, summary)),
        }
    }
}

impl Faults {
    fn new(summary: &Summary<'_>) -> Faults {
        if let Some((encoding, row)) = unreadable(summary) {
            return Faults {
                encoding: encoding + &summary.in_packer(),
                troubles: Vec::new(),
                is_grave: true,
                rows: vec![row.to_owned()],
                needs_conversion: !summary.open_choice().is_empty(),
                repairs: [false; _],
            };
        }
        let bom = if summary.report.bom().is_some() { " with a BOM" } else { "" };
        let encoding = summary.encoding_name() + bom;
        let mut rows = Vec::from_iter(summary.needs_conversion().then(|| format!("in {encoding}")));
        let mut troubles = Vec::new();
        for (count, kind) in summary.line_ends().filter(|_| summary.has_cr()) {
            troubles.push(format!("{} {kind}", grouped(count)));
            rows.extend((kind != "LF").then(|| format!("with {kind}")));
        }
        let faults = Vec::from_iter(summary.troubles.iter().filter(|it| summary.is_fault(it)));
        for kind in faults.chunk_by(|a, b| a.trouble == b.trouble) {
            troubles.push(describe(kind));
            rows.push(format!("with {}s", kind[0].trouble.noun()));
        }
        Faults {
            encoding: encoding + &summary.in_packer(),
            troubles,
            is_grave: summary.has(Trouble::Invalid) || summary.has(Trouble::Garbled),
            rows,
            needs_conversion: summary.needs_conversion(),
            repairs: array::from_fn(|index| Repair::ALL[index].applies_to(summary)),
        }
    }
}

/// What a file is if its counts say nothing, and its row of the totals.
fn unreadable(summary: &Summary<'_>) -> Option<(String, &'static str)> {
    if let choice @ [_, ..] = summary.open_choice() {
        let names = Vec::from_iter(choice.iter().map(|it| it.reading.to_string())).join(" or ");
        return Some((format!("uncertain, perhaps {names}"), "in an uncertain encoding"));
    }
    let unread = |name: &str| (name.to_owned(), "in an encoding that was not read");
    Some(match summary.misread? {
        Content::Format(format) => (format!("{format} data"), "without text"),
        Content::Binary | Content::Text => ("binary data".to_owned(), "without text"),
        Content::Wide(encoding) => unread(&encoding.to_string().to_uppercase()),
        Content::Iso2022Jp => unread("ISO-2022-JP"),
        Content::Iso2022Kr => unread("ISO-2022-KR"),
        Content::Ebcdic => unread("EBCDIC"),
    })
}

/// The findings of one kind, such as `3 special spaces (U+00A0) at 2:9`.
fn describe(findings: &[&Finding<'_>]) -> String {
    let found = findings.iter().map(|it| it.found).reduce(summary::sum).expect("there is one");
    let more = if findings.len() > 1 { ", ..." } else { "" };
    let commonest = match findings[0].what {
        Culprit::Char(character) => format!(" ({}{more})", character::code(character)),
        Culprit::InvalidByte(byte) => format!(" ({byte:#04X}{more})"),
        _ => String::new(),
    };
    let count = counted(found.count, findings[0].trouble.noun());
    format!("{count}{commonest} at {}:{}", found.line, found.column)
}

pub(crate) struct Overview {
    screen: Screen,
    pub(crate) unclean_files: u64,
    rows: BTreeMap<String, u64>,
    needs_conversion: bool,
    /// For each [`Repair`], whether a file needs it, and the files that it may harm.
    repairs: [(bool, Option<Harm>); Repair::ALL.len()],
}

struct Harm {
    first_file: String,
    what: &'static str,
    other_files: u64,
}

impl Overview {
    pub(crate) fn for_stdout() -> Overview {
        Overview {
            screen: Screen::of_stdout(),
            unclean_files: 0,
            rows: BTreeMap::new(),
            needs_conversion: false,
            repairs: Default::default(),
        }
    }

    /// Returns the line of a file that is not clean.
    pub(crate) fn add(&mut self, input: &Input, entry: Entry) -> Option<String> {
        for ((_, harm), what) in self.repairs.iter_mut().zip(entry.harms) {
            match (harm.as_mut(), what) {
                (_, None) => {}
                (Some(harm), Some(_)) => harm.other_files += 1,
                (None, Some(what)) => {
                    *harm = Some(Harm { first_file: input.name(), what, other_files: 0 })
                }
            }
        }
        let faults = entry.faults?;
        self.unclean_files += 1;
        self.needs_conversion |= faults.needs_conversion;
        for ((is_needed, _), applies) in self.repairs.iter_mut().zip(faults.repairs) {
            *is_needed |= applies;
        }
        for row in faults.rows {
            *self.rows.entry(row).or_default() += 1;
        }
        let name = self.screen.paint(HEADING, format!("{}:", input.name()));
        let style = if faults.is_grave { BAD } else { DOUBTFUL };
        Some(match faults.troubles.join(", ") {
            none if none.is_empty() => {
                format!("{name} {}\n", self.screen.paint(style, faults.encoding))
            }
            troubles => {
                format!("{name} {}; {}\n", faults.encoding, self.screen.paint(style, troubles))
            }
        })
    }

    /// The totals of so many `files`, and the advice.
    pub(crate) fn ending(&self, files: u64, command: &FolderCommand) -> String {
        let files = counted(files, "text file");
        if self.unclean_files == 0 {
            return format!("{files}, {}\n", self.screen.paint(GOOD, "all clean"));
        }
        let mut lines =
            vec![String::new(), format!("{files}, {} not clean:", grouped(self.unclean_files))];
        let mut rows = Vec::from_iter(&self.rows);
        rows.sort_by_key(|&(_, &count)| Reverse(count));
        let width = grouped(self.unclean_files).len();
        lines.extend(
            rows.into_iter().map(|(row, &count)| format!("  {:>width$} {row}", grouped(count))),
        );
        lines.push(String::new());
        lines.extend(self.advice(command));
        lines.join("\n") + "\n"
    }

    fn advice(&self, command: &FolderCommand) -> Vec<String> {
        let (mut sentences, mut safe) = (Vec::new(), Vec::new());
        for (repair, state) in Repair::ALL.iter().zip(&self.repairs) {
            match state {
                (false, _) => {}
                (true, None) => safe.push(repair.option()),
                (true, Some(Harm { first_file, what, other_files })) => {
                    let others = match other_files {
                        0 => String::new(),
                        _ => format!(", and it may harm {} more", grouped(*other_files)),
                    };
                    sentences.push(format!(
                        "{} is left out: {first_file} has {what}{others}.",
                        repair.option()
                    ));
                }
            }
        }
        sentences
            .push("`xlat scan FILE` has the details of one file, and its own command.".to_owned());
        let has_command = self.needs_conversion || !safe.is_empty();
        if has_command {
            sentences.push(
                "To see the repairs that are safe for all (--in-place makes them):".to_owned(),
            );
        }
        let mut lines =
            Vec::from_iter(sentences.iter().flat_map(|it| self.screen.fill(it.split(' '))));
        if has_command {
            let command = command.dry_run(self.needs_conversion, &safe);
            lines.push(format!("  {}", self.screen.paint(HEADING, command)));
        }
        lines
    }
}
