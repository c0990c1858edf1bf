//! The one type that every transformation has. The ways to run it are in the files beside this one.

use std::{fmt, sync::Arc};

use super::{
    chain::{Chain, ChainFences, Link},
    stage::Plan,
};
use crate::kernels::Backend;

/// A transformation, compiled to tables and ready to run on any number of inputs.
///
/// A filter is immutable, cheap to clone, and can be shared between threads. The functions of
/// this crate's modules make one.
///
/// | to transform | use |
/// |---|---|
/// | a slice | [`apply`](Filter::apply) |
/// | a string | [`apply_str`](Filter::apply_str) |
/// | many short slices | [`applier`](Filter::applier) |
/// | all of a reader into a writer | [`copy`](Filter::copy) |
/// | all of a file into a writer, on threads | [`copy_file`](Filter::copy_file) |
/// | what is read | [`reader`](Filter::reader) |
/// | what is written | [`writer`](Filter::writer) |
///
/// ```
/// let filter = xlat::digits::encoder(&"9012345678".parse()?);
/// assert_eq!(filter.apply(b"tel. 020-341")?, b"tel. 919-230");
/// # Ok::<(), xlat::Error>(())
/// ```
#[derive(Clone)]
pub struct Filter {
    /// There is at least one.
    pub(crate) plans: Arc<[Arc<dyn Plan>]>,
    backend: Backend,
}

impl Filter {
    pub(crate) fn new(plan: impl Plan + 'static) -> Filter {
        let plan: Arc<dyn Plan> = Arc::new(plan);
        Filter { plans: [plan].into(), backend: Backend::best() }
    }

    /// There must be at least one of `plans`.
    pub(crate) fn of_plans(plans: &[Arc<dyn Plan>]) -> Filter {
        Filter { plans: plans.into(), backend: Backend::best() }
    }

    /// Runs on `backend` in place of the best one. The output is the same.
    ///
    /// ```
    /// let filter = xlat::keypad::worksheet().with_backend("scalar".parse()?);
    /// assert_eq!(filter.apply(b"23456789 klor")?, b"55#555666777\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Filter {
        Filter { backend, ..self }
    }

    /// The filter that gives this one's output to `next`, as a shell's pipe does. It runs on this
    /// one's back end.
    ///
    /// A fault's position is in the input of the filter that found it. The later filters still get
    /// the output before the fault, and then the end of their input. But a
    /// [digits worksheet](crate::digits::worksheet) is checked whole before anything is written,
    /// so a fault in it, or in a filter before it, leaves no output.
    ///
    /// ```
    /// use xlat::{keypad, tr::Tr};
    ///
    /// let hyphens_to_spaces = Tr::translate("-", " ").compile()?;
    /// let presses = keypad::encoder(&keypad::Key::default(), &keypad::Options::new());
    /// assert_eq!(hyphens_to_spaces.then(presses).apply(b"a-d")?, b"203");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn then(self, next: Filter) -> Filter {
        Filter { plans: self.plans.iter().chain(&*next.plans).cloned().collect(), ..self }
    }

    /// This filter after `first`, if there is one.
    pub(crate) fn after(self, first: Option<Filter>) -> Filter {
        match first {
            Some(first) => first.then(self),
            None => self,
        }
    }

    /// A new link for each plan.
    pub(super) fn links(&self) -> impl Iterator<Item = Link> {
        let link = |plan: &Arc<dyn Plan>| {
            Link::new(Arc::clone(plan).start(), plan.properties(), self.backend)
        };
        self.plans.iter().map(link)
    }

    /// The state for one stream. The filter must have no first pass.
    pub(crate) fn start(&self) -> Chain {
        debug_assert!(!self.has_first_pass());
        Chain::new(self.links())
    }

    /// The index of each plan that is a first pass.
    pub(super) fn first_passes(&self) -> impl Iterator<Item = usize> {
        (0..self.plans.len()).filter(|&index| self.plans[index].properties().is_first_pass)
    }

    pub(crate) fn has_first_pass(&self) -> bool {
        self.first_passes().next().is_some()
    }

    pub(crate) fn with_plan_replaced(&self, index: usize, plan: Arc<dyn Plan>) -> Filter {
        let mut plans = self.plans.to_vec();
        plans[index] = plan;
        Filter { plans: plans.into(), backend: self.backend }
    }

    pub(super) fn fences(&self) -> ChainFences {
        let of_plan = |plan: &Arc<dyn Plan>| std::array::from_fn(|byte| plan.fence(byte as u8));
        ChainFences::new(self.plans.iter().map(of_plan).collect(), self.backend)
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("backend", &self.backend).finish_non_exhaustive()
    }
}
