//! Finding the files in folders, as `-r` does.
//!
//! All are listed before the first is read. So the walk never meets a backup or a temporary file of
//! the job, and the size of the work is known. The `ignore` crate judges each name. Its own walker
//! is not used, since that does not tell what it leaves out, and names may remain there.

use std::{
    env,
    ffi::{OsStr, OsString},
    fs::{self, FileType},
    io,
    path::{Path, PathBuf},
};

use anyhow::Result;
use ignore::{
    IncrementalIgnore, Match, WalkBuilder,
    overrides::{Override, OverrideBuilder},
};

use super::input::Input;
use crate::{cli::report, unicode::display::Escaped};

/// The folders of version control. `.git` is a file in a submodule or a worktree.
const VERSION_CONTROL: [&str; 7] = [".bzr", ".git", ".hg", ".jj", ".pijul", ".svn", "_darcs"];

/// Which files of a folder to take.
pub(crate) struct Walk {
    globs: Override,
    obeys_ignore_files: bool,
    /// The job makes its backups with this.
    pub(crate) backup_suffix: Option<OsString>,
}

/// What a walk has left out although it may hold text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ignored {
    /// By an ignore file, or as a backup.
    pub(crate) files: u64,
    /// What is in those is not counted.
    pub(crate) folders: u64,
    pub(crate) links: u64,
}

impl Walk {
    pub(crate) fn new(globs: &[String], obeys_ignore_files: bool) -> Result<Walk> {
        let invalid = |error: ignore::Error| {
            report::usage(format!("--glob: {}", Escaped(error.to_string().as_bytes())))
        };
        let mut builder = OverrideBuilder::new(env::current_dir().unwrap_or_default());
        for glob in globs {
            builder.add(glob).map_err(invalid)?;
        }
        Ok(Walk {
            globs: builder.build().map_err(invalid)?,
            obeys_ignore_files,
            backup_suffix: None,
        })
    }

    /// Puts its files in the place of each folder, and sorts all by their paths. An operand that is
    /// no folder is taken whatever it is. The empty path is the current folder.
    pub(crate) fn list(&self, operands: &[Input]) -> (Vec<Input>, Ignored) {
        let mut walker = Walker { walk: self, inputs: Vec::new(), ignored: Ignored::default() };
        for operand in operands {
            match operand {
                Input::Folder(root) => walker.add_tree(root),
                other => walker.inputs.push(other.clone()),
            }
        }
        if operands.len() > 1 {
            walker.inputs.sort_by(|a, b| a.path().cmp(&b.path()));
        }
        (walker.inputs, walker.ignored)
    }

    /// The rules of `.gitignore` and `.ignore`, in and above `root`. Those of a user's own
    /// configuration do not count, so that a check has the same result on every machine.
    fn ignore_rules(&self, root: &Path) -> Option<IncrementalIgnore> {
        let root = or_current(root).canonicalize().ok().filter(|_| self.obeys_ignore_files)?;
        // In a repository, git reads no `.gitignore` above it, and the crate knows that only so.
        let is_in_repository = root.ancestors().any(|folder| folder.join(".git").exists());
        let mut builder = WalkBuilder::new(root);
        builder.hidden(false).git_global(false).git_exclude(false).require_git(is_in_repository);
        builder.build_matchers().pop()
    }
}

fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

struct Walker<'a> {
    walk: &'a Walk,
    inputs: Vec<Input>,
    ignored: Ignored,
}

impl Walker<'_> {
    fn add_tree(&mut self, root: &Path) {
        let mut rules = self.walk.ignore_rules(root);
        // The paths below `root` that are still to come, with the next one last.
        let mut pending = Vec::new();
        self.open_folder(root.to_owned(), Path::new(""), &mut pending);
        while let Some((below_root, kind)) = pending.pop() {
            let path = root.join(&below_root);
            let is_ignored = match self.walk.globs.matched(&path, kind.is_dir()) {
                Match::Ignore(_) => continue,
                Match::Whitelist(_) => false,
                Match::None => rules.as_mut().is_some_and(|it| is_ignored(it, &below_root, kind)),
            };
            if kind.is_dir() && is_ignored {
                self.ignored.folders += 1;
            } else if kind.is_dir() {
                self.open_folder(path, &below_root, &mut pending);
            } else if is_ignored || self.is_backup(&path) {
                self.ignored.files += 1;
            } else if kind.is_symlink() {
                self.ignored.links += 1;
            } else if kind.is_file() {
                self.inputs.push(Input::Found(path));
            }
        }
    }

    fn open_folder(
        &mut self,
        path: PathBuf,
        below_root: &Path,
        pending: &mut Vec<(PathBuf, FileType)>,
    ) {
        match entries_of(or_current(&path)) {
            Ok(entries) if !below_root.as_os_str().is_empty() && is_history(&path, &entries) => {}
            Ok(entries) => {
                let own = entries
                    .iter()
                    .rev()
                    .filter(|(name, _)| !VERSION_CONTROL.iter().any(|it| name == it));
                pending.extend(own.map(|(name, kind)| (below_root.join(name), *kind)));
            }
            Err(error) => {
                let path = or_current(&path).to_owned();
                self.inputs.push(Input::Refused(path, report::os_reason(&error)));
            }
        }
    }

    fn is_backup(&self, path: &Path) -> bool {
        let has = |suffix: &OsString| {
            path.as_os_str().as_encoded_bytes().ends_with(suffix.as_encoded_bytes())
        };
        self.walk.backup_suffix.as_ref().is_some_and(has)
    }
}

fn is_ignored(rules: &mut IncrementalIgnore, below_root: &Path, kind: FileType) -> bool {
    let (verdict, bad_rules) = rules.matched_with_errors(below_root, kind.is_dir());
    if let Some(error) = bad_rules {
        error.to_string().lines().for_each(|line| report::warn(Escaped(line.as_bytes())));
    }
    verdict.is_ignore()
}

/// They are sorted by name.
fn entries_of(folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    let name_and_kind = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?));
    let mut entries =
        fs::read_dir(folder)?.map(|entry| name_and_kind(entry?)).collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(entries)
}

/// Whether it belongs to version control though its name does not prove that: a bare repository of
/// git, or a folder of CVS.
fn is_history(folder: &Path, entries: &[(OsString, FileType)]) -> bool {
    let has =
        |wanted: &str| entries.binary_search_by_key(&OsStr::new(wanted), |(name, _)| name).is_ok();
    ["HEAD", "objects", "refs"].into_iter().all(has) || folder.ends_with("CVS") && has("Entries")
}
