//! Printing what `scan` has found: for people, with advice, or as JSON.

mod advice;
mod character;
pub(super) mod commands;
mod json;
pub(super) mod layout;
pub(super) mod overview;
mod repairs;
pub(super) mod screen;
pub(super) mod summary;

use std::io::{self, Write};

use self::{
    layout::{Detail, Layout},
    screen::Screen,
    summary::Summary,
};
use super::files::input::Input;

#[derive(Clone, Copy)]
pub(super) enum OutputFormat {
    Json,
    ForPeople(Detail),
}

pub(super) struct Printer {
    format: OutputFormat,
    screen: Screen,
    /// `None` before the first report.
    was_last_one_line: Option<bool>,
}

impl Printer {
    pub(super) fn for_stdout(format: OutputFormat) -> Printer {
        Printer { format, screen: Screen::of_stdout(), was_last_one_line: None }
    }

    pub(super) fn print(
        &mut self,
        input: &Input,
        summary: &Summary<'_>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let OutputFormat::ForPeople(detail) = self.format else {
            return json::write(input, summary, out);
        };
        let page = Layout::new(input, summary, detail, self.screen);
        // The lines for clean files stand together. Any other report has blank lines around it.
        if self.was_last_one_line.is_some_and(|was_one_line| !(was_one_line && page.is_one_line()))
        {
            writeln!(out)?;
        }
        self.was_last_one_line = Some(page.is_one_line());
        page.write(out)
    }
}
