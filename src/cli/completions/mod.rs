//! Completion scripts, made from the definition of the command line.
//!
//! Those for bash and zsh are a fixed function and a table. `clap_complete`'s do not serve: in zsh
//! they take a codec's verb for a file, and in bash they break names with spaces, and directories.

mod bash;
mod script;
mod tree;
mod zsh;

pub(super) use self::script::script;
