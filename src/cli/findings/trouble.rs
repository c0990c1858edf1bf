//! Which characters are likely to cause trouble.

use icu_properties::props::{BinaryProperty, DefaultIgnorableCodePoint};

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
            c if is_loose_part(c) => Some(Trouble::Combining),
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

/// Whether it is a sign of decomposed text. The vowel signs of Hindi, Thai or Arabic are combining
/// marks too, but those scripts are always written so.
fn is_loose_part(character: char) -> bool {
    let is_diacritic = matches!(
        u32::from(character),
        0x300..=0x36F | 0x1AB0..=0x1AFF | 0x1DC0..=0x1DFF | 0x20D0..=0x20FF | 0xFE20..=0xFE2F
    );
    let is_arabic_madda_or_hamza = matches!(u32::from(character), 0x653..=0x655);
    let is_kana_voicing = matches!(u32::from(character), 0x3099 | 0x309A);
    let is_hangul_vowel_or_final =
        matches!(u32::from(character), 0x1161..=0x1175 | 0x11A8..=0x11C2);
    is_diacritic || is_arabic_madda_or_hamza || is_kana_voicing || is_hangul_vowel_or_final
}
