//! Where one stream of output goes, and catching an output that the shell has opened on one of the
//! inputs, as in `<f >f`.

use std::{
    fs::File,
    io::{self, Write},
    num::NonZeroUsize,
    path::Path,
};

use anyhow::{Context, Result, bail};

use super::{
    descriptor::{Descriptor, Resolved, resolve},
    input::Input,
    replacement::{Force, Replacement, TargetFile},
};
use crate::cli::{
    packed::{pack::Packing, packer::Packer},
    report,
    sys::{self, FileId, FileKind},
};

pub(crate) enum Destination {
    /// A descriptor, a device or a FIFO.
    Direct {
        descriptor: Descriptor,
        name: String,
    },
    Replace(Box<Replacement>),
}

impl Destination {
    /// Opens `path`, or standard output if there is none.
    pub(crate) fn open(path: Option<&Path>, force: Force) -> Result<Destination> {
        let Some(path) = path else {
            let name = "standard output";
            let file = sys::duplicate(&io::stdout()).context(name)?;
            return Ok(Destination::direct(file, name.to_owned()));
        };
        Destination::open_path(path, force).with_context(|| report::file_name(path))
    }

    fn open_path(path: &Path, force: Force) -> Result<Destination> {
        let name = report::file_name(path);
        Ok(match resolve(path)? {
            Resolved::Descriptor(file) => Destination::direct(file, name),
            Resolved::Special => Destination::direct(File::options().write(true).open(path)?, name),
            Resolved::HeldOpen => {
                Destination::direct(File::options().append(true).open(path)?, name)
            }
            Resolved::File(path) => {
                let target = TargetFile::new_or_existing(path, name)?;
                Destination::Replace(Box::new(Replacement::begin(target, None, force)?))
            }
        })
    }

    fn direct(file: File, name: String) -> Destination {
        Destination::Direct { descriptor: Descriptor::for_output(file), name }
    }

    pub(crate) fn descriptor(&self) -> &Descriptor {
        match self {
            Destination::Direct { descriptor, .. } => descriptor,
            Destination::Replace(replacement) => replacement.descriptor(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Destination::Direct { name, .. } => name,
            Destination::Replace(replacement) => &replacement.target.name,
        }
    }

    pub(crate) fn kind(&self) -> Result<FileKind> {
        sys::kind_of(&self.descriptor().file).with_context(|| self.name().to_owned())
    }

    /// The file that it writes, and the one that it will replace.
    pub(crate) fn file_ids(&self) -> impl Iterator<Item = FileId> {
        let original = match self {
            Destination::Direct { .. } => None,
            Destination::Replace(replacement) => replacement.target.original.clone(),
        };
        let written = self.descriptor().file.metadata().ok();
        [written, original].into_iter().flatten().filter_map(|file| sys::file_id(&file))
    }

    pub(crate) fn write_all(&self, bytes: &[u8]) -> Result<()> {
        self.descriptor().write_all(bytes).map_err(|error| report::write_error(error, self.name()))
    }

    /// Has `write` give all of the output's text, which `packer` packs on up to `threads`.
    pub(crate) fn write_with(
        &self,
        packer: Option<Packer>,
        threads: Option<NonZeroUsize>,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        let failure = |error| report::write_error(error, self.name());
        let mut output = Packing::new(packer, threads, self.descriptor()).map_err(failure)?;
        write(&mut output)?;
        output.finish().map(drop).map_err(failure)
    }

    /// Completes the output. Until this is called, a file that is to be replaced stays as it was.
    pub(crate) fn finish(self) -> Result<()> {
        match self {
            // Some file systems report a failed write only now.
            Destination::Direct { descriptor, name } => {
                sys::close(descriptor.file).map_err(|error| report::write_error(error, &name))
            }
            Destination::Replace(replacement) => replacement.commit(),
        }
    }
}

/// What to do if the output is also an input. Scripts that use `tr` expect GNU's exit statuses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SameFileRule {
    Refuse,
    /// It is refused, except that `<f >f` only draws a warning.
    WarnIfEmptied,
    /// `<f >f` draws a warning, and `<f 1<>f` works. The output must be no longer than the input.
    AllowOverwriting,
    AllowAll,
}

/// Whether the output is also an input, for a run that is not refused.
pub(crate) enum SameFile {
    No,
    /// The input is overwritten as it is read.
    Overwritten,
    /// The shell has emptied it, which has been reported. Nothing is left to do.
    Emptied,
}

impl SameFileRule {
    /// `kind` is that of `output`.
    pub(crate) fn check(
        self,
        inputs: &[Input],
        output: &File,
        kind: &FileKind,
    ) -> Result<SameFile> {
        let Some(metadata) = kind.regular() else { return Ok(SameFile::No) };
        let Some(input) = inputs.iter().find(|input| input.is_same_file(metadata)) else {
            return Ok(SameFile::No);
        };
        if self == SameFileRule::AllowAll {
            return Ok(SameFile::Overwritten);
        }
        let fault = format!("{}: the input is also the output", input.name());
        let fix = "use --in-place to replace a file";
        if sys::appends(output) {
            bail!("{fault}; {fix}");
        }
        // GNU tr reads no files, so only standard input must behave as it does there.
        let rule = if matches!(inputs, [Input::Stdin]) { self } else { SameFileRule::Refuse };
        if metadata.len() == 0 {
            let message = format!("{fault}, and the shell emptied it before xlat started; {fix}");
            if rule == SameFileRule::Refuse {
                bail!(message);
            }
            report::say(message);
            return Ok(SameFile::Emptied);
        }
        if rule != SameFileRule::AllowOverwriting {
            bail!("{fault}; {fix}");
        }
        Ok(SameFile::Overwritten)
    }
}
