//! Giving `[c*]` the count that brings SET2 to the length of SET1.
//!
//! In Unicode the two case classes differ in size, so one in SET2 counts as long as its partner in
//! SET1. Before the fill that is the class that starts where it does, and after it the one that
//! ends where it does.

use super::{
    item::{Form, Item},
    segment::len_of,
    sequence::{CaseClass, Sequence},
};
use crate::unicode::{case::Case, class::Class};

/// Makes the fill of `set2` a repeat, or removes it if there is no room for it. `partners` are the
/// case classes of SET1, or `None` if classes do not pair off.
pub(super) fn resolve(set2: &mut Sequence<'_>, set1_len: u64, partners: Option<&[CaseClass]>) {
    let Some(index) = set2.items.iter().position(|item| item.form.is_fill()) else { return };
    let Form::Fill(symbol) = set2.items[index].form else { unreachable!("it is the fill") };
    let paired_len = |item: &Item, partner: Option<&CaseClass>| {
        if partners.is_none() || item.form.case().is_none() {
            return len_of(&item.form, set2.unit);
        }
        // Without a partner it can only lie past the end of SET1, so take the larger class.
        let case = partner.map_or(Case::Lower, |partner| partner.case);
        len_of(&Form::Class(Class::of_case(case)), set2.unit)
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
        set2.items[index].form = Form::Repeat(symbol, end - start);
    } else {
        set2.items.remove(index);
    }
}
