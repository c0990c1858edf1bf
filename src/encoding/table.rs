//! The table of encodings, with their names and their byte order marks (BOMs).

use std::{fmt, str::FromStr};

use super::{
    code_page::{self as pages, CodePage, dos_page},
    ebcdic::EbcdicPage,
};
use crate::{kernels::ByteOrder, unicode::display::Excerpt};

/// A character encoding. Each has a constant. It displays as its name, and parses from that or from
/// an alias, whatever their case and punctuation.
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
    /// UTF-8 in which surrogate pairs and `C0 80` are valid too. It is only read.
    Cesu8,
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

// The aliases are the names in the WHATWG Encoding Standard, glibc's iconv, Python, uchardet,
// `file`, PostgreSQL and MySQL. Where those disagree, a name has iconv's meaning.
encodings! {
    UTF_8: Utf8, "utf-8",
        "unicode20utf8 x-unicode20utf8 unicode-1-1-utf-8 utf8mb4 utf8mb3 cp65001 iso-ir-193 \
         iso-10646/utf8 osf05010001 u8 utf utf8-ucs2 utf8-ucs4";
    UTF_8_SIG: Utf8, "utf-8-sig", "";
    CESU_8: Cesu8, "cesu-8", "cscesu-8";
    UTF_16: Utf16(Little), "utf-16", "unicode csunicode u16";
    UTF_16LE: Utf16(Little), "utf-16le",
        "ucs-2 unicodefeff iso-10646-ucs-2 ucs-2le unicodelittle cp1200 osf00010100 osf00010101 \
         osf00010102 unicodelittleunmarked";
    UTF_16BE: Utf16(Big), "utf-16be", "unicodefffe ucs-2be unicodebig cp1201 unicodebigunmarked";
    UTF_32: Utf32(Little), "utf-32", "u32";
    UTF_32LE: Utf32(Little), "utf-32le", "ucs-4le wchar_t";
    UTF_32BE: Utf32(Big), "utf-32be",
        "ucs-4 ucs-4be csucs4 iso-10646 iso-10646/ucs4 10646-1:1993 10646-1:1993/ucs4 osf00010104 \
         osf00010105 osf00010106";
    ASCII: CodePage(Ascii), "ascii",
        "us-ascii ansi_x3.4-1968 us ansi_x3.4 ansi_x3.4-1986 iso-ir-6 iso646-us iso_646.irv:1991 \
         ibm367 cp367 csascii osf00010020 sql_ascii 646";
    ISO_8859_1: CodePage(IsoBehind(whatwg::WINDOWS_1252)), "iso-8859-1",
        "l1 cp819 ibm819 latin1 iso-ir-100 csisolatin1 iso_8859-1:1987 8859_1 osf00010001 8859 \
         iso8859 latin";
    ISO_8859_2: CodePage(Whatwg(whatwg::ISO_8859_2)), "iso-8859-2",
        "l2 latin2 iso-ir-101 csisolatin2 iso_8859-2:1987 8859_2 osf00010002 ibm912 cp912";
    ISO_8859_3: CodePage(Whatwg(whatwg::ISO_8859_3)), "iso-8859-3",
        "l3 latin3 iso-ir-109 csisolatin3 iso_8859-3:1988 8859_3 osf00010003";
    ISO_8859_4: CodePage(Whatwg(whatwg::ISO_8859_4)), "iso-8859-4",
        "l4 latin4 iso-ir-110 csisolatin4 iso_8859-4:1988 8859_4 osf00010004";
    ISO_8859_5: CodePage(Whatwg(whatwg::ISO_8859_5)), "iso-8859-5",
        "cyrillic iso-ir-144 iso_8859-5:1988 csisolatincyrillic 8859_5 osf00010005 ibm915 cp915";
    ISO_8859_6: CodePage(Whatwg(whatwg::ISO_8859_6)), "iso-8859-6",
        "arabic asmo-708 ecma-114 iso-ir-127 csiso88596e csiso88596i iso-8859-6-e iso-8859-6-i \
         iso_8859-6:1987 csisolatinarabic 8859_6 osf00010006 ibm1089 cp1089";
    ISO_8859_7: CodePage(Whatwg(whatwg::ISO_8859_7)), "iso-8859-7",
        "greek greek8 ecma-118 elot_928 iso-ir-126 sun_eu_greek csisolatingreek iso_8859-7:1987 \
         iso_8859-7:2003 8859_7 osf00010007 ibm813 cp813";
    ISO_8859_8: CodePage(Whatwg(whatwg::ISO_8859_8)), "iso-8859-8",
        "hebrew visual iso-ir-138 csiso88598e iso-8859-8-e iso_8859-8:1988 csisolatinhebrew \
         8859_8 osf00010008 ibm916 cp916";
    ISO_8859_8_I: CodePage(Whatwg(whatwg::ISO_8859_8_I)), "iso-8859-8-i", "logical csiso88598i";
    ISO_8859_9: CodePage(IsoBehind(whatwg::WINDOWS_1254)), "iso-8859-9",
        "l5 latin5 iso-ir-148 csisolatin5 iso_8859-9:1989 8859_9 osf00010009 ibm920 cp920 ts-5881 \
         ecma-128";
    ISO_8859_10: CodePage(Whatwg(whatwg::ISO_8859_10)), "iso-8859-10",
        "l6 latin6 iso-ir-157 csisolatin6 iso_8859-10:1992 osf0001000a";
    ISO_8859_11: CodePage(IsoBehind(whatwg::WINDOWS_874)), "iso-8859-11",
        "tis-620 tis620-0 tis620.2529-1 tis620.2533-0 iso-ir-166 thai iso-8859-11-2001 \
         tis-620-2529-0";
    ISO_8859_13: CodePage(Whatwg(whatwg::ISO_8859_13)), "iso-8859-13",
        "iso-ir-179 latin7 l7 baltic";
    ISO_8859_14: CodePage(Whatwg(whatwg::ISO_8859_14)), "iso-8859-14",
        "iso-ir-199 latin8 l8 iso_8859-14:1998 iso-celtic";
    ISO_8859_15: CodePage(Whatwg(whatwg::ISO_8859_15)), "iso-8859-15",
        "l9 latin9 csisolatin9 iso-ir-203 iso_8859-15:1998";
    ISO_8859_16: CodePage(Whatwg(whatwg::ISO_8859_16)), "iso-8859-16",
        "iso-ir-226 latin10 l10 iso_8859-16:2001";
    WINDOWS_874: CodePage(Whatwg(whatwg::WINDOWS_874)), "windows-874",
        "cp874 dos-874 win874 874 ibm874";
    WINDOWS_1250: CodePage(Whatwg(whatwg::WINDOWS_1250)), "windows-1250",
        "cp1250 x-cp1250 win1250 1250 ms-ee";
    WINDOWS_1251: CodePage(Whatwg(whatwg::WINDOWS_1251)), "windows-1251",
        "cp1251 x-cp1251 win1251 1251 win ms-cyrl";
    WINDOWS_1252: CodePage(Whatwg(whatwg::WINDOWS_1252)), "windows-1252",
        "cp1252 x-cp1252 win1252 1252 ms-ansi";
    WINDOWS_1253: CodePage(Whatwg(whatwg::WINDOWS_1253)), "windows-1253",
        "cp1253 x-cp1253 win1253 1253 ms-greek";
    WINDOWS_1254: CodePage(Whatwg(whatwg::WINDOWS_1254)), "windows-1254",
        "cp1254 x-cp1254 win1254 1254 ms-turk";
    WINDOWS_1255: CodePage(Whatwg(whatwg::WINDOWS_1255)), "windows-1255",
        "cp1255 x-cp1255 win1255 1255 ms-hebr";
    WINDOWS_1256: CodePage(Whatwg(whatwg::WINDOWS_1256)), "windows-1256",
        "cp1256 x-cp1256 win1256 1256 ms-arab";
    WINDOWS_1257: CodePage(Whatwg(whatwg::WINDOWS_1257)), "windows-1257",
        "cp1257 x-cp1257 win1257 1257 winbaltrim";
    WINDOWS_1258: CodePage(Whatwg(whatwg::WINDOWS_1258)), "windows-1258",
        "cp1258 x-cp1258 win1258 1258 abc vscii";
    CP437: CodePage(dos_page!(CP437)), "cp437", "ibm437 437 cspc8codepage437 osf100201b5";
    CP737: CodePage(dos_page!(CP737)), "cp737", "ibm737 737";
    CP775: CodePage(AsciiAnd(pages::CP775)), "cp775", "ibm775 775 cspc775baltic";
    CP850: CodePage(dos_page!(CP850)), "cp850", "ibm850 850 cspc850multilingual osf10020352";
    CP852: CodePage(dos_page!(CP852)), "cp852", "ibm852 852 cspcp852 osf10020354";
    CP855: CodePage(dos_page!(CP855)), "cp855", "ibm855 855 csibm855 osf10020357";
    CP857: CodePage(dos_page!(CP857)), "cp857", "ibm857 857 csibm857 osf10020359";
    CP858: CodePage(ByFunction(pages::cp858)), "cp858", "ibm858 858 cspc858multilingual csibm858";
    CP860: CodePage(dos_page!(CP860)), "cp860", "ibm860 860 csibm860";
    CP861: CodePage(dos_page!(CP861)), "cp861", "ibm861 861 cpibm861 osf1002035d cp-is csibm861";
    CP862: CodePage(dos_page!(CP862)), "cp862", "ibm862 862 cspc862latinhebrew osf1002035e";
    CP863: CodePage(dos_page!(CP863)), "cp863", "ibm863 863 csibm863 osf1002035f";
    CP864: CodePage(dos_page!(CP864)), "cp864", "ibm864 864 csibm864 osf10020360";
    CP865: CodePage(dos_page!(CP865)), "cp865", "ibm865 865 csibm865";
    CP869: CodePage(dos_page!(CP869)), "cp869", "ibm869 869 cp-gr csibm869 osf10020365";
    IBM866: CodePage(Whatwg(whatwg::IBM866)), "ibm866", "866 cp866 csibm866 win866 windows-866 alt";
    KOI8_R: CodePage(Whatwg(whatwg::KOI8_R)), "koi8-r", "koi koi8 cskoi8r";
    KOI8_U: CodePage(Whatwg(whatwg::KOI8_U)), "koi8-u", "koi8-ru";
    MACINTOSH: CodePage(Whatwg(whatwg::MACINTOSH)), "macintosh",
        "mac csmacintosh x-mac-roman mac-roman";
    X_MAC_CYRILLIC: CodePage(Whatwg(whatwg::X_MAC_CYRILLIC)), "x-mac-cyrillic",
        "x-mac-ukrainian mac-cyrillic mac-uk macukrainian";
    X_MAC_CE: CodePage(AsciiAnd(pages::MAC_CE)), "x-mac-ce",
        "mac-centraleurope mac-latin2 macce cp1282 mac-centeuro";
    X_MAC_GREEK: CodePage(AsciiAnd(pages::MAC_GREEK)), "x-mac-greek", "mac-greek";
    X_MAC_TURKISH: CodePage(AsciiAnd(pages::MAC_TURKISH)), "x-mac-turkish", "mac-turkish";
    IBM037: CodePage(Ebcdic(Ibm037)), "ibm037",
        "cp037 ebcdic-cp-us ebcdic-cp-ca ebcdic-cp-wt ebcdic-cp-nl csibm037 osf10020025 cp1070 \
         cp282 037 ibm039";
    IBM037_LF: CodePage(EbcdicWithLf(Ibm037)), "ibm037-lf", "cp037-lf";
    IBM273: CodePage(Ebcdic(Ibm273)), "ibm273", "cp273 csibm273 osf10020111 273";
    IBM273_LF: CodePage(EbcdicWithLf(Ibm273)), "ibm273-lf", "cp273-lf";
    IBM277: CodePage(Ebcdic(Ibm277)), "ibm277",
        "cp277 ebcdic-cp-dk ebcdic-cp-no csibm277 osf10020115";
    IBM277_LF: CodePage(EbcdicWithLf(Ibm277)), "ibm277-lf", "cp277-lf";
    IBM278: CodePage(Ebcdic(Ibm278)), "ibm278",
        "cp278 ebcdic-cp-fi ebcdic-cp-se csibm278 osf10020116";
    IBM278_LF: CodePage(EbcdicWithLf(Ibm278)), "ibm278-lf", "cp278-lf";
    IBM280: CodePage(Ebcdic(Ibm280)), "ibm280", "cp280 ebcdic-cp-it csibm280 osf10020118";
    IBM280_LF: CodePage(EbcdicWithLf(Ibm280)), "ibm280-lf", "cp280-lf";
    IBM284: CodePage(Ebcdic(Ibm284)), "ibm284", "cp284 ebcdic-cp-es csibm284 osf1002011c cp1079";
    IBM284_LF: CodePage(EbcdicWithLf(Ibm284)), "ibm284-lf", "cp284-lf";
    IBM285: CodePage(Ebcdic(Ibm285)), "ibm285", "cp285 ebcdic-cp-gb csibm285 osf1002011d";
    IBM285_LF: CodePage(EbcdicWithLf(Ibm285)), "ibm285-lf", "cp285-lf";
    IBM297: CodePage(Ebcdic(Ibm297)), "ibm297", "cp297 ebcdic-cp-fr csibm297 osf10020129 cp1081";
    IBM297_LF: CodePage(EbcdicWithLf(Ibm297)), "ibm297-lf", "cp297-lf";
    IBM500: CodePage(Ebcdic(Ibm500)), "ibm500",
        "cp500 500 500v1 ebcdic-cp-be ebcdic-cp-ch csibm500 osf100201f4 cp1084";
    IBM500_LF: CodePage(EbcdicWithLf(Ibm500)), "ibm500-lf", "cp500-lf";
    IBM870: CodePage(Ebcdic(Ibm870)), "ibm870",
        "cp870 ebcdic-cp-roece ebcdic-cp-yu csibm870 osf10020366";
    IBM870_LF: CodePage(EbcdicWithLf(Ibm870)), "ibm870-lf", "cp870-lf";
    IBM875: CodePage(Ebcdic(Ibm875)), "ibm875", "cp875 ebcdic-greek osf1002036b";
    IBM875_LF: CodePage(EbcdicWithLf(Ibm875)), "ibm875-lf", "cp875-lf";
    IBM1026: CodePage(Ebcdic(Ibm1026)), "ibm1026", "cp1026 1026 csibm1026 osf10020402";
    IBM1026_LF: CodePage(EbcdicWithLf(Ibm1026)), "ibm1026-lf", "cp1026-lf";
    IBM1047: CodePage(Ebcdic(Ibm1047)), "ibm1047", "cp1047 1047 osf10020417";
    IBM1047_LF: CodePage(EbcdicWithLf(Ibm1047)), "ibm1047-lf", "cp1047-lf";
    IBM1140: CodePage(Ebcdic(Ibm1140)), "ibm1140", "cp1140 csibm1140 1140";
    IBM1140_LF: CodePage(EbcdicWithLf(Ibm1140)), "ibm1140-lf", "cp1140-lf";
    IBM1141: CodePage(Ebcdic(Ibm1141)), "ibm1141", "cp1141 csibm1141";
    IBM1141_LF: CodePage(EbcdicWithLf(Ibm1141)), "ibm1141-lf", "cp1141-lf";
    IBM1142: CodePage(Ebcdic(Ibm1142)), "ibm1142", "cp1142 csibm1142";
    IBM1142_LF: CodePage(EbcdicWithLf(Ibm1142)), "ibm1142-lf", "cp1142-lf";
    IBM1143: CodePage(Ebcdic(Ibm1143)), "ibm1143", "cp1143 csibm1143";
    IBM1143_LF: CodePage(EbcdicWithLf(Ibm1143)), "ibm1143-lf", "cp1143-lf";
    IBM1144: CodePage(Ebcdic(Ibm1144)), "ibm1144", "cp1144 csibm1144";
    IBM1144_LF: CodePage(EbcdicWithLf(Ibm1144)), "ibm1144-lf", "cp1144-lf";
    IBM1145: CodePage(Ebcdic(Ibm1145)), "ibm1145", "cp1145 csibm1145";
    IBM1145_LF: CodePage(EbcdicWithLf(Ibm1145)), "ibm1145-lf", "cp1145-lf";
    IBM1146: CodePage(Ebcdic(Ibm1146)), "ibm1146", "cp1146 csibm1146";
    IBM1146_LF: CodePage(EbcdicWithLf(Ibm1146)), "ibm1146-lf", "cp1146-lf";
    IBM1147: CodePage(Ebcdic(Ibm1147)), "ibm1147", "cp1147 csibm1147";
    IBM1147_LF: CodePage(EbcdicWithLf(Ibm1147)), "ibm1147-lf", "cp1147-lf";
    IBM1148: CodePage(Ebcdic(Ibm1148)), "ibm1148", "cp1148 csibm1148";
    IBM1148_LF: CodePage(EbcdicWithLf(Ibm1148)), "ibm1148-lf", "cp1148-lf";
    IBM1149: CodePage(Ebcdic(Ibm1149)), "ibm1149", "cp1149 csibm1149";
    IBM1149_LF: CodePage(EbcdicWithLf(Ibm1149)), "ibm1149-lf", "cp1149-lf";
    BIG5: EastAsian(whatwg::BIG5), "big5",
        "csbig5 cn-big5 x-x-big5 big5-hkscs cp950 win950 windows-950 big-five big5-tw \
         x-mac-trad-chinese hkscs 950 ms950";
    EUC_JP: EastAsian(whatwg::EUC_JP), "euc-jp",
        "x-euc-jp cseucpkdfmtjapanese eucjpms eucjp-open eucjp-win osf00030010 ujis";
    EUC_KR: EastAsian(whatwg::EUC_KR), "euc-kr",
        "korean cseuckr ksc_5601 iso-ir-149 windows-949 csksc56011987 ks_c_5601-1987 \
         ks_c_5601-1989 cp949 uhc win949 osf0004000a mscp949 osf100203b5 949 ms949 ksx1001 \
         x-mac-korean";
    GB18030: EastAsian(whatwg::GB18030), "gb18030", "gb18030-2000";
    GBK: EastAsian(whatwg::GBK), "gbk",
        "x-gbk chinese gb_2312 csgb2312 iso-ir-58 gb_2312-80 csiso58gb231280 cp936 euc-cn win936 \
         cn-gb gb13000 ms936 windows-936 eucgb2312-cn gb2312-1980 x-mac-simp-chinese 936";
    ISO_2022_JP: EastAsian(whatwg::ISO_2022_JP), "iso-2022-jp", "csiso2022jp";
    SHIFT_JIS: EastAsian(whatwg::SHIFT_JIS), "shift_jis",
        "sjis cp932 ms932 x-sjis ms_kanji csshiftjis windows-31j win932 windows-932 sjis-open \
         sjis-win cswindows31j 932 x-mac-japanese";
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
            Scheme::Cesu8 | Scheme::CodePage(_) | Scheme::EastAsian(_) => None,
        }
    }

    /// Whether its name asks for a BOM, or leaves the byte order open.
    pub(crate) fn needs_bom(self) -> bool {
        [Encoding::UTF_8_SIG, Encoding::UTF_16, Encoding::UTF_32].contains(&self)
    }

    /// The length of one code unit in bytes.
    pub(crate) fn unit_len(self) -> usize {
        match self.scheme() {
            Scheme::Utf16(_) => 2,
            Scheme::Utf32(_) => 4,
            Scheme::Utf8 | Scheme::Cesu8 | Scheme::CodePage(_) | Scheme::EastAsian(_) => 1,
        }
    }

    /// Whether it is UTF-16 or UTF-32.
    pub(crate) fn is_wide(self) -> bool {
        self.unit_len() > 1
    }

    pub(crate) fn is_single_byte(self) -> bool {
        matches!(self.scheme(), Scheme::CodePage(_))
    }

    pub(crate) fn is_utf8(self) -> bool {
        matches!(self.scheme(), Scheme::Utf8)
    }

    /// Whether it reads a plain ASCII text as that text.
    pub(crate) fn reads_ascii(self) -> bool {
        let is_ebcdic = matches!(
            self.scheme(),
            Scheme::CodePage(CodePage::Ebcdic(_) | CodePage::EbcdicWithLf(_))
        );
        !self.is_wide() && !is_ebcdic
    }

    /// Its name as IANA registers it, for the parsers of XML and HTML.
    pub(crate) fn registered_name(self) -> String {
        let name = self.name().trim_end_matches("-lf").trim_end_matches("-sig");
        match self {
            Encoding::ASCII => "US-ASCII".to_owned(),
            Encoding::BIG5 => "Big5".to_owned(),
            Encoding::SHIFT_JIS => "Shift_JIS".to_owned(),
            _ if name.starts_with("windows") || name.contains("mac") => name.to_owned(),
            _ => name.replace("cp", "ibm").to_uppercase(),
        }
    }
}

/// The characters of a name that count when names are compared.
fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| !matches!(c, '-' | '_' | '.' | ':' | '/' | ' '))
        .map(|c| c.to_ascii_lowercase())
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
        found.ok_or_else(|| UnknownEncodingError { name: name.to_owned() })
    }
}

/// A name of no [`Encoding`]. Its message suggests none, since an encoding with a similar name
/// would garble the text.
///
/// ```
/// let error = "cp853".parse::<xlat::text::Encoding>().unwrap_err();
/// assert_eq!(error.to_string(), "there is no encoding 'cp853'");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no encoding {}", Excerpt(name.as_bytes()))]
pub struct UnknownEncodingError {
    name: String,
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
