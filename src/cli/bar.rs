//! The text of the progress bar.
//!
//! It is made here because `indicatif` links the program to libm, and loading that would add a
//! fifth to every start.

use std::time::Duration;

/// How a run stands.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) done: u64,
    pub(super) total: Option<u64>,
    pub(super) elapsed: Duration,
}

impl State {
    /// One line that is shorter than `columns`, so that it never wraps. A narrow one says less.
    pub(super) fn line(self, columns: usize) -> String {
        let millis = self.elapsed.as_millis().max(1);
        let rate = u64::try_from(u128::from(self.done) * 1000 / millis).unwrap_or(u64::MAX);
        let (done, rate) = (size(self.done), size(rate));
        let width = columns.saturating_sub(1);
        let mut line = match self.total.map(|total| total.max(self.done).max(1)) {
            None => {
                let spinner = ['-', '\\', '|', '/'][(millis / 100 % 4) as usize];
                let long = format!("{spinner} {done}  {rate}/s");
                if long.len() <= width { long } else { format!("{spinner} {done}") }
            }
            Some(total) => {
                let share =
                    |of: usize| (u128::from(self.done) * of as u128 / u128::from(total)) as usize;
                let left = (u128::from(total - self.done) * millis).checked_div(self.done.into());
                let left = left.map_or("?".to_owned(), |left| duration(left.div_ceil(1000)));
                let figures = [
                    format!("{done:>10} of {} {rate:>10}/s {left:>6} left", size(total)),
                    format!("{done:>10} {rate:>10}/s {left:>6} left"),
                ];
                match figures.iter().find(|figures| figures.len() + 11 <= width) {
                    Some(figures) => {
                        let cells = width - figures.len() - 3;
                        format!("[{:cells$}] {figures}", "=".repeat(share(cells)))
                    }
                    None => format!("{:>3}% {left} left", share(100)),
                }
            }
        };
        line.truncate(width);
        line
    }
}

fn size(bytes: u64) -> String {
    match bytes.checked_ilog2().unwrap_or(0) / 10 {
        0 => format!("{bytes} B"),
        power => {
            let tenths = (u128::from(bytes) * 10) >> (10 * power);
            format!("{}.{} {}iB", tenths / 10, tenths % 10, char::from(b" KMGTPE"[power as usize]))
        }
    }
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
        let state = State { done: 3 << 29, total: Some(6 << 30), elapsed: Duration::from_secs(30) };
        assert_eq!(
            state.line(66),
            "[====            ]    1.5 GiB of 6.0 GiB   51.1 MiB/s  1m30s left"
        );
        assert_eq!(state.line(47), "[==      ]    1.5 GiB   51.1 MiB/s  1m30s left");
        assert_eq!(state.line(46), " 25% 1m30s left");
        assert_eq!(State { total: None, ..state }.line(80), "- 1.5 GiB  51.1 MiB/s");
    }

    #[test]
    fn no_state_overflows_the_line() {
        for (done, total) in [(0, Some(0)), (9, Some(1)), (1, Some(u64::MAX)), (u64::MAX, None)] {
            for columns in 1..120 {
                assert!(
                    State { done, total, elapsed: Duration::ZERO }.line(columns).len() < columns
                );
            }
        }
    }
}
