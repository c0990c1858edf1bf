//! Deciding what stops a job, from its command line and from the probe of each input.
//!
//! A *stop* is a reason to think that a command would give a wrong result for an input. Nothing is
//! written for that input, unless `--force` is given.

use std::{
    fmt,
    io::{self, IsTerminal, Read},
    mem,
    path::Path,
};

use super::{converted, replacement::TargetFile};
use crate::{
    Filter,
    cli::{
        packed::packer::Packer,
        sys::{self, FileId},
    },
    encoding::Encoding,
    probe::{
        Content, Format, Probe,
        guess::{Guesser, Reading},
        signature::Container,
    },
    stream::Fence,
};

/// Why a job is stopped. It displays as the reason and the fix.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// A doubt about the command line, which holds whatever the input is.
    Command(String),
    /// The job loses data by design, so a backup is as good as `--force`.
    MeantLoss(&'static str),
    /// The file is the job's own table or key.
    OwnSettings,
    Format(Format),
    /// The sample has a NUL.
    Binary,
    WideWithBom(Encoding),
    WideWithoutBom(Encoding),
    Iso2022Jp,
    Iso2022Kr,
    /// The input is UTF-8, at least in part, and would be read in this encoding.
    ConvertedAlready(Encoding),
    /// The file is surely to be read in this way, and `--invalid` would meet its letters.
    LettersAsInvalid(Reading),
    /// The file surely has this encoding, and a key could match inside one of its characters.
    HalfCharacters(Encoding),
    /// The file is packed in this way, for programs that seek in it.
    Indexed(&'static str),
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) struct Stop {
    pub(crate) cause: Cause,
    pub(crate) applies: Applies,
}

/// When a cause stops a job. Each of these is part of the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Applies {
    Always,
    IfReplaced,
    /// A folder often holds binary files beside its texts, and nobody expects those to change.
    IfReplacedAndChanged,
}

impl Cause {
    pub(super) fn stops(self, applies: Applies) -> Stop {
        Stop { cause: self, applies }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way_past = match (&self.cause, self.applies) {
            (Cause::MeantLoss(_), _) => "a file is replaced only with --backup or --force",
            (_, Applies::Always) => "--force goes on anyway",
            (_, Applies::IfReplaced | Applies::IfReplacedAndChanged) => {
                "--force replaces it anyway"
            }
        };
        write!(f, "{}; {way_past}", self.cause)
    }
}

/// What to do with an input that has this format.
pub(crate) fn fix_for(format: Format) -> &'static str {
    match format.container {
        Some(Container::Compressed | Container::Archive) => "unpack it first",
        None => "leave it out of the files",
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Command(message) => f.write_str(message),
            Cause::MeantLoss(message) => f.write_str(message),
            Cause::OwnSettings => {
                f.write_str("this is the command's own table or key; leave it out of the files")
            }
            Cause::Format(format) => {
                write!(f, "this is {format} data, not text; {}", fix_for(*format))
            }
            Cause::Binary => f.write_str(
                "this holds NUL bytes, as binary data does; \
                 if it is text, delete them in the same command",
            ),
            Cause::WideWithBom(encoding) => {
                let name = encoding.to_string().to_uppercase();
                write!(f, "this is {name}; convert it with `xlat text --to utf-8`")
            }
            Cause::WideWithoutBom(encoding) => write!(
                f,
                "this looks like UTF-{} without a byte order mark; \
                 `xlat text` and `xlat map` read it with --from {encoding}",
                8 * encoding.unit_len()
            ),
            Cause::Iso2022Jp => f.write_str(
                "this looks like ISO-2022-JP; \
                 `xlat text` and `xlat map` read it with --from iso-2022-jp",
            ),
            Cause::Iso2022Kr => f.write_str(
                "this looks like ISO-2022-KR; convert it with `iconv -f ISO-2022-KR -t UTF-8`",
            ),
            Cause::LettersAsInvalid(reading) => write!(
                f,
                "this is {reading}, so the bytes that --invalid would meet are its text; \
                 read it with --from auto"
            ),
            Cause::HalfCharacters(encoding) => write!(
                f,
                "this is {encoding}, where a key could match the second half of a character; \
                 read it with --from {encoding}"
            ),
            Cause::Indexed(kind) => {
                write!(f, "this is {kind}, and packing it again would make its index void")
            }
            Cause::ConvertedAlready(encoding) => {
                write!(
                    f,
                    "text here is valid UTF-8 already, and reading it as {encoding} would garble it; \
                     leave out --from"
                )?;
                match encoding.is_single_byte() && encoding.reads_ascii() {
                    true => write!(f, ", or read only the other bytes with --stray {encoding}"),
                    false => f.write_str(" (--stray is for UTF-8 mixed with a code page)"),
                }
            }
        }
    }
}

/// What a job must look out for.
pub(crate) struct Guard {
    reads: Reads,
    /// The first doubt about the command line.
    doubt: Option<Cause>,
    /// The job's tables and its key.
    pub(crate) settings_files: Vec<FileId>,
    pub(crate) risk: Option<Risk>,
}

/// How a job would damage a file that is in another encoding than it expects.
#[derive(Clone, Copy)]
pub(crate) enum Risk {
    /// It reads in this way, and goes on after invalid bytes.
    PassesInvalid(Reading),
    /// It matches bytes, and none of its keys starts with a higher one than this.
    MatchesBytes { highest_start: u8 },
}

/// UTF-8 with no more different stray bytes than this is what `--invalid` is meant for.
const MAX_JUNK_BYTES: u32 = 2;

impl Risk {
    fn in_file(self, file: impl Read) -> io::Result<Option<Cause>> {
        let guess = Guesser::new().guess_reader(file)?;
        let Some(found) = guess.sure().map(|sure| sure.reading) else { return Ok(None) };
        Ok(match self {
            Risk::PassesInvalid(named) => {
                let is_mere_junk =
                    found.stray.is_none() || guess.seen.strays.count_ones() <= MAX_JUNK_BYTES;
                let page_of = |reading: Reading| Reading::of(reading.legacy_encoding());
                let is_read_well = found.encoding.is_utf8() && is_mere_junk
                    || guess.bom.is_some()
                    || guess.confirms_reading(named)
                    || page_of(named).agrees_with(page_of(found), guess.seen)
                    || named.encoding.is_wide() && found.encoding.is_wide();
                (!is_read_well).then_some(Cause::LettersAsInvalid(found))
            }
            Risk::MatchesBytes { highest_start } => {
                let lowest_second_byte = match found.encoding {
                    Encoding::SHIFT_JIS | Encoding::GBK | Encoding::BIG5 => b'@',
                    Encoding::GB18030 => b'0',
                    _ => return Ok(None),
                };
                (highest_start >= lowest_second_byte)
                    .then_some(Cause::HalfCharacters(found.encoding))
            }
        })
    }
}

/// What a job takes its input for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reads {
    /// `text` and `map`, which decode wide text that has a byte order mark. The encodings are those
    /// of an input that has none, and of its output.
    Text { from: Encoding, to: Encoding },
    /// `text` and `map` under `--from auto`, which has its own stops for what an input is.
    GuessedText { to: Encoding },
    /// `tr --utf8`.
    Utf8,
    /// The codecs, which refuse what they cannot read, and `map --raw`.
    Bytes,
    /// Byte-mode `tr`. Its scripts expect GNU's ways, so unless it replaces a file, it only warns,
    /// and only on a terminal.
    BytesOfTr,
}

impl Guard {
    pub(crate) fn new(reads: Reads) -> Guard {
        Guard { reads, doubt: None, settings_files: Vec::new(), risk: None }
    }

    pub(crate) fn add_doubt(&mut self, doubt: Cause) {
        self.doubt.get_or_insert(doubt);
    }

    /// The job has read its table or its key from `path`.
    pub(crate) fn add_settings_file(&mut self, path: &Path) {
        self.settings_files.extend(path.metadata().ok().as_ref().and_then(sys::file_id));
    }

    /// The encoding that is named for an input with no byte order mark.
    pub(crate) fn named_encoding(&self) -> Encoding {
        match self.reads {
            Reads::Text { from, .. } => from,
            Reads::GuessedText { .. } | Reads::Utf8 | Reads::Bytes | Reads::BytesOfTr => {
                Encoding::UTF_8
            }
        }
    }

    /// Whether it can stop a job that replaces no file.
    pub(crate) fn stops_streams(&self) -> bool {
        matches!(self.reads, Reads::Text { .. } | Reads::GuessedText { .. } | Reads::Utf8)
    }

    /// Whether what would stop a replacement is said where no file is replaced.
    pub(crate) fn warns(&self) -> bool {
        self.reads == Reads::BytesOfTr && io::stderr().is_terminal()
    }

    pub(crate) fn command_stop(&self) -> Option<Stop> {
        let applies = if self.stops_streams() { Applies::Always } else { Applies::IfReplaced };
        Some(self.doubt.clone()?.stops(applies))
    }

    /// The stop for a file that would be replaced, whether or not it is an input.
    pub(crate) fn target_stop(&self, target: &TargetFile) -> Option<Stop> {
        let id = sys::file_id(target.original.as_ref()?)?;
        self.settings_files.contains(&id).then(|| Cause::OwnSettings.stops(Applies::IfReplaced))
    }

    /// The stop for an input that goes through `filter`, judged by the probe alone.
    pub(crate) fn content_stop(&self, probe: Probe, filter: &Filter) -> Option<Stop> {
        let named = self.named_encoding();
        let decodes = matches!(self.reads, Reads::Text { .. });
        let cause = match probe.content {
            _ if matches!(self.reads, Reads::GuessedText { .. }) => return None,
            // Such a filter can be undone.
            Content::Format(_) if only_permutes_bytes(filter) => return None,
            Content::Format(format) => Cause::Format(format),
            Content::Wide(encoding) if probe.bom.is_some() && !decodes => {
                Cause::WideWithBom(encoding)
            }
            Content::Wide(encoding) if probe.bom.is_none() && !named.is_wide() => {
                Cause::WideWithoutBom(encoding)
            }
            Content::Iso2022Jp if named != Encoding::ISO_2022_JP => Cause::Iso2022Jp,
            Content::Iso2022Kr if named != Encoding::ISO_2022_JP => Cause::Iso2022Kr,
            Content::Wide(_)
            | Content::Iso2022Jp
            | Content::Iso2022Kr
            | Content::Ebcdic
            | Content::Binary
            | Content::Text => {
                return None;
            }
        };
        let applies = match cause {
            _ if self.stops_streams() => Applies::Always,
            Cause::Format(_) => Applies::IfReplacedAndChanged,
            _ => Applies::IfReplaced,
        };
        Some(cause.stops(applies))
    }

    /// The stop for an input that starts with `sample`, and that the output of `filter` would
    /// replace. `open` gives the input again.
    pub(crate) fn replacement_stop<R: Read>(
        &self,
        target: &TargetFile,
        open: impl FnOnce() -> io::Result<R>,
        sample: &[u8],
        filter: &Filter,
        has_backup: bool,
    ) -> io::Result<Option<Stop>> {
        let probe = Probe::of(sample, self.named_encoding());
        let stop = self
            .command_stop()
            .filter(|stop| !(has_backup && matches!(stop.cause, Cause::MeantLoss(_))))
            .or_else(|| self.target_stop(target))
            .or_else(|| self.content_stop(probe, filter));
        if stop.is_some() {
            return Ok(stop);
        }
        let named = self.named_encoding();
        if converted::would_garble(open, probe, named)? {
            return Ok(Some(Cause::ConvertedAlready(named).stops(Applies::Always)));
        }

        let is_binary =
            probe.has_nul && !matches!(probe.content, Content::Wide(_)) && !named.is_wide();
        let is_at_risk =
            is_binary && !only_permutes_bytes(filter) && self.keeps_nul(sample, filter);
        Ok(is_at_risk.then(|| Cause::Binary.stops(Applies::IfReplacedAndChanged)))
    }

    /// The stop for a file that would change, by its guess. That takes a second reading.
    pub(crate) fn risk_stop<R: Read>(
        &self,
        open: impl FnOnce() -> io::Result<R>,
    ) -> io::Result<Option<Stop>> {
        let Some(risk) = self.risk else { return Ok(None) };
        Ok(risk.in_file(open()?)?.map(|cause| cause.stops(Applies::IfReplacedAndChanged)))
    }

    /// A job that takes every NUL out is meant for a text that has some.
    fn keeps_nul(&self, sample: &[u8], filter: &Filter) -> bool {
        let mut output = Vec::new();
        // A fault is either where the sample is cut, or one that the job will report.
        let _ = filter.copy(sample, &mut output);
        let unit_len = match self.reads {
            Reads::Text { to, .. } | Reads::GuessedText { to } => to.unit_len(),
            Reads::Utf8 | Reads::Bytes | Reads::BytesOfTr => 1,
        };
        output.chunks(unit_len).any(|unit| unit.iter().all(|&byte| byte == 0))
    }
}

/// Whether `filter` gives each byte one of its own, which can be undone whatever the input is.
///
/// A plan that does not grow, and for which every byte is a fence, is a map from bytes to bytes.
/// Its fences say which.
pub(crate) fn only_permutes_bytes(filter: &Filter) -> bool {
    filter.plans.iter().all(|plan| {
        let mut is_result = [false; 256];
        plan.properties().max_growth == 1
            && (0..=u8::MAX).all(|byte| match plan.fence(byte) {
                Some(Fence::OutputEndsWith(result)) => {
                    !mem::replace(&mut is_result[usize::from(result)], true)
                }
                Some(Fence::OutputEndUnknown) | None => false,
            })
    })
}

/// The stop for a file that would be packed again.
pub(crate) fn index_stop(target: &TargetFile, packer: Option<Packer>) -> io::Result<Option<Stop>> {
    let Some(packer) = packer else { return Ok(None) };
    let index = packer.index_in(&target.path)?;
    Ok(index.map(|kind| Cause::Indexed(kind).stops(Applies::IfReplacedAndChanged)))
}
