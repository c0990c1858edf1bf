//! Where each pair of a table came from, for messages. That takes about a byte for a pair.

use std::sync::Arc;

use super::{builtin::Builtin, error::Location};
use crate::engine::strings::{PairId, Pairs};

#[derive(Clone, Default)]
pub(crate) struct Places {
    /// Where each run of pairs came from, with the id of its first pair, in order.
    provenances: Vec<(PairId, Provenance)>,
    /// How many pairs have been offered singly.
    single_pairs: u32,
}

#[derive(Clone)]
enum Provenance {
    /// Pairs that were inserted one by one, with the number of each, from 1.
    SinglePairs(LineNumbers),
    File {
        name: String,
        lines: Arc<LineNumbers>,
    },
    Builtin(Builtin),
}

impl Places {
    pub(super) fn add_file(&mut self, first: PairId, name: &str, lines: LineNumbers) {
        self.provenances
            .push((first, Provenance::File { name: name.to_owned(), lines: Arc::new(lines) }));
    }

    pub(super) fn add_builtin(&mut self, first: PairId, builtin: Builtin) {
        self.provenances.push((first, Provenance::Builtin(builtin)));
    }

    /// A pair has its number even if it is refused, or is there already.
    pub(super) fn count_single_pair(&mut self) {
        self.single_pairs += 1;
    }

    /// The pair that was counted last has got this `id`.
    pub(super) fn add_single_pair(&mut self, id: PairId) {
        if let Some((_, Provenance::SinglePairs(numbers))) = self.provenances.last_mut() {
            numbers.push(self.single_pairs);
            return;
        }
        let mut numbers = LineNumbers::default();
        numbers.push(self.single_pairs);
        self.provenances.push((id, Provenance::SinglePairs(numbers)));
    }

    pub(super) fn latest_single_pair(&self) -> Location {
        single_pair(self.single_pairs)
    }

    pub(super) fn next_single_pair(&self) -> Location {
        single_pair(self.single_pairs + 1)
    }

    pub(super) fn is_builtin(&self, id: PairId) -> bool {
        matches!(self.provenance_of(id), (_, Provenance::Builtin(_)))
    }

    /// This walks through the pairs of the file, so it is only for a message.
    pub(super) fn locate(&self, pairs: &Pairs, id: PairId) -> Location {
        let (first, provenance) = self.provenance_of(id);
        let index = pairs.count_between(*first, id);
        match provenance {
            Provenance::SinglePairs(numbers) => single_pair(numbers.get(index)),
            Provenance::File { name, lines } => Location::line(name, lines.get(index).into()),
            Provenance::Builtin(builtin) => Location::whole(format!("built-in {builtin}")),
        }
    }

    fn provenance_of(&self, id: PairId) -> &(PairId, Provenance) {
        &self.provenances[self.provenances.partition_point(|(first, _)| *first <= id) - 1]
    }
}

fn single_pair(number: u32) -> Location {
    Location::whole(format!("pair {number}"))
}

/// A byte of this value says that the step goes on in the next byte.
const GOES_ON: u8 = u8::MAX;

/// Rising numbers, kept as the step from each to the next. Only a message ever reads one.
#[derive(Clone, Default)]
pub(super) struct LineNumbers {
    steps: Vec<u8>,
    last: u32,
}

impl LineNumbers {
    pub(super) fn push(&mut self, line: u32) {
        let mut step = line - self.last;
        while step >= GOES_ON.into() {
            self.steps.push(GOES_ON);
            step -= u32::from(GOES_ON);
        }
        self.steps.push(step as u8);
        self.last = line;
    }

    /// `index` counts from 0.
    fn get(&self, index: usize) -> u32 {
        let steps = self.steps.split_inclusive(|&byte| byte != GOES_ON);
        steps.take(index + 1).flatten().map(|&byte| u32::from(byte)).sum()
    }
}
