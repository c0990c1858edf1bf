//! The program's entry point.
//!
//! Scripts run `tr` in loops, so start-up counts. With glibc, two things that Rust does by default
//! add over a third to a short run, and are left out.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

#[global_allocator]
static ALLOCATOR: xlat::cli::ExitingAllocator = xlat::cli::ExitingAllocator;

#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
#[expect(unsafe_code)]
mod glibc {
    use std::ffi::{c_char, c_int};

    // The unwinder is linked in, and not loaded from libgcc_s.
    #[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
    unsafe extern "C" {}

    /// Skips the Rust runtime, which parses `/proc/self/maps` to report stack overflows. glibc
    /// gives std the arguments by itself, and `cli::main` sees to closed standard streams.
    // SAFETY: under `no_main`, nothing else defines this symbol.
    #[unsafe(no_mangle)]
    extern "C" fn main(_: c_int, _: *const *const c_char) -> c_int {
        xlat::cli::main().into()
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    xlat::cli::main().into()
}
