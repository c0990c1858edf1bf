//! Showing users' bytes in a message.

use std::fmt::{self, Write};

use super::utf8::cut_char_len;

/// Bytes as a message shows them: what is invalid, invisible or a control character is escaped.
pub(crate) struct Escaped<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            for c in chunk.valid().chars() {
                match c {
                    '\'' | '"' | '\\' => f.write_char(c)?,
                    '\0'..='\x7F' => write!(f, "{}", (c as u8).escape_ascii())?,
                    _ => write!(f, "{}", c.escape_debug())?,
                }
            }
            write!(f, "{}", chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}

/// [`Escaped`], in single quotes.
pub(crate) struct Quoted<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", Escaped(self.0))
    }
}

/// [`Quoted`], and cut short if it is long.
pub(crate) struct Excerpt<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_LEN: usize = 40;
        if self.0.len() <= MAX_LEN {
            return Quoted(self.0).fmt(f);
        }
        let len = MAX_LEN - cut_char_len(&self.0[..MAX_LEN]);
        write!(f, "'{}...'", Escaped(&self.0[..len]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_hold_no_control_characters() {
        let shown = Escaped(b"\xC3\xA9\x1b[0m\n\xFF\xC2\x9B\xC2\xA0'").to_string();
        assert_eq!(shown, r"é\x1b[0m\n\xff\u{9b}\u{a0}'");
    }

    #[test]
    fn an_excerpt_ends_between_characters() {
        let text = format!("a{}", "é".repeat(20));
        assert_eq!(Excerpt(text.as_bytes()).to_string(), format!("'a{}...'", "é".repeat(19)));
    }
}
