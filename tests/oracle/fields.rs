//! What a filter on fields must do, as the `csv` and `serde_json` crates read its input and its
//! output. `change` gives the result of one field.

use bstr::ByteSlice;
use serde_json::Value;

pub type Change<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;

/// A row of one empty field is left out, since it may be written as a blank line.
pub fn rows(csv: &[u8], delimiter: u8) -> Vec<Vec<Vec<u8>>> {
    // The crate would drop a byte order mark at the start.
    let csv = [b"\n", csv].concat();
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(&csv[..]);
    let rows = reader.into_byte_records().map(|row| row.unwrap().iter().map(Vec::from).collect());
    rows.filter(|row: &Vec<_>| *row != [b""]).collect()
}

/// The rows of `csv` after a change to the `column` with this index, or to all.
pub fn changed_rows(
    csv: &[u8],
    delimiter: u8,
    column: Option<usize>,
    change: Change<'_>,
) -> Vec<Vec<Vec<u8>>> {
    let mut rows = rows(csv, delimiter);
    for (index, field) in rows.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
        if column.is_none_or(|column| column == index) {
            *field = change(field);
        }
    }
    rows.retain(|row| *row != [b""]);
    rows
}

/// The values that follow each other in `json`.
pub fn values(json: &[u8]) -> Result<Vec<Value>, serde_json::Error> {
    serde_json::Deserializer::from_slice(json).into_iter().collect()
}

fn changed_string(text: &str, change: Change<'_>) -> String {
    String::from_utf8(change(text.as_bytes())).unwrap()
}

/// Every string is changed, and every name. `None` if two names of an object become one.
pub fn all_changed(value: &Value, change: Change<'_>) -> Option<Value> {
    Some(match value {
        Value::String(text) => changed_string(text, change).into(),
        Value::Array(items) => {
            items.iter().map(|it| all_changed(it, change)).collect::<Option<_>>()?
        }
        Value::Object(members) => {
            let changed = |(name, value): (&String, _)| {
                Some((changed_string(name, change), all_changed(value, change)?))
            };
            let new: serde_json::Map<_, _> = members.iter().map(changed).collect::<Option<_>>()?;
            (new.len() == members.len()).then_some(new)?.into()
        }
        other => other.clone(),
    })
}

/// Changes the strings inside the members at `path`, and returns whether there are any such
/// members.
pub fn change_members(value: &mut Value, path: &[&str], change: Change<'_>) -> bool {
    let mut is_found = path.is_empty();
    match value {
        Value::String(text) if is_found => *text = changed_string(text, change),
        Value::Array(items) => {
            items.iter_mut().for_each(|it| is_found |= change_members(it, path, change))
        }
        Value::Object(members) => {
            for (name, value) in members {
                if path.first().is_none_or(|first| first == name) {
                    is_found |= change_members(value, path.get(1..).unwrap_or_default(), change);
                }
            }
        }
        _ => {}
    }
    is_found
}

/// What becomes of any text that is taken as JSON, if it has no backslash, and if `change` makes no
/// syntax: each stretch between two quotes is changed on its own, and a line end closes a string.
pub fn changed_between_quotes(text: &[u8], change: Change<'_>) -> Vec<u8> {
    let (mut output, mut rest, mut is_in_string) = (Vec::new(), text, false);
    while !rest.is_empty() {
        let ends = if is_in_string { "\"\r\n" } else { "\"" };
        let (stretch, after) = rest.split_at(rest.find_byteset(ends).unwrap_or(rest.len()));
        output.extend(change(stretch));
        rest = after.strip_prefix(b"\"").inspect(|_| output.push(b'"')).unwrap_or(after);
        is_in_string = !is_in_string;
    }
    output
}
