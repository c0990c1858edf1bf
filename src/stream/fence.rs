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

/// For each byte, whether it is a fence of one stage.
pub(super) type StageFences = [Option<Fence>; 256];

/// The input bytes after which no stage of a chain holds anything.
pub(super) struct ChainFences {
    set: ByteSet,
    stages: Vec<StageFences>,
}

impl ChainFences {
    /// A fence of a stage is the chain's too if the output then ends in a fence of the later
    /// stages. Before `keypad decode`, `tr . '\n'` adds the full stop to the fences.
    pub(super) fn new(stages: Vec<StageFences>) -> ChainFences {
        let mut of_later_stages = [true; 256];
        for stage in stages.iter().rev() {
            let is_any_byte_a_fence = !of_later_stages.contains(&false);
            of_later_stages = stage.map(|fence| match fence {
                Some(Fence::OutputEndsWith(last)) => of_later_stages[usize::from(last)],
                Some(Fence::OutputEndUnknown) => is_any_byte_a_fence,
                None => false,
            });
        }
        ChainFences { set: ByteSet::new(|byte| of_later_stages[usize::from(byte)]), stages }
    }

    pub(super) fn contains(&self, byte: u8) -> bool {
        self.set.contains(byte)
    }

    /// The offset just after the first fence in `bytes`.
    pub(super) fn after_first(&self, bytes: &[u8]) -> Option<usize> {
        bytes.iter().position(|&byte| self.contains(byte)).map(|fence| fence + 1)
    }

    /// The offset just after the last fence in `bytes`.
    pub(super) fn after_last(&self, bytes: &[u8]) -> Option<usize> {
        bytes.iter().rposition(|&byte| self.contains(byte)).map(|fence| fence + 1)
    }

    /// The last byte that each stage gets when the chain gets `fence`, as far as that is known.
    pub(super) fn last_inputs(&self, fence: u8) -> impl Iterator<Item = u8> {
        let outputs = self.stages.iter().scan(fence, |byte, stage| {
            let Fence::OutputEndsWith(last) = stage[usize::from(*byte)]? else { return None };
            *byte = last;
            Some(last)
        });
        std::iter::once(fence).chain(outputs)
    }
}
