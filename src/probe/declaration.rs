//! The encoding that XML or HTML *declares* for itself, in `<?xml encoding="…"?>` or in a `meta`
//! tag.
//!
//! Only whole tags count. So what is found in a start of a text is also found in any longer one.

use std::ops::Range;

use bstr::ByteSlice;

use crate::encoding::Encoding;

/// A declaration must end within so many characters.
pub(crate) const HEAD_LEN: usize = 1024;

/// How XML and HTML start, after any blanks.
const OPENINGS: [&str; 8] =
    ["<?xml", "<!doctype", "<!--", "<html", "<head", "<meta", "<title", "<body"];

/// Whether a text with this `start` is XML or HTML, or may prove to be.
pub(crate) fn may_be_markup(start: &[u8]) -> bool {
    let start = start.trim_ascii_start();
    let agrees = |opening: &str| opening.bytes().zip(start).all(|(a, b)| a.eq_ignore_ascii_case(b));
    OPENINGS.into_iter().any(agrees)
}

/// Where the names stand that `head` declares. XHTML may have two.
pub(crate) fn declared_names(head: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = if may_be_markup(head) { 0 } else { head.len() };
    let tags = std::iter::from_fn(move || {
        let start = at + head[at..].find_byte(b'<')?;
        let closer = if head[start..].starts_with(b"<!--") { "-->" } else { ">" };
        at = start + head[start..].find(closer)? + closer.len();
        Some(start..at)
    });
    tags.filter_map(|tag| {
        let name = name_in(&head[tag.clone()])?;
        Some(tag.start + name.start..tag.start + name.end)
    })
}

/// The encoding that the `start` of an input declares, if it is one of ours.
pub(crate) fn declared_encoding(start: &[u8]) -> Option<Encoding> {
    let head = &start[..start.len().min(HEAD_LEN)];
    head[declared_names(head).next()?].to_str().ok()?.parse().ok()
}

fn name_in(tag: &[u8]) -> Option<Range<usize>> {
    let (element, _) = tag.split_at(tag.find_byteset(" \t\r\n")?);
    if element == b"<?xml" {
        return value_of("encoding", tag);
    }
    if !element.eq_ignore_ascii_case(b"<meta") {
        return None;
    }
    // Other tags with content, such as a page's description, may only speak of a charset.
    let sets_header = value_of("http-equiv", tag).is_some();
    value_of("charset", tag).filter(|_| sets_header || value_of("content", tag).is_none())
}

/// The name that follows `key` and an equals sign, with or without blanks and quotes.
fn value_of(key: &str, tag: &[u8]) -> Option<Range<usize>> {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(byte);
    (1..tag.len()).find_map(|at| {
        let (found, rest) = tag[at..].split_at_checked(key.len())?;
        if !found.eq_ignore_ascii_case(key.as_bytes()) || is_in_name(&&tag[at - 1]) {
            return None;
        }
        let value = rest.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
        let value = value.strip_prefix(b"\"").or(value.strip_prefix(b"'")).unwrap_or(value);
        let start = tag.len() - value.len();
        let len = value.iter().take_while(is_in_name).count();
        (len > 0).then_some(start..start + len)
    })
}
