//! How many threads a source is shared between.

use std::{num::NonZeroUsize, thread};

use super::{buffer::CHUNK, spare::has_room_for_threads};
use crate::stream::pipeline::Pipeline;

/// For a job that costs no more than copying. One thread reads while the other writes.
pub(super) const COPYING_THREADS: usize = 2;

const MAX_DEFAULT_THREADS: usize = 8;

const MAX_THREADS: usize = 16;

/// On all threads together. A stage has up to a quarter of a MiB of buffers, and all of them share
/// one memory limit.
const MAX_STAGES: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Threads {
    /// `None` leaves it to the cost of the job and the number of cores.
    pub(crate) count: Option<NonZeroUsize>,
    /// Whether the input or the output is a pipe.
    pub(crate) has_pipe: bool,
    pub(crate) sizes: Sizes,
}

/// In bytes. Tests make them small, so that a short input has many parts.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// Below this, starting a thread costs more than it saves.
    pub(crate) min_input: u64,
    /// The most of one part.
    pub(crate) part: usize,
}

impl Threads {
    pub(crate) fn at_most(count: Option<NonZeroUsize>) -> Threads {
        Threads { count, has_pipe: false, sizes: Sizes { min_input: 8 * 1024 * 1024, part: CHUNK } }
    }

    /// Counting the cores reads several files, so this waits until the input has proved long.
    pub(super) fn count_for(self, pipeline: &Pipeline) -> usize {
        let wanted = self.count.map_or_else(
            || self.default_count(pipeline, thread::available_parallelism().map_or(1, usize::from)),
            |count| count.get().min(MAX_THREADS),
        );
        let most = wanted.min(MAX_STAGES / pipeline.plans.len());
        (2..=most).rfind(|count| has_room_for_threads(count - 1)).unwrap_or(1)
    }

    fn default_count(self, pipeline: &Pipeline, cores: usize) -> usize {
        // The system copies through a pipe on one thread at a time, and that is most of a light job.
        if self.has_pipe && pipeline.is_light() {
            return 1;
        }
        (COPYING_THREADS + pipeline.extra_threads()).min(MAX_DEFAULT_THREADS).min(cores)
    }
}

#[cfg(test)]
mod tests {
    use super::Threads;
    use crate::{
        Filter,
        map::Table,
        text::{Step, Text},
        tr::Tr,
    };

    /// For a file and for a pipe.
    fn default_counts(filter: &Filter, cores: usize) -> [usize; 2] {
        [false, true].map(|has_pipe| {
            Threads { has_pipe, ..Threads::at_most(None) }.default_count(&filter.pipeline, cores)
        })
    }

    #[test]
    fn the_default_follows_the_cost_and_the_cores() {
        let light = Tr::translate("a-z", "A-Z").compile().unwrap();
        let medium = Text::new().step(Step::Lower).compile().unwrap();
        let mut table = Table::new();
        for number in 0..1000 {
            table.insert(format!("key{number}"), "value").unwrap();
        }
        let heavy = table.compile();
        assert_eq!(default_counts(&light, 64), [2, 1]);
        assert_eq!(default_counts(&medium, 64), [4, 4]);
        assert_eq!(default_counts(&heavy, 64), [8, 8]);
        assert_eq!(default_counts(&heavy.clone().then(medium), 64), [8, 8]);
        assert_eq!(default_counts(&heavy, 3), [3, 3]);
        assert_eq!(default_counts(&heavy, 1), [1, 1]);
    }
}
