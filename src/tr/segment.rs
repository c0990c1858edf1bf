//! The symbols of an item, as a few segments that are never spelt out.

use super::item::Form;
use crate::unicode::symbol::{self, ASCII, STRAYS, Symbol, SymbolRange, Unit};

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

/// The symbols of `form`, in order. A fill has none until it is made a repeat.
pub(super) fn segments_of(form: &Form, unit: Unit) -> Vec<Segment> {
    match form {
        Form::Range(range) => {
            // From ASCII to a stray byte is a range of bytes, as `\0-\377` is in byte mode.
            let is_bytes = ASCII.contains(range.start()) && STRAYS.contains(range.end());
            let unit = if is_bytes { Unit::Byte } else { unit };
            let parts = unit.alphabet().iter().filter_map(|part| symbol::intersection(range, part));
            parts.map(|part| Segment::ascending(&part)).collect()
        }
        Form::Class(class) => class.members(unit).iter().map(Segment::ascending).collect(),
        Form::Property(members) => members.iter().map(Segment::ascending).collect(),
        Form::Equivalence(symbol) => vec![Segment::repeated(*symbol, 1)],
        Form::Repeat(symbol, count) => vec![Segment::repeated(*symbol, *count)],
        Form::Fill(_) => Vec::new(),
    }
}

/// How many symbols `form` has.
pub(super) fn len_of(form: &Form, unit: Unit) -> u64 {
    segments_of(form, unit).iter().map(|segment| segment.len).sum()
}
