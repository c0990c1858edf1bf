//! Comma-separated rows with strict quoting.

/// The rows that are not blank. `None` if one of them is badly quoted.
pub fn rows(mut text: &str) -> Option<Vec<Vec<String>>> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    loop {
        let mut cell = String::new();
        if text.starts_with('"') {
            while let Some(inside) = text.strip_prefix('"') {
                let (part, rest) = inside.split_once('"')?;
                cell += part;
                cell += if rest.starts_with('"') { "\"" } else { "" };
                text = rest;
            }
        } else {
            let (plain, rest) = super::split_run(text, |c| !",\r\n".contains(c));
            (cell, text) = (plain.to_owned(), rest);
        }
        row.push(cell);
        match text.chars().next() {
            Some(',') => {}
            Some('\r' | '\n') | None => rows.push(std::mem::take(&mut row)),
            Some(_) => return None,
        }
        if text.is_empty() {
            rows.retain(|row| !row.concat().is_empty());
            rows.retain(|row| row.len() > 1 || !row[0].trim_matches([' ', '\t']).is_empty());
            return Some(rows);
        }
        text = &text[1..];
    }
}

/// The pairs under a header of two cells. `None` if there are none, or a row is no pair.
pub fn pairs(text: &str) -> Option<Vec<(String, String)>> {
    let pair = |row: &Vec<String>| match &row[..] {
        [key, value] => Some((key.clone(), value.clone())),
        // Empty cells may follow, but `a,,` in a table of two columns lacks its quotes.
        [key, value, rest @ ..] if rest.concat().is_empty() && !value.is_empty() => {
            Some((key.clone(), value.clone()))
        }
        _ => None,
    };
    rows(text).filter(|rows| !rows.is_empty())?.iter().map(pair).collect()
}
