//! `--in-place`, which replaces each input by its own result.

use std::{
    fs::File,
    io::{self, BufReader, Write},
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Context, Result};

use super::{
    compare::{Original, OwnTarget, own_target},
    job::Job,
};
use crate::{
    cli::{
        files::{input::Input, replacement::Replacement},
        packed::pack::Packing,
        progress::Progress,
        report::{self, Status},
        sys,
    },
    stream::io::CHUNK,
};

pub(super) fn run(mut job: Job) -> Result<Status> {
    let files = job.file_set();
    let progress = Progress::start(job.settings.progress, &files.inputs);
    let turn_of_linked = Mutex::new(());
    let work = |input: &Input| {
        let mut target = own_target(input)?;
        // To replace one name of a file changes the status of the others, so they take turns.
        let is_linked = target.original.as_ref().is_some_and(|file| sys::link_count(file) > 1);
        let _turn = is_linked.then(|| turn_of_linked.lock());
        if is_linked {
            target = own_target(input)?;
        }
        let (file, original) =
            OwnTarget::open(&job, input, target).with_context(|| input.name())?;
        Ok((file.guessed, replace(&file, original, &job, &progress)?))
    };
    let mut changed = 0;
    let outcomes = files.for_each(&job.opener, work, |input, (guessed, has_changed)| {
        input.announce(guessed);
        changed += u64::from(has_changed);
        Ok(())
    })?;
    drop(progress);
    Ok(outcomes.finish(changed, "changed", job.shows_counts))
}

/// Returns whether its text has changed.
fn replace(
    file: &OwnTarget<'_>,
    original: Original,
    job: &Job,
    progress: &Progress,
) -> Result<bool> {
    const CANNOT_COPY: &str = "cannot copy the part that stays";
    let OwnTarget { target, packer, .. } = file;
    let backup_suffix = job.settings.backup_suffix.as_deref();
    let read_len = AtomicU64::new(0);
    let begin = || -> Result<Recycling<'_>> {
        let replacement = Replacement::begin(target.clone(), backup_suffix, job.settings.force)?;
        let old = File::open(&target.path)?;
        Ok(Recycling { replacement, old, read_len: &read_len, written: 0, freed: 0 })
    };
    let on_progress = |len| {
        read_len.fetch_add(len, Ordering::Relaxed);
        progress.add(len);
    };
    let changed = file.transform(original, &on_progress, |mut original| {
        let mut output = Packing::new(*packer, job.opener.threads, begin()?)?;
        io::copy(&mut original.same_part()?, &mut output).context(CANNOT_COPY)?;
        Ok(output)
    })?;
    let has_changed = changed.is_some();
    let Recycling { replacement, old, .. } = match changed {
        Some(output) => {
            output.finish().map_err(|error| report::write_error(error, &target.name))?
        }
        // The original itself becomes the backup, so even the same bytes need a new file.
        None if backup_suffix.is_some() => {
            let copy = || -> Result<Recycling<'_>> {
                let mut output = begin()?;
                io::copy(
                    &mut BufReader::with_capacity(CHUNK, output.old.try_clone()?),
                    &mut output,
                )
                .context(CANNOT_COPY)?;
                Ok(output)
            };
            copy().with_context(|| target.name.clone())?
        }
        None => return Ok(false),
    };
    // Windows may refuse to replace a file that is open.
    drop(old);
    replacement.commit()?;
    Ok(has_changed)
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
    /// How much of the old file has been read.
    read_len: &'a AtomicU64,
    written: u64,
    freed: u64,
}

impl Write for Recycling<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.replacement.descriptor().write(bytes)?;
        self.written += len as u64;
        let read = self.read_len.load(Ordering::Relaxed);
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
