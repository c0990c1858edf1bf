//! The table of encodings, with their names and their byte order marks (BOMs).

use std::{fmt, str::FromStr};

use super::code_page::{CodePage, EbcdicPage};
use crate::{kernels::ByteOrder, unicode::display::Excerpt};

/// A character encoding. Each has a constant. It displays as its name, and parses from that or from
/// an alias, whatever their case, hyphens and underscores.
///
/// ```
/// use xlat::text::Encoding;
///
/// assert_eq!("CP-1252".parse(), Ok(Encoding::WINDOWS_1252));
/// assert_eq!(Encoding::UTF_16LE.to_string(), "utf-16le");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Encoding(EncodingId);

/// How an encoding is converted.
#[derive(Clone, Copy)]
pub(crate) enum Scheme {
    Utf8,
    Utf16(ByteOrder),
    Utf32(ByteOrder),
    CodePage(CodePage),
    EastAsian(&'static encoding_rs::Encoding),
}

/// Makes the constant of each encoding, and the functions that give the other cells of its row.
/// They are `match`es, since a table of pointers would slow the start of the program.
macro_rules! encodings {
    ($($constant:ident: $scheme:expr, $name:literal, $aliases:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum EncodingId { $($constant),* }

        impl Encoding {
            $(
                #[doc = concat!("The encoding `", $name, "`.")]
                pub const $constant: Encoding = Encoding(EncodingId::$constant);
            )*

            const ALL: &[Encoding] = &[$(Encoding::$constant),*];

            /// Its name, and then its aliases.
            pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
                let names = match self.0 {
                    $(EncodingId::$constant => concat!($name, " ", $aliases),)*
                };
                names.split_ascii_whitespace()
            }

            pub(crate) fn scheme(self) -> Scheme {
                use self::{ByteOrder::*, CodePage::*, EbcdicPage::*, Scheme::*};
                use encoding_rs as whatwg;

                match self.0 { $(EncodingId::$constant => $scheme,)* }
            }
        }
    };
}

// Most aliases are the labels of the WHATWG Encoding Standard.
encodings! {
    UTF_8: Utf8, "utf-8", "unicode20utf8 x-unicode20utf8 unicode-1-1-utf-8";
    UTF_16: Utf16(Little), "utf-16", "";
    UTF_16LE: Utf16(Little), "utf-16le", "ucs-2 unicode csunicode unicodefeff iso-10646-ucs-2";
    UTF_16BE: Utf16(Big), "utf-16be", "unicodefffe";
    UTF_32: Utf32(Little), "utf-32", "";
    UTF_32LE: Utf32(Little), "utf-32le", "";
    UTF_32BE: Utf32(Big), "utf-32be", "";
    ASCII: CodePage(Ascii), "ascii", "us-ascii ansi_x3.4-1968";
    ISO_8859_1: CodePage(IsoBehind(whatwg::WINDOWS_1252)), "iso-8859-1", "l1 cp819 ibm819 latin1 iso-ir-100 csisolatin1 iso_8859-1:1987";
    ISO_8859_2: CodePage(Whatwg(whatwg::ISO_8859_2)), "iso-8859-2", "l2 latin2 iso-ir-101 csisolatin2 iso_8859-2:1987";
    ISO_8859_3: CodePage(Whatwg(whatwg::ISO_8859_3)), "iso-8859-3", "l3 latin3 iso-ir-109 csisolatin3 iso_8859-3:1988";
    ISO_8859_4: CodePage(Whatwg(whatwg::ISO_8859_4)), "iso-8859-4", "l4 latin4 iso-ir-110 csisolatin4 iso_8859-4:1988";
    ISO_8859_5: CodePage(Whatwg(whatwg::ISO_8859_5)), "iso-8859-5", "cyrillic iso-ir-144 iso_8859-5:1988 csisolatincyrillic";
    ISO_8859_6: CodePage(Whatwg(whatwg::ISO_8859_6)), "iso-8859-6", "arabic asmo-708 ecma-114 iso-ir-127 csiso88596e csiso88596i iso-8859-6-e iso-8859-6-i iso_8859-6:1987 csisolatinarabic";
    ISO_8859_7: CodePage(Whatwg(whatwg::ISO_8859_7)), "iso-8859-7", "greek greek8 ecma-118 elot_928 iso-ir-126 sun_eu_greek csisolatingreek iso_8859-7:1987";
    ISO_8859_8: CodePage(Whatwg(whatwg::ISO_8859_8)), "iso-8859-8", "hebrew visual iso-ir-138 csiso88598e iso-8859-8-e iso_8859-8:1988 csisolatinhebrew";
    ISO_8859_8_I: CodePage(Whatwg(whatwg::ISO_8859_8_I)), "iso-8859-8-i", "logical csiso88598i";
    ISO_8859_9: CodePage(IsoBehind(whatwg::WINDOWS_1254)), "iso-8859-9", "l5 latin5 iso-ir-148 csisolatin5 iso_8859-9:1989";
    ISO_8859_10: CodePage(Whatwg(whatwg::ISO_8859_10)), "iso-8859-10", "l6 latin6 iso-ir-157 csisolatin6";
    ISO_8859_11: CodePage(IsoBehind(whatwg::WINDOWS_874)), "iso-8859-11", "tis-620";
    ISO_8859_13: CodePage(Whatwg(whatwg::ISO_8859_13)), "iso-8859-13", "";
    ISO_8859_14: CodePage(Whatwg(whatwg::ISO_8859_14)), "iso-8859-14", "";
    ISO_8859_15: CodePage(Whatwg(whatwg::ISO_8859_15)), "iso-8859-15", "l9 latin9 csisolatin9";
    ISO_8859_16: CodePage(Whatwg(whatwg::ISO_8859_16)), "iso-8859-16", "";
    WINDOWS_874: CodePage(Whatwg(whatwg::WINDOWS_874)), "windows-874", "cp874 dos-874";
    WINDOWS_1250: CodePage(Whatwg(whatwg::WINDOWS_1250)), "windows-1250", "cp1250 x-cp1250";
    WINDOWS_1251: CodePage(Whatwg(whatwg::WINDOWS_1251)), "windows-1251", "cp1251 x-cp1251";
    WINDOWS_1252: CodePage(Whatwg(whatwg::WINDOWS_1252)), "windows-1252", "cp1252 x-cp1252";
    WINDOWS_1253: CodePage(Whatwg(whatwg::WINDOWS_1253)), "windows-1253", "cp1253 x-cp1253";
    WINDOWS_1254: CodePage(Whatwg(whatwg::WINDOWS_1254)), "windows-1254", "cp1254 x-cp1254";
    WINDOWS_1255: CodePage(Whatwg(whatwg::WINDOWS_1255)), "windows-1255", "cp1255 x-cp1255";
    WINDOWS_1256: CodePage(Whatwg(whatwg::WINDOWS_1256)), "windows-1256", "cp1256 x-cp1256";
    WINDOWS_1257: CodePage(Whatwg(whatwg::WINDOWS_1257)), "windows-1257", "cp1257 x-cp1257";
    WINDOWS_1258: CodePage(Whatwg(whatwg::WINDOWS_1258)), "windows-1258", "cp1258 x-cp1258";
    CP437: CodePage(Cp437), "cp437", "ibm437";
    CP850: CodePage(Cp850), "cp850", "ibm850";
    IBM866: CodePage(Whatwg(whatwg::IBM866)), "ibm866", "866 cp866 csibm866";
    KOI8_R: CodePage(Whatwg(whatwg::KOI8_R)), "koi8-r", "koi koi8 cskoi8r";
    KOI8_U: CodePage(Whatwg(whatwg::KOI8_U)), "koi8-u", "koi8-ru";
    MACINTOSH: CodePage(Whatwg(whatwg::MACINTOSH)), "macintosh", "mac csmacintosh x-mac-roman";
    X_MAC_CYRILLIC: CodePage(Whatwg(whatwg::X_MAC_CYRILLIC)), "x-mac-cyrillic", "x-mac-ukrainian";
    IBM037: CodePage(Ebcdic(Ibm037)), "ibm037", "cp037";
    IBM037_LF: CodePage(EbcdicWithLf(Ibm037)), "ibm037-lf", "cp037-lf";
    IBM273: CodePage(Ebcdic(Ibm273)), "ibm273", "cp273";
    IBM273_LF: CodePage(EbcdicWithLf(Ibm273)), "ibm273-lf", "cp273-lf";
    IBM500: CodePage(Ebcdic(Ibm500)), "ibm500", "cp500";
    IBM500_LF: CodePage(EbcdicWithLf(Ibm500)), "ibm500-lf", "cp500-lf";
    IBM1047: CodePage(Ebcdic(Ibm1047)), "ibm1047", "cp1047";
    IBM1047_LF: CodePage(EbcdicWithLf(Ibm1047)), "ibm1047-lf", "cp1047-lf";
    IBM1140: CodePage(Ebcdic(Ibm1140)), "ibm1140", "cp1140";
    IBM1140_LF: CodePage(EbcdicWithLf(Ibm1140)), "ibm1140-lf", "cp1140-lf";
    BIG5: EastAsian(whatwg::BIG5), "big5", "csbig5 cn-big5 x-x-big5 big5-hkscs";
    EUC_JP: EastAsian(whatwg::EUC_JP), "euc-jp", "x-euc-jp cseucpkdfmtjapanese";
    EUC_KR: EastAsian(whatwg::EUC_KR), "euc-kr", "korean cseuckr ksc_5601 iso-ir-149 windows-949 csksc56011987 ks_c_5601-1987 ks_c_5601-1989";
    GB18030: EastAsian(whatwg::GB18030), "gb18030", "";
    GBK: EastAsian(whatwg::GBK), "gbk", "x-gbk chinese gb_2312 csgb2312 iso-ir-58 gb_2312-80 csiso58gb231280";
    ISO_2022_JP: EastAsian(whatwg::ISO_2022_JP), "iso-2022-jp", "csiso2022jp";
    SHIFT_JIS: EastAsian(whatwg::SHIFT_JIS), "shift_jis", "sjis cp932 ms932 x-sjis ms_kanji csshiftjis windows-31j";
}

impl Encoding {
    /// Every encoding, in no fixed order. A later version may have more.
    ///
    /// ```
    /// use xlat::text::Encoding;
    ///
    /// assert!(Encoding::all().any(|encoding| encoding == Encoding::KOI8_R));
    /// ```
    pub fn all() -> impl Iterator<Item = Encoding> {
        Encoding::ALL.iter().copied()
    }

    fn name(self) -> &'static str {
        self.names().next().expect("every encoding has a name")
    }

    /// Only a Unicode encoding has a BOM.
    pub(crate) fn bom(self) -> Option<Bom> {
        match self.scheme() {
            Scheme::Utf8 => Some(Bom::Utf8),
            Scheme::Utf16(ByteOrder::Little) => Some(Bom::Utf16Le),
            Scheme::Utf16(ByteOrder::Big) => Some(Bom::Utf16Be),
            Scheme::Utf32(ByteOrder::Little) => Some(Bom::Utf32Le),
            Scheme::Utf32(ByteOrder::Big) => Some(Bom::Utf32Be),
            Scheme::CodePage(_) | Scheme::EastAsian(_) => None,
        }
    }

    /// Whether its name leaves the byte order open, so that it is written with a BOM.
    pub(crate) fn needs_bom(self) -> bool {
        self == Encoding::UTF_16 || self == Encoding::UTF_32
    }

    /// The length of one code unit in bytes.
    pub(crate) fn unit_len(self) -> usize {
        match self.scheme() {
            Scheme::Utf16(_) => 2,
            Scheme::Utf32(_) => 4,
            Scheme::Utf8 | Scheme::CodePage(_) | Scheme::EastAsian(_) => 1,
        }
    }

    /// Whether it is UTF-16 or UTF-32.
    pub(crate) fn is_wide(self) -> bool {
        self.unit_len() > 1
    }

    pub(crate) fn is_single_byte(self) -> bool {
        matches!(self.scheme(), Scheme::CodePage(_))
    }
}

/// The characters of a name that count when names are compared.
fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase())
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncodingError;

    fn from_str(name: &str) -> Result<Encoding, UnknownEncodingError> {
        let is_name = |known: &str| plain(known).eq(plain(name));
        let found = Encoding::all().find(|encoding| encoding.names().any(is_name));
        found.ok_or_else(|| UnknownEncodingError::new(name))
    }
}

/// A name of no [`Encoding`]. Its message suggests the nearest.
///
/// ```
/// let error = "latn1".parse::<xlat::text::Encoding>().unwrap_err();
/// assert_eq!(error.to_string(), "there is no encoding 'latn1'; the nearest is 'latin1'");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no encoding {}; the nearest is '{nearest}'", Excerpt(name.as_bytes()))]
pub struct UnknownEncodingError {
    name: String,
    nearest: &'static str,
}

impl UnknownEncodingError {
    fn new(name: &str) -> UnknownEncodingError {
        const LONGER_THAN_ANY: usize = 32;
        let wanted: String = plain(name).take(LONGER_THAN_ANY).collect();
        let distance =
            |known: &&str| strsim::osa_distance(&wanted, &String::from_iter(plain(known)));
        let nearest = Encoding::all()
            .flat_map(Encoding::names)
            .min_by_key(distance)
            .expect("there are names");
        UnknownEncodingError { name: name.to_owned(), nearest }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bom {
    Utf8,
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
}

impl Bom {
    /// The longest come first, because the BOM of UTF-32LE starts with that of UTF-16LE.
    pub(crate) const ALL: [Bom; 5] =
        [Bom::Utf32Le, Bom::Utf32Be, Bom::Utf8, Bom::Utf16Le, Bom::Utf16Be];

    pub(crate) const MAX_LEN: usize = 4;

    pub(crate) fn bytes(self) -> &'static [u8] {
        match self {
            Bom::Utf8 => b"\xEF\xBB\xBF",
            Bom::Utf16Le => b"\xFF\xFE",
            Bom::Utf16Be => b"\xFE\xFF",
            Bom::Utf32Le => b"\xFF\xFE\0\0",
            Bom::Utf32Be => b"\0\0\xFE\xFF",
        }
    }

    pub(crate) fn encoding(self) -> Encoding {
        match self {
            Bom::Utf8 => Encoding::UTF_8,
            Bom::Utf16Le => Encoding::UTF_16LE,
            Bom::Utf16Be => Encoding::UTF_16BE,
            Bom::Utf32Le => Encoding::UTF_32LE,
            Bom::Utf32Be => Encoding::UTF_32BE,
        }
    }

    pub(crate) fn is_wide(self) -> bool {
        self.encoding().is_wide()
    }
}
