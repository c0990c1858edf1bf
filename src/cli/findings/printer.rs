//! One report after another.

use std::io::{self, Write};

use super::{
    json,
    page::{Detail, Page},
    screen::Screen,
    summary::Summary,
};
use crate::cli::files::Input;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Json,
    ForPeople(Detail),
}

pub(crate) struct Printer {
    format: Format,
    screen: Screen,
    /// `None` before the first report.
    was_last_one_line: Option<bool>,
}

impl Printer {
    pub(crate) fn for_stdout(format: Format) -> Printer {
        Printer { format, screen: Screen::of_stdout(), was_last_one_line: None }
    }

    pub(crate) fn print(
        &mut self,
        input: &Input,
        summary: &Summary<'_>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Format::ForPeople(detail) = self.format else {
            return json::write(input, summary.report, out);
        };
        let page = Page::new(input, summary, detail, self.screen);
        // The lines for clean files stand together. Any other report has blank lines around it.
        if self.was_last_one_line.is_some_and(|was_one_line| !(was_one_line && page.is_one_line()))
        {
            writeln!(out)?;
        }
        self.was_last_one_line = Some(page.is_one_line());
        page.write(out)
    }
}
