//! A report, sorted into the characters that may cause trouble and those that the text needs.

use std::{cmp::Reverse, collections::BTreeMap};

use icu_properties::props::{
    BidiClass, BinaryProperty, DefaultIgnorableCodePoint, Emoji, EnumeratedProperty, Script,
};

use super::character;
use crate::{
    cli::packed::packer::Packer,
    encoding::Encoding,
    map::Builtin,
    probe::{
        Content, Controls, Format,
        guess::{Candidate, Guess, Reading, Stray},
    },
    scan::{Occurrences, Report, damage::Example, misreading::Misreading},
    unicode::special,
};

const EXAMPLES_OF_A_SCRIPT: usize = 8;

pub(crate) struct Summary<'a> {
    pub(super) report: &'a Report,
    /// The one that the input has been read in.
    pub(super) encoding: Encoding,
    pub(super) stray: Option<Stray>,
    pub(super) guess: Option<&'a Guess>,
    /// The report is of what this has packed.
    pub(super) packer: Option<Packer>,
    /// What the input is, if it is no text in that encoding. A clean-up would then damage it.
    pub(super) misread: Option<Content>,
    pub(super) needs: InvisibleNeeds,
    /// The findings, sorted by their kind, and then with the most frequent first.
    pub(super) troubles: Vec<Finding<'a>>,
    /// The characters that may cause trouble once the text is no longer garbled.
    revealed: Vec<char>,
    /// The other characters beyond ASCII, the most frequent script first.
    pub(super) scripts: Vec<ScriptSum>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Culprit<'a> {
    InvalidByte(u8),
    Char(char),
    GarbledLines(&'a Example),
    LinesWithCodes,
    LinesWithLoneSurrogates,
}

#[derive(Clone, Copy)]
pub(super) struct Finding<'a> {
    pub(super) trouble: Trouble,
    pub(super) what: Culprit<'a>,
    pub(super) found: Occurrences,
}

pub(super) struct ScriptSum {
    pub(super) name: &'static str,
    pub(super) found: Occurrences,
    /// Its most frequent characters, with their counts.
    examples: Vec<(char, u64)>,
}

impl<'a> Summary<'a> {
    /// `reading` is that of an input with no byte order mark. If `is_raw`, a known format is taken
    /// as any binary data is.
    pub(crate) fn new(
        report: &'a Report,
        reading: Reading,
        guess: Option<&'a Guess>,
        packer: Option<Packer>,
        is_raw: bool,
    ) -> Summary<'a> {
        let mut needs = InvisibleNeeds::default();
        let mut troubles = Vec::new();
        let mut scripts = BTreeMap::new();
        for (byte, found) in report.invalid_bytes() {
            troubles.push(Finding {
                trouble: Trouble::Invalid,
                what: Culprit::InvalidByte(byte),
                found,
            });
        }
        let encoding = report.bom().unwrap_or(reading.encoding);
        let misread = match misread_content(report, encoding) {
            Some(Content::Format(_)) if is_raw => Some(Content::Binary),
            kind => kind,
        };
        let damage = &report.damage;
        let (chars, mut revealed) = match &damage.misreading {
            // What looks like damage in a picture, or in the wrong encoding, is none.
            _ if misread.is_some() => (Vec::from_iter(report.chars()), Vec::new()),
            Some((misreading, _)) => {
                let ascii = damage.chars_outside.iter().filter(|(it, _)| it.is_ascii());
                (ascii.copied().collect(), misreading.revealed.clone())
            }
            None => (damage.chars_outside.clone(), damage.revealed.clone()),
        };
        if misread.is_none() {
            if let Some((example, found)) = damage.garbled() {
                troubles.push(Finding {
                    trouble: Trouble::Garbled,
                    what: Culprit::GarbledLines(example),
                    found,
                });
            }
            if let Some(found) = damage.escape_codes {
                troubles.push(Finding {
                    trouble: Trouble::EscapeCodes,
                    what: Culprit::LinesWithCodes,
                    found,
                });
            }
            if let Some(found) = damage.lone_surrogates {
                troubles.push(Finding {
                    trouble: Trouble::Surrogate,
                    what: Culprit::LinesWithLoneSurrogates,
                    found,
                });
            }
        }
        revealed.iter().for_each(|&character| needs.add(character, Trouble::of(character)));
        revealed.retain(|&character| Trouble::of(character).is_some());
        for (character, found) in chars {
            let trouble = Trouble::of(character);
            needs.add(character, trouble);
            if let Some(trouble) = trouble {
                troubles.push(Finding { trouble, what: Culprit::Char(character), found });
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
        Summary {
            report,
            encoding,
            stray: reading.stray,
            guess,
            packer,
            misread,
            needs,
            troubles,
            revealed,
            scripts,
        }
    }

    pub(super) fn reading(&self) -> Reading {
        Reading { encoding: self.encoding, stray: self.stray }
    }

    /// The candidate of the guess, if the input has been read as that says.
    pub(super) fn followed(&self) -> Option<&'a Candidate> {
        let guess = self.guess?;
        guess
            .sure()
            .filter(|_| self.report.bom().is_some() || guess.confirms_reading(self.reading()))
    }

    /// The candidates between which the user has to choose, if any.
    pub(super) fn open_choice(&self) -> &'a [Candidate] {
        let is_text = matches!(self.misread, None | Some(Content::Ebcdic))
            || self.guess.is_some_and(|guess| guess.content == Content::Ebcdic);
        let is_open = |guess: &&Guess| {
            is_text && self.followed().is_none() && guess.content != Content::Iso2022Kr
        };
        self.guess.filter(is_open).map_or(&[], Guess::candidates)
    }

    /// They say nothing of a known format, or of a text that has not been read in its encoding.
    pub(super) fn has_telling_counts(&self) -> bool {
        self.format().is_none() && self.open_choice().is_empty()
    }

    pub(super) fn format(&self) -> Option<Format> {
        self.misread?.format()
    }

    fn of_kind(&self, trouble: Trouble) -> impl Iterator<Item = &Finding<'a>> {
        self.troubles.iter().filter(move |finding| finding.trouble == trouble)
    }

    pub(super) fn has(&self, trouble: Trouble) -> bool {
        self.of_kind(trouble).next().is_some()
    }

    /// The characters among the findings.
    pub(super) fn listed_chars(&self) -> impl Iterator<Item = char> {
        self.troubles.iter().filter_map(|finding| match finding.what {
            Culprit::Char(character) => Some(character),
            _ => None,
        })
    }

    /// The characters that cause trouble, or will once the text is no longer garbled.
    pub(super) fn troubling_chars(&self) -> impl Iterator<Item = char> {
        self.listed_chars().chain(self.revealed.iter().copied())
    }

    pub(super) fn has_char(&self, test: impl Fn(char) -> bool) -> bool {
        self.troubling_chars().any(test)
    }

    /// The encodings that have been mixed up, if that is how the text is garbled.
    pub(super) fn misreading(&self) -> Option<&'a Misreading> {
        self.report.damage.misreading.as_ref().map(|(misreading, _)| misreading)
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
            && (self.chars_beyond_ascii() == 0 || self.report.is_ascii_json)
    }

    /// Such as `ASCII`, `UTF-16LE` or `windows-1250`.
    pub(super) fn encoding_name(&self) -> String {
        match (self.encoding, self.stray) {
            (_, Some(stray)) => format!("UTF-8 mixed with {}", stray.page),
            _ if self.is_ascii() => "ASCII".to_owned(),
            (unicode, _) if unicode.is_utf8() || unicode.is_wide() => {
                unicode.to_string().to_uppercase()
            }
            (other, _) => other.to_string(),
        }
    }

    /// What follows the encoding of a packed input.
    pub(super) fn in_packer(&self) -> String {
        self.packer.map_or_else(String::new, |packer| format!(" in {packer}"))
    }

    /// Each kind of line end that it has, with its count.
    pub(super) fn line_ends(&self) -> impl Iterator<Item = (u64, &'static str)> {
        let ends = self.report.line_ends();
        let kinds = [
            (ends.lf, "LF"),
            (ends.crlf, "CRLF"),
            (self.report.long_line_ends.extra_crs, "extra CR"),
            (self.lone_crs(), "lone CR"),
        ];
        kinds.into_iter().filter(|&(count, _)| count > 0)
    }

    /// Whether `xlat text` changes the input even with no step.
    pub(super) fn needs_conversion(&self) -> bool {
        self.report.bom().is_some()
            || self.stray.is_some()
            || (!self.encoding.is_utf8() && !self.is_ascii())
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
    pub(super) fn is_fault(&self, finding: &Finding<'_>) -> bool {
        match (finding.trouble, finding.what) {
            (Trouble::Quote | Trouble::Dash, _) => false,
            (Trouble::Combining, _) => self.report.has_composable_accent,
            (Trouble::Invisible, Culprit::Char(character)) => !self.needs.contains(character),
            _ => true,
        }
    }
}

/// The sample may be text where the rest is not, so the counts of the whole input are asked too.
fn misread_content(report: &Report, encoding: Encoding) -> Option<Content> {
    let is_misread = match report.probe.content {
        Content::Format(_) => true,
        Content::Wide(_) => !encoding.is_wide(),
        Content::Iso2022Jp | Content::Iso2022Kr => encoding != Encoding::ISO_2022_JP,
        Content::Ebcdic => encoding.is_utf8(),
        Content::Binary => encoding.reads_ascii(),
        Content::Text => false,
    };
    if is_misread {
        return Some(report.probe.content);
    }
    looks_binary(report).then_some(Content::Binary)
}

/// Whether all of the input together has too many controls for a text.
pub(crate) fn looks_binary(report: &Report) -> bool {
    // JSON is text, whatever its escapes stand for.
    if report.is_json {
        return false;
    }
    let mut controls = Controls::default();
    report.chars().for_each(|(character, found)| controls.add(character, found.count));
    let has_invalid_bytes = || report.invalid_bytes().next().is_some();
    controls.look_binary(report.bytes(), has_invalid_bytes)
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

/// Some programs end a line at these, and others do not. No step of `text` changes them.
pub(super) const LINE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// The kinds of trouble, in the order of the report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trouble {
    Invalid,
    Garbled,
    EscapeCodes,
    /// An escape of JSON that is half of a pair.
    Surrogate,
    Control,
    Invisible,
    Space,
    Quote,
    Dash,
    Combining,
    /// U+FFFD.
    Lost,
}

impl Trouble {
    pub(super) fn of(character: char) -> Option<Trouble> {
        match character {
            '\u{FFFD}' => Some(Trouble::Lost),
            ' ' => None,
            c if special::is_unwanted_control(c) || LINE_BREAKS.contains(&c) => {
                Some(Trouble::Control)
            }
            c if DefaultIgnorableCodePoint::for_char(c) => Some(Trouble::Invisible),
            c if special::is_space(c) => Some(Trouble::Space),
            c if Builtin::straight_quote(c).is_some() => Some(Trouble::Quote),
            c if special::is_dash(c) => Some(Trouble::Dash),
            c if special::is_loose_part(c) => Some(Trouble::Combining),
            _ => None,
        }
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Trouble::Invalid => "invalid",
            Trouble::Garbled => "garbled",
            Trouble::EscapeCodes => "escape codes",
            Trouble::Surrogate => "surrogate",
            Trouble::Control => "control",
            Trouble::Invisible => "invisible",
            Trouble::Space => "space",
            Trouble::Quote => "quote",
            Trouble::Dash => "dash",
            Trouble::Combining => "combining",
            Trouble::Lost => "lost",
        }
    }

    /// What is counted of it.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Trouble::Invalid => "invalid byte",
            Trouble::Garbled => "garbled line",
            Trouble::EscapeCodes => "escape-code line",
            Trouble::Surrogate => "lone-surrogate line",
            Trouble::Control => "control",
            Trouble::Invisible => "invisible character",
            Trouble::Space => "special space",
            Trouble::Quote => "curly quote",
            Trouble::Dash => "dash character",
            Trouble::Combining => "loose accent",
            Trouble::Lost => "lost character",
        }
    }
}

/// The invisible characters that the scripts and emoji of a text are written with.
#[derive(Clone, Copy, Default)]
pub(super) struct InvisibleNeeds {
    joiners: bool,
    direction_marks: bool,
    /// U+200B shows where the words end in a script that has no spaces.
    word_breaks: bool,
    /// The selectors that choose the shape of a Chinese or Mongolian character.
    shape_selectors: bool,
    emoji_selectors: bool,
    /// Signs such as `©` are emoji too, but only pictures are joined.
    emoji_joiners: bool,
    /// The flag of Scotland, for one, is a black flag and tags.
    flag_tags: bool,
}

impl InvisibleNeeds {
    fn add(&mut self, character: char, trouble: Option<Trouble>) {
        use Script as S;
        const KEYCAP: char = '\u{20E3}';
        if character.is_ascii() || trouble == Some(Trouble::Invisible) {
            return;
        }
        let script = Script::for_char(character);
        let is_right_to_left = [BidiClass::RightToLeft, BidiClass::ArabicLetter]
            .contains(&BidiClass::for_char(character));
        let has_no_spaces = [S::Thai, S::Khmer, S::Lao, S::Myanmar].contains(&script);
        let is_indic = matches!(character, '\u{900}'..='\u{DFF}') || script == S::Tibetan;
        self.direction_marks |= is_right_to_left;
        self.word_breaks |= has_no_spaces;
        self.joiners |= is_right_to_left || has_no_spaces || is_indic || script == S::Mongolian;
        self.shape_selectors |= [S::Han, S::Mongolian, S::Myanmar].contains(&script);
        self.emoji_selectors |= Emoji::for_char(character) || character == KEYCAP;
        self.emoji_joiners |= Emoji::for_char(character) && character >= '☀';
        self.flag_tags |= character == '🏴';
    }

    /// The overrides of direction, U+202D and U+202E, are never needed: they disguise text.
    pub(super) fn contains(self, character: char) -> bool {
        match u32::from(character) {
            0x200B => self.word_breaks,
            0x200C => self.joiners,
            0x200D => self.joiners || self.emoji_joiners,
            0x61C | 0x200E | 0x200F | 0x202A..=0x202C | 0x2066..=0x2069 => self.direction_marks,
            0xFE0E | 0xFE0F => self.emoji_selectors,
            0x180B..=0x180F | 0xFE00..=0xFE0D | 0xE0100..=0xE01EF => self.shape_selectors,
            0xE0020..=0xE007F => self.flag_tags,
            _ => false,
        }
    }

    /// Whether `--invisible` deletes characters that such a text may need.
    pub(super) fn are_at_risk(self) -> bool {
        self.direction_marks || self.word_breaks
    }
}
