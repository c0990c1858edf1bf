//! Adding up the records of all chunks.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use foldhash::fast::RandomState;

use super::{
    record::{Distance, Item, Record},
    report::{LineEnds, LongLineEnds, Occurrences, Report},
};
use crate::probe::Probe;

/// Takes the output of the counting stage.
#[derive(Default)]
pub(crate) struct Totals {
    pub(super) bytes: u64,
    items: HashMap<Item, Occurrences, RandomState>,
    line_ends: LineEnds,
    long_line_ends: LongLineEnds,
    has_composable_accent: bool,
    /// The columns of the last line that earlier chunks have filled.
    columns: u64,
}

impl Totals {
    fn add(&mut self, record: Record) {
        match record {
            Record::Found { item, count, first } => {
                let line = 1 + self.line_ends.lf + self.line_ends.crlf + u64::from(first.lines);
                let column = 1 + self.columns_before(first);
                let found =
                    self.items.entry(item).or_insert(Occurrences { count: 0, line, column });
                found.count += u64::from(count);
            }
            Record::LongLineEnds { extra_crs, max_extra_crs } => {
                let long = &mut self.long_line_ends;
                long.extra_crs += u64::from(extra_crs);
                long.max_extra_crs = long.max_extra_crs.max(max_extra_crs);
            }
            Record::ComposableAccent => self.has_composable_accent = true,
            Record::ChunkEnd { end, crs, crlfs } => {
                self.columns = self.columns_before(end);
                self.line_ends.lf += u64::from(end.lines - crlfs);
                self.line_ends.cr += u64::from(crs - crlfs);
                self.line_ends.crlf += u64::from(crlfs);
            }
        }
    }

    /// The columns of its line before a `place` in the current chunk.
    fn columns_before(&self, place: Distance) -> u64 {
        let in_earlier_chunks = if place.lines == 0 { self.columns } else { 0 };
        in_earlier_chunks + u64::from(place.columns)
    }

    pub(crate) fn into_report(self, probe: Probe) -> Report {
        let Totals { bytes, items, line_ends, long_line_ends, has_composable_accent, .. } = self;
        let mut items = Vec::from_iter(items);
        items.sort_unstable_by_key(|&(item, _)| item);
        Report { bytes, probe, line_ends, long_line_ends, has_composable_accent, items }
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
