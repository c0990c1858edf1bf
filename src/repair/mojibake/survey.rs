//! One pass over a line, which finds the pages that are worth trying on it, and where.

use bstr::ByteSlice;

use super::{
    pages::{Page, PageSet, Pages},
    sequence::{first_char, is_damaged_control},
};

/// A place at which a sequence of these pages may start.
pub(super) type Start = (usize, PageSet);

#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// The pages in which a sequence may start somewhere. Those that would read every character as
    /// Windows-1252 does are left out.
    pub(super) possible: PageSet,
    /// The pages in which every character beyond ASCII may be part of a sequence.
    pub(super) may_be_whole: PageSet,
    /// The pages that have the first bytes of Windows-1252 where its sequences may start.
    pub(super) close_to_1252: PageSet,
    pub(super) bytes_beyond_ascii: usize,
    pub(super) has_controls: bool,
}

impl Survey {
    /// It also fills `starts`.
    pub(super) fn of(pages: &Pages, line: &[u8], starts: &mut Vec<Start>) -> Survey {
        starts.clear();
        let mut survey = Survey {
            possible: PageSet::default(),
            may_be_whole: PageSet::ALL,
            close_to_1252: PageSet::ALL,
            bytes_beyond_ascii: 0,
            has_controls: false,
        };
        let mut same_as_1252 = PageSet::ALL.without(PageSet::ONLY_1252);
        let mut at = 0;
        while let Some(gap) = line[at..].find_non_ascii_byte() {
            at += gap;
            let (mut character, mut len) = first_char(&line[at..]);
            loop {
                let roles = pages.roles(character);
                let (next, next_len) = first_char(&line[at + len..]);
                let possible = roles.as_lead.and(pages.roles(next).as_continuation);
                if !possible.is_empty() {
                    starts.push((at, possible));
                    if possible.contains(Page::WINDOWS_1252) {
                        survey.close_to_1252 = survey.close_to_1252.and(roles.as_in_1252);
                    }
                }
                survey.possible = survey.possible.or(possible);
                survey.may_be_whole = survey.may_be_whole.and(possible.or(roles.as_continuation));
                same_as_1252 = same_as_1252.and(roles.as_in_1252);
                survey.bytes_beyond_ascii += len;
                survey.has_controls |= is_damaged_control(character);
                at += len;
                if next.is_ascii() {
                    break;
                }
                (character, len) = (next, next_len);
            }
        }
        Survey { possible: survey.possible.without(same_as_1252), ..survey }
    }
}
