//! Running a command on a pseudo-terminal.

use std::{
    fs::File,
    io::Read,
    process::{Child, Stdio},
};

use bstr::ByteSlice;
use rustix::{
    pty::{self, OpenptFlags},
    termios::{Winsize, tcsetwinsize},
};

use crate::support::Dir;

/// A command whose stderr is a pseudo-terminal, and whose stdin is a pipe.
pub struct Session {
    pub child: Child,
    pub terminal: File,
    screen: Vec<u8>,
}

impl Session {
    pub fn start(dir: &Dir, columns: u16, command: &str) -> Session {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let terminal = pty::openpt(flags).unwrap();
        pty::unlockpt(&terminal).unwrap();
        tcsetwinsize(
            &terminal,
            Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 },
        )
        .unwrap();
        let mut command = dir.command(&format!("exec {command}"));
        command.env("TERM", "xterm").stdin(Stdio::piped()).stdout(Stdio::piped());
        let child =
            command.stderr(pty::ioctl_tiocgptpeer(&terminal, flags).unwrap()).spawn().unwrap();
        Session { child, terminal: terminal.into(), screen: Vec::new() }
    }

    pub fn wait_for(&mut self, text: &str) {
        while !self.screen.contains_str(text) {
            let mut byte = [0];
            self.terminal.read_exact(&mut byte).unwrap();
            self.screen.extend(byte);
        }
    }

    /// So that `wait_for` sees only what comes next.
    pub fn forget_screen(&mut self) {
        self.screen.clear();
    }

    /// Ends the input, and gives all that the terminal was sent.
    pub fn finish(mut self) -> String {
        drop(self.child.stdin.take());
        // A terminal that has been closed reads as an error.
        let _ = self.terminal.read_to_end(&mut self.screen);
        self.child.wait().unwrap();
        String::from_utf8(self.screen).unwrap()
    }
}
