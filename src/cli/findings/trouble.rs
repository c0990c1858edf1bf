//! Which characters may cause trouble, and which of the invisible ones a text needs.

use icu_properties::props::{
    BidiClass, BinaryProperty, DefaultIgnorableCodePoint, Emoji, EnumeratedProperty, Script,
};

use crate::{map::Builtin, unicode::special};

/// Some programs end a line at these, and others do not. No step of `text` changes them.
pub(super) const LINE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// In the order of the report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trouble {
    Invalid,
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
            Trouble::Control => "control",
            Trouble::Invisible => "invisible",
            Trouble::Space => "space",
            Trouble::Quote => "quote",
            Trouble::Dash => "dash",
            Trouble::Combining => "combining",
            Trouble::Lost => "lost",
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
    /// `character` is visible, and beyond ASCII.
    pub(super) fn add(&mut self, character: char) {
        use Script as S;
        const KEYCAP: char = '\u{20E3}';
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
