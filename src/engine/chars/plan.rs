//! The plan for a character map.

use std::sync::Arc;

use super::{
    entry::Entry,
    map::CharMap,
    sparse::Sparse,
    stage::CharStage,
    table::{Lookup, Table},
};
use crate::{
    stream::{Cost, Fence, Plan, Stage},
    unicode::symbol::SymbolSet,
};

pub(crate) struct CharPlan {
    table: Arc<Table>,
    /// Each stream starts with a copy.
    sparse: Sparse,
}

impl CharPlan {
    pub(crate) fn new(map: impl CharMap + 'static) -> CharPlan {
        CharPlan::squeezing(map, SymbolSet::new())
    }

    /// For a map whose results are single symbols or nothing. Repeats of `squeezed` are left out.
    pub(super) fn squeezing(map: impl CharMap + 'static, squeezed: SymbolSet) -> CharPlan {
        let table = Arc::new(Table::new(Box::new(map), squeezed));
        CharPlan { sparse: Sparse::new(&mut Lookup::new(Arc::clone(&table))), table }
    }
}

impl Plan for CharPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(CharStage::new(Lookup::new(Arc::clone(&self.table)), self.sparse.clone()))
    }

    fn max_growth(&self) -> usize {
        self.table.map.max_growth()
    }

    fn cost(&self) -> Cost {
        Cost::Medium
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }

    /// ASCII cuts no character. If it stays, and is not squeezed, it ends any run too.
    fn fence(&self, byte: u8) -> Option<Fence> {
        if !byte.is_ascii() {
            return None;
        }
        let mut result = Vec::new();
        self.table.map.write(byte.into(), &mut result).ok()?;
        let ends_run =
            !result.is_empty() && !self.table.short_entry(&result).is_some_and(Entry::is_squeezed);
        (ends_run || !self.table.squeezes()).then(|| Fence::giving(&result))
    }
}
