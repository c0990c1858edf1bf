//! From the text of a set to the items that it is written in, in linear time.

use std::{collections::BTreeMap, ops::Range, rc::Rc};

use super::error::{Operand, SetError, SetErrorKind};
use crate::unicode::{
    case::Case,
    class::{self, Class},
    display::Excerpt,
    escape::{self, Spelling, Token},
    symbol::{Symbol, SymbolRange, SymbolSet, Unit},
};

/// The most symbols that a set or a repeat may have.
pub(super) const MAX_LEN: u64 = u64::MAX - 1;

#[derive(Clone, Debug)]
pub(crate) struct SetItem {
    pub(crate) construct: Construct,
    /// Its bytes in the operand.
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Construct {
    /// `a-z`, or one symbol.
    Range(SymbolRange),
    /// `[:alpha:]`
    Class(Class),
    /// `\p{Greek}`, by its members. There may be none.
    Property(Rc<SymbolSet>),
    /// `[=c=]`
    Equivalence(Symbol),
    /// `[c*3]`
    Repeat(Symbol, u64),
    /// `[c*]`
    Fill(Symbol),
}

impl Construct {
    pub(super) fn is_fill(&self) -> bool {
        matches!(self, Construct::Fill(_))
    }

    /// A property stands wherever a class may.
    pub(super) fn is_class(&self) -> bool {
        matches!(self, Construct::Class(_) | Construct::Property(_))
    }

    /// The case, for `[:lower:]` and `[:upper:]`.
    pub(super) fn case(&self) -> Option<Case> {
        match self {
            Construct::Class(class) => class.case(),
            _ => None,
        }
    }
}

pub(crate) fn parse(operand: &Operand, unit: Unit) -> Result<Vec<SetItem>, SetError> {
    let tokens: Vec<Token> = escape::tokens(&operand.text, unit).collect();
    for token in &tokens {
        if let Spelling::Refused(reason) = &token.spelling {
            return Err(operand.error(SetErrorKind::Syntax, &token.span, reason));
        }
    }
    let mut parser = Parser::new(&operand.text, &tokens);
    let mut items = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let Parsed { construct, len } = parser.item_at(at);
        let span = tokens[at].span.start..tokens[at + len - 1].span.end;
        let construct =
            construct.map_err(|message| operand.error(SetErrorKind::Syntax, &span, message))?;
        items.push(SetItem { construct, span });
        at += len;
    }
    Ok(items)
}

/// An item, or what is wrong with it.
struct Parsed {
    construct: Result<Construct, String>,
    /// How many tokens it takes.
    len: usize,
}

/// Finds the next token of one kind. An opening bracket that is never closed would search to the
/// end of the set, so the last result is kept for the brackets after it.
#[derive(Default)]
struct TokenSearch {
    /// The index of the token, or the number of tokens if there is none.
    found: Option<usize>,
}

impl TokenSearch {
    /// `start` never decreases. `is_wanted` gets the tokens from an index on.
    fn find(
        &mut self,
        tokens: &[Token],
        start: usize,
        is_wanted: impl Fn(&[Token]) -> bool,
    ) -> Option<usize> {
        let search = || (start..tokens.len()).find(|&index| is_wanted(&tokens[index..]));
        let still_ahead = self.found.filter(|&found| found >= start);
        let found = still_ahead.or_else(search).unwrap_or(tokens.len());
        self.found = Some(found);
        (found < tokens.len()).then_some(found)
    }
}

struct Parser<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
    class_end: TokenSearch,
    equivalence_end: TokenSearch,
    count_end: TokenSearch,
    /// The members of each property so far, by its spelling. Finding those of one takes up to a
    /// millisecond.
    properties: BTreeMap<&'a [u8], Rc<SymbolSet>>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8], tokens: &'a [Token]) -> Parser<'a> {
        Parser {
            text,
            tokens,
            class_end: TokenSearch::default(),
            equivalence_end: TokenSearch::default(),
            count_end: TokenSearch::default(),
            properties: BTreeMap::new(),
        }
    }

    fn item_at(&mut self, at: usize) -> Parsed {
        let first = &self.tokens[at];
        if first.spelling == Spelling::Property {
            return Parsed { construct: self.property(first).map(Construct::Property), len: 1 };
        }
        if is(first, b'[')
            && let Some(parsed) = self.class_at(at).or_else(|| self.repeat_at(at))
        {
            return parsed;
        }
        if let [_, hyphen, last, ..] = &self.tokens[at..]
            && is(hyphen, b'-')
        {
            return Parsed { construct: range(first, last), len: 3 };
        }
        Parsed { construct: Ok(Construct::Range(first.symbol..=first.symbol)), len: 1 }
    }

    fn property(&mut self, token: &Token) -> Result<Rc<SymbolSet>, String> {
        let spelling = &self.text[token.span.clone()];
        if let Some(members) = self.properties.get(spelling) {
            return Ok(Rc::clone(members));
        }
        let name = &spelling[r"\p{".len()..spelling.len() - "}".len()];
        let Some(mut members) = str::from_utf8(name).ok().and_then(class::property_members) else {
            return Err(format!(
                "there is no property {}; name a general category (Mn, Letter), \
                 a script (Greek) or a binary property (White_Space)",
                Excerpt(name)
            ));
        };
        if token.symbol == b'P'.into() {
            members = class::other_characters(&members);
        }
        Ok(Rc::clone(self.properties.entry(spelling).or_insert(Rc::new(members))))
    }

    /// `[:name:]` or `[=c=]`. The token at `at` is the bracket.
    fn class_at(&mut self, at: usize) -> Option<Parsed> {
        let [_, second, rest @ ..] = &self.tokens[at..] else { return None };
        let sign = [b':', b'='].into_iter().find(|&sign| is(second, sign))?;
        let search = if sign == b':' { &mut self.class_end } else { &mut self.equivalence_end };
        let is_end = |tokens: &[Token]| matches!(tokens, [a, b, ..] if is(a, sign) && is(b, b']'));
        let name_start = at + "[:".len();
        let name = &self.tokens[name_start..search.find(self.tokens, name_start, is_end)?];
        let construct = if sign == b':' { class_named(name) } else { equivalence_of(name) };
        // `[:*3]:]` is no class, but starts with a repeat.
        if construct.is_err() && starts_with_plain_count(rest) {
            return None;
        }
        Some(Parsed { construct, len: "[:".len() + name.len() + ":]".len() })
    }

    /// `[c*]` or `[c*count]`. The token at `at` is the bracket.
    fn repeat_at(&mut self, at: usize) -> Option<Parsed> {
        let [_, repeated, star, ..] = &self.tokens[at..] else { return None };
        if !is(star, b'*') {
            return None;
        }
        // A count holds no escape.
        let ends_count = |rest: &[Token]| rest[0].spelling != Spelling::Plain || is(&rest[0], b']');
        let count_start = at + "[c*".len();
        let count_end = self.count_end.find(self.tokens, count_start, ends_count)?;
        if !is(&self.tokens[count_end], b']') {
            return None;
        }
        let construct = repeat(repeated, &self.tokens[count_start..count_end]);
        Some(Parsed { construct, len: count_end + "]".len() - at })
    }
}

/// Whether `token` is the character `syntax`, without a backslash.
fn is(token: &Token, syntax: u8) -> bool {
    token.spelling == Spelling::Plain && token.symbol == syntax.into()
}

/// The symbol of `token`, unless it is a property.
fn symbol_of(token: &Token) -> Option<Symbol> {
    (token.spelling != Spelling::Property).then_some(token.symbol)
}

fn range(first: &Token, last: &Token) -> Result<Construct, String> {
    let last = symbol_of(last).ok_or(r"a range cannot end in a property; write \- for a hyphen")?;
    if first.symbol > last {
        return Err(r"this range runs backwards; swap its ends, or write \- for a hyphen".into());
    }
    Ok(Construct::Range(first.symbol..=last))
}

fn class_named(name: &[Token]) -> Result<Construct, String> {
    for (known, class) in Class::NAMES {
        if name.iter().map(symbol_of).eq(known.bytes().map(|byte| Some(byte.into()))) {
            return Ok(Construct::Class(class));
        }
    }
    let names = Class::NAMES.map(|(name, _)| name).join(", ");
    Err(format!("there is no such class; choose from {names}"))
}

fn equivalence_of(name: &[Token]) -> Result<Construct, String> {
    if let [token] = name
        && let Some(symbol) = symbol_of(token)
    {
        return Ok(Construct::Equivalence(symbol));
    }
    Err(r"[=c=] takes exactly one character; write \[ for a plain bracket".to_owned())
}

/// Whether `tokens` start with `*`, any digits and `]`.
fn starts_with_plain_count(tokens: &[Token]) -> bool {
    let [star, rest @ ..] = tokens else { return false };
    let is_digit = |token: &Token| (b'0'..=b'9').any(|digit| is(token, digit));
    let after_digits = rest.iter().find(|token| !is_digit(token));
    is(star, b'*') && after_digits.is_some_and(|token| is(token, b']'))
}

fn repeat(repeated: &Token, count: &[Token]) -> Result<Construct, String> {
    let symbol = symbol_of(repeated).ok_or("only one character can be repeated, not a property")?;
    match parse_count(count) {
        Some(0) => Ok(Construct::Fill(symbol)),
        Some(count) => Ok(Construct::Repeat(symbol, count)),
        None => Err("this is no repeat count; write a number below 2^64 - 1, \
                     which is octal if it starts with 0"
            .to_owned()),
    }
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
