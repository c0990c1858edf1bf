//! Finding the fields of JSON.
//!
//! | file | job |
//! |---|---|
//! | `lenient` | Finds every string, and checks nothing. |
//! | `strict` | Parses the document, to find the members that are named. |
//! | `paths` | Says whether a member is one of those. |
//! | `rules` | Has what a command asks for. |
//! | `tokens` | Knows numbers and words such as `true`. |
//! | `escapes`, `strings` | Decode a string, and write its result. |

pub(crate) mod escapes;
mod lenient;
pub(super) mod paths;
pub(crate) mod rules;
mod strict;
pub(super) mod strings;
mod tokens;

use std::sync::Arc;

use self::{lenient::LenientReader, paths::Paths, rules::JsonRules, strict::StrictReader};
use super::field::Reader;

pub(super) fn reader(paths: &Arc<Paths>, rules: &JsonRules) -> Box<dyn Reader> {
    match paths.is_empty() {
        true => Box::new(LenientReader::new(rules)),
        false => Box::new(StrictReader::new(Arc::clone(paths))),
    }
}
