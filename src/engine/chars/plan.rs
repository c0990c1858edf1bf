//! The plan for rules that bytes are not enough for.

use std::sync::Arc;

use super::{
    rules::Rules,
    stage::{CharStage, MAX_GROWTH},
    tables::Tables,
};
use crate::stream::{Fence, Plan, Stage};

pub(super) struct CharPlan(Arc<Tables>);

impl CharPlan {
    pub(super) fn new(rules: Rules) -> CharPlan {
        CharPlan(Arc::new(Tables::new(rules)))
    }
}

impl Plan for CharPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(CharStage::new(&self.0))
    }

    fn max_growth(&self) -> usize {
        MAX_GROWTH
    }

    fn wants_whole_characters(&self) -> bool {
        true
    }

    /// ASCII cuts no character. If it stays, and is not squeezed, it ends any run too.
    fn fence(&self, byte: u8) -> Option<Fence> {
        let CharPlan(tables) = self;
        let entry = &tables.single_bytes[usize::from(byte)];
        let ends_run = !entry.is_deleted() && !entry.is_squeezed;
        let is_fence = byte.is_ascii() && (ends_run || tables.rules.squeeze.is_empty());
        is_fence.then(|| Fence::giving(&entry.padded_result()[..entry.result_len.into()]))
    }
}
