//! Laying SET2 beside SET1 to find what each symbol becomes.

use std::{collections::VecDeque, ops::Range};

use rangemap::RangeInclusiveMap;

use super::{
    SetError, SetErrorKind,
    class::Class,
    parse::{Form, Item},
    sequence::{self, Run, Sequence},
};
use crate::symbol::Symbol;

/// What a range of symbols becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    /// Each has this added to it, wrapping.
    Shift(u32),
    Constant(Symbol),
    /// Each is converted to the case of this class.
    Case(Class),
}

impl Target {
    pub(super) fn of(self, symbol: Symbol) -> Symbol {
        match self {
            Target::Shift(shift) => symbol.wrapping_add(shift),
            Target::Constant(constant) => constant,
            Target::Case(class) => class.convert(symbol),
        }
    }
}

/// A later entry replaces an earlier one, so the last mapping of a symbol wins.
pub(super) type Mapping = RangeInclusiveMap<Symbol, Target>;

/// The options that bear on the pairing.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub(super) truncate: bool,
    /// SET1 is a complement.
    pub(super) complement: bool,
    /// SET1 was written with a class.
    pub(super) has_class: bool,
}

/// SET1's case classes, each with the places that it takes.
type CasePlaces = Vec<(Class, Range<u64>)>;

fn case_class(item: &Item) -> Option<Class> {
    if let Form::Class(class) = item.form { class.is_case().then_some(class) } else { None }
}

/// Pairs the sets off, after giving SET2's fill its count.
pub(super) fn pair(
    from: &Sequence,
    to: &mut Sequence,
    manner: Manner,
) -> Result<Mapping, SetError> {
    to.refuse(
        1,
        |form| matches!(form, Form::Fill(_)),
        "only one [c*] can fill SET2; give this one a count",
    )?;
    to.refuse(
        0,
        |form| matches!(form, Form::Equivalence(_)),
        "[=c=] cannot be translated to; write the character itself",
    )?;
    to.refuse(
        0,
        |form| matches!(form, Form::Class(class) if !class.is_case()),
        "only [:upper:] and [:lower:] can be translated to; write a range, such as 0-9",
    )?;
    let cases = case_places(from);
    resolve_fill(from, to, &cases, manner);
    let mismatch =
        |span: &Range<usize>, message| to.operand.error(SetErrorKind::Mismatch, span, message);

    let mut pairer = Pairer::new(from);
    let (from_len, mut to_len) = (from.len(), 0_u64);
    for item in &to.items {
        match case_class(item).filter(|_| !manner.complement && to_len <= from_len) {
            Some(class) => {
                let Some((partner, places)) = cases.iter().find(|case| case.1.start == to_len)
                else {
                    let message = "this class must line up with [:upper:] or [:lower:] in SET1; \
                                   write a range, such as A-Z";
                    return Err(mismatch(&item.span, message));
                };
                pairer.take_case(*partner, class);
                to_len = places.end;
            }
            None => {
                sequence::runs(&item.form, to.unit).into_iter().for_each(|run| pairer.take(run));
                to_len = to_len.saturating_add(sequence::len(&item.form, to.unit));
            }
        }
    }

    if to_len < from_len && !manner.truncate {
        let Some(last) = to.items.last() else {
            return Err(mismatch(&(0..0), "SET2 is empty; use -d to delete"));
        };
        let padding = sequence::runs(&last.form, to.unit).pop();
        let Some(padding) = padding.filter(|_| case_class(last).is_none()) else {
            let message = "SET2 is shorter than SET1, and a class cannot pad it; \
                           end it with a character, or use -t";
            return Err(mismatch(&last.span, message));
        };
        pairer.take(Run::repeated(padding.last(), from_len - to_len));
        to_len = from_len;
    }
    let is_one_symbol =
        || to.members().iter().map(|range| Run::ascending(range).len).sum::<u64>() == 1;
    if manner.complement && manner.has_class && !(to_len == from_len && is_one_symbol()) {
        let message = "the complement of a class must all become one character; \
                       give just that character, without -t";
        return Err(mismatch(&to.operand.whole(), message));
    }
    Ok(pairer.mapping)
}

fn case_places(from: &Sequence) -> CasePlaces {
    let mut end = 0;
    let places = from.items.iter().filter_map(|item| {
        let start = end;
        end += sequence::len(&item.form, from.unit);
        Some((case_class(item)?, start..end))
    });
    places.collect()
}

/// Makes `[c*]` the repeat that brings SET2 to the length of SET1, or removes it.
///
/// In Unicode the two case classes differ in size, so one in SET2 counts as long as its partner.
/// Before the fill that is the class that starts where it does, and after it the one that ends so.
fn resolve_fill(from: &Sequence, to: &mut Sequence, cases: &CasePlaces, manner: Manner) {
    let fill = |(at, item): (usize, &Item)| match item.form {
        Form::Fill(symbol) => Some((at, symbol)),
        _ => None,
    };
    let Some((at, symbol)) = to.items.iter().enumerate().find_map(fill) else { return };
    let len = |item: &Item, is_partner: &dyn Fn(&Range<u64>) -> bool| {
        if manner.complement || case_class(item).is_none() {
            return sequence::len(&item.form, to.unit);
        }
        // Without a partner it can only lie past the end of SET1, so take the larger class.
        let partner = cases.iter().find(|case| is_partner(&case.1));
        sequence::len(&Form::Class(partner.map_or(Class::Lower, |case| case.0)), to.unit)
    };
    let start = to.items[..at].iter().fold(0_u64, |start, item| {
        start.saturating_add(len(item, &|places| places.start == start))
    });
    let end = to.items[at + 1..]
        .iter()
        .rfold(from.len(), |end, item| end.saturating_sub(len(item, &|places| places.end == end)));
    match end.saturating_sub(start) {
        0 => drop(to.items.remove(at)),
        count => to.items[at].form = Form::Repeat(symbol, count),
    }
}

/// Goes through SET1 as SET2 is handed to it.
struct Pairer<'a> {
    from: &'a Sequence<'a>,
    items: std::slice::Iter<'a, Item>,
    /// What is left of the current item.
    runs: VecDeque<Run>,
    mapping: Mapping,
}

impl<'a> Pairer<'a> {
    fn new(from: &'a Sequence<'a>) -> Pairer<'a> {
        Pairer { from, items: from.items.iter(), runs: VecDeque::new(), mapping: Mapping::new() }
    }

    fn next_run(&mut self) -> Option<Run> {
        if self.runs.is_empty() {
            self.runs = sequence::runs(&self.items.next()?.form, self.from.unit).into();
        }
        self.runs.pop_front()
    }

    /// Maps the next symbols of SET1 to `to`.
    fn take(&mut self, mut to: Run) {
        while let Some(from) = self.next_run() {
            let len = from.len.min(to.len);
            let target = match from.ascends && to.ascends && len > 1 {
                true => Target::Shift(to.first.wrapping_sub(from.first)),
                false => Target::Constant(to.get(len - 1)),
            };
            self.mapping.insert(from.first..=from.get(len - 1), target);
            from.after(len).into_iter().for_each(|rest| self.runs.push_front(rest));
            let Some(rest) = to.after(len) else { return };
            to = rest;
        }
    }

    /// Maps the next item of SET1, which is the class `from`, to the class `to`.
    fn take_case(&mut self, from: Class, to: Class) {
        self.items.next();
        let members = from.members(self.from.unit);
        if from == to {
            // GNU tr maps the first letter to itself, and skips the rest.
            let first = *members[0].start();
            self.mapping.insert(first..=first, Target::Constant(first));
        } else {
            self.mapping.extend(members.iter().map(|range| (range.clone(), Target::Case(to))));
        }
    }
}
