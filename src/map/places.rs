//! Where each pair of a table came from, for messages.

use super::error::Location;
use crate::engine::strings::PairId;

/// It is small, since a table keeps one for every pair.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// The pair with this number, from 1, among those inserted singly.
    SinglePair(u32),
    Row {
        file: NameId,
        line: u32,
    },
    Builtin(NameId),
}

/// The name of a file or of a built-in table.
#[derive(Clone, Copy)]
pub(super) struct NameId(u32);

#[derive(Clone, Default)]
pub(super) struct Places {
    of_pairs: Vec<Place>,
    names: Vec<String>,
    single_pairs: u32,
}

impl Places {
    pub(super) fn add_name(&mut self, name: String) -> NameId {
        let id = NameId(self.names.len() as u32);
        self.names.push(name);
        id
    }

    /// The place that the next single pair will have.
    pub(super) fn next_single_pair(&self) -> Place {
        Place::SinglePair(self.single_pairs + 1)
    }

    /// Takes that place.
    pub(super) fn count_single_pair(&mut self) -> Place {
        let place = self.next_single_pair();
        self.single_pairs += 1;
        place
    }

    /// Notes the place of the next pair.
    pub(super) fn push(&mut self, place: Place) {
        self.of_pairs.push(place);
    }

    /// Keeps the places of the first `len` pairs.
    pub(super) fn truncate(&mut self, len: usize) {
        self.of_pairs.truncate(len);
    }

    pub(super) fn of(&self, id: PairId) -> Place {
        self.of_pairs[id.index()]
    }

    /// For an empty table that will get pairs from these places.
    pub(super) fn without_pairs(&self) -> Places {
        Places { of_pairs: Vec::new(), names: self.names.clone(), single_pairs: self.single_pairs }
    }

    pub(super) fn locate(&self, place: Place) -> Location {
        let name = |id: NameId| &self.names[id.0 as usize];
        match place {
            Place::SinglePair(number) => Location::whole(format!("pair {number}")),
            Place::Row { file, line } => Location::line(name(file), line.into()),
            Place::Builtin(builtin) => Location::whole(name(builtin)),
        }
    }
}
