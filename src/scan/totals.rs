//! Adding up the records of a scan into its report.

use std::{
    collections::{BTreeSet, HashMap},
    io::{self, Write},
};

use foldhash::fast::RandomState;

use super::{
    damage::Example,
    misreading::Misreading,
    record::{Distance, Item, LineKind, Quotation, Record, Scope, Sighting},
    report::{Damage, LineEnds, LongLineEnds, Occurrences, Report},
};
use crate::probe::Probe;

#[derive(Default)]
pub(crate) struct Totals {
    items: HashMap<Item, Sums, RandomState>,
    lines: [Option<Occurrences>; LineKind::ALL.len()],
    revealed: BTreeSet<char>,
    sighted: [bool; Sighting::ALL.len()],
    quotations: [Vec<u8>; Quotation::ALL.len()],
    /// Whether the last item was new. Each thread quotes a word for the items that are new to it.
    wants_word: bool,
    line_ends: LineEnds,
    long_line_ends: LongLineEnds,
    /// The columns of the last line that earlier chunks have filled.
    columns: u64,
}

#[derive(Default)]
struct Sums {
    all: Option<Occurrences>,
    outside_damage: Option<Occurrences>,
}

impl Totals {
    fn add(&mut self, record: Record) {
        match record {
            Record::Found { scope, item, count, first } => {
                let none_yet = self.none_at(first);
                let sums = self.items.entry(item).or_default();
                if scope != Scope::DamagedChunk {
                    sums.outside_damage.get_or_insert(none_yet).count += u64::from(count);
                }
                if scope != Scope::OutsideDamage {
                    let found = sums.all.get_or_insert(none_yet);
                    self.wants_word = found.count == 0;
                    found.count += u64::from(count);
                    self.quotations[Quotation::Word as usize]
                        .extend(self.wants_word.then_some(b' '));
                }
            }
            Record::Lines { kind, count, first } => {
                let none_yet = self.none_at(first);
                self.lines[kind as usize].get_or_insert(none_yet).count += u64::from(count);
            }
            Record::Revealed(character) => _ = self.revealed.insert(character),
            Record::Sighted(sighting) => self.sighted[sighting as usize] = true,
            Record::Quoted(quotation, bytes) => {
                let is_wanted = match quotation {
                    Quotation::Word => self.wants_word,
                    Quotation::Garbled | Quotation::Repaired => {
                        self.lines[LineKind::Garbled as usize].is_none()
                    }
                };
                self.quotations[quotation as usize]
                    .extend(bytes.iter().filter(|&&byte| is_wanted && byte != 0));
            }
            Record::LongLineEnds { extra_crs, max_extra_crs } => {
                let long = &mut self.long_line_ends;
                long.extra_crs += u64::from(extra_crs);
                long.max_extra_crs = long.max_extra_crs.max(max_extra_crs);
            }
            Record::ChunkEnd { end, crs, crlfs } => {
                self.columns = self.columns_before(end);
                self.line_ends.lf += u64::from(end.lines - crlfs);
                self.line_ends.cr += u64::from(crs - crlfs);
                self.line_ends.crlf += u64::from(crlfs);
            }
        }
    }

    /// A count of 0, whose first place is in the current chunk.
    fn none_at(&self, place: Distance) -> Occurrences {
        let line = 1 + self.line_ends.lf + self.line_ends.crlf + u64::from(place.lines);
        Occurrences { count: 0, line, column: 1 + self.columns_before(place) }
    }

    /// The columns of its line before a `place` in the current chunk.
    fn columns_before(&self, place: Distance) -> u64 {
        let in_earlier_chunks = if place.lines == 0 { self.columns } else { 0 };
        in_earlier_chunks + u64::from(place.columns)
    }

    fn quotation(&self, quotation: Quotation) -> String {
        String::from_utf8_lossy(&self.quotations[quotation as usize]).into_owned()
    }

    /// With the lines that it has garbled, which are all those beyond ASCII.
    fn misreading(&self, items: &[(Item, Occurrences)]) -> Option<(Misreading, Occurrences)> {
        let beyond_ascii =
            items.iter().filter(|(item, _)| !item.as_char().is_some_and(|it| it.is_ascii()));
        let first =
            beyond_ascii.clone().map(|&(_, found)| found).min_by_key(|it| (it.line, it.column))?;
        let counts: Option<Vec<_>> =
            beyond_ascii.map(|(item, found)| Some((item.as_char()?, found.count))).collect();
        let quoted = self.quotation(Quotation::Word);
        let mut words = Vec::from_iter(quoted.split(' ').filter(|word| !word.is_empty()));
        words.dedup();
        let misreading = Misreading::find(&counts?, &words.join(" "))?;
        Some((
            misreading,
            Occurrences { count: self.lines[LineKind::BeyondAscii as usize]?.count, ..first },
        ))
    }

    pub(crate) fn into_report(self, bytes: u64, probe: Probe, is_json: bool) -> Report {
        let mut sums = Vec::from_iter(&self.items);
        sums.sort_unstable_by_key(|&(item, _)| item);
        // The spaces that blank out the damage are only outside it.
        let items =
            Vec::from_iter(sums.iter().filter_map(|(item, sums)| Some((**item, sums.all?))));
        let example = Example {
            garbled: self.quotation(Quotation::Garbled),
            repaired: self.quotation(Quotation::Repaired),
        };
        let chars_outside =
            sums.iter().filter_map(|(item, sums)| Some((item.as_char()?, sums.outside_damage?)));
        let damage = Damage {
            mojibake: self.lines[LineKind::Garbled as usize].map(|lines| (example, lines)),
            misreading: self.misreading(&items),
            lone_surrogates: self.lines[LineKind::WithLoneSurrogates as usize],
            escape_codes: self.lines[LineKind::WithEscapeCodes as usize],
            chars_outside: chars_outside.collect(),
            revealed: self.revealed.into_iter().collect(),
        };
        Report {
            bytes,
            probe,
            line_ends: self.line_ends,
            long_line_ends: self.long_line_ends,
            has_composable_accent: self.sighted[Sighting::ComposableAccent as usize],
            is_json,
            is_ascii_json: is_json && !self.sighted[Sighting::UnescapedBeyondAscii as usize],
            has_entities: self.sighted[Sighting::Entity as usize],
            has_unicode_escapes: self.sighted[Sighting::UnicodeEscape as usize],
            items,
            damage,
        }
    }
}

impl Write for Totals {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (records, rest) = bytes.as_chunks();
        assert!(rest.is_empty(), "no buffer on the way cuts what a stage has put into it");
        for &record in records {
            self.add(Record::from_bytes(record));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
