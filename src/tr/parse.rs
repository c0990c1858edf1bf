//! From the text of a set to its items.

use std::ops::Range;

use super::{
    SetError, SetErrorKind, SetWarning,
    class::{CLASSES, Class},
    error::Operand,
};
use crate::{
    escape::{CODE_POINT_ADVICE, Oddity, Token, tokenize},
    symbol::{Symbol, Symbols, Unit},
};

/// The most symbols that a set or a repeat may have.
pub(super) const MAX_LEN: u64 = u64::MAX - 1;

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) form: Form,
    /// Its bytes in the operand.
    pub(super) span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// `a-z`, or one symbol.
    Range(Symbols),
    /// `[:alpha:]`
    Class(Class),
    /// `[=c=]`
    Equivalence(Symbol),
    /// `[c*3]`
    Repeat(Symbol, u64),
    /// `[c*]`
    Fill(Symbol),
}

pub(super) fn parse(operand: &Operand, unit: Unit) -> Result<Vec<Item>, SetError> {
    let tokens = tokenize(&operand.text, unit);
    if let Some(token) = tokens.iter().find(|token| token.oddity == Some(Oddity::BadCodePoint)) {
        return Err(operand.error(SetErrorKind::Syntax, &token.span, CODE_POINT_ADVICE));
    }
    let (mut items, mut rest) = (Vec::new(), &tokens[..]);
    while !rest.is_empty() {
        let (form, len) = parse_item(rest);
        let span = rest[0].span.start..rest[len - 1].span.end;
        let form = form.map_err(|message| operand.error(SetErrorKind::Syntax, &span, message))?;
        items.push(Item { form, span });
        rest = &rest[len..];
    }
    Ok(items)
}

pub(super) fn warnings(operand: &Operand, unit: Unit) -> impl Iterator<Item = SetWarning> {
    tokenize(&operand.text, unit).into_iter().filter_map(|Token { span, oddity, .. }| {
        Some(SetWarning(match oddity? {
            Oddity::TrailingBackslash => operand
                .remark(span, r"a backslash at the end stands for itself; write \\ to be sure"),
            Oddity::LargeOctal => operand.remark(
                span.start..span.end + 1,
                r"this is above \377, so it is read as two octal digits and a plain digit",
            ),
            Oddity::Unknown | Oddity::BadCodePoint => return None,
        }))
    })
}

/// An item or what is wrong with it, and how many tokens it takes.
type Parsed = (Result<Form, String>, usize);

fn is(token: &Token, syntax: u8) -> bool {
    !token.escaped && token.symbol == syntax.into()
}

fn parse_item(tokens: &[Token]) -> Parsed {
    let bracketed = || parse_class(tokens).or_else(|| parse_repeat(tokens));
    if let Some(parsed) = is(&tokens[0], b'[').then(bracketed).flatten() {
        return parsed;
    }
    match tokens {
        [first, hyphen, last, ..] if is(hyphen, b'-') => {
            let backwards = r"this range runs backwards; swap its ends, or write \- for a hyphen";
            let range = Some(first.symbol..=last.symbol).filter(|range| !range.is_empty());
            (range.map(Form::Range).ok_or_else(|| backwards.to_owned()), 3)
        }
        _ => (Ok(Form::Range(tokens[0].symbol..=tokens[0].symbol)), 1),
    }
}

/// `[:name:]` or `[=c=]`.
fn parse_class(tokens: &[Token]) -> Option<Parsed> {
    let mark = [b':', b'='].into_iter().find(|&mark| tokens.get(1).is_some_and(|t| is(t, mark)))?;
    let inside = &tokens[2..];
    let len = inside.array_windows().position(|[a, b]| is(a, mark) && is(b, b']'))?;
    let form = match (mark, &inside[..len]) {
        (b':', name) => Class::named(name.iter().map(|token| token.symbol)).map(Form::Class),
        (_, [token]) => Some(Form::Equivalence(token.symbol)),
        _ => None,
    };
    // `[:*3]:]` is no class, but starts with a repeat.
    let is_digit = |token: &&Token| (b'0'..=b'9').any(|digit| is(token, digit));
    let after_count = inside[1..].iter().find(|token| !is_digit(token));
    if form.is_none() && is(&inside[0], b'*') && after_count.is_some_and(|token| is(token, b']')) {
        return None;
    }
    let advice = || match mark {
        b':' => format!(
            "there is no such class; choose from {}",
            CLASSES.each_ref().map(|c| c.1).join(", ")
        ),
        _ => r"[=c=] takes exactly one character; write \[ for a plain bracket".to_owned(),
    };
    Some((form.ok_or_else(advice), len + 4))
}

/// `[c*]` or `[c*count]`.
fn parse_repeat(tokens: &[Token]) -> Option<Parsed> {
    let [_, repeated, star, rest @ ..] = tokens else { return None };
    let is_end = |token: &Token| is(token, b']');
    let len = is(star, b'*').then(|| rest.iter().take_while(|t| !t.escaped).position(is_end))??;
    let count: String =
        rest[..len].iter().map(|token| char::from_u32(token.symbol).unwrap_or('?')).collect();
    let form = match parse_count(&count) {
        Some(0) => Ok(Form::Fill(repeated.symbol)),
        Some(count) => Ok(Form::Repeat(repeated.symbol, count)),
        None => Err("this is no repeat count; write a number below 2^64 - 1, \
                     which is octal if it starts with 0"
            .to_owned()),
    };
    Some((form, len + 4))
}

/// As in GNU tr, white space and a plus sign may come first, and make the number decimal.
fn parse_count(text: &str) -> Option<u64> {
    if text.is_empty() {
        return Some(0);
    }
    let radix = if text.starts_with('0') { 8 } else { 10 };
    let number = text.trim_start_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r']);
    u64::from_str_radix(number, radix).ok().filter(|&count| count <= MAX_LEN)
}
