//! Working on several items at once, and taking their results in order.

use std::{
    collections::VecDeque,
    sync::{
        Condvar, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::{Error, Result};

use crate::stream::cores::run_on_cores;

/// While one item takes long, the threads go no further ahead of it than this. So the results that
/// wait for their turn need little memory.
const MAX_AHEAD: usize = 128;

/// The results that have not been taken.
struct Queue<R, Take> {
    /// The index of the item that is next in order, and so of the first result.
    first: usize,
    results: VecDeque<Option<R>>,
    take: Take,
    error: Option<Error>,
    waiting_threads: usize,
}

/// Calls `work` for each item, on up to `threads` threads, of which this is one. `take` gets the
/// results in the order of the items. Once it has failed, no more work is started.
pub(super) fn in_order<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    take: impl FnMut(&T, R) -> Result<()> + Send,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let queue = Queue { first: 0, results: VecDeque::new(), take, error: None, waiting_threads: 0 };
    let (queue, has_moved) = (Mutex::new(queue), Condvar::new());
    let work_on_items = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && index < items.len()
        {
            let result = work(&items[index]);
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            queue.put(items, index, result);
            // To wake none would still take a system call.
            if queue.waiting_threads > 0 {
                has_moved.notify_all();
            }
            while queue.error.is_none() && index >= queue.first + MAX_AHEAD {
                queue.waiting_threads += 1;
                queue = has_moved.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.waiting_threads -= 1;
            }
            if queue.error.is_some() {
                break;
            }
        }
    };
    run_on_cores(0..threads, |_| work_on_items());
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).error.map_or(Ok(()), Err)
}

impl<R, Take> Queue<R, Take> {
    /// Takes each result whose turn has come.
    fn put<T>(&mut self, items: &[T], index: usize, result: R)
    where
        Take: FnMut(&T, R) -> Result<()>,
    {
        let place = index - self.first;
        self.results.resize_with(self.results.len().max(place + 1), || None);
        self.results[place] = Some(result);
        while self.error.is_none()
            && let Some(result) = self.results.pop_front_if(|result| result.is_some()).flatten()
        {
            self.error = (self.take)(&items[self.first], result).err();
            self.first += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use anyhow::ensure;

    use super::*;

    #[test]
    fn results_come_in_order_and_work_waits_for_a_slow_item() {
        let items = Vec::from_iter(0..10 * MAX_AHEAD);
        let (done, mut taken) = (AtomicUsize::new(0), Vec::new());
        let work = |&item: &usize| {
            while item == 0 && done.load(Ordering::SeqCst) < MAX_AHEAD {
                thread::yield_now();
            }
            done.fetch_add(1, Ordering::SeqCst);
            2 * item
        };
        let take = |&item: &usize, result| {
            assert!(done.load(Ordering::SeqCst) <= item + MAX_AHEAD + 4);
            taken.push(result);
            Ok(())
        };
        in_order(&items, 4, work, take).unwrap();
        assert!(taken.into_iter().eq(items.iter().map(|item| 2 * item)));
    }

    #[test]
    fn a_failure_to_take_ends_the_work() {
        let (items, done) = (Vec::from_iter(0..10 * MAX_AHEAD), AtomicUsize::new(0));
        let work = |_: &usize| _ = done.fetch_add(1, Ordering::SeqCst);
        let take = |&item: &usize, ()| {
            ensure!(item < 5, "item {item}");
            Ok(())
        };
        assert_eq!(in_order(&items, 3, work, take).unwrap_err().to_string(), "item 5");
        assert!(done.into_inner() < 2 * MAX_AHEAD);
    }
}
