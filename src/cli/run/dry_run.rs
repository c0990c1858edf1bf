//! `--dry-run` and `--check`, which show where each input would first change.

use std::{
    fmt,
    io::{self, BufRead, Read, Write},
};

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::{
    compare::{Original, OwnTarget, own_target},
    job::{IfChanged, Job, Settings},
};
use crate::{
    cli::{
        files::{
            destination::{Destination, SameFileRule},
            input::Input,
        },
        progress::Progress,
        report::Status,
    },
    stream::{LineRule, Position, keep_last},
    unicode::{display::Escaped, utf8},
};

pub(super) fn run(mut job: Job, if_changed: IfChanged) -> Result<Status> {
    let stdout = Destination::open(None, job.settings.force)?;
    let kind = stdout.kind()?;
    SameFileRule::Refuse.check(&job.inputs, &stdout.descriptor().file, &kind)?;
    let files = job.file_set();
    let progress = Progress::start(job.settings.progress.beside(&kind), &files.inputs);
    let mut changed = 0;
    let work = |input: &Input| {
        let (file, original) =
            OwnTarget::open(&job, input, own_target(input)?).with_context(|| input.name())?;
        Ok((file.guessed, find_difference(&file, original, &job.settings, &progress)?))
    };
    let outcomes = files.for_each(&job.opener, work, |input, (guessed, difference)| {
        let Some(difference) = difference else {
            input.announce(guessed);
            return Ok(());
        };
        changed += 1;
        let name = input.name();
        let reading =
            input.worth_naming(guessed).map(|reading| format!("{name}: read as {reading}\n"));
        stdout.write_all(format!("{}{name}:{difference}", reading.unwrap_or_default()).as_bytes())
    })?;
    drop(progress);
    stdout.finish()?;
    let status = outcomes.finish(changed, "would change", job.shows_counts);
    Ok(if changed > 0 && if_changed == IfChanged::Fail { Status::Failure } else { status })
}

fn find_difference(
    file: &OwnTarget<'_>,
    original: Original,
    settings: &Settings,
    progress: &Progress,
) -> Result<Option<Difference>> {
    let rehearse = || file.target.rehearse(settings.backup_suffix.as_deref(), settings.force);
    let difference = file.transform(original, &|len| progress.add(len), |original| {
        rehearse()?;
        Ok(Difference::in_file(original)?)
    })?;
    if difference.is_none() && settings.backup_suffix.is_some() {
        rehearse().with_context(|| file.target.name.clone())?;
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
    fn in_file(mut original: Original) -> io::Result<Difference> {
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
