//! Carrying out what a valid command line asks for.

mod action;
mod in_place;
mod job;
mod one_stream;

pub(super) use self::{
    action::Action,
    job::{Job, Settings, Target},
};
