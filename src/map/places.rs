//! Where each pair of a table came from, for messages.

use std::sync::Arc;

use super::{builtin::Builtin, error::Location, lines::Lines};
use crate::engine::strings::{PairId, Pairs};

#[derive(Clone, Default)]
pub(super) struct Places {
    /// Each source with the id of its first pair, in order.
    sources: Vec<(PairId, Source)>,
    /// How many pairs have been offered singly.
    single_pairs: u32,
}

#[derive(Clone)]
enum Source {
    /// With the number of each, from 1.
    SinglePairs(Lines),
    File {
        name: String,
        lines: Arc<Lines>,
    },
    Builtin(Builtin),
}

impl Places {
    pub(super) fn add_file(&mut self, first: PairId, name: &str, lines: Lines) {
        self.sources.push((first, Source::File { name: name.to_owned(), lines: Arc::new(lines) }));
    }

    pub(super) fn add_builtin(&mut self, first: PairId, builtin: Builtin) {
        self.sources.push((first, Source::Builtin(builtin)));
    }

    /// A pair has its number even if it is refused, or is there already.
    pub(super) fn count_single_pair(&mut self) {
        self.single_pairs += 1;
    }

    /// The pair that was counted last has got this `id`.
    pub(super) fn add_single_pair(&mut self, id: PairId) {
        if let Some((_, Source::SinglePairs(numbers))) = self.sources.last_mut() {
            numbers.push(self.single_pairs);
            return;
        }
        let mut numbers = Lines::default();
        numbers.push(self.single_pairs);
        self.sources.push((id, Source::SinglePairs(numbers)));
    }

    pub(super) fn latest_single_pair(&self) -> Location {
        single_pair(self.single_pairs)
    }

    pub(super) fn next_single_pair(&self) -> Location {
        single_pair(self.single_pairs + 1)
    }

    pub(super) fn is_builtin(&self, id: PairId) -> bool {
        matches!(self.source_of(id), (_, Source::Builtin(_)))
    }

    /// This walks through the pairs of the source, so it is only for a message.
    pub(super) fn locate(&self, pairs: &Pairs, id: PairId) -> Location {
        let (first, source) = self.source_of(id);
        let index = pairs.count_between(*first, id);
        match source {
            Source::SinglePairs(numbers) => single_pair(numbers.get(index)),
            Source::File { name, lines } => Location::line(name, lines.get(index).into()),
            Source::Builtin(builtin) => Location::whole(format!("built-in {builtin}")),
        }
    }

    fn source_of(&self, id: PairId) -> &(PairId, Source) {
        &self.sources[self.sources.partition_point(|(first, _)| *first <= id) - 1]
    }
}

fn single_pair(number: u32) -> Location {
    Location::whole(format!("pair {number}"))
}
