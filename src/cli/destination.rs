//! What a name given for the output stands for.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{args::OutputArgs, descriptor::Descriptor, replace::Replacement, report, sys};

pub(super) enum Destination {
    /// A descriptor, a device or a FIFO.
    Direct {
        descriptor: Descriptor,
        name: String,
    },
    Replace(Box<Replacement>),
}

impl Destination {
    pub(super) fn open(args: &OutputArgs) -> Result<Destination> {
        let direct = |file, name| Destination::Direct { descriptor: Descriptor::new(file), name };
        let Some(path) = args.output.as_deref().filter(|path| path.as_os_str() != "-") else {
            let name = "standard output";
            return Ok(direct(sys::duplicate(&io::stdout()).context(name)?, name.to_owned()));
        };
        let name = report::name(path);
        let open = || -> Result<Destination> {
            Ok(match resolve(path)? {
                Resolved::Descriptor(file) => direct(file, name.clone()),
                Resolved::Special => direct(File::options().write(true).open(path)?, name.clone()),
                Resolved::File(target) => {
                    Destination::Replace(Box::new(Replacement::begin(target, name.clone(), args)?))
                }
            })
        };
        open().with_context(|| name.clone())
    }

    pub(super) fn descriptor(&self) -> &Descriptor {
        match self {
            Destination::Direct { descriptor, .. } => descriptor,
            Destination::Replace(replacement) => replacement.descriptor(),
        }
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Destination::Direct { name, .. } => name,
            Destination::Replace(replacement) => &replacement.name,
        }
    }

    /// Without this, a file that was to be replaced stays as it was.
    pub(super) fn finish(self) -> Result<()> {
        match self {
            Destination::Direct { .. } => Ok(()),
            Destination::Replace(replacement) => replacement.commit(),
        }
    }
}

pub(super) fn in_place(path: &Path, args: &OutputArgs) -> Result<Replacement> {
    path.metadata()?;
    match resolve(path)? {
        Resolved::File(target) => Replacement::begin(target, report::name(path), args),
        Resolved::Descriptor(_) | Resolved::Special => bail!("--in-place needs a regular file"),
    }
}

enum Resolved {
    Descriptor(File),
    Special,
    /// A regular file or a free name, which is no symbolic link.
    File(PathBuf),
}

/// Follows links one at a time: the last may dangle, and any may name a descriptor.
fn resolve(path: &Path) -> Result<Resolved> {
    // The system's own walk comes first, since it refuses loops and links that it must not follow.
    let is_special = match path.metadata() {
        Ok(metadata) => !metadata.is_file(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => false,
        Err(error) => return Err(error.into()),
    };
    let mut path = path.to_owned();
    for _ in 0..64 {
        if let Some(file) = sys::named_descriptor(&path) {
            return Ok(Resolved::Descriptor(file?));
        }
        match fs::read_link(&path) {
            Ok(target) => path.set_file_name(target),
            Err(_) if is_special => return Ok(Resolved::Special),
            Err(_) => {
                let ends_path = |name: &std::ffi::OsStr| {
                    path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
                };
                ensure!(path.file_name().is_some_and(ends_path), "this is not the name of a file");
                return Ok(Resolved::File(path));
            }
        }
    }
    bail!("too many levels of symbolic links")
}
