//! Choosing the key's and the value's column in a wide table.

use super::{cells::Cells, error::ParseNameError};
use crate::unicode::display::Excerpt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Columns {
    key: Column,
    value: Column,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Column {
    /// From 0.
    Index(usize),
    Name(String),
}

/// Where the key and the value stand in each row, from 0.
#[derive(Clone, Copy)]
pub(super) struct Indices {
    pub(super) key: usize,
    pub(super) value: usize,
}

impl Indices {
    pub(super) const FIRST_TWO: Indices = Indices { key: 0, value: 1 };

    /// The fewest cells that a row must have.
    pub(super) fn width(self) -> usize {
        self.key.max(self.value) + 1
    }
}

impl Columns {
    pub(super) fn parse(text: &str) -> Result<Columns, ParseNameError> {
        let columns: Option<Vec<Column>> = text.split(',').map(Column::parse).collect();
        match columns.as_deref() {
            Some([key, value]) if key != value => {
                Ok(Columns { key: key.clone(), value: value.clone() })
            }
            _ => Err(ParseNameError::expected(
                "two different columns with a comma between, each a name or a number from 1",
                text,
            )),
        }
    }

    /// `None` if a column is given by its name, and so needs a header row.
    pub(super) fn indices(&self) -> Option<Indices> {
        match (&self.key, &self.value) {
            (&Column::Index(key), &Column::Index(value)) => Some(Indices { key, value }),
            _ => None,
        }
    }

    /// The error is the message.
    pub(super) fn indices_under(&self, header: &Cells<'_>) -> Result<Indices, String> {
        let key = self.key.index_under(header)?;
        let value = self.value.index_under(header)?;
        if key == value {
            return Err(format!("the key and the value are both column {}", key + 1));
        }
        Ok(Indices { key, value })
    }
}

impl Column {
    fn parse(text: &str) -> Option<Column> {
        let text = text.trim();
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(Column::Name(text.to_owned()));
        }
        let number: usize = text.parse().ok()?;
        number.checked_sub(1).map(Column::Index)
    }

    fn index_under(&self, header: &Cells<'_>) -> Result<usize, String> {
        let name = match self {
            Column::Index(index) => return Ok(*index),
            Column::Name(name) => name,
        };
        let wanted = name.to_lowercase();
        let mut buffer = Vec::new();
        let mut matches = header.clone().enumerate().filter(|(_, cell)| {
            String::from_utf8_lossy(cell.text(&mut buffer)).trim().to_lowercase() == wanted
        });
        let name = Excerpt(name.as_bytes());
        match (matches.next(), matches.next()) {
            (Some((index, _)), None) => Ok(index),
            (Some((first, _)), Some((second, _))) => Err(format!(
                "columns {} and {} are both named {name}; give the number of one",
                first + 1,
                second + 1
            )),
            (None, _) => Err(format!("there is no column {name}; found {}", list_names(header))),
        }
    }
}

fn list_names(header: &Cells<'_>) -> String {
    const MAX_SHOWN: usize = 20;
    let mut cells = header.clone();
    let shown = cells.by_ref().take(MAX_SHOWN);
    let mut names: Vec<String> = shown.map(|cell| Excerpt(cell.raw).to_string()).collect();
    if cells.next().is_some() {
        names.push("...".to_owned());
    }
    names.join(", ")
}
