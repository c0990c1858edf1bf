//! Signal dispositions.

use std::{
    ffi::c_int,
    io, mem, process, ptr,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
use signal_hook::{flag, iterator::Signals, low_level::emulate_default_handler};

/// The signal that has come, or 0. The handler itself sets it.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A filter should end silently when its reader has gone, whatever the runtime or the parent set.
pub(crate) fn die_on_closed_pipe() {
    set_disposition(SIGPIPE, Disposition::Default);
}

/// Makes a file size limit a write error like any other, and not a core dump.
pub(crate) fn fail_on_size_limit() {
    set_disposition(SIGXFSZ, Disposition::Ignore);
}

/// Has a thread call `react` when a signal asks the program to end. A signal that the parent
/// ignores, as `nohup` does, stays ignored.
pub(crate) fn watch_signals(react: fn()) -> io::Result<()> {
    let watched: Vec<c_int> =
        [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)).collect();
    for &signal in &watched {
        flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
    }
    let mut signals = Signals::new(watched)?;
    thread::Builder::new().spawn(move || {
        // One may have come before `signals` was there to hear it.
        react();
        for _ in signals.forever() {
            react();
        }
    })?;
    Ok(())
}

/// If a watched signal has come, runs `tidy_up` and dies of that signal.
pub(crate) fn die_if_signalled(tidy_up: impl FnOnce()) {
    let signal = CAUGHT.load(Ordering::SeqCst) as c_int;
    if signal != 0 {
        tidy_up();
        let _ = emulate_default_handler(signal);
        process::exit(128 + signal);
    }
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
