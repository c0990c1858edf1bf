//! The packers, and knowing one by a file's content or by its name.

use std::{
    fmt,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use crate::probe;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packer {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Packer {
    pub(crate) const ALL: [Packer; 4] = [Packer::Gzip, Packer::Zstd, Packer::Xz, Packer::Bzip2];

    /// The name of its format, and of its program.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Packer::Gzip => "gzip",
            Packer::Zstd => "zstd",
            Packer::Xz => "xz",
            Packer::Bzip2 => "bzip2",
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Packer::Gzip => "gz",
            Packer::Zstd => "zst",
            Packer::Xz => "xz",
            Packer::Bzip2 => "bz2",
        }
    }

    pub(crate) fn by_content(start: &[u8]) -> Option<Packer> {
        let format = probe::packed_format(start)?;
        Packer::ALL.into_iter().find(|packer| packer.name() == format.name)
    }

    pub(crate) fn by_name(path: &Path) -> Option<Packer> {
        let extension = path.extension()?;
        Packer::ALL.into_iter().find(|packer| extension.eq_ignore_ascii_case(packer.extension()))
    }

    /// What a file of this packer has that lets programs seek in it, and that packing it again
    /// would lose.
    pub(crate) fn index_in(self, path: &Path) -> io::Result<Option<&'static str>> {
        const GZIP_EXTRA_FLAG: u8 = 4;
        const SEEK_TABLE_MAGIC: u32 = 0x8F92_EAB1;
        let bytes_at = |place| -> io::Result<[u8; 4]> {
            let (mut file, mut bytes) = (File::open(path)?, [0; 4]);
            file.seek(place)?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        Ok(match self {
            Packer::Gzip => {
                let [.., flags] = bytes_at(SeekFrom::Start(0))?;
                (flags & GZIP_EXTRA_FLAG != 0).then_some("gzip with an extra field, as BGZF has")
            }
            Packer::Zstd => {
                let magic = u32::from_le_bytes(bytes_at(SeekFrom::End(-4))?);
                (magic == SEEK_TABLE_MAGIC).then_some("zstd with a seek table")
            }
            Packer::Xz | Packer::Bzip2 => None,
        })
    }
}

impl fmt::Display for Packer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
