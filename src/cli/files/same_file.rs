//! Catching an output that the shell has opened on one of the inputs, as in `<f >f`.

use std::fs::File;

use anyhow::{Result, bail};

use super::input::Input;
use crate::cli::{
    report,
    sys::{self, FileKind},
};

/// What to do if the output is also an input. Scripts that use `tr` expect GNU's exit statuses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SameFileRule {
    Refuse,
    /// As `Refuse`, but `<f >f` is only a warning.
    WarnIfEmptied,
    /// As `WarnIfEmptied`, and `<f 1<>f` works. The output must be no longer than the input.
    AllowOverwriting,
    AllowAll,
}

/// Whether the output is also an input, for a run that is not refused.
pub(crate) enum SameFile {
    No,
    /// It is overwritten as it is read.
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
        // GNU tr reads no files, so only standard input needs its ways.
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
