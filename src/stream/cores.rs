//! Starting threads on cores of their own.
//!
//! Linux often starts a thread on the core of its parent, and looks for an idle core only when a
//! thread wakes up. Two threads that never sleep may then share one core for a tenth of a second,
//! which is all the time that most runs take.

use std::thread;

/// Runs `work` on each of `jobs` side by side, and the last one on this thread. If the system has
/// no thread to give, a job is dropped, so the others must be able to do its share.
pub(crate) fn run_on_cores<J: Send>(
    jobs: impl IntoIterator<Item = J, IntoIter: DoubleEndedIterator>,
    work: impl Fn(J) + Sync,
) {
    let (mut jobs, work) = (jobs.into_iter(), &work);
    let Some(own_job) = jobs.next_back() else { return };
    thread::scope(|scope| {
        for job in jobs {
            let parent = Core::current();
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                parent.leave();
                work(job);
            });
            // A thread that has been put on this core cannot leave it until it runs.
            thread::yield_now();
        }
        work(own_job);
    });
}

#[derive(Clone, Copy)]
struct Core {
    #[cfg(target_os = "linux")]
    number: usize,
}

impl Core {
    fn current() -> Core {
        Core {
            #[cfg(target_os = "linux")]
            number: rustix::thread::sched_getcpu(),
        }
    }

    /// Moves this thread to another core, if it is on this one and may use another. The system
    /// stays free to move it again.
    fn leave(self) {
        #[cfg(target_os = "linux")]
        {
            use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

            if Core::current().number == self.number
                && self.number < CpuSet::MAX_CPU
                && let Ok(allowed) = sched_getaffinity(None)
            {
                let mut others = allowed;
                others.unset(self.number);
                // The system refuses an empty set.
                if sched_setaffinity(None, &others).is_ok() {
                    let _ = sched_setaffinity(None, &allowed);
                }
            }
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::sync::Mutex;

    use rustix::thread::sched_getaffinity;

    use super::*;

    #[test]
    fn each_job_runs_once_and_may_use_the_cores_of_its_parent() {
        let allowed = sched_getaffinity(None).unwrap();
        let done = Mutex::new(Vec::new());
        run_on_cores(0..4, |job| {
            Core::current().leave();
            assert_eq!(sched_getaffinity(None).unwrap(), allowed);
            done.lock().unwrap().push(job);
        });
        let mut done = done.into_inner().unwrap();
        done.sort_unstable();
        assert_eq!(done, [0, 1, 2, 3]);
    }
}
