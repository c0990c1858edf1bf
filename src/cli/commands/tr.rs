//! `xlat tr`, and the program under the name `tr`.

use std::{
    ffi::OsString,
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::Result;

use crate::{
    cli::{
        files::{Cause, Guard, Reads, SameFileRule},
        options::{CalledAs, DataArgs, Operands, Operation, TrArgs, names_file, quoted},
        progress::When,
        report,
        run::Action,
    },
    tr::Tr,
};

pub(super) fn action(args: TrArgs, called_as: CalledAs) -> Result<Action> {
    let operands = Operands::of(&args, called_as)?;
    let tr = with_sets(args.operation(), operands.sets)
        .complement(args.gnu.complement)
        .truncate(args.gnu.truncate_set1)
        .utf8(args.utf8);
    tr.warnings().iter().for_each(report::warn);
    let mut guard = Guard::new(if args.utf8 { Reads::Utf8 } else { Reads::BytesOfTr });
    if called_as != CalledAs::Tr {
        hint_at_files(&operands);
        if let Some(doubt) = tr.doubt() {
            guard.add_doubt(Cause::Command(report::set_doubt(&doubt)));
        }
    }

    let files = operands.files.iter().map(PathBuf::from).collect();
    let mut job = DataArgs { files, output: args.output }.into_job(tr.compile()?, guard);
    if called_as == CalledAs::Tr {
        job.guard = None;
        job.same_file_rule = SameFileRule::AllowAll;
        job.settings.progress = When::Never;
    } else if args.utf8 {
        job.same_file_rule = SameFileRule::WarnIfEmptied;
    } else {
        job.same_file_rule = SameFileRule::AllowOverwriting;
    }
    Ok(Action::Transform(job))
}

fn with_sets(operation: Operation, sets: &[OsString]) -> Tr {
    let set = |index: usize| sets[index].as_encoded_bytes();
    match operation {
        Operation::Translate => Tr::translate(set(0), set(1)),
        Operation::Delete => Tr::delete(set(0)),
        Operation::Squeeze if sets.len() == 1 => Tr::squeeze(set(0)),
        Operation::Squeeze => Tr::translate_and_squeeze(set(0), set(1)),
        Operation::DeleteAndSqueeze => Tr::delete_and_squeeze(set(0), set(1)),
    }
}

/// The hint is for people at a terminal. Scripts do not get it.
fn hint_at_files(operands: &Operands<'_>) {
    let reads_terminal = operands.files.is_empty() && io::stdin().is_terminal();
    if let Some(last_set) = operands.sets.last()
        && reads_terminal
        && names_file(last_set)
    {
        report::say(format_args!(
            "hint: {} is taken as a set, and the terminal is being read; \
             files follow the sets, after --",
            quoted(last_set)
        ));
    }
}
