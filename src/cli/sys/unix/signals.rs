//! Signal dispositions.

use std::{
    ffi::c_int,
    io, mem, process, ptr,
    sync::{
        Arc, LazyLock, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

use libc::{
    SIG_DFL, SIG_IGN, SIGALRM, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ,
};
use signal_hook::{flag, iterator::Signals, low_level::emulate_default_handler};

use crate::cli::sys::spawn::spawn;

/// The signal that has come, or 0. The handler itself sets it.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Whether the handler ends the program too.
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// A filter should end silently when its reader has gone, whatever the runtime or the parent set.
pub(crate) fn die_on_closed_pipe() {
    set_disposition(SIGPIPE, Disposition::Default);
}

/// Makes a file size limit a write error like any other, and not a core dump.
pub(crate) fn fail_on_size_limit() {
    set_disposition(SIGXFSZ, Disposition::Ignore);
}

/// The first process of a container is spared each signal that it does not catch.
fn is_first_process() -> bool {
    process::id() == 1
}

/// Catches signals in the first process of a container. Otherwise `docker stop` and Ctrl-C would do
/// nothing to it.
pub(crate) fn end_on_signals_as_first_process() {
    if is_first_process() {
        // The work can be done without it.
        let _ = catch_signals();
    }
}

/// The signals that ask the program to end. One that the parent ignores, as `nohup` does, stays
/// ignored.
fn ending_signals() -> Vec<c_int> {
    let mut signals = vec![SIGINT, SIGTERM, SIGHUP];
    if is_first_process() {
        signals.extend([SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2]);
    }
    signals.retain(|&signal| !is_ignored(signal));
    signals
}

/// Installs the handlers, so that the signals that end the program can be deferred.
pub(crate) fn catch_signals() -> io::Result<()> {
    // Another thread waits here until the handlers are in place.
    static IS_CATCHING: Mutex<bool> = Mutex::new(false);
    let mut is_catching = IS_CATCHING.lock().unwrap_or_else(PoisonError::into_inner);
    if mem::replace(&mut *is_catching, true) {
        return Ok(());
    }
    for signal in ending_signals() {
        // A handler does these in order.
        flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
        let ends_at_once = Arc::clone(&ENDS_AT_ONCE);
        if is_first_process() {
            flag::register_conditional_shutdown(signal, status_after(signal), ends_at_once)?;
        } else {
            flag::register_conditional_default(signal, ends_at_once)?;
        }
    }
    Ok(())
}

/// A signal that is deferred does nothing until [`die_if_signalled`] is called.
pub(crate) fn defer_signals(defers: bool) {
    ENDS_AT_ONCE.store(!defers, Ordering::SeqCst);
}

/// Has a thread call `react` when a signal asks the program to end.
pub(crate) fn watch_signals(react: fn()) -> io::Result<()> {
    let mut signals = Signals::new(ending_signals())?;
    spawn(move || signals.forever().for_each(|_| react()))?;
    Ok(())
}

pub(crate) fn is_signalled() -> bool {
    CAUGHT.load(Ordering::SeqCst) != 0
}

/// If a signal has been deferred, runs `tidy_up` and dies of that signal.
pub(crate) fn die_if_signalled(tidy_up: impl FnOnce()) {
    let signal = CAUGHT.load(Ordering::SeqCst) as c_int;
    if signal != 0 {
        tidy_up();
        if !is_first_process() {
            let _ = emulate_default_handler(signal);
        }
        process::exit(status_after(signal));
    }
}

/// What a shell gives for a process that `signal` has killed.
fn status_after(signal: c_int) -> c_int {
    128 + signal
}

enum Disposition {
    Default,
    Ignore,
}

#[expect(unsafe_code)]
fn set_disposition(signal: c_int, disposition: Disposition) {
    let handler = match disposition {
        Disposition::Default => SIG_DFL,
        Disposition::Ignore => SIG_IGN,
    };
    // SAFETY: neither disposition runs any code in this process.
    unsafe { libc::signal(signal, handler) };
}

#[expect(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == SIG_IGN
    }
}
