//! The plans of a filter, in order.

use std::sync::Arc;

use super::{fence::ChainFences, link::Link, stage::Plan};
use crate::kernels::{Backend, ByteSet};

#[derive(Clone)]
pub(super) struct Pipeline {
    /// There is at least one.
    pub(super) plans: Arc<[Arc<dyn Plan>]>,
    pub(super) backend: Backend,
}

impl Pipeline {
    /// A new link for each plan.
    pub(super) fn links(&self) -> impl Iterator<Item = Link> {
        self.plans.iter().map(|plan| Link::new(plan, self.backend))
    }

    /// The index of each plan that is a first pass.
    pub(super) fn first_passes(&self) -> impl Iterator<Item = usize> {
        (0..self.plans.len()).filter(|&index| self.plans[index].is_first_pass())
    }

    pub(super) fn has_first_pass(&self) -> bool {
        self.first_passes().next().is_some()
    }

    pub(super) fn with_plan_replaced(&self, index: usize, plan: Arc<dyn Plan>) -> Pipeline {
        let mut plans = self.plans.to_vec();
        plans[index] = plan;
        Pipeline { plans: plans.into(), backend: self.backend }
    }

    /// The input bytes after which no stage holds or remembers anything.
    pub(super) fn fences(&self) -> ByteSet {
        let mut fences = ChainFences::everywhere();
        for plan in self.plans.iter().rev() {
            fences = fences.with_stage_in_front(|byte| plan.fence(byte));
        }
        fences.into_set()
    }
}
