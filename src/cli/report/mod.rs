//! Messages on stderr, and the exit status for each sort of failure.

mod advice;
mod failure;
mod message;

pub(super) use self::{
    advice::set_doubt,
    failure::{Status, conflict, failure, filter_error, text_error, usage, write_error},
    message::{file_name, note_output_on_terminal, os_reason, say, speak_as, warn},
};
