//! A report, sorted into what causes trouble and what does not.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    character,
    trouble::{InvisibleNeeds, Trouble},
};
use crate::{
    probe::{Controls, Format, Kind},
    scan::{Occurrences, Report},
    text::Encoding,
};

const EXAMPLES_OF_A_SCRIPT: usize = 8;

pub(crate) struct Summary<'a> {
    pub(super) report: &'a Report,
    /// The one that the input has been read in.
    pub(super) encoding: Encoding,
    /// What the input is, if it is no text in that encoding. A clean-up would then damage it.
    pub(super) misread: Option<Kind>,
    pub(super) needs: InvisibleNeeds,
    /// By kind, and the most frequent of each kind first.
    pub(super) troubles: Vec<Finding>,
    /// The other characters beyond ASCII, the most frequent script first.
    pub(super) scripts: Vec<ScriptSum>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum What {
    InvalidByte(u8),
    Char(char),
}

#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub(super) trouble: Trouble,
    pub(super) what: What,
    pub(super) found: Occurrences,
}

pub(super) struct ScriptSum {
    pub(super) name: &'static str,
    pub(super) found: Occurrences,
    /// Its most frequent characters, with their counts.
    examples: Vec<(char, u64)>,
}

impl<'a> Summary<'a> {
    /// `named` is the encoding of an input with no byte order mark. If `is_raw`, a known format is
    /// taken as any binary data is.
    pub(crate) fn new(report: &'a Report, named: Encoding, is_raw: bool) -> Summary<'a> {
        let mut needs = InvisibleNeeds::default();
        let mut troubles = Vec::new();
        let mut scripts = BTreeMap::new();
        for (byte, found) in report.invalid_bytes() {
            troubles.push(Finding {
                trouble: Trouble::Invalid,
                what: What::InvalidByte(byte),
                found,
            });
        }
        for (character, found) in report.chars() {
            let trouble = Trouble::of(character);
            if !character.is_ascii() && trouble != Some(Trouble::Invisible) {
                needs.add(character);
            }
            if let Some(trouble) = trouble {
                troubles.push(Finding { trouble, what: What::Char(character), found });
            } else if !character.is_ascii() {
                let name = character::script(character);
                let empty = || ScriptSum {
                    name,
                    found: Occurrences { count: 0, ..found },
                    examples: Vec::new(),
                };
                scripts.entry(name).or_insert_with(empty).add(character, found);
            }
        }
        troubles.sort_by_key(|finding| (finding.trouble, Reverse(finding.found.count)));
        let mut scripts = Vec::from_iter(scripts.into_values());
        scripts.sort_by_key(|script| Reverse(script.found.count));
        let encoding = report.bom().unwrap_or(named);
        let misread = match misread_kind(report, encoding) {
            Some(Kind::Format(_)) if is_raw => Some(Kind::Binary),
            kind => kind,
        };
        Summary { report, encoding, misread, needs, troubles, scripts }
    }

    pub(super) fn format(&self) -> Option<Format> {
        self.misread?.format()
    }

    pub(super) fn of_kind(&self, trouble: Trouble) -> impl Iterator<Item = &Finding> {
        self.troubles.iter().filter(move |finding| finding.trouble == trouble)
    }

    pub(super) fn has(&self, trouble: Trouble) -> bool {
        self.of_kind(trouble).next().is_some()
    }

    pub(super) fn count(&self, trouble: Trouble) -> u64 {
        self.of_kind(trouble).map(|finding| finding.found.count).sum()
    }

    /// Whether a character that causes trouble passes `test`.
    pub(super) fn has_char(&self, test: impl Fn(char) -> bool) -> bool {
        self.troubles.iter().any(|finding| matches!(finding.what, What::Char(c) if test(c)))
    }

    pub(super) fn chars_beyond_ascii(&self) -> u64 {
        self.report.chars().filter(|(c, _)| !c.is_ascii()).map(|(_, found)| found.count).sum()
    }

    /// Whether the input's bytes are nothing but ASCII, and mean that.
    pub(super) fn is_ascii(&self) -> bool {
        // ISO-2022-JP spells other characters in such bytes, so the characters are asked too.
        self.report.bom().is_none()
            && self.encoding.reads_ascii()
            && !self.has(Trouble::Invalid)
            && self.chars_beyond_ascii() == 0
    }

    /// Whether `xlat text` changes the input even with no step.
    pub(super) fn needs_conversion(&self) -> bool {
        self.report.bom().is_some() || (self.encoding != Encoding::UTF_8 && !self.is_ascii())
    }

    pub(super) fn has_cr(&self) -> bool {
        let ends = self.report.line_ends();
        ends.crlf + ends.cr > 0
    }

    /// The CRs of CR CR LF are not among them.
    pub(super) fn lone_crs(&self) -> u64 {
        self.report.line_ends().cr - self.report.long_line_ends.extra_crs
    }

    pub(crate) fn is_clean(&self) -> bool {
        self.misread.is_none()
            && !self.troubles.iter().any(|finding| self.is_fault(finding))
            && !self.has_cr()
            && !self.needs_conversion()
    }

    /// Whether it makes a file unclean. The other findings are right in many texts.
    fn is_fault(&self, finding: &Finding) -> bool {
        match (finding.trouble, finding.what) {
            (Trouble::Quote | Trouble::Dash, _) => false,
            (Trouble::Combining, _) => self.report.has_composable_accent,
            (Trouble::Invisible, What::Char(character)) => !self.needs.contains(character),
            _ => true,
        }
    }
}

/// The sample may be text where the rest is not, so the counts of the whole input are asked too.
fn misread_kind(report: &Report, encoding: Encoding) -> Option<Kind> {
    let is_misread = match report.probe.kind {
        Kind::Format(_) => true,
        Kind::Wide(_) => !encoding.is_wide(),
        Kind::Iso2022(_) => encoding != Encoding::ISO_2022_JP,
        Kind::Ebcdic => encoding == Encoding::UTF_8,
        Kind::Binary => encoding.reads_ascii(),
        Kind::Text => false,
    };
    if is_misread {
        return Some(report.probe.kind);
    }
    let mut controls = Controls::default();
    report.chars().for_each(|(character, found)| controls.add(character, found.count));
    let has_invalid_bytes = || report.invalid_bytes().next().is_some();
    controls.look_binary(report.bytes(), has_invalid_bytes).then_some(Kind::Binary)
}

impl ScriptSum {
    fn add(&mut self, character: char, found: Occurrences) {
        self.found = sum(self.found, found);
        let place = self.examples.partition_point(|&(_, count)| count >= found.count);
        self.examples.insert(place, (character, found.count));
        self.examples.truncate(EXAMPLES_OF_A_SCRIPT);
    }

    /// The most frequent first. One that cannot be shown is given by its number.
    pub(super) fn examples(&self) -> impl Iterator<Item = String> {
        let shown = |c| character::glyph(c).unwrap_or_else(|| character::code(c));
        self.examples.iter().map(move |&(character, _)| shown(character))
    }
}

/// Both counts together, at the earlier place.
pub(super) fn sum(a: Occurrences, b: Occurrences) -> Occurrences {
    let earlier = std::cmp::min_by_key(a, b, |found| (found.line, found.column));
    Occurrences { count: a.count + b.count, ..earlier }
}
