//! The parts that a set is written in.

use std::{ops::Range, rc::Rc};

use crate::unicode::{
    case::Case,
    class::Class,
    symbol::{Symbol, SymbolRange, SymbolSet},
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
    /// `\p{Greek}`, by its members. There may be none.
    Property(Rc<SymbolSet>),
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

    /// A property stands wherever a class may.
    pub(super) fn is_class(&self) -> bool {
        matches!(self, Form::Class(_) | Form::Property(_))
    }

    /// The case, for `[:lower:]` and `[:upper:]`.
    pub(super) fn case(&self) -> Option<Case> {
        match self {
            Form::Class(class) => class.case(),
            _ => None,
        }
    }
}
