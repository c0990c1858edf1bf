//! The strategies that the engine chooses between, and a way to overrule that choice.
//!
//! Every strategy gives the same output as the plainer code that it stands in for. The tests force
//! each one to show that, and `cargo bench --bench strategies` measures what each one gains.

use std::cell::Cell;

listed_enum! {
    /// A way to do some of the engine's work that is faster for some tables or texts.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Strategy {
        /// The prefilter stops listing a first byte whose characters all stay as they are.
        SkipLeads,
        /// The prefilter skips patterns of three bytes whose characters all stay as they are.
        Patterns,
        /// A kernel replaces the two-byte characters of the two commonest first bytes.
        Rows,
        /// Characters that keep their length are replaced where they stand.
        Overwrite,
        /// A block in which many characters change is decoded, and all of them are looked up.
        Dense,
        /// In such a block, results of one byte each are written by a loop of their own.
        SingleBytes,
        /// In such a block, a kernel replaces the characters of a few ranges. It pays with AVX-512.
        Ranges,
        /// A single key is found by three of its bytes.
        Needle,
        /// Keys are found by the nibbles of five of their bytes.
        Fingerprints,
        /// Many keys are found by a hash of their first bytes.
        Grams,
        /// The candidates at which no key has a length are dropped in a pass of their own.
        DropUnlikely,
        /// The entries of a large dictionary are brought into the cache ahead of their look-ups.
        Prefetch,
        /// A block with many candidates is searched by an automaton.
        Automaton,
        /// Keys that start alike and have many lengths are searched in sorted order.
        NestedKeys,
    }
}

/// When a strategy is used, among the cases that it can handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Where the engine expects it to be faster. This is the default.
    WherePays,
    /// Wherever it can be used.
    Always,
    /// Nowhere.
    Never,
}

thread_local! {
    static FORCED: Cell<Option<(Strategy, Choice)>> = const { Cell::new(None) };
    static RUNS: Cell<usize> = const { Cell::new(0) };
}

impl Strategy {
    /// Runs `work` with this `choice` for the strategy, and returns how often the strategy ran.
    ///
    /// That holds only on this thread. Some strategies are chosen when a filter is compiled, so
    /// `work` should do that too.
    pub fn force(self, choice: Choice, work: impl FnOnce()) -> usize {
        FORCED.set(Some((self, choice)));
        work();
        FORCED.set(None);
        RUNS.take()
    }

    /// Whether to use the strategy, where `pays` is the engine's own verdict.
    #[inline]
    pub(super) fn is_chosen(self, pays: bool) -> bool {
        match FORCED.get() {
            Some((strategy, Choice::Always)) if strategy == self => true,
            Some((strategy, Choice::Never)) if strategy == self => false,
            _ => pays,
        }
    }

    #[inline]
    pub(super) fn note_run(self) {
        if FORCED.get().is_some_and(|(strategy, _)| strategy == self) {
            RUNS.set(RUNS.get() + 1);
        }
    }
}
