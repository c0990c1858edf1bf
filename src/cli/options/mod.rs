//! The command line as it is typed, and its help.

mod called_as;
mod codecs;
mod files;
mod map;
mod parse;
mod scan;
mod steps;
mod subcommands;
mod tables;
mod text;
mod tr;
mod tr_operands;

pub(super) use self::{
    called_as::CalledAs,
    codecs::{
        Codec, DigitsArgs, DigitsVerb, KeyArgs, Keygen, KeypadArgs, KeypadVerb, LettersVerb,
        WorksheetArgs,
    },
    files::DataArgs,
    map::MapArgs,
    parse::parse,
    scan::ScanArgs,
    steps::StepArg,
    subcommands::{Cli, Command},
    tables::TableArgs,
    text::TextArgs,
    tr::{Operation, TrArgs},
    tr_operands::{Operands, names_file, quoted},
};
