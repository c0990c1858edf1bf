//! Command lines that a shell reads back with the same file names.

use std::{
    ffi::OsString,
    fmt::Write,
    path::{Path, PathBuf},
};

use super::character;
use crate::cli::files::Input;

/// Makes the commands for one input.
pub(super) struct Commands {
    /// `None` for an input that a later command cannot open by its name.
    path: Option<PathBuf>,
}

impl Commands {
    pub(super) fn for_input(input: &Input) -> Commands {
        let names_descriptor = |path: &Path| {
            ["/dev/fd", "/dev/stdin", "/proc"].iter().any(|folder| path.starts_with(folder))
        };
        let path = input.path().filter(|path| path.is_file() && !names_descriptor(path));
        // Such a name would be taken for an option.
        let starts_with_hyphen =
            |path: &Path| path.as_os_str().as_encoded_bytes().starts_with(b"-");
        let start = |path| if starts_with_hyphen(path) { Path::new(".") } else { Path::new("") };
        Commands { path: path.map(|path| start(path).join(path)) }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether the commands must be given the input again.
    pub(super) fn read_stdin(&self) -> bool {
        self.path.is_none()
    }

    /// `program` with the input as its operand.
    pub(super) fn reading(&self, program: &str) -> String {
        match &self.path {
            Some(path) => format!("{program} {}", quote(path)),
            None => program.to_owned(),
        }
    }

    /// `xlat text` with `options`, into a file that does not exist yet.
    pub(super) fn text(&self, options: &[&str]) -> String {
        let output = quote(&self.new_path());
        self.reading(&[&["xlat text"], options, &["-o", &output]].concat().join(" "))
    }

    /// For `a.csv` it is `a.clean.csv`, or else `a.clean2.csv`, and so on.
    fn new_path(&self) -> PathBuf {
        let mut candidates = (1_u64..).map(|number| {
            let clean = if number == 1 { "clean".to_owned() } else { format!("clean{number}") };
            let Some(path) = &self.path else { return PathBuf::from(clean + ".txt") };
            let mut extension = OsString::from(clean);
            if let Some(old) = path.extension() {
                extension.push(".");
                extension.push(old);
            }
            path.with_extension(extension)
        });
        candidates.find(|path| path.symlink_metadata().is_err()).expect("the numbers are endless")
    }
}

/// One word for a POSIX shell, in which nothing can act on the terminal.
fn quote(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-+,:@".contains(c);
    let can_be_seen = |c: char| c == ' ' || character::is_visible(c);
    match str::from_utf8(bytes) {
        Ok(name) if name.chars().all(is_plain) => name.to_owned(),
        Ok(name) if name.chars().all(can_be_seen) => format!("'{}'", name.replace('\'', r"'\''")),
        _ => {
            let mut escaped = String::new();
            for &byte in bytes {
                match char::from(byte) {
                    character if is_plain(character) => escaped.push(character),
                    _ => write!(escaped, "\\{byte:03o}").expect("a string takes any text"),
                }
            }
            format!("$'{escaped}'")
        }
    }
}
