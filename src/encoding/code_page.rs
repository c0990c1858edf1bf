//! The *code pages*: the encodings that have one byte for each character.

use std::array::from_fn;

use super::ebcdic::EbcdicPage;

#[derive(Clone, Copy)]
pub(crate) enum CodePage {
    Ascii,
    Whatwg(&'static encoding_rs::Encoding),
    /// An ISO standard that WHATWG takes for this Windows page. The two differ only from 0x80 to
    /// 0x9F, where the standard has control characters.
    IsoBehind(&'static encoding_rs::Encoding),
    /// The character of each byte, unless the byte is invalid.
    ByFunction(fn(u8) -> Option<char>),
    AsciiAnd(UpperHalf),
    Ebcdic(EbcdicPage),
    /// The code page with 0x15 for LF and 0x25 for U+0085, as text files on z/OS have it.
    EbcdicWithLf(EbcdicPage),
}

/// The characters of the bytes from 0x80 up.
type UpperHalf = &'static str;

impl CodePage {
    /// The character of each byte, unless the byte is invalid.
    pub(crate) fn characters(self) -> [Option<char>; 256] {
        match self {
            CodePage::Ascii => from_fn(|byte| (byte < 0x80).then_some(char::from(byte as u8))),
            CodePage::Whatwg(encoding) => {
                let bytes: [u8; 256] = from_fn(|byte| byte as u8);
                let (text, _) = encoding.decode_without_bom_handling(&bytes);
                let mut characters = text.chars();
                from_fn(|_| characters.next().filter(|&found| found != char::REPLACEMENT_CHARACTER))
            }
            CodePage::IsoBehind(encoding) => {
                let mut characters = CodePage::Whatwg(encoding).characters();
                for control in 0x80..=0x9F_u8 {
                    characters[usize::from(control)] = Some(control.into());
                }
                characters
            }
            CodePage::ByFunction(character) => from_fn(|byte| character(byte as u8)),
            CodePage::AsciiAnd(upper_half) => {
                let mut characters = ('\0'..='\x7F').chain(upper_half.chars());
                from_fn(|_| characters.next())
            }
            CodePage::Ebcdic(page) => page.characters(),
            CodePage::EbcdicWithLf(page) => {
                let mut characters = page.characters();
                characters.swap(0x15, 0x25);
                characters
            }
        }
    }
}

/// The DOS page that `yore` has under this name. The variants of [`CodePage`] must be in scope.
macro_rules! dos_page {
    ($page:ident) => {
        ByFunction(|byte| yore::code_pages::$page.decode_byte(byte).into())
    };
}
pub(super) use dos_page;

/// Page 858 is 850 with the euro in place of the dotless i.
pub(super) fn cp858(byte: u8) -> Option<char> {
    Some(if byte == 0xD5 { '€' } else { yore::code_pages::CP850.decode_byte(byte) })
}

/// The DOS page for the Baltic states.
pub(super) const CP775: UpperHalf = concat!(
    "ĆüéāäģåćłēŖŗīŹÄÅÉæÆōöĢ¢ŚśÖÜø£Ø×¤ĀĪóŻżź”¦©®¬½¼Ł«»░▒▓│┤ĄČĘĖ╣║╗╝ĮŠ┐",
    "└┴┬├─┼ŲŪ╚╔╩╦╠═╬Žąčęėįšųūž┘┌█▄▌▐▀ÓßŌŃõÕµńĶķĻļņĒŅ’\u{AD}±“¾¶§÷„°∙·¹³²■\u{A0}",
);

/// The Mac page for Central Europe.
pub(super) const MAC_CE: UpperHalf = concat!(
    "ÄĀāÉĄÖÜáąČäčĆćéŹźĎíďĒēĖóėôöõúĚěü†°Ę£§•¶ß®©™ę¨≠ģĮįĪ≤≥īĶ∂∑łĻļĽľĹĺŅ",
    "ņŃ¬√ńŇ∆«»…\u{A0}ňŐÕőŌ–—“”‘’÷◊ōŔŕŘ‹›řŖŗŠ‚„šŚśÁŤťÍŽžŪÓÔūŮÚůŰűŲųÝýķŻŁżĢˇ",
);

/// The Mac page for Greek, as Python has it.
pub(super) const MAC_GREEK: UpperHalf = concat!(
    "Ä¹²É³ÖÜ΅àâä΄¨çéèêë£™îï•½‰ôö¦€ùûü†ΓΔΘΛΞΠß®©ΣΪ§≠°·Α±≤≥¥ΒΕΖΗΙΚΜΦΫΨΩ",
    "άΝ¬ΟΡ≈Τ«»…\u{A0}ΥΧΆΈœ–―“”‘’÷ΉΊΌΎέήίόΏύαβψδεφγηιξκλμνοπώρστθωςχυζϊϋΐΰ\u{AD}",
);

/// The Mac page for Turkish, as Python has it.
pub(super) const MAC_TURKISH: UpperHalf = concat!(
    "ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø",
    "¿¡¬√ƒ≈∆«»…\u{A0}ÀÃÕŒœ–—“”‘’÷◊ÿŸĞğİıŞş‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ\u{F8FF}ÒÚÛÙ\u{F8A0}ˆ˜¯˘˙˚¸˝˛ˇ",
);

/// The character that Windows-1252 has where Latin-1 has this control, such as `’` for U+0092.
pub(crate) fn windows_1252_for_control(control: char) -> Option<char> {
    let byte = u8::try_from(control).ok().filter(|byte| matches!(byte, 0x80..=0x9F))?;
    Some(yore::code_pages::CP1252.decode_byte(byte)).filter(|&character| character != control)
}
