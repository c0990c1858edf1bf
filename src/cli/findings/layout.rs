//! The report of one input for people: a title, a grid of findings and advice, laid out to fit the
//! screen.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use clap::builder::styling::Style;
use unicode_width::UnicodeWidthStr;

use super::{
    advice::{self, Advice},
    character,
    commands::Commands,
    screen::{self, BAD, DOUBTFUL, GOOD, HEADING, QUIET, Screen, clip, counted, grouped, pad},
    summary::{self, Culprit, Finding, ScriptSum, Summary, Trouble},
};
use crate::{
    cli::files::input::Input,
    scan::{Occurrences, damage::Example},
};

/// The shell's prompt takes a row too.
const PROMPT_ROWS: usize = 1;

/// Above the table and below it.
const BLANK_ROWS: usize = 2;

const EXAMPLES_IN_ONE_LINE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    OneScreen,
    /// The report fits one screen, and a clean file takes one line, even if a step could change it.
    FaultsOnly,
    /// A row for every character.
    Every,
}

pub(super) struct Layout<'a> {
    screen: Screen,
    title: Paragraphs,
    table: Grid<'a>,
    /// The rows of trouble that the table has no room for.
    left_out: usize,
    has_blank_rows: bool,
    advice: Paragraphs,
}

/// Lines that are ready to print.
#[derive(Default)]
struct Paragraphs {
    lines: Vec<String>,
    /// What they take on the screen. The terminal wraps a long command, so that it can be pasted.
    rows: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        input: &Input,
        summary: &'a Summary<'a>,
        detail: Detail,
        screen: Screen,
    ) -> Layout<'a> {
        let mut page = Layout {
            screen,
            title: Paragraphs::default(),
            table: Grid { rows: Vec::new() },
            left_out: 0,
            has_blank_rows: true,
            advice: Paragraphs::default(),
        };
        let is_clean = summary.is_clean();
        let make_title = if is_clean { clean_line } else { title };
        page.title = make_title(&input.name(), summary, screen);
        if !(is_clean && detail == Detail::FaultsOnly) {
            for advice in advice::advise(summary, &Commands::for_input(input)) {
                page.advice.add(&advice, screen);
            }
        }
        if detail == Detail::Every {
            page.list_every_character(summary);
        } else if !page.advice.lines.is_empty() && summary.has_telling_counts() {
            page.fill_screen(summary);
        }
        page
    }

    pub(super) fn is_one_line(&self) -> bool {
        self.title.lines.len() == 1 && self.table.rows.is_empty() && self.advice.lines.is_empty()
    }

    fn list_every_character(&mut self, summary: &'a Summary<'a>) {
        // A character that is only part of damage is no trouble of its own.
        let listed = HashSet::<char>::from_iter(summary.listed_chars());
        let others = summary.report.chars().filter(|(c, _)| !listed.contains(c));
        self.table.rows.extend(summary.troubles.iter().map(GridRow::of_trouble));
        self.table.rows.extend(others.map(GridRow::of_char));
        self.add_remarks(summary, usize::MAX);
    }

    /// The room goes first to the troubles, then to blank rows, remarks and scripts.
    fn fill_screen(&mut self, summary: &'a Summary<'a>) {
        let least_for_scripts = summary.scripts.len().min(1);
        let fixed = self.title.rows + Grid::HEADING_ROWS + self.advice.rows + PROMPT_ROWS;
        let mut room = self.screen.rows.saturating_sub(fixed + least_for_scripts);

        // If the input is no text, one example of each kind of trouble is enough.
        let is_text = summary.misread.is_none();
        let shown = most_telling(&summary.troubles, if is_text { room } else { 0 });
        self.left_out = summary.troubles.len() - shown.len();
        room = room.saturating_sub(shown.len() + self.left_out.min(1));
        self.table.rows.extend(shown.into_iter().map(GridRow::of_trouble));

        self.has_blank_rows = room >= BLANK_ROWS;
        room = room.saturating_sub(BLANK_ROWS);
        room -= self.add_remarks(summary, room);
        let for_scripts = least_for_scripts + if is_text { room } else { 0 };
        self.table.rows.extend(script_rows(&summary.scripts, for_scripts));
    }

    /// Puts those that fit in `room` before the advice, and returns the rows that they take.
    fn add_remarks(&mut self, summary: &Summary<'_>, room: usize) -> usize {
        let remarks = advice::remarks(summary).into_iter();
        let mut lines = Vec::new();
        for remark in remarks.map(|remark| self.screen.fill(remark.split(' '))) {
            if lines.len() + remark.len() <= room {
                lines.extend(remark);
            }
        }
        let rows = lines.len();
        self.advice.lines.splice(..0, lines);
        self.advice.rows += rows;
        rows
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let blank = if self.has_blank_rows { "\n" } else { "" };
        self.title.write(out)?;
        if !self.table.rows.is_empty() {
            write!(out, "{blank}")?;
            self.table.write(self.screen, out)?;
            if self.left_out > 0 {
                let text = format!("{} more may cause trouble; --all lists them", self.left_out);
                for line in self.screen.fill(text.split(' ')) {
                    writeln!(out, "{}", self.screen.paint(QUIET, line))?;
                }
            }
            if !self.advice.lines.is_empty() {
                write!(out, "{blank}")?;
            }
        }
        self.advice.write(out)
    }
}

impl Paragraphs {
    fn add(&mut self, advice: &Advice, screen: Screen) {
        match advice {
            Advice::Say(text) => {
                let lines = screen.fill(text.split(' '));
                self.rows += lines.len();
                self.lines.extend(lines);
            }
            Advice::Run(command) => {
                self.rows += screen.rows_for(&format!("  {command}"));
                self.lines.push(format!("  {}", screen.paint(HEADING, command)));
            }
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}

fn title(name: &str, summary: &Summary<'_>, screen: Screen) -> Paragraphs {
    let name = format!("{name}:");
    let parts = match summary.format() {
        Some(format) => vec![format!("{} of {format} data{}", size(summary), summary.in_packer())],
        None if summary.report.bom().is_some() => {
            let bom = "with a byte order mark;".to_owned();
            vec![size_and_encoding(summary), bom, line_ends(summary)]
        }
        None => vec![size_and_encoding(summary) + ";", line_ends(summary)],
    };
    let mut lines = screen.fill([&name].into_iter().chain(&parts).map(String::as_str));
    let rows = lines.iter().map(|line| screen.rows_for(line)).sum();
    lines[0].replace_range(..name.len(), &screen.paint(HEADING, &name));
    Paragraphs { lines, rows }
}

/// The commonest script is always named, and others while they fit.
fn clean_line(name: &str, summary: &Summary<'_>, screen: Screen) -> Paragraphs {
    const MORE: &str = ", ...";
    let mut facts = format!("{}; {}", size_and_encoding(summary), line_ends(summary));
    for (index, script) in summary.scripts.iter().enumerate() {
        let examples = Vec::from_iter(script.examples().take(EXAMPLES_IN_ONE_LINE)).join(" ");
        let separator = if index == 0 { ";" } else { "," };
        let count = grouped(script.found.count);
        let longer = format!("{facts}{separator} {count} {} ({examples})", script.name);
        let more = if index + 1 < summary.scripts.len() { MORE } else { "" };
        if index > 0 && format!("{name}: clean, {longer}{more}").width() > screen.columns {
            facts.push_str(MORE);
            break;
        }
        facts = longer;
    }
    let name = screen.paint(HEADING, format!("{name}:"));
    Paragraphs { lines: vec![format!("{name} {}, {facts}", screen.paint(GOOD, "clean"))], rows: 1 }
}

fn size(summary: &Summary<'_>) -> String {
    counted(summary.report.bytes(), "byte")
}

fn size_and_encoding(summary: &Summary<'_>) -> String {
    let (size, in_packer) = (size(summary), summary.in_packer());
    if !summary.open_choice().is_empty() {
        return format!("{size}{in_packer} in an uncertain encoding");
    }
    let relation = if summary.has(Trouble::Invalid) { "read as" } else { "of" };
    let format = if summary.report.is_json && summary.misread.is_none() { " JSON" } else { "" };
    format!("{size} {relation} {}{format}{in_packer}", summary.encoding_name())
}

fn line_ends(summary: &Summary<'_>) -> String {
    let found = Vec::from_iter(
        summary.line_ends().map(|(count, kind)| format!("{} {kind}", grouped(count))),
    );
    if found.is_empty() { "no line end".to_owned() } else { found.join(", ") }
}

/// The troubles to show in `room` rows, of which one says if more are left out. Each kind gets a
/// row even if there is no room, and then the kinds take turns.
fn most_telling<'a>(troubles: &'a [Finding<'a>], room: usize) -> Vec<&'a Finding<'a>> {
    if troubles.len() <= room {
        return troubles.iter().collect();
    }
    let kinds = || troubles.chunk_by(|a, b| a.trouble == b.trouble);
    let turns = kinds().flat_map(|kind| 0..kind.len());
    let mut by_turn = Vec::from_iter(turns.zip(troubles));
    by_turn.sort_by_key(|&(turn, _)| turn);
    by_turn.truncate(room.saturating_sub(1).max(kinds().count()));
    by_turn.sort_by_key(|&(turn, finding)| (finding.trouble, turn));
    by_turn.into_iter().map(|(_, finding)| finding).collect()
}

/// At most `room` rows. The last sums all scripts that have none of their own.
fn script_rows(scripts: &[ScriptSum], room: usize) -> impl Iterator<Item = GridRow<'_>> {
    let (single, rest) = scripts.split_at(scripts.len().min(room).saturating_sub(1));
    single.chunks(1).chain((!rest.is_empty()).then_some(rest)).map(GridRow::of_scripts)
}

/// On a narrower screen, the names need the room of the first column.
const COLUMNS_FOR_KINDS: usize = 60;

const GAP: &str = "  ";

/// The columns that a wide character takes.
const GLYPH_WIDTH: usize = 2;

struct GridRow<'a> {
    kind: &'static str,
    style: Style,
    found: Occurrences,
    subject: Subject<'a>,
}

enum Subject<'a> {
    One(Culprit<'a>),
    Script(&'a ScriptSum),
    Scripts(&'a [ScriptSum]),
}

impl<'a> GridRow<'a> {
    fn of_trouble(&Finding { trouble, what, found }: &Finding<'a>) -> GridRow<'a> {
        let style =
            if matches!(trouble, Trouble::Invalid | Trouble::Garbled) { BAD } else { DOUBTFUL };

        GridRow { kind: trouble.label(), style, found, subject: Subject::One(what) }
    }

    fn of_char((character, found): (char, Occurrences)) -> GridRow<'a> {
        let subject = Subject::One(Culprit::Char(character));
        GridRow { kind: character::script(character), style: Style::new(), found, subject }
    }

    /// The sum of one or more scripts.
    fn of_scripts(scripts: &'a [ScriptSum]) -> GridRow<'a> {
        let found = scripts.iter().map(|script| script.found).reduce(summary::sum);
        let (kind, subject) = match scripts {
            [script] => (script.name, Subject::Script(script)),
            _ => ("others", Subject::Scripts(scripts)),
        };
        GridRow { kind, style: Style::new(), found: found.expect("there is a script"), subject }
    }

    fn count(&self) -> String {
        screen::grouped(self.found.count)
    }

    fn first(&self) -> String {
        format!("{}:{}", self.found.line, self.found.column)
    }

    fn code(&self) -> Option<String> {
        match self.subject {
            Subject::One(Culprit::InvalidByte(byte)) => Some(format!("{byte:#04X}")),
            Subject::One(Culprit::Char(character)) => Some(character::code(character)),
            _ => None,
        }
    }
}

struct Grid<'a> {
    rows: Vec<GridRow<'a>>,
}

/// The widths of the columns.
struct Widths {
    /// `None` if the column is left out.
    kind: Option<usize>,
    count: usize,
    first: usize,
    code: usize,
}

impl Grid<'_> {
    /// The lines that it takes besides its rows.
    const HEADING_ROWS: usize = 1;

    fn write(&self, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
        let [kind, count, first] = ["kind", "count", "first"];
        let widest = |least: &str, cell: fn(&GridRow<'_>) -> usize| {
            self.rows.iter().map(cell).fold(least.len(), usize::max)
        };
        let widths = Widths {
            kind: (screen.columns >= COLUMNS_FOR_KINDS).then(|| widest(kind, |row| row.kind.len())),
            count: widest(count, |row| row.count().len()),
            first: widest(first, |row| row.first().len()),
            code: widest("", |row| row.code().map_or(0, |code| code.len())),
        };
        let heading = format!("{}{}what", widths.kind_cell(kind), widths.figures(count, first));
        writeln!(out, "{}", screen.paint(QUIET, heading))?;
        let mut kind_above = None;
        for row in &self.rows {
            let is_new_kind = kind_above.replace(row.kind) != Some(row.kind);
            let kind = widths.kind_cell(if is_new_kind { row.kind } else { "" });
            let figures = widths.figures(&row.count(), &row.first());
            let room = screen.columns.saturating_sub(kind.len() + figures.len());
            let what = clip(&widths.what(row), room);
            writeln!(out, "{}{figures}{what}", screen.paint(row.style, kind))?;
        }
        Ok(())
    }
}

impl Widths {
    fn kind_cell(&self, kind: &str) -> String {
        self.kind.map_or_else(String::new, |width| pad(kind, width) + GAP)
    }

    fn figures(&self, count: &str, first: &str) -> String {
        format!("{count:>0$}{GAP}{first:>1$}{GAP}", self.count, self.first)
    }

    fn what(&self, row: &GridRow<'_>) -> String {
        let code = pad(&row.code().unwrap_or_default(), self.code);
        let with_glyph = |glyph: &str, name: &str| {
            // Terminals disagree on the width of a few spacing marks, and those get no glyph.
            let glyph = if glyph.width() <= GLYPH_WIDTH { glyph } else { "" };
            format!("{code} {} {name}", pad(glyph, GLYPH_WIDTH))
        };
        let lines = if row.found.count == 1 { "line" } else { "lines" };
        match row.subject {
            Subject::One(Culprit::InvalidByte(_)) => with_glyph("", "(invalid byte)"),
            Subject::One(Culprit::GarbledLines(Example { garbled, repaired })) => {
                format!(
                    "{lines} with {} for {}",
                    character::shown(garbled),
                    character::shown(repaired)
                )
            }
            Subject::One(Culprit::LinesWithCodes) => {
                format!("{lines} with a terminal's colours or other codes")
            }
            Subject::One(Culprit::LinesWithLoneSurrogates) => {
                format!(r"{lines} with half of a pair of \u escapes")
            }
            Subject::One(Culprit::Char(character)) => {
                let glyph = character::glyph(character).unwrap_or_default();
                with_glyph(&glyph, &character::description(character))
            }
            Subject::Script(script) => {
                let examples = Vec::from_iter(script.examples()).join(" ");
                if self.kind.is_some() { examples } else { format!("{}: {examples}", script.name) }
            }
            Subject::Scripts(scripts) => {
                Vec::from_iter(scripts.iter().map(|script| script.name)).join(", ")
            }
        }
    }
}
