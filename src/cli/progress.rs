//! The progress bar. The loop only adds to a counter; a thread of its own does the drawing.

use std::{
    io::{self, IsTerminal},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use terminal_size::terminal_size_of;

use super::{args::When, bar::State, cleanup, input::Input};

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// Dropping it clears the bar.
pub(super) struct Progress(Option<Shown>);

struct Shown {
    counter: Arc<AtomicU64>,
    stop: Sender<()>,
    thread: JoinHandle<()>,
}

impl Progress {
    pub(super) fn start(when: When, writes_file: bool, inputs: &[Input]) -> Progress {
        // A bar must not be drawn over a pager, or over what someone is typing.
        let suits = || {
            writes_file
                && io::stderr().is_terminal()
                && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
                && !inputs.iter().any(Input::is_terminal)
        };
        let delay = match when {
            When::Always => Duration::ZERO,
            When::Auto if suits() => DELAY,
            When::Auto | When::Never => return Progress(None),
        };
        // An input that is missing will add nothing.
        let len =
            inputs.iter().filter(|input| input.metadata().is_ok()).map(Input::remaining).sum();
        // The work matters more than its bar.
        Progress(Shown::start(len, delay).ok())
    }

    pub(super) fn counter(&self) -> Option<&AtomicU64> {
        self.0.as_ref().map(|shown| &*shown.counter)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Shown { stop, thread, .. }) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

impl Shown {
    fn start(total: Option<u64>, delay: Duration) -> io::Result<Shown> {
        cleanup::watch_signals()?;
        let (counter, (stop, stopped)) = (Arc::new(AtomicU64::new(0)), mpsc::channel());
        let thread = thread::Builder::new().spawn({
            let counter = Arc::clone(&counter);
            move || draw(&counter, total, delay, &stopped)
        })?;
        Ok(Shown { counter, stop, thread })
    }
}

fn draw(counter: &AtomicU64, total: Option<u64>, delay: Duration, stopped: &Receiver<()>) {
    let start = Instant::now();
    let goes_on = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    let mut is_running = delay.is_zero() || goes_on(delay);
    while is_running {
        let state =
            State { done: counter.load(Ordering::Relaxed), total, elapsed: start.elapsed() };
        let columns = terminal_size_of(io::stderr()).map_or(80, |(width, _)| width.0.into());
        cleanup::without_signals(|leftovers| leftovers.show_bar(&state.line(columns)));
        is_running = goes_on(TICK);
    }
    cleanup::without_signals(|leftovers| leftovers.show_bar(""));
}
