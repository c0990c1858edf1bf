//! Laying SET2 beside SET1 to find what each symbol becomes.

use std::{collections::VecDeque, ops::Range};

use super::{
    error::{SetError, SetErrorKind, SetRemedy},
    parse::{Construct, SetItem},
    sequence::{CaseClass, Order, Segment, Sequence, len_of, segments_of},
};
use crate::{
    engine::chars::{Mapping, Translation},
    unicode::{case::Case, class::Class},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Set1Kind {
    AsWritten,
    Complement,
    /// The complement of a set that was written with a class.
    ComplementOfClass,
}

/// What a SET2 does that is shorter than SET1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ShortSet2 {
    IsPadded,
    CutsSet1,
}

/// Pairs the sets off, after giving SET2's fill its count.
pub(super) fn pair(
    set1: &Sequence<'_>,
    set2: &mut Sequence<'_>,
    set1_kind: Set1Kind,
    short_set2: ShortSet2,
) -> Result<Mapping, SetError> {
    check_constructs(set2)?;
    let set1_len = set1.len();
    let case_classes = set1.case_classes();
    let partners = (set1_kind == Set1Kind::AsWritten).then_some(&case_classes[..]);
    resolve_fill(set2, set1_len, partners);

    let mut pairer = Pairer::new(set1);
    let mut set2_len: u64 = 0;
    for item in &set2.items {
        if let Some(case) = item.construct.case()
            && let Some(partners) = partners
            && set2_len <= set1_len
        {
            let Some(partner) = CaseClass::starting_at(partners, set2_len) else {
                let message = "this class must line up with [:upper:] or [:lower:] in SET1; \
                               write a range, such as A-Z";
                return Err(mismatch(set2, &item.span, message));
            };
            pairer.map_case_class(partner.case, case);
            set2_len = partner.places.end;
        } else {
            for segment in segments_of(&item.construct, set2.unit) {
                pairer.map_to(segment);
            }
            set2_len = set2_len.saturating_add(len_of(&item.construct, set2.unit));
        }
    }
    if set2_len < set1_len && short_set2 == ShortSet2::IsPadded {
        pairer.map_to(padding(set2, set1_len - set2_len)?);
        set2_len = set1_len;
    }

    if set1_kind == Set1Kind::ComplementOfClass && (set2_len != set1_len || !is_one_symbol(set2)) {
        let message =
            "the complement of a class must all become one character; give just that character";
        let error = mismatch(set2, &set2.operand.whole(), message);
        return Err(error.with_remedy(SetRemedy::DoNotTruncate));
    }
    Ok(pairer.mapping)
}

/// Refuses what cannot be translated to.
fn check_constructs(set2: &Sequence<'_>) -> Result<(), SetError> {
    let mut fills = set2.items.iter().filter(|item| item.construct.is_fill());
    if let Some(second) = fills.nth(1) {
        return Err(set2.not_allowed(second, "only one [c*] can fill SET2; give this one a count"));
    }
    set2.refuse(
        |construct| matches!(construct, Construct::Equivalence(_)),
        "[=c=] cannot be translated to; write the character itself",
    )?;
    set2.refuse(
        |construct| construct.is_class() && construct.case().is_none(),
        "only [:upper:] and [:lower:] can be translated to; write a range, such as 0-9",
    )
}

/// The last symbol of `set2`, `len` times.
fn padding(set2: &Sequence<'_>, len: u64) -> Result<Segment, SetError> {
    let Some(last_item) = set2.items.last() else {
        let error = mismatch(set2, &set2.operand.whole(), "SET2 is empty");
        return Err(error.with_remedy(SetRemedy::Delete));
    };
    if last_item.construct.case().is_some() {
        let message =
            "SET2 is shorter than SET1, and a class cannot pad it; end it with a character";
        return Err(mismatch(set2, &last_item.span, message).with_remedy(SetRemedy::Truncate));
    }
    let last_segment = segments_of(&last_item.construct, set2.unit).pop();
    Ok(Segment::repeated(last_segment.expect("only a fill has no symbols").last(), len))
}

fn is_one_symbol(set: &Sequence<'_>) -> bool {
    let distinct: u64 = set.members().iter().map(|range| Segment::ascending(range).len).sum();
    distinct == 1
}

fn mismatch(set2: &Sequence<'_>, span: &Range<usize>, message: &str) -> SetError {
    set2.operand.error(SetErrorKind::Mismatch, span, message)
}

/// Goes through SET1 as SET2 is handed to it.
struct Pairer<'a> {
    set1: &'a Sequence<'a>,
    items: std::slice::Iter<'a, SetItem>,
    /// What is left of the current item.
    segments: VecDeque<Segment>,
    mapping: Mapping,
}

impl<'a> Pairer<'a> {
    fn new(set1: &'a Sequence<'a>) -> Pairer<'a> {
        Pairer {
            set1,
            items: set1.items.iter(),
            segments: VecDeque::new(),
            mapping: Mapping::new(),
        }
    }

    fn next_segment(&mut self) -> Option<Segment> {
        while self.segments.is_empty() {
            let item = self.items.next()?;
            self.segments = segments_of(&item.construct, self.set1.unit).into();
        }
        self.segments.pop_front()
    }

    /// Maps the next symbols of SET1 to those of `to`.
    fn map_to(&mut self, mut to: Segment) {
        while let Some(from) = self.next_segment() {
            let len = from.len.min(to.len);
            let both_ascend = from.order == Order::Ascending && to.order == Order::Ascending;
            let target = if both_ascend && len > 1 {
                Translation::Shift(to.first.wrapping_sub(from.first))
            } else {
                // Where one symbol of SET1 meets several, the last wins.
                Translation::Constant(to.get(len - 1))
            };
            self.mapping.insert(from.first..=from.get(len - 1), target);
            if let Some(rest) = from.after(len) {
                self.segments.push_front(rest);
            }
            let Some(rest) = to.after(len) else { return };
            to = rest;
        }
    }

    /// Maps the next item of SET1, which is the class of the case `from`, to the case `to`.
    fn map_case_class(&mut self, from: Case, to: Case) {
        debug_assert!(self.segments.is_empty());
        self.items.next();
        let members = Class::of_case(from).members(self.set1.unit);
        if from == to {
            // GNU tr maps the first letter to itself, and skips the rest.
            let first = *members[0].start();
            self.mapping.insert(first..=first, Translation::Constant(first));
        } else {
            self.mapping.extend(members.iter().map(|range| (range.clone(), Translation::Case(to))));
        }
    }
}

/// Gives `[c*]` the count that brings SET2 to the length of SET1.
///
/// In Unicode the two case classes differ in size, so one in SET2 counts as long as its partner in
/// SET1. Before the fill that is the class that starts where it does, and after it the one that
/// ends where it does.
///
/// Makes the fill of `set2` a repeat, or removes it if there is no room for it. `partners` are the
/// case classes of SET1, or `None` if classes do not pair off.
fn resolve_fill(set2: &mut Sequence<'_>, set1_len: u64, partners: Option<&[CaseClass]>) {
    let Some(index) = set2.items.iter().position(|item| item.construct.is_fill()) else { return };
    let Construct::Fill(symbol) = set2.items[index].construct else {
        unreachable!("it is the fill")
    };
    let paired_len = |item: &SetItem, partner: Option<&CaseClass>| {
        if partners.is_none() || item.construct.case().is_none() {
            return len_of(&item.construct, set2.unit);
        }
        // Without a partner it can only lie past the end of SET1, so take the larger class.
        let case = partner.map_or(Case::Lower, |partner| partner.case);
        len_of(&Construct::Class(Class::of_case(case)), set2.unit)
    };
    let classes = partners.unwrap_or_default();
    let mut start: u64 = 0;
    for item in &set2.items[..index] {
        start = start.saturating_add(paired_len(item, CaseClass::starting_at(classes, start)));
    }
    let mut end = set1_len;
    for item in set2.items[index + 1..].iter().rev() {
        end = end.saturating_sub(paired_len(item, CaseClass::ending_at(classes, end)));
    }
    if start < end {
        set2.items[index].construct = Construct::Repeat(symbol, end - start);
    } else {
        set2.items.remove(index);
    }
}
