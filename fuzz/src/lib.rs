//! What the fuzz targets share.

#[path = "../../tests/oracle/mod.rs"]
pub mod oracle;

use std::io::Read;

use oracle::Outcome;
use xlat::{Backend, Filter};

/// Asserts the oracle's outcome and one message on every back end, each with the input cut in
/// another place.
pub fn check(filter: &Filter, input: &[u8], cut: u8, expected: &Outcome) {
    let mut first_message = None;
    for (turn, backend) in Backend::available().enumerate() {
        let (head, tail) = input.split_at(turn * usize::from(cut) % (input.len() + 1));
        let mut output = Vec::new();
        let result = filter.clone().with_backend(backend).copy(head.chain(tail), &mut output);
        let message = result.err().map(|error| error.to_string());
        assert_eq!(output, expected.output, "{backend}");
        assert_eq!(message.is_some(), expected.fault.is_some(), "{backend}: {message:?}");
        assert_eq!(first_message.get_or_insert(message.clone()), &message);
    }
}
