//! The size and the colours of the terminal, and fitting text into it.

use std::{
    env,
    fmt::Display,
    io::{self, IsTerminal},
};

use clap::builder::styling::{AnsiColor, Style};
use terminal_size::terminal_size_of;
use unicode_width::UnicodeWidthStr;

pub(super) const HEADING: Style = Style::new().bold();
pub(super) const QUIET: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();

/// The usual size of a terminal, which is also assumed for a file or a pipe.
const USUAL_COLUMNS: usize = 80;
const USUAL_ROWS: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub(super) columns: usize,
    /// At least the usual number, as a report has no room in fewer.
    pub(super) rows: usize,
    has_colour: bool,
}

impl Screen {
    pub(super) fn of_stdout() -> Screen {
        let size = terminal_size_of(io::stdout());
        Screen {
            columns: size.map_or(USUAL_COLUMNS, |(width, _)| width.0.into()),
            rows: size.map_or(USUAL_ROWS, |(_, height)| USUAL_ROWS.max(height.0.into())),
            has_colour: io::stdout().is_terminal()
                && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && env::var_os("TERM").is_none_or(|term| term != "dumb"),
        }
    }

    pub(super) fn paint(self, style: Style, text: impl Display) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    /// The rows that `line` takes if the terminal wraps it.
    pub(super) fn rows_for(self, line: &str) -> usize {
        line.width().div_ceil(self.columns).max(1)
    }

    /// Joins `parts` by spaces, and starts a new line where the next one does not fit.
    pub(super) fn fill<'a>(self, parts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for part in parts {
            match lines.last_mut() {
                Some(line) if line.width() + 1 + part.width() <= self.columns => {
                    line.push(' ');
                    line.push_str(part);
                }
                _ => lines.push(part.to_owned()),
            }
        }
        lines
    }
}

/// `text` with spaces after it, up to `width` columns.
pub(super) fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// `text` in at most `width` columns. Dots stand for an end that is cut off.
pub(super) fn clip(text: &str, width: usize) -> String {
    const DOTS: &str = "...";
    if text.width() <= width {
        return text.to_owned();
    }
    let mut prefixes = text.char_indices().rev().map(|(end, _)| text[..end].trim_end());
    let kept = prefixes.find(|prefix| prefix.width() + DOTS.len() <= width);
    kept.map_or_else(String::new, |kept| format!("{kept}{DOTS}"))
}

/// `number` with commas between the thousands.
pub(crate) fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// Such as `1 file` and `1,200 files`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}
