//! Writing commands that a shell reads back with the same file names.

use std::{
    ffi::OsStr,
    fmt::Write,
    path::{Path, PathBuf},
};

use super::{character, summary::Summary};
use crate::{
    cli::{files::input::Input, packed::packer::Packer},
    fields,
    probe::Opening,
};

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
        Commands { path: path.map(as_operand) }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The format by whose fields `xlat text` takes the input.
    pub(super) fn format(&self, summary: &Summary<'_>) -> Option<fields::Format> {
        let opening =
            if summary.report.is_json { Opening::Json } else { summary.report.probe.opening };
        fields::Format::of(self.path().and_then(fields::Format::by_name), opening)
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
        self.reading(&self.text_of_stdin(options))
    }

    /// The same without an operand.
    pub(super) fn text_of_stdin(&self, options: &[&str]) -> String {
        [&["xlat text"], options, &["-o", &quote(&self.new_path())]].concat().join(" ")
    }

    /// A free name for the output. For `a.csv` it is `a.clean.csv`, or else `a.clean2.csv`, and so
    /// on. For `a.csv.gz` it is `a.clean.csv.gz`.
    fn new_path(&self) -> PathBuf {
        let mut candidates = (1_u64..).map(|number| {
            let clean = if number == 1 { "clean".to_owned() } else { format!("clean{number}") };
            let Some(path) = &self.path else { return PathBuf::from(clean + ".txt") };
            let (inner, of_packer) = without_packer(path);
            let mut new = inner.with_extension(clean);
            for extension in inner.extension().into_iter().chain(of_packer) {
                new.add_extension(extension);
            }
            new
        });
        candidates.find(|path| path.symlink_metadata().is_err()).expect("the numbers are endless")
    }
}

/// Makes the command for all the files of a scan with `-r`.
pub(crate) struct FolderCommand {
    /// The option that converts them to UTF-8.
    conversion: String,
    /// The options and the operands that name them, each ready for a shell.
    selection: Vec<String>,
}

impl FolderCommand {
    pub(crate) fn new(
        conversion: String,
        globs: &[String],
        takes_ignored: bool,
        operands: &[Input],
    ) -> FolderCommand {
        let mut selection = Vec::from_iter(takes_ignored.then(|| "--no-ignore".to_owned()));
        selection.extend(globs.iter().map(|glob| format!("--glob={}", quote(Path::new(glob)))));
        selection.push("--dry-run".to_owned());
        let paths =
            operands.iter().filter_map(Input::path).filter(|path| !path.as_os_str().is_empty());
        selection.extend(paths.map(|path| quote(&as_operand(path))));
        FolderCommand { conversion, selection }
    }

    pub(super) fn dry_run(&self, converts: bool, repairs: &[&str]) -> String {
        let mut words = vec!["xlat text -r"];
        words.extend(converts.then_some(&*self.conversion));
        words.extend(repairs.iter().copied().chain(self.selection.iter().map(String::as_str)));
        words.join(" ")
    }
}

/// A name that starts with a hyphen would be taken for an option.
fn as_operand(path: &Path) -> PathBuf {
    let starts_with_hyphen = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    Path::new(if starts_with_hyphen { "." } else { "" }).join(path)
}

/// `path` without the extension of a packer, and that extension.
fn without_packer(path: &Path) -> (PathBuf, Option<&OsStr>) {
    match Packer::by_name(path) {
        Some(_) => (path.with_extension(""), path.extension()),
        None => (path.to_owned(), None),
    }
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let (inner, _) = without_packer(path);
    inner.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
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
