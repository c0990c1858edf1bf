//! The *aliases* of a table's keys: their NFC and NFD spellings, which match as the keys do.

use super::{
    dictionary::Dictionary,
    pairs::{PairId, Pairs},
};
use crate::unicode::normal::Form;

/// Each alias is a pair of its own, after all the pairs of the table.
#[derive(Default)]
pub(crate) struct Aliases {
    /// The id of each alias, in order, with the id of the pair that it stands for.
    originals: Vec<(PairId, PairId)>,
}

impl Aliases {
    /// Adds to `table` each alias that is not a key already. The keys must be UTF-8. It gives `None`
    /// if the table has no room for them.
    pub(crate) fn add_to(table: &mut Dictionary) -> Option<Aliases> {
        // The value of each is the id of its original.
        let mut found = Pairs::default();
        let mut buffer = Vec::new();
        for pair in table.pairs().iter().filter(|pair| !pair.key.is_ascii()) {
            let key = str::from_utf8(pair.key).expect("the keys are UTF-8");
            for form in [Form::Composed, Form::Decomposed] {
                if !form.is_normal(key) {
                    buffer.clear();
                    form.write(key, &mut buffer);
                    found.has_room_for(buffer.len() + PairId::LEN).then_some(())?;
                    found.push(&buffer, &pair.id.to_bytes());
                }
            }
        }
        let mut originals = Vec::with_capacity(found.len());
        for alias in found.iter() {
            if table.find(alias.key).is_none() {
                let original = alias.value_as_id();
                table.pairs().get(original).value.clone_into(&mut buffer);
                table.pairs().has_room_for(alias.key.len() + buffer.len()).then_some(())?;
                originals.push((table.insert(alias.key, &buffer), original));
            }
        }
        Some(Aliases { originals })
    }

    pub(super) fn contains(&self, id: PairId) -> bool {
        self.originals.first().is_some_and(|&(first, _)| id >= first)
    }

    /// The pair of the table that `id` is, or is an alias of.
    pub(crate) fn original(&self, id: PairId) -> PairId {
        if !self.contains(id) {
            return id;
        }
        let (_, original) =
            self.originals[self.originals.partition_point(|&(alias, _)| alias < id)];
        original
    }
}
