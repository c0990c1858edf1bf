//! The characters that words are made of: `\w` of UTS #18.

use std::sync::LazyLock;

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{Alphabetic, GeneralCategory, GeneralCategoryGroup, JoinControl},
};

/// The characters of one mask. In UTF-8, those beyond ASCII differ only in their last byte.
const MASK_LEN: usize = u64::BITS as usize;

/// A bit for each code point.
static MASKS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let categories = GeneralCategoryGroup::Mark
        .union(GeneralCategoryGroup::DecimalNumber)
        .union(GeneralCategoryGroup::ConnectorPunctuation);
    let ranges = CodePointMapData::<GeneralCategory>::new()
        .iter_ranges_for_group(categories)
        .chain(CodePointSetData::new::<Alphabetic>().iter_ranges())
        .chain(CodePointSetData::new::<JoinControl>().iter_ranges());
    let mut masks = vec![0; (char::MAX as usize + 1) / MASK_LEN];
    for code_point in ranges.flatten() {
        masks[code_point as usize / MASK_LEN] |= 1 << (code_point as usize % MASK_LEN);
    }
    masks
});

#[inline]
pub(crate) fn is_word_character(character: char) -> bool {
    MASKS[character as usize / MASK_LEN] >> (character as usize % MASK_LEN) & 1 == 1
}

#[inline]
pub(crate) fn is_ascii_word_byte(byte: u8) -> bool {
    static MEMBERS: [bool; 256] = {
        let mut members = [false; _];
        let mut byte: u8 = 0;
        while byte.is_ascii() {
            members[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        members
    };
    MEMBERS[usize::from(byte)]
}

/// Any byte beyond ASCII counts too, as it does if it is part of no character.
#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    is_ascii_word_byte(byte) || !byte.is_ascii()
}

/// Whether `bytes` start with a word character, or with a byte that is not UTF-8.
#[inline]
pub(crate) fn starts_with_word(bytes: &[u8]) -> bool {
    match bytes.first() {
        None => false,
        Some(&byte) if byte.is_ascii() => is_word_byte(byte),
        Some(_) => bstr::decode_utf8(bytes).0.is_none_or(is_word_character),
    }
}

/// For each byte, whether it is the first of a character beyond ASCII that is no word character.
pub(crate) fn leads_of_others() -> [bool; 256] {
    let mut leads = [false; 256];
    for (index, _) in MASKS.iter().enumerate().filter(|(_, mask)| **mask != u64::MAX) {
        if let Some(first) = char::from_u32((index * MASK_LEN) as u32).filter(|c| !c.is_ascii()) {
            leads[usize::from(first.encode_utf8(&mut [0; 4]).as_bytes()[0])] = true;
        }
    }
    leads
}
