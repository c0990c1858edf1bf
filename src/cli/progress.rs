//! The progress bar. The job only adds to a counter, and a thread of its own does the drawing.
//!
//! The bar is drawn here because `indicatif` links the program to libm, and loading that would add
//! a fifth to every start.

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

use super::{
    cleanup::{self, Leftovers},
    files::input::Input,
    sys::{self, FileKind},
};

/// A job that ends sooner gets no bar, unless one is asked for.
const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const DEFAULT_COLUMNS: usize = 80;

/// When to show the bar.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum When {
    #[default]
    Auto,
    Always,
    Never,
}

impl When {
    /// When to show the bar for a job whose output is of this `kind`.
    pub(super) fn beside(self, kind: &FileKind) -> When {
        match self {
            // The output may be on the screen or in a pager, and a bar must not be drawn over it.
            When::Auto if kind.regular().is_none() => When::Never,
            when => when,
        }
    }
}

/// Counts the bytes of input that are done, and may show them. Dropping it clears the bar.
pub(super) struct Progress {
    counter: Arc<AtomicU64>,
    drawing: Option<Drawing>,
}

struct Drawing {
    /// Dropping it stops the thread.
    stop: Sender<()>,
    thread: JoinHandle<()>,
}

impl Progress {
    pub(super) fn start(when: When, inputs: &[Input]) -> Progress {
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

    pub(super) fn add(&self, len: u64) {
        self.counter.fetch_add(len, Ordering::Relaxed);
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
        let state = Snapshot { done, total, elapsed: start.elapsed() };
        let line = state.line(columns());
        cleanup::without_signals(|leftovers| leftovers.show_bar(&line));
        is_running = is_running_after(TICK);
    }
    cleanup::without_signals(Leftovers::clear_bar);
}

fn columns() -> usize {
    terminal_size_of(io::stderr()).map_or(DEFAULT_COLUMNS, |(width, _)| width.0.into())
}

/// How far a job has come, in bytes of input.
#[derive(Clone, Copy)]
struct Snapshot {
    done: u64,
    total: Option<u64>,
    elapsed: Duration,
}

/// A bar of fewer cells says less than a percentage.
const MIN_CELLS: usize = 8;

impl Snapshot {
    /// One line that is shorter than `columns`, so that it never wraps. A narrow one says less.
    fn line(self, columns: usize) -> String {
        let width = columns.saturating_sub(1);
        let mut line = match self.total {
            // A file may have grown since it was measured.
            Some(total) => self.bar(total.max(self.done).max(1), width),
            None => self.spinner(width),
        };
        line.truncate(width);
        line
    }

    fn spinner(self, width: usize) -> String {
        const FRAMES: [char; 4] = ['-', '\\', '|', '/'];
        let frame = FRAMES[(self.millis() / 100 % 4) as usize];
        let short = format!("{frame} {}", size(self.done));
        let long = format!("{short}  {}/s", size(self.bytes_per_second()));
        if long.len() <= width { long } else { short }
    }

    fn bar(self, total: u64, width: usize) -> String {
        let done = size(self.done);
        let rate = size(self.bytes_per_second());
        let left = self.seconds_left(total).map_or("?".to_owned(), duration);
        let long = format!("{done:>10} of {} {rate:>10}/s {left:>6} left", size(total));
        let short = format!("{done:>10} {rate:>10}/s {left:>6} left");
        for figures in [long, short] {
            let cells = width.saturating_sub("[] ".len() + figures.len());
            if cells >= MIN_CELLS {
                let filled = "=".repeat(self.share_of(cells, total));
                return format!("[{filled:cells$}] {figures}");
            }
        }
        format!("{:>3}% {left} left", self.share_of(100, total))
    }

    /// The part of `whole` that stands for the work done.
    fn share_of(self, whole: usize, total: u64) -> usize {
        (u128::from(self.done) * whole as u128 / u128::from(total)) as usize
    }

    fn bytes_per_second(self) -> u64 {
        u64::try_from(u128::from(self.done) * 1000 / self.millis()).unwrap_or(u64::MAX)
    }

    /// `None` until some work is done.
    fn seconds_left(self, total: u64) -> Option<u128> {
        let bytes_left = u128::from(total - self.done);
        let millis_left = (bytes_left * self.millis()).checked_div(self.done.into())?;
        Some(millis_left.div_ceil(1000))
    }

    /// The time elapsed, and never zero.
    fn millis(self) -> u128 {
        self.elapsed.as_millis().max(1)
    }
}

fn size(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = bytes.checked_ilog(1024).unwrap_or(0);
    let unit = UNITS[power as usize];
    if power == 0 {
        return format!("{bytes} {unit}");
    }
    let tenths = u128::from(bytes) * 10 / 1024_u128.pow(power);
    format!("{}.{} {unit}", tenths / 10, tenths % 10)
}

fn duration(seconds: u128) -> String {
    match seconds {
        0..60 => format!("{seconds}s"),
        60..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        _ => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_width_gets_what_fits() {
        let state =
            Snapshot { done: 3 << 29, total: Some(6 << 30), elapsed: Duration::from_secs(30) };
        assert_eq!(
            state.line(66),
            "[====            ]    1.5 GiB of 6.0 GiB   51.1 MiB/s  1m30s left"
        );
        assert_eq!(state.line(47), "[==      ]    1.5 GiB   51.1 MiB/s  1m30s left");
        assert_eq!(state.line(46), " 25% 1m30s left");
        assert_eq!(Snapshot { total: None, ..state }.line(80), "- 1.5 GiB  51.1 MiB/s");
    }

    #[test]
    fn no_state_overflows_the_line() {
        for (done, total) in [(0, Some(0)), (9, Some(1)), (1, Some(u64::MAX)), (u64::MAX, None)] {
            for columns in 1..120 {
                assert!(
                    Snapshot { done, total, elapsed: Duration::ZERO }.line(columns).len() < columns
                );
            }
        }
    }
}
