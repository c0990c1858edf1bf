//! The plans of a filter, in order.

use std::sync::Arc;

use super::{fence::ChainFences, link::Link, stage::Plan};
use crate::kernels::Backend;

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

    pub(super) fn fences(&self) -> ChainFences {
        let of_plan = |plan: &Arc<dyn Plan>| std::array::from_fn(|byte| plan.fence(byte as u8));
        ChainFences::new(self.plans.iter().map(of_plan).collect())
    }

    /// Whether it costs about as much as copying.
    pub(super) fn is_light(&self) -> bool {
        self.extra_threads() == 0
    }

    pub(super) fn extra_threads(&self) -> usize {
        self.plans.iter().map(|plan| plan.cost().extra_threads()).sum()
    }
}
