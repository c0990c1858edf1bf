//! The jobs that take each input on its own: `--in-place` replaces it, and `--dry-run` shows where
//! it would first change.

use std::{
    collections::HashSet,
    fmt,
    fs::File,
    io::{self, BufRead, Read, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::{
    compare::{Original, OwnTarget},
    job::{IfChanged, Job, Settings},
};
use crate::{
    cli::{
        files::{
            destination::{Destination, SameFileRule},
            input::Input,
            replacement::{Replacement, TargetFile},
        },
        progress::Progress,
        report::{self, Status},
        sys::{self, FileId},
    },
    stream::{LineRule, Position, keep_last},
    unicode::{display::Escaped, utf8},
};

/// Calls `handle` for each input, but once for a file that is named twice. One that fails is
/// reported, and the others still run. `handle` gives the file that has taken its place, if any.
fn for_each_file(
    job: &Job,
    mut handle: impl FnMut(OwnTarget<'_>) -> Result<Option<FileId>>,
) -> Status {
    let mut seen = HashSet::new();
    let mut handle_once = |input: &Input| {
        let Some(path) = input.path() else {
            bail!("--in-place needs files, not standard input, and so do --dry-run and --check");
        };
        let target = TargetFile::existing(path).with_context(|| input.name())?;
        let identity = Identity::of(&target).with_context(|| input.name())?;
        if seen.insert(identity.clone()) {
            let file = OwnTarget::open(job, input, target).with_context(|| input.name())?;
            if let Some(new_file) = handle(file)? {
                // The system may give the old file's number to another.
                seen.remove(&identity);
                seen.insert(Identity::File(new_file));
            }
        }
        Ok(())
    };
    let mut status = Status::Success;
    for input in &job.inputs {
        if let Err(error) = handle_once(input) {
            status = report::failure(&error);
        }
    }
    status
}

/// What two operands share if replacing one replaces the other.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    /// This also catches the names that only the file system knows to be one, such as `a` and `A`.
    File(FileId),
    /// Each name of a file with several hard links is replaced on its own.
    Name(PathBuf),
}

impl Identity {
    fn of(target: &TargetFile) -> io::Result<Identity> {
        let with_one_name = target.original.as_ref().filter(|file| sys::link_count(file) == 1);
        match with_one_name.and_then(sys::file_id) {
            Some(id) => Ok(Identity::File(id)),
            None => target.path.canonicalize().map(Identity::Name),
        }
    }
}

pub(super) fn run(job: &Job) -> Status {
    let progress = Progress::start(job.settings.progress, &job.inputs);
    for_each_file(job, |file| replace(file, &job.settings, &progress))
}

/// Gives the new file, if there is one.
fn replace(
    mut file: OwnTarget<'_>,
    settings: &Settings,
    progress: &Progress,
) -> Result<Option<FileId>> {
    let backup_suffix = settings.backup_suffix.as_deref();
    file.guessed.inspect(|&reading| report::announce(&file.target.name, reading));
    let done_before = progress.done();
    let begin = |target: &TargetFile, original: &mut Original| {
        let replacement = Replacement::begin(target.clone(), backup_suffix, settings.force)?;
        let old = original.file().try_clone()?;
        let mut output = Recycling::new(replacement, old, progress, done_before);
        io::copy(&mut original.same_part()?, &mut output)
            .context("cannot copy the part that stays")?;
        Ok(output)
    };
    let output = match file.transform(progress, begin)? {
        Some(output) => output,
        // The original itself becomes the backup, so even the same content needs a new file.
        None if backup_suffix.is_some() => {
            begin(&file.target, &mut file.original).with_context(|| file.target.name.clone())?
        }
        None => return Ok(None),
    };
    // Windows may refuse to replace a file that is open.
    drop(file);
    let replacement = output.into_replacement();
    let new_file = replacement.descriptor().file.metadata().ok();
    replacement.commit()?;
    Ok(new_file.as_ref().and_then(sys::file_id))
}

/// Pages are freed once this many bytes can be.
const STEP: u64 = 8 * 1024 * 1024;

/// Frees a file's old content from the page cache while its new content is written. Otherwise the
/// cache would hold both. That pushes other files out of it, and in a virtual machine fresh pages
/// can cost more than the disk does.
///
/// It frees as much of the old file as has been written of the new, but none that is still to be
/// read.
struct Recycling<'a> {
    replacement: Replacement,
    old: File,
    progress: &'a Progress,
    /// What `progress` had counted before the old file was read.
    done_before: u64,
    written: u64,
    freed: u64,
}

impl<'a> Recycling<'a> {
    fn new(
        replacement: Replacement,
        old: File,
        progress: &'a Progress,
        done_before: u64,
    ) -> Recycling<'a> {
        Recycling { replacement, old, progress, done_before, written: 0, freed: 0 }
    }

    fn into_replacement(self) -> Replacement {
        self.replacement
    }
}

impl Write for Recycling<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.replacement.descriptor().write(bytes)?;
        self.written += len as u64;
        let read = self.progress.done() - self.done_before;
        let end = self.written.min(read) / STEP * STEP;
        if end > self.freed {
            sys::free_cached_pages(&self.old, self.freed..end);
            self.freed = end;
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn dry_run(job: &Job, if_changed: IfChanged) -> Result<Status> {
    let stdout = Destination::open(None, job.settings.force)?;
    let kind = stdout.kind()?;
    SameFileRule::Refuse.check(&job.inputs, &stdout.descriptor().file, &kind)?;
    let progress = Progress::start(job.settings.progress.beside(&kind), &job.inputs);
    let mut would_change = false;
    let status = for_each_file(job, |mut file| {
        if let Some(difference) = find_difference(&mut file, &job.settings, &progress)? {
            would_change = true;
            let name = &file.target.name;
            let reading = file.guessed.map(|reading| format!("{name}: read as {reading}\n"));
            let text = format!("{}{name}:{difference}", reading.unwrap_or_default());
            stdout.write_all(text.as_bytes())?;
        } else if let Some(reading) = file.guessed {
            report::announce(&file.target.name, reading);
        }
        Ok(None)
    });
    stdout.finish()?;
    Ok(if would_change && if_changed == IfChanged::Fail { Status::Failure } else { status })
}

fn find_difference(
    file: &mut OwnTarget<'_>,
    settings: &Settings,
    progress: &Progress,
) -> Result<Option<Difference>> {
    let backup_suffix = settings.backup_suffix.as_deref();
    let force = settings.force;
    let difference = file.transform(progress, |target, original| {
        target.rehearse(backup_suffix, force)?;
        Ok(Difference::in_file(original)?)
    })?;
    if difference.is_none() && backup_suffix.is_some() {
        file.target.rehearse(backup_suffix, force).with_context(|| file.target.name.clone())?;
    }
    Ok(difference)
}

/// The most bytes of the line that are shown before the place, and from it on.
const SHOWN_BEFORE: usize = 40;
const SHOWN_AFTER: usize = 60;

/// The first place at which a file and its result differ. The result from that place on is written
/// to it. It displays as `LINE:COLUMN`, and then the two lines.
struct Difference {
    position: Position,
    /// The end of what the two lines have in common.
    common: Vec<u8>,
    /// What follows that in each. One byte more than is shown tells that the line goes on.
    old: Vec<u8>,
    new: Vec<u8>,
}

impl Difference {
    /// `original` has been compared up to the place.
    fn in_file(original: &mut Original) -> io::Result<Difference> {
        let mut old = Vec::new();
        original.rest().take(SHOWN_AFTER as u64 + 1).read_to_end(&mut old)?;
        let mut position = Position::start_of(0);
        let mut common = Vec::new();
        let mut same_part = original.same_part()?;
        while let bytes @ [_, ..] = same_part.fill_buf()? {
            position = position.advanced_by(Position::after(bytes, LineRule::Lf));
            let in_line = (position.column - 1).min(SHOWN_BEFORE as u64);
            keep_last(&mut common, bytes, in_line as usize);
            let len = bytes.len();
            same_part.consume(len);
        }
        Ok(Difference { position, common, old, new: Vec::new() })
    }

    /// The line that goes on with `rest`. Its LF shows only if a line end is what differs.
    fn show(&self, rest: &[u8]) -> String {
        let shows_line_end = self.old.starts_with(b"\n") || self.new.starts_with(b"\n");
        let line_end = rest.find_byte(b'\n');
        let is_cut_before = self.position.column - 1 > self.common.len() as u64;
        let is_cut_after = line_end.is_none() && rest.len() > SHOWN_AFTER;
        let len = match line_end {
            Some(at) => at + usize::from(shows_line_end),
            None => rest.len().min(SHOWN_AFTER),
        };
        let line = [&self.common, &rest[..len]].concat();
        let mut line = &line[..];
        if is_cut_before {
            let cut = line.iter().take(utf8::MAX_CUT_LEN);
            line = &line[cut.take_while(|&&byte| utf8::is_continuation(byte)).count()..];
        }
        if is_cut_after {
            line = &line[..line.len() - utf8::cut_char_len(line)];
        }
        let dots = |is_cut| if is_cut { "..." } else { "" };
        // A backslash is doubled, so that a tab does not look like the `\t` that it becomes.
        let text = line.replace(r"\", r"\\");
        format!("{}{}{}", dots(is_cut_before), Escaped(&text), dots(is_cut_after))
    }
}

impl Write for Difference {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = SHOWN_AFTER + 1 - self.new.len();
        self.new.extend(bytes.iter().take(room));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:{}", self.position.line, self.position.column)?;
        writeln!(f, "- {}", self.show(&self.old))?;
        writeln!(f, "+ {}", self.show(&self.new))
    }
}
