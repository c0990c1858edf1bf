//! Showing the bar. The job only adds to a counter, and a thread of its own does the drawing.

use std::{
    env,
    io::{self, IsTerminal},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use terminal_size::terminal_size_of;

use super::bar::State;
use crate::cli::{
    cleanup::{self, Leftovers},
    files::Input,
    sys::{self, FileKind},
};

/// A job that ends sooner gets no bar, unless one is asked for.
const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const DEFAULT_COLUMNS: usize = 80;

/// When to show the bar.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum When {
    #[default]
    Auto,
    Always,
    Never,
}

impl When {
    /// For a job whose output is of this `kind`.
    pub(crate) fn beside(self, kind: &FileKind) -> When {
        match self {
            // The output may be on the screen or in a pager, and a bar must not be drawn over it.
            When::Auto if kind.regular().is_none() => When::Never,
            when => when,
        }
    }
}

/// Counts the bytes of input that are done, and may show them. Dropping it clears the bar.
pub(crate) struct Progress {
    counter: Arc<AtomicU64>,
    drawing: Option<Drawing>,
}

struct Drawing {
    /// Dropping it stops the thread.
    stop: Sender<()>,
    thread: JoinHandle<()>,
}

impl Progress {
    pub(crate) fn start(when: When, inputs: &[Input]) -> Progress {
        let counter = Arc::default();
        let delay = match when {
            When::Always => Duration::ZERO,
            When::Auto if is_terminal_free(inputs) => DELAY,
            When::Auto | When::Never => return Progress { counter, drawing: None },
        };
        let total = inputs.iter().map(Input::remaining).sum();
        // The work matters more than its bar.
        let drawing = Drawing::start(Arc::clone(&counter), total, delay).ok();
        Progress { counter, drawing }
    }

    pub(crate) fn counter(&self) -> &AtomicU64 {
        &self.counter
    }

    pub(crate) fn done(&self) -> u64 {
        self.counter.load(Ordering::Relaxed)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Drawing { stop, thread }) = self.drawing.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

/// Whether stderr is a terminal that can show a bar, and nobody is typing the input on it.
fn is_terminal_free(inputs: &[Input]) -> bool {
    io::stderr().is_terminal()
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
        && !inputs.iter().any(Input::is_terminal)
}

impl Drawing {
    fn start(counter: Arc<AtomicU64>, total: Option<u64>, delay: Duration) -> io::Result<Drawing> {
        // While the bar shows, the thread obeys a signal at its next tick.
        sys::catch_signals()?;
        let (stop, stopped) = mpsc::channel();
        let thread = sys::spawn(move || draw(&counter, total, delay, &stopped))?;
        Ok(Drawing { stop, thread })
    }
}

fn draw(counter: &AtomicU64, total: Option<u64>, delay: Duration, stopped: &Receiver<()>) {
    let start = Instant::now();
    let is_running_after = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    let mut is_running = delay.is_zero() || is_running_after(delay);
    while is_running {
        let done = counter.load(Ordering::Relaxed);
        let state = State { done, total, elapsed: start.elapsed() };
        let line = state.line(columns());
        cleanup::without_signals(|leftovers| leftovers.show_bar(&line));
        is_running = is_running_after(TICK);
    }
    cleanup::without_signals(Leftovers::clear_bar);
}

fn columns() -> usize {
    terminal_size_of(io::stderr()).map_or(DEFAULT_COLUMNS, |(width, _)| width.0.into())
}
