//! Catching the mistakes that lose data.

use std::{
    fs::{File, Metadata},
    io::Read,
};

use anyhow::{Result, bail};

use super::{input::Input, job::Manners, replace::Replacement, report, sys};
use crate::text::has_utf16_mark;

/// How a run may go on, with regard to an output that is also an input.
pub(super) enum Overlap {
    None,
    /// It is overwritten as it is read, as with GNU tr.
    Allowed,
    /// The shell has emptied it, which has been reported. The status is GNU tr's, 0.
    Emptied,
}

pub(super) fn check_overlap(
    inputs: &[Input],
    output: &File,
    metadata: &Metadata,
    manners: Manners,
) -> Result<Overlap> {
    let Some(input) = inputs.iter().find(|input| input.is_file(metadata)) else {
        return Ok(Overlap::None);
    };
    let (name, appends, is_stdin) =
        (input.name(), sys::appends(output), matches!(inputs, [Input::Stdin]));
    let fix = "use --in-place to replace a file";
    match manners {
        Manners::Gnu => Ok(Overlap::Allowed),
        _ if metadata.len() == 0 && !appends => {
            let message = format!(
                "{name}: the input is also the output, and the shell emptied it before xlat started; {fix}"
            );
            if manners == Manners::Own || !is_stdin {
                bail!(message);
            }
            report::say(message);
            Ok(Overlap::Emptied)
        }
        Manners::ByteTr if is_stdin && !appends => Ok(Overlap::Allowed),
        _ => bail!("{name}: the input is also the output; {fix}"),
    }
}

/// Refuses to replace one of `inputs` if the job has a `hazard`, or the file is UTF-16.
pub(super) fn check_harm(
    inputs: &[Input],
    replacement: &Replacement,
    hazard: Option<&str>,
    in_place: bool,
) -> Result<()> {
    let original = replacement.original.as_ref();
    if !in_place
        && !original.is_some_and(|original| inputs.iter().any(|input| input.is_file(original)))
    {
        return Ok(());
    }
    let mut start = [0; 2];
    let read = File::open(&replacement.target).and_then(|mut file| file.read_exact(&mut start));
    let is_utf16 = read.is_ok() && has_utf16_mark(&start);
    let utf16 = "the file is UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`";
    let Some(reason) = is_utf16.then_some(utf16).or(hazard) else { return Ok(()) };
    let options = if in_place { "--backup or --force" } else { "--force" };
    bail!(
        "{}: {reason}; since damage is likely, it is replaced only with {options}",
        replacement.name
    )
}
