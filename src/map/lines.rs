//! The line of each pair of a file, in about a byte.

/// In a step, this byte says that the next one adds to it.
const GOES_ON: u8 = u8::MAX;

/// Rising numbers, kept as the step from each to the next. Only a message ever reads one.
#[derive(Clone, Default)]
pub(super) struct Lines {
    steps: Vec<u8>,
    last: u32,
}

impl Lines {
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
    pub(super) fn get(&self, index: usize) -> u32 {
        let steps = self.steps.split_inclusive(|&byte| byte != GOES_ON);
        steps.take(index + 1).flatten().map(|&byte| u32::from(byte)).sum()
    }
}
