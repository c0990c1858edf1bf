//! The rows of a report, in columns that line up.

use std::io::{self, Write};

use clap::builder::styling::Style;
use unicode_width::UnicodeWidthStr;

use super::{
    character,
    screen::{self, BAD, DOUBTFUL, QUIET, Screen, clip, pad},
    summary::{self, Finding, ScriptSum, What},
    trouble::Trouble,
};
use crate::scan::Occurrences;

/// On a narrower screen, the names need the room of the first column.
const COLUMNS_FOR_KINDS: usize = 60;

const GAP: &str = "  ";

/// That of a wide character.
const GLYPH_WIDTH: usize = 2;

pub(super) struct Row<'a> {
    kind: &'static str,
    style: Style,
    found: Occurrences,
    content: Content<'a>,
}

enum Content<'a> {
    One(What),
    Script(&'a ScriptSum),
    Scripts(&'a [ScriptSum]),
}

impl<'a> Row<'a> {
    pub(super) fn of_trouble(&Finding { trouble, what, found }: &Finding) -> Row<'a> {
        let style = if trouble == Trouble::Invalid { BAD } else { DOUBTFUL };
        Row { kind: trouble.label(), style, found, content: Content::One(what) }
    }

    pub(super) fn of_char((character, found): (char, Occurrences)) -> Row<'a> {
        let content = Content::One(What::Char(character));
        Row { kind: character::script(character), style: Style::new(), found, content }
    }

    /// The sum of one or more scripts.
    pub(super) fn of_scripts(scripts: &'a [ScriptSum]) -> Row<'a> {
        let found = scripts.iter().map(|script| script.found).reduce(summary::sum);
        let (kind, content) = match scripts {
            [script] => (script.name, Content::Script(script)),
            _ => ("others", Content::Scripts(scripts)),
        };
        Row { kind, style: Style::new(), found: found.expect("there is a script"), content }
    }

    fn count(&self) -> String {
        screen::grouped(self.found.count)
    }

    fn first(&self) -> String {
        format!("{}:{}", self.found.line, self.found.column)
    }

    fn code(&self) -> Option<String> {
        match self.content {
            Content::One(What::InvalidByte(byte)) => Some(format!("{byte:#04X}")),
            Content::One(What::Char(character)) => Some(character::code(character)),
            Content::Script(_) | Content::Scripts(_) => None,
        }
    }
}

pub(super) struct Table<'a> {
    pub(super) rows: Vec<Row<'a>>,
}

/// Of the columns.
struct Widths {
    /// `None` if the column is left out.
    kind: Option<usize>,
    count: usize,
    first: usize,
    code: usize,
}

impl Table<'_> {
    /// The lines that it takes besides its rows.
    pub(super) const HEADING_ROWS: usize = 1;

    pub(super) fn write(&self, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
        let [kind, count, first] = ["kind", "count", "first"];
        let widest = |least: &str, cell: fn(&Row<'_>) -> usize| {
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

    fn what(&self, row: &Row<'_>) -> String {
        let code = pad(&row.code().unwrap_or_default(), self.code);
        let with_glyph = |glyph: &str, name: &str| {
            // Terminals disagree on the width of a few spacing marks, and those get no glyph.
            let glyph = if glyph.width() <= GLYPH_WIDTH { glyph } else { "" };
            format!("{code} {} {name}", pad(glyph, GLYPH_WIDTH))
        };
        match row.content {
            Content::One(What::InvalidByte(_)) => with_glyph("", "(invalid byte)"),
            Content::One(What::Char(character)) => {
                let glyph = character::glyph(character).unwrap_or_default();
                with_glyph(&glyph, &character::description(character))
            }
            Content::Script(script) => {
                let examples = Vec::from_iter(script.examples()).join(" ");
                if self.kind.is_some() { examples } else { format!("{}: {examples}", script.name) }
            }
            Content::Scripts(scripts) => {
                Vec::from_iter(scripts.iter().map(|script| script.name)).join(", ")
            }
        }
    }
}
