//! Running and timing whole processes.

use std::{
    env,
    fs::File,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

const ROUNDS: usize = 5;

/// A command line, and the back end to force.
#[derive(Clone)]
pub struct Program {
    words: Vec<String>,
    backend: Option<&'static str>,
}

impl Program {
    pub fn new(words: &[&str]) -> Program {
        Program { words: words.iter().map(|&word| word.to_owned()).collect(), backend: None }
    }

    pub fn xlat(args: &[&str]) -> Program {
        Program::new(&[env!("CARGO_BIN_EXE_xlat")]).args(args)
    }

    pub fn gnu_tr(args: &[&str]) -> Program {
        Program::new(&["tr"]).args(args)
    }

    /// `None` unless `UU_TR` names it.
    pub fn uutils_tr(args: &[&str]) -> Option<Program> {
        Some(Program::new(&[&env::var("UU_TR").ok()?]).args(args))
    }

    pub fn name(&self) -> &str {
        &self.words[0]
    }

    pub fn args(mut self, args: &[&str]) -> Program {
        self.words.extend(Program::new(args).words);
        self
    }

    /// Forces AVX2, where the CPU has it.
    pub fn on_avx2(self) -> Program {
        Program { backend: "avx2".parse::<xlat::Backend>().ok().map(|_| "avx2"), ..self }
    }

    /// Runs under `wrapper`.
    pub fn under(self, wrapper: &[&str]) -> Program {
        Program { words: [Program::new(wrapper).words, self.words].concat(), ..self }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        // Cargo's library path would slow the start of every program down.
        command.args(&self.words[1..]).env("LC_ALL", "C").env_remove("LD_LIBRARY_PATH");
        command.envs(self.backend.map(|backend| ("XLAT_SIMD", backend)));
        command
    }

    pub fn output(&self, input: &Path) -> Vec<u8> {
        let mut command = self.command();
        command.stdin(File::open(input).unwrap()).stderr(Stdio::inherit());
        let output = command.output().unwrap_or_else(|error| panic!("{:?}: {error}", self.words));
        assert!(output.status.success(), "{:?}: {}", self.words, output.status);
        output.stdout
    }

    pub fn version(self) -> String {
        let output = self.args(&["--version"]).output(Path::new("/dev/null"));
        let text = String::from_utf8_lossy(&output);
        text.lines().find(|line| !line.is_empty()).unwrap_or_default().to_owned()
    }

    /// The peak resident memory in MiB, reading `input` through a pipe. GNU time measures it,
    /// because a child of this process would be charged with this one's memory.
    pub fn peak_memory(self, input: &Path) -> f64 {
        let script = r#"cat | command time -f %M "$@" 2>&1 >/dev/null"#;
        let report = self.under(&["sh", "-c", script, "sh"]).output(input);
        String::from_utf8_lossy(&report).trim().parse::<f64>().unwrap() / 1024.0
    }

    pub fn time(&self, input: &Path) -> Duration {
        let mut command = self.command();
        command.stdin(File::open(input).unwrap()).stdout(Stdio::null());
        let start = Instant::now();
        assert!(command.status().unwrap().success(), "{:?}", self.words);
        start.elapsed()
    }
}

/// The best time of each of `programs` in seconds. They take turns, so noise falls on all alike.
pub fn race(programs: &[Program], input: &Path) -> Vec<f64> {
    race_for(ROUNDS, programs, input)
}

pub fn race_for(rounds: usize, programs: &[Program], input: &Path) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; programs.len()];
    for _ in 0..rounds {
        for (best, program) in best.iter_mut().zip(programs) {
            *best = best.min(program.time(input).as_secs_f64());
        }
    }
    best
}

/// In GB/s, for `times` in seconds that `len` bytes took.
pub fn speeds_of(times: &[f64], len: usize) -> Vec<f64> {
    times.iter().map(|time| len as f64 / time / 1e9).collect()
}
