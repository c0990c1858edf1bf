//! The options for whole folders, which `scan`, `text` and `map` share.

use anyhow::Result;
use clap::Args;

use crate::cli::files::walk::Walk;

#[derive(Args)]
pub(super) struct FolderArgs {
    /// Take the text files in folders [default: .]
    #[arg(short, long)]
    recursive: bool,
    /// With -r, take only the names that match, or with a leading !, leave them out
    #[arg(long, value_name = "GLOB", requires = "recursive", hide_short_help = true)]
    pub(super) glob: Vec<String>,
    /// With -r, also take what .gitignore and .ignore name
    #[arg(long, requires = "recursive", hide_short_help = true)]
    pub(super) no_ignore: bool,
}

impl FolderArgs {
    /// `None` without `-r`.
    pub(super) fn walk(&self) -> Result<Option<Walk>> {
        self.recursive.then(|| Walk::new(&self.glob, !self.no_ignore)).transpose()
    }
}
