//! Telling the sets of `tr` from its files.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
};

use anyhow::{Result, bail, ensure};

use super::{
    called_as::CalledAs,
    tr::{Operation, TrArgs},
};
use crate::unicode::display::Quoted;

pub(crate) struct Operands<'a> {
    /// One or two, as the operation takes.
    pub(crate) sets: &'a [OsString],
    pub(crate) files: &'a [OsString],
}

/// How many sets an operation takes.
struct SetCount {
    fewest: usize,
    most: usize,
    in_words: &'static str,
}

impl SetCount {
    fn of(operation: Operation) -> SetCount {
        let (fewest, most, in_words) = match operation {
            Operation::Translate => (2, 2, "translating takes two sets"),
            Operation::Delete => (1, 1, "-d takes one set"),
            Operation::Squeeze => (1, 2, "-s takes one set, or two to translate first"),
            Operation::DeleteAndSqueeze => (2, 2, "-ds takes a set to delete and a set to squeeze"),
        };
        SetCount { fewest, most, in_words }
    }

    fn check(&self, sets: &[OsString]) -> Result<()> {
        let takes = self.in_words;
        ensure!(sets.len() >= self.fewest, "SET{} is missing; {takes}", sets.len() + 1);
        if let Some(extra) = sets.get(self.most) {
            bail!("{} is one operand too many; {takes}", quoted(extra));
        }
        Ok(())
    }
}

impl<'a> Operands<'a> {
    pub(crate) fn of(args: &'a TrArgs, called_as: CalledAs) -> Result<Operands<'a>> {
        let operands = &args.gnu.operands[..];
        let count = SetCount::of(args.operation());
        if called_as == CalledAs::Tr {
            count.check(operands)?;
            return Ok(Operands { sets: operands, files: &[] });
        }
        let separator = separator_index(args, &count);
        let (sets, files) = match separator {
            Some(index) => (&operands[..index], &operands[index + 1..]),
            None => operands.split_at(count.most.min(operands.len())),
        };
        count.check(sets)?;
        if separator.is_none() {
            check_no_file_is_a_set(args, sets)?;
        }
        if let Some(option) = files.iter().find(|file| looks_like_option(file)) {
            bail!("there is no file {}; options go before the sets", quoted(option));
        }
        Ok(Operands { sets, files })
    }
}

/// Where `--` stands between the sets and the files. In `tr a --` it is SET2, as for GNU tr.
fn separator_index(args: &TrArgs, count: &SetCount) -> Option<usize> {
    let operands = &args.gnu.operands;
    let is_gnu_command = operands.len() == 2 && count.most == 2 && !args.output.names_output();
    if is_gnu_command {
        return None;
    }
    (1..operands.len()).find(|&index| operands[index] == "--")
}

/// With a set left out, a file's name would be taken for it, and the wrong data be written.
fn check_no_file_is_a_set(args: &TrArgs, sets: &[OsString]) -> Result<()> {
    ensure!(
        !args.output.is_in_place(),
        "--in-place needs -- between the sets and the files, so that no file is taken for a set"
    );
    if args.output.names_output()
        && let Some(set) = sets.iter().find(|set| names_file(set))
    {
        bail!("the set {} names a file; put -- between the sets and the files", quoted(set));
    }
    Ok(())
}

fn looks_like_option(file: &OsStr) -> bool {
    matches!(file.as_encoded_bytes(), [b'-', _, ..]) && !Path::new(file).exists()
}

/// A directory does not count: `.` and `/` are common sets.
pub(crate) fn names_file(set: &OsStr) -> bool {
    Path::new(set).metadata().is_ok_and(|metadata| !metadata.is_dir())
}

pub(crate) fn quoted(operand: &OsStr) -> Quoted<'_> {
    Quoted(operand.as_encoded_bytes())
}
