//! The inputs of a job that takes each on its own, and what has become of them. Under `-r` they are
//! found in folders, and run side by side.

use std::{
    collections::HashSet,
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::PathBuf,
};

use anyhow::Result;

use super::side_by_side;
use crate::cli::{
    files::{
        input::{Input, LeftOut, Opener},
        walk::{Ignored, Walk},
    },
    findings::screen::{counted, grouped},
    report::{self, Status},
    sys::{self, FileId},
};

pub(super) struct FileSet {
    pub(super) inputs: Vec<Input>,
    /// How many inputs are worked on at once.
    threads: usize,
    /// `None` without `-r`.
    ignored: Option<Ignored>,
}

impl FileSet {
    /// The files that run side by side share the threads of `opener`. A file that is there twice is
    /// done once if the job `replaces` files, or has several operands under `-r`.
    pub(super) fn new(
        operands: &[Input],
        walk: Option<&Walk>,
        replaces: bool,
        opener: &mut Opener,
    ) -> FileSet {
        let (mut inputs, ignored) = match walk.map(|walk| walk.list(operands)) {
            Some((inputs, ignored)) => (inputs, Some(ignored)),
            None => (operands.to_vec(), None),
        };
        if replaces || walk.is_some() && operands.len() > 1 {
            let mut seen = HashSet::new();
            inputs.retain(|input| Identity::of(input).is_none_or(|identity| seen.insert(identity)));
        }
        if walk.is_none() {
            return FileSet { inputs, threads: 1, ignored };
        }
        let all_threads = sys::usable_threads(opener.threads);
        let threads = all_threads.min(inputs.len()).max(1);
        if inputs.len() > 1 {
            opener.threads = NonZeroUsize::new(all_threads / threads);
        }
        // A shell may have put these into the folder.
        for stream in [sys::duplicate(&io::stdout()), sys::duplicate(&io::stderr())] {
            let metadata = stream.and_then(|stream| stream.metadata());
            opener.own_files.extend(metadata.ok().as_ref().and_then(sys::file_id));
        }
        FileSet { inputs, threads, ignored }
    }

    /// Calls `work` for each input, and gives its result to `take`, in the order of the inputs. One
    /// that fails is reported, and the others still run. A failure of `take` ends the job.
    pub(super) fn for_each<T: Send>(
        &self,
        opener: &Opener,
        work: impl Fn(&Input) -> Result<T> + Sync,
        mut take: impl FnMut(&Input, T) -> Result<()> + Send,
    ) -> Result<Outcomes> {
        let mut outcomes = Outcomes { done: 0, failed: 0, binary: 0, ignored: self.ignored };
        let work = |input: &Input| {
            work(input).map_err(|error| match error.is::<LeftOut>() {
                true => error,
                false => opener
                    .leave_out_if_mostly_binary(input)
                    .err()
                    .filter(|it| it.is::<LeftOut>())
                    .unwrap_or(error),
            })
        };
        side_by_side::in_order(&self.inputs, self.threads, work, |input, result| {
            let error = match result {
                Ok(result) => {
                    outcomes.done += 1;
                    return take(input, result);
                }
                Err(error) => error,
            };
            match error.downcast_ref() {
                Some(LeftOut::OwnFile) => {}
                Some(LeftOut::Binary) => outcomes.binary += 1,
                None => {
                    report::failure(&error);
                    outcomes.failed += 1;
                }
            }
            Ok(())
        })?;
        Ok(outcomes)
    }
}

/// What two names share if replacing one replaces the other.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// This also catches the names that only the file system knows to be one, such as `a` and `A`.
    File(FileId),
    /// Each name of a file with several hard links is replaced on its own.
    Name(PathBuf),
}

impl Identity {
    /// `None` unless it names a regular file.
    fn of(input: &Input) -> Option<Identity> {
        let path = input.path_to_open().ok()??;
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        match sys::file_id(&file).filter(|_| sys::link_count(&file) == 1) {
            Some(id) => Some(Identity::File(id)),
            None => path.canonicalize().ok().map(Identity::Name),
        }
    }
}

/// What has become of the inputs.
pub(super) struct Outcomes {
    pub(super) done: u64,
    failed: u64,
    binary: u64,
    ignored: Option<Ignored>,
}

/// When the last line of `-r` shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShowsCounts {
    OnTerminal,
    /// Elsewhere too, if a file was left out. The keys of `map` may remain in it.
    IfIncomplete,
}

impl Outcomes {
    /// Under `-r`, this says that `count` files are `done`, and what has become of the others.
    pub(super) fn finish(&self, count: u64, done: &str, shows: ShowsCounts) -> Status {
        if let Some(ignored @ Ignored { files, folders, links }) = self.ignored {
            let is_incomplete = self.binary + files + folders + links > 0;
            if io::stderr().is_terminal() || shows == ShowsCounts::IfIncomplete && is_incomplete {
                let [count, failed, binary] = [count, self.failed, self.binary].map(grouped);
                let (ignored, links) = (ignored_count(ignored), link_count(links));
                report::say(format_args!(
                    "{count} {done}, {failed} failed, {ignored}, {binary} binary{links}"
                ));
            }
        }
        if self.failed > 0 { Status::Failure } else { Status::Success }
    }
}

fn ignored_count(Ignored { files, folders, .. }: Ignored) -> String {
    let all = grouped(files + folders);
    match folders {
        0 => format!("{all} ignored"),
        _ => format!("{all} ignored ({})", counted(folders, "folder")),
    }
}

fn link_count(links: u64) -> String {
    if links == 0 { String::new() } else { format!(", {}", counted(links, "symbolic link")) }
}
