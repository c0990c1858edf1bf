//! From the text of a set to its items.

use std::ops::Range;

use super::{
    error::{SetError, SetErrorKind, SetWarning},
    operand::Operand,
};
use crate::unicode::{
    case::Case,
    class::Class,
    escape::{BAD_CODE_POINT, BadEscape, Token, tokenize},
    symbol::{Symbol, SymbolRange, Unit},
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
    Range(SymbolRange),
    /// `[:alpha:]`
    Class(Class),
    /// `[=c=]`
    Equivalence(Symbol),
    /// `[c*3]`
    Repeat(Symbol, u64),
    /// `[c*]`
    Fill(Symbol),
}

impl Form {
    pub(super) fn is_fill(&self) -> bool {
        matches!(self, Form::Fill(_))
    }

    /// The case, for `[:lower:]` and `[:upper:]`.
    pub(super) fn case(&self) -> Option<Case> {
        match self {
            Form::Class(class) => class.case(),
            _ => None,
        }
    }
}

pub(super) fn parse(operand: &Operand, unit: Unit) -> Result<Vec<Item>, SetError> {
    let tokens = tokenize(&operand.text, unit);
    if let Some(token) = tokens.iter().find(|token| token.bad_escape == Some(BadEscape::CodePoint))
    {
        return Err(operand.error(SetErrorKind::Syntax, &token.span, BAD_CODE_POINT));
    }
    let mut items = Vec::new();
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        let Parsed { form, len } = parse_item(rest);
        let span = rest[0].span.start..rest[len - 1].span.end;
        let form = form.map_err(|message| operand.error(SetErrorKind::Syntax, &span, message))?;
        items.push(Item { form, span });
        rest = &rest[len..];
    }
    Ok(items)
}

pub(super) fn warnings(operand: &Operand, unit: Unit) -> impl Iterator<Item = SetWarning> {
    tokenize(&operand.text, unit).into_iter().filter_map(|token| {
        let message = match token.bad_escape? {
            BadEscape::TrailingBackslash => {
                r"a backslash at the end stands for itself; write \\ to be sure"
            }
            BadEscape::LargeOctal => {
                r"this is above \377, so it is read as two octal digits and a plain digit"
            }
            BadEscape::Unknown | BadEscape::CodePoint => return None,
        };
        Some(SetWarning(operand.remark(token.shown_span(), message)))
    })
}

/// An item, or what is wrong with it.
struct Parsed {
    form: Result<Form, String>,
    /// How many tokens it takes.
    len: usize,
}

/// Whether `token` is the character `syntax`, without a backslash.
fn is(token: &Token, syntax: u8) -> bool {
    !token.is_escaped && token.symbol == syntax.into()
}

fn parse_item(tokens: &[Token]) -> Parsed {
    if is(&tokens[0], b'[')
        && let Some(parsed) = parse_class(tokens).or_else(|| parse_repeat(tokens))
    {
        return parsed;
    }
    if let [first, hyphen, last, ..] = tokens
        && is(hyphen, b'-')
    {
        let form = if first.symbol <= last.symbol {
            Ok(Form::Range(first.symbol..=last.symbol))
        } else {
            Err(r"this range runs backwards; swap its ends, or write \- for a hyphen".to_owned())
        };
        return Parsed { form, len: 3 };
    }
    Parsed { form: Ok(Form::Range(tokens[0].symbol..=tokens[0].symbol)), len: 1 }
}

/// `[:name:]` or `[=c=]`. The first token is the bracket.
fn parse_class(tokens: &[Token]) -> Option<Parsed> {
    let [_, second, rest @ ..] = tokens else { return None };
    let sign = [b':', b'='].into_iter().find(|&sign| is(second, sign))?;
    let name_len = rest.array_windows().position(|[a, b]| is(a, sign) && is(b, b']'))?;
    let name = &rest[..name_len];
    let form = if sign == b':' { class_named(name) } else { equivalence_of(name) };
    // `[:*3]:]` is no class, but starts with a repeat.
    if form.is_err() && starts_with_plain_count(rest) {
        return None;
    }
    Some(Parsed { form, len: "[:".len() + name_len + ":]".len() })
}

fn class_named(name: &[Token]) -> Result<Form, String> {
    for (known, class) in Class::NAMES {
        if name.iter().map(|token| token.symbol).eq(known.bytes().map(Symbol::from)) {
            return Ok(Form::Class(class));
        }
    }
    let names = Class::NAMES.map(|(name, _)| name).join(", ");
    Err(format!("there is no such class; choose from {names}"))
}

fn equivalence_of(name: &[Token]) -> Result<Form, String> {
    match name {
        [token] => Ok(Form::Equivalence(token.symbol)),
        _ => Err(r"[=c=] takes exactly one character; write \[ for a plain bracket".to_owned()),
    }
}

/// Whether `tokens` start with `*`, any digits and `]`.
fn starts_with_plain_count(tokens: &[Token]) -> bool {
    let [star, rest @ ..] = tokens else { return false };
    let is_digit = |token: &Token| (b'0'..=b'9').any(|digit| is(token, digit));
    let after_digits = rest.iter().find(|token| !is_digit(token));
    is(star, b'*') && after_digits.is_some_and(|token| is(token, b']'))
}

/// `[c*]` or `[c*count]`. The first token is the bracket.
fn parse_repeat(tokens: &[Token]) -> Option<Parsed> {
    let [_, repeated, star, rest @ ..] = tokens else { return None };
    if !is(star, b'*') {
        return None;
    }
    let mut unescaped = rest.iter().take_while(|token| !token.is_escaped);
    let count_len = unescaped.position(|token| is(token, b']'))?;
    let form = match parse_count(&rest[..count_len]) {
        Some(0) => Ok(Form::Fill(repeated.symbol)),
        Some(count) => Ok(Form::Repeat(repeated.symbol, count)),
        None => Err("this is no repeat count; write a number below 2^64 - 1, \
                     which is octal if it starts with 0"
            .to_owned()),
    };
    Some(Parsed { form, len: "[c*".len() + count_len + "]".len() })
}

/// As in GNU tr, white space and a plus sign may come first, and make the number decimal.
fn parse_count(tokens: &[Token]) -> Option<u64> {
    if tokens.is_empty() {
        return Some(0);
    }
    let text: String =
        tokens.iter().map(|token| char::from_u32(token.symbol)).collect::<Option<_>>()?;
    let radix = if text.starts_with('0') { 8 } else { 10 };
    let number = text.trim_start_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r']);
    let count = u64::from_str_radix(number, radix).ok()?;
    (count <= MAX_LEN).then_some(count)
}
