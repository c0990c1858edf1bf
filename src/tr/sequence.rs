//! A parsed set as a sequence of symbols, which is never spelt out.

use rangemap::RangeInclusiveSet;

use super::{
    SetError, SetErrorKind,
    error::Operand,
    parse::{self, Form, Item, MAX_LEN},
};
use crate::symbol::{self, ASCII, STRAYS, Symbol, Symbols, Unit};

pub(super) type SymbolSet = RangeInclusiveSet<Symbol>;

/// `len` symbols from `first`, which ascend or are all the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) first: Symbol,
    pub(super) len: u64,
    pub(super) ascends: bool,
}

impl Run {
    pub(super) fn ascending(symbols: &Symbols) -> Run {
        let len = u64::from(symbols.end() - symbols.start()) + 1;
        Run { first: *symbols.start(), len, ascends: true }
    }

    pub(super) fn repeated(first: Symbol, len: u64) -> Run {
        Run { first, len, ascends: false }
    }

    /// The symbol at `index`.
    pub(super) fn get(self, index: u64) -> Symbol {
        self.first + if self.ascends { index as Symbol } else { 0 }
    }

    pub(super) fn last(self) -> Symbol {
        self.get(self.len - 1)
    }

    /// All but the first `len` symbols, if there are more.
    pub(super) fn after(self, len: u64) -> Option<Run> {
        (len < self.len).then(|| Run { first: self.get(len), len: self.len - len, ..self })
    }
}

/// The symbols of `form`, in order. A fill has none until it is made a repeat.
pub(super) fn runs(form: &Form, unit: Unit) -> Vec<Run> {
    match form {
        Form::Range(range) => {
            // From ASCII to a stray byte is a range of bytes, as `\0-\377` is in byte mode.
            let is_bytes = ASCII.contains(range.start()) && STRAYS.contains(range.end());
            let alphabet = if is_bytes { Unit::Byte } else { unit }.alphabet();
            let parts = alphabet.iter().filter_map(|part| symbol::clip(range, part));
            parts.map(|part| Run::ascending(&part)).collect()
        }
        Form::Class(class) => class.members(unit).iter().map(Run::ascending).collect(),
        Form::Equivalence(symbol) => vec![Run::repeated(*symbol, 1)],
        Form::Repeat(symbol, count) => vec![Run::repeated(*symbol, *count)],
        Form::Fill(_) => Vec::new(),
    }
}

pub(super) fn len(form: &Form, unit: Unit) -> u64 {
    runs(form, unit).iter().map(|run| run.len).sum()
}

pub(super) struct Sequence<'a> {
    pub(super) operand: &'a Operand,
    pub(super) unit: Unit,
    pub(super) items: Vec<Item>,
}

impl<'a> Sequence<'a> {
    pub(super) fn parse(operand: &'a Operand, unit: Unit) -> Result<Sequence<'a>, SetError> {
        let items = parse::parse(operand, unit)?;
        let mut total = 0;
        for item in &items {
            total = len(&item.form, unit).saturating_add(total);
            if total > MAX_LEN {
                let message = "this makes the set too long; use a smaller repeat count";
                return Err(operand.error(SetErrorKind::Syntax, &item.span, message));
            }
        }
        Ok(Sequence { operand, unit, items })
    }

    pub(super) fn len(&self) -> u64 {
        self.items.iter().map(|item| len(&item.form, self.unit)).sum()
    }

    pub(super) fn members(&self) -> SymbolSet {
        let runs = self.items.iter().flat_map(|item| runs(&item.form, self.unit));
        runs.map(|run| run.first..=run.last()).collect()
    }

    /// All other symbols, in ascending order.
    pub(super) fn complement(&self) -> Sequence<'a> {
        let members = self.members();
        let gaps = self.unit.alphabet().iter().flat_map(|part| members.gaps(part));
        let items = gaps.map(|gap| Item { form: Form::Range(gap), span: self.operand.whole() });
        Sequence { items: items.collect(), ..*self }
    }

    /// Refuses the `nth` item, from 0, whose form `is_refused`.
    pub(super) fn refuse(
        &self,
        nth: usize,
        is_refused: impl Fn(&Form) -> bool,
        message: &str,
    ) -> Result<(), SetError> {
        match self.items.iter().filter(|item| is_refused(&item.form)).nth(nth) {
            Some(item) => Err(self.operand.error(SetErrorKind::NotAllowed, &item.span, message)),
            None => Ok(()),
        }
    }
}
