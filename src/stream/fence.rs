//! The places where a stream may be cut for threads.

use crate::kernels::ByteSet;

/// What is known of a stage's output at a fence. The next stage's fences depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fence {
    /// The output so far ends with this byte, or is empty.
    OutputEndsWith(u8),
    OutputEndUnknown,
}

impl Fence {
    /// For a fence that becomes `output`.
    pub(crate) fn giving(output: &[u8]) -> Fence {
        output.last().map_or(Fence::OutputEndUnknown, |&last| Fence::OutputEndsWith(last))
    }
}

/// The fences of a chain of stages, which are added from the last to the first.
pub(super) struct ChainFences([bool; 256]);

impl ChainFences {
    /// For a chain of no stages, whose input may be cut anywhere.
    pub(super) fn everywhere() -> ChainFences {
        ChainFences([true; 256])
    }

    /// Puts a stage in front. One of its fences is the chain's too if the output then ends in a
    /// fence of the later stages. Before `keypad encode`, whose fence is LF, `tr . '\n'` has two:
    /// the full stop and LF.
    pub(super) fn with_stage_in_front(self, fence: impl Fn(u8) -> Option<Fence>) -> ChainFences {
        let ChainFences(later) = self;
        let is_any_byte_a_fence = !later.contains(&false);
        ChainFences(std::array::from_fn(|byte| match fence(byte as u8) {
            Some(Fence::OutputEndsWith(last)) => later[usize::from(last)],
            Some(Fence::OutputEndUnknown) => is_any_byte_a_fence,
            None => false,
        }))
    }

    pub(super) fn into_set(self) -> ByteSet {
        ByteSet::new(|byte| self.0[usize::from(byte)])
    }
}
