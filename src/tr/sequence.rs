//! A parsed set as a sequence of symbols, which is a few segments and is never spelled out.

use std::ops::Range;

use super::{
    error::{Operand, SetError, SetErrorKind},
    parse::{self, Construct, MAX_LEN, SetItem},
};
use crate::unicode::{
    case::Case,
    symbol::{self, ASCII, STRAYS, Symbol, SymbolRange, SymbolSet, Unit},
};

pub(super) struct Sequence<'a> {
    pub(super) operand: &'a Operand,
    pub(super) unit: Unit,
    pub(super) items: Vec<SetItem>,
}

/// `[:lower:]` or `[:upper:]` in a sequence.
pub(super) struct CaseClass {
    pub(super) case: Case,
    /// The indices of its symbols in the sequence.
    pub(super) places: Range<u64>,
}

impl CaseClass {
    /// The one of `classes`, which are in order, whose first symbol has the index `start`.
    pub(super) fn starting_at(classes: &[CaseClass], start: u64) -> Option<&CaseClass> {
        let found = classes.binary_search_by_key(&start, |class| class.places.start);
        found.ok().map(|index| &classes[index])
    }

    /// The one whose last symbol comes just before the index `end`.
    pub(super) fn ending_at(classes: &[CaseClass], end: u64) -> Option<&CaseClass> {
        let found = classes.binary_search_by_key(&end, |class| class.places.end);
        found.ok().map(|index| &classes[index])
    }
}

impl<'a> Sequence<'a> {
    pub(super) fn parse(operand: &'a Operand, unit: Unit) -> Result<Sequence<'a>, SetError> {
        let items = parse::parse(operand, unit)?;
        let mut len: u64 = 0;
        for item in &items {
            len = len.saturating_add(len_of(&item.construct, unit));
            if len > MAX_LEN {
                let message = "this makes the set too long; use a smaller repeat count";
                return Err(operand.error(SetErrorKind::Syntax, &item.span, message));
            }
        }
        Ok(Sequence { operand, unit, items })
    }

    pub(super) fn len(&self) -> u64 {
        self.items.iter().map(|item| len_of(&item.construct, self.unit)).sum()
    }

    pub(super) fn members(&self) -> SymbolSet {
        let segments = self.items.iter().flat_map(|item| segments_of(&item.construct, self.unit));
        segments.map(|segment| segment.first..=segment.last()).collect()
    }

    pub(super) fn case_classes(&self) -> Vec<CaseClass> {
        let mut classes = Vec::new();
        let mut start = 0;
        for item in &self.items {
            let end = start + len_of(&item.construct, self.unit);
            if let Some(case) = item.construct.case() {
                classes.push(CaseClass { case, places: start..end });
            }
            start = end;
        }
        classes
    }

    /// All other symbols, in ascending order.
    pub(super) fn complement(&self) -> Sequence<'a> {
        let members = self.members();
        let gaps = self.unit.alphabet().iter().flat_map(|part| members.gaps(part));
        let items = gaps
            .map(|gap| SetItem { construct: Construct::Range(gap), span: self.operand.whole() });
        Sequence { items: items.collect(), ..*self }
    }

    /// Fails at the first item whose construct `is_refused`.
    pub(super) fn refuse(
        &self,
        is_refused: impl Fn(&Construct) -> bool,
        message: &str,
    ) -> Result<(), SetError> {
        match self.items.iter().find(|item| is_refused(&item.construct)) {
            Some(item) => Err(self.not_allowed(item, message)),
            None => Ok(()),
        }
    }

    pub(super) fn not_allowed(&self, item: &SetItem, message: &str) -> SetError {
        self.operand.error(SetErrorKind::NotAllowed, &item.span, message)
    }
}

/// `len` symbols from `first`. There is at least one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) first: Symbol,
    pub(super) len: u64,
    pub(super) order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Ascending,
    AllTheSame,
}

impl Segment {
    pub(super) fn ascending(range: &SymbolRange) -> Segment {
        let len = u64::from(range.end() - range.start()) + 1;
        Segment { first: *range.start(), len, order: Order::Ascending }
    }

    pub(super) fn repeated(first: Symbol, len: u64) -> Segment {
        debug_assert!(len > 0);
        Segment { first, len, order: Order::AllTheSame }
    }

    /// The symbol at `index`.
    pub(super) fn get(self, index: u64) -> Symbol {
        debug_assert!(index < self.len);
        match self.order {
            Order::Ascending => self.first + index as Symbol,
            Order::AllTheSame => self.first,
        }
    }

    pub(super) fn last(self) -> Symbol {
        self.get(self.len - 1)
    }

    /// All but the first `len` symbols, if there are more.
    pub(super) fn after(self, len: u64) -> Option<Segment> {
        (len < self.len).then(|| Segment { first: self.get(len), len: self.len - len, ..self })
    }
}

/// The symbols of `construct`, in order. A fill has none until it is made a repeat.
pub(super) fn segments_of(construct: &Construct, unit: Unit) -> Vec<Segment> {
    match construct {
        Construct::Range(range) => {
            // A range from ASCII to a stray byte is a range of bytes, as `\0-\377` is in byte mode.
            let is_bytes = ASCII.contains(range.start()) && STRAYS.contains(range.end());
            let unit = if is_bytes { Unit::Byte } else { unit };
            let parts = unit.alphabet().iter().filter_map(|part| symbol::intersection(range, part));
            parts.map(|part| Segment::ascending(&part)).collect()
        }
        Construct::Class(class) => class.members(unit).iter().map(Segment::ascending).collect(),
        Construct::Property(members) => members.iter().map(Segment::ascending).collect(),
        Construct::Equivalence(symbol) => vec![Segment::repeated(*symbol, 1)],
        Construct::Repeat(symbol, count) => vec![Segment::repeated(*symbol, *count)],
        Construct::Fill(_) => Vec::new(),
    }
}

/// How many symbols `construct` has.
pub(super) fn len_of(construct: &Construct, unit: Unit) -> u64 {
    segments_of(construct, unit).iter().map(|segment| segment.len).sum()
}
