//! A scratch directory to run the program in, and ways to wait for a running one.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use assert_cmd::assert::{Assert, OutputAssertExt};
use bstr::ByteSlice;
use tempfile::TempDir;

pub use crate::needs::has;

/// The program. `XLAT_TEST_BINARY` names a copy, for a user who cannot reach the build.
pub fn xlat() -> String {
    std::env::var("XLAT_TEST_BINARY").unwrap_or(env!("CARGO_BIN_EXE_xlat").to_owned())
}

pub struct Dir(TempDir);

impl Dir {
    pub fn new() -> Dir {
        Dir(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Dir {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// The names here, sorted, with a space between.
    pub fn listing(&self) -> String {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names.join(" ")
    }

    /// Asserts all the names here, and the content of each.
    #[track_caller]
    pub fn holds(&self, files: &[(&str, &str)]) {
        assert_eq!(self.listing(), files.iter().map(|file| file.0).collect::<Vec<_>>().join(" "));
        for (name, content) in files {
            assert!(fs::read(self.path(name)).unwrap() == content.as_bytes(), "{name} is wrong");
        }
    }

    /// A shell command that runs here, with the program on its path.
    pub fn command(&self, script: &str) -> Command {
        let bin = Path::new(&xlat()).parent().unwrap().display().to_string();
        let mut command = Command::new("sh");
        command.env("PATH", format!("{bin}:{}", std::env::var("PATH").unwrap()));
        command.args(["-c", script]).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    pub fn sh(&self, script: &str) -> Assert {
        self.command(script).output().unwrap().assert().append_context("script", script.to_owned())
    }

    /// The output of a script that must succeed.
    #[track_caller]
    pub fn stdout(&self, script: &str) -> String {
        String::from_utf8(self.sh(script).success().get_output().stdout.clone()).unwrap()
    }

    /// Starts one command, with pipes for all three streams.
    pub fn spawn(&self, command: &str) -> Child {
        let mut command = self.command(&format!("exec {command}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }
}

pub trait Expect: Sized {
    /// Succeeded in silence, with this output.
    fn prints(self, stdout: impl AsRef<[u8]>);
    /// Has this on stderr.
    fn says(self, part: &str) -> Self;
    /// Exited with `code`, and has this on stderr.
    fn fails(self, code: i32, part: &str) -> Self;
}

impl Expect for Assert {
    #[track_caller]
    fn prints(self, stdout: impl AsRef<[u8]>) {
        self.success().stderr("").stdout(stdout.as_ref().to_vec());
    }

    #[track_caller]
    fn says(self, part: &str) -> Assert {
        assert!(self.get_output().stderr.contains_str(part), "{part:?} is not in\n{self}");
        self
    }

    #[track_caller]
    fn fails(self, code: i32, part: &str) -> Assert {
        self.code(code).says(part)
    }
}

/// This only keeps a broken test from hanging.
const TIME_OUT: Duration = Duration::from_secs(60);

/// Waits for exactly `expected` on the child's stdout.
#[track_caller]
pub fn expect_output(child: &mut Child, expected: &str) {
    let mut stdout = child.stdout.take().unwrap();
    let mut bytes = vec![0; expected.len()];
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(stdout.read_exact(&mut bytes).map(|()| (stdout, bytes))));
    let Ok(read) = receiver.recv_timeout(TIME_OUT) else {
        child.kill().unwrap();
        panic!("{expected:?} did not come");
    };
    let (stdout, bytes) = read.unwrap();
    child.stdout = Some(stdout);
    assert_eq!(bytes.as_bstr(), expected);
}

#[track_caller]
pub fn wait_until(mut is_reached: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIME_OUT;
    while !is_reached() {
        assert!(Instant::now() < deadline, "the state was not reached");
        thread::yield_now();
    }
}

/// The word after `label` in one of the child's files in `/proc`.
pub fn proc_field(child: &Child, file: &str, label: &str) -> String {
    let text = fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap();
    text.split_whitespace().skip_while(|&word| word != label).nth(1).unwrap().to_owned()
}

/// Whether `program --version` says `maker`, as [`has`] reports it.
#[track_caller]
pub fn is_installed(program: &str, maker: &str) -> bool {
    let version = Command::new(program).arg("--version").output();
    let found = version.is_ok_and(|version| version.stdout.contains_str(maker));
    has(&format!("{program} from {maker}"), found)
}
