//! A parsed set as a sequence of symbols.

use std::ops::Range;

use super::{
    error::{SetError, SetErrorKind},
    item::{Form, Item, MAX_LEN},
    operand::Operand,
    parse,
    segment::{len_of, segments_of},
};
use crate::unicode::{
    case::Case,
    symbol::{SymbolSet, Unit},
};

pub(super) struct Sequence<'a> {
    pub(super) operand: &'a Operand,
    pub(super) unit: Unit,
    pub(super) items: Vec<Item>,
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
            len = len.saturating_add(len_of(&item.form, unit));
            if len > MAX_LEN {
                let message = "this makes the set too long; use a smaller repeat count";
                return Err(operand.error(SetErrorKind::Syntax, &item.span, message));
            }
        }
        Ok(Sequence { operand, unit, items })
    }

    pub(super) fn len(&self) -> u64 {
        self.items.iter().map(|item| len_of(&item.form, self.unit)).sum()
    }

    pub(super) fn members(&self) -> SymbolSet {
        let segments = self.items.iter().flat_map(|item| segments_of(&item.form, self.unit));
        segments.map(|segment| segment.first..=segment.last()).collect()
    }

    pub(super) fn case_classes(&self) -> Vec<CaseClass> {
        let mut classes = Vec::new();
        let mut start = 0;
        for item in &self.items {
            let end = start + len_of(&item.form, self.unit);
            if let Some(case) = item.form.case() {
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
        let items = gaps.map(|gap| Item { form: Form::Range(gap), span: self.operand.whole() });
        Sequence { items: items.collect(), ..*self }
    }

    /// Fails at the first item whose form `is_refused`.
    pub(super) fn refuse(
        &self,
        is_refused: impl Fn(&Form) -> bool,
        message: &str,
    ) -> Result<(), SetError> {
        match self.items.iter().find(|item| is_refused(&item.form)) {
            Some(item) => Err(self.not_allowed(item, message)),
            None => Ok(()),
        }
    }

    pub(super) fn not_allowed(&self, item: &Item, message: &str) -> SetError {
        self.operand.error(SetErrorKind::NotAllowed, &item.span, message)
    }
}
