//! From each subcommand's options to an action: keys and tables are read, and filters made.

mod codecs;
mod dispatch;
mod keys;
mod manual;
mod map;
mod scan;
mod text;
mod tr;

pub(super) use self::dispatch::action;
