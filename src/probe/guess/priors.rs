//! What is likely before a byte has been seen: how common each language is in old files, and in
//! which encodings it was written. The figures are estimates, in nats.

use std::sync::LazyLock;

use super::model::{self, Cost, Costs, Language, nats};
use crate::encoding::Encoding as E;

const RARITIES: [(f32, &str); 6] = [
    (0.0, "en"),
    (0.5, "de es fr ru ja zh"),
    (1.0, "pt it pl zh_Hant ko"),
    (2.0, "cs tr nl sv hu da no fi ro el he ar th uk"),
    (3.0, "ca sk hr sl bg lt lv et sr fa"),
    (4.0, "is mk be ga sq gl vi eo he_Visual"),
];
const OTHER_LANGUAGES: f32 = 5.5;

/// Some languages, and the encodings that were made for them.
struct Family(&'static str, &'static [(E, f32)]);

#[rustfmt::skip]
const FAMILIES: [Family; 24] = [
    Family("en af br ca cy da de es et eu fi fo fr ga gd gl is it lb nl no pt sq sv", &[
        (E::WINDOWS_1252, 0.0), (E::ISO_8859_1, 1.0), (E::ISO_8859_15, 2.5), (E::CP850, 3.0),
        (E::MACINTOSH, 3.0), (E::CP437, 3.5), (E::CP858, 6.0),
    ]),
    Family("en", &[(E::CP437, 2.5)]),
    Family("da no", &[(E::CP865, 4.5)]),
    Family("pt", &[(E::CP860, 5.5)]),
    Family("fr", &[(E::CP863, 9.0)]),
    Family("is fo", &[(E::CP861, 5.0)]),
    Family("cy ga gd br", &[(E::ISO_8859_14, 5.0)]),
    Family("cs hr hu pl ro sk sl", &[
        (E::WINDOWS_1250, 0.0), (E::ISO_8859_2, 1.0), (E::CP852, 2.5), (E::X_MAC_CE, 4.5),
        (E::ISO_8859_16, 6.0),
    ]),
    Family("ro", &[(E::ISO_8859_16, 4.0)]),
    Family("et lt lv", &[
        (E::WINDOWS_1257, 0.0), (E::ISO_8859_13, 1.5), (E::ISO_8859_4, 2.5), (E::CP775, 3.0),
        (E::ISO_8859_10, 5.0), (E::X_MAC_CE, 5.5),
    ]),
    Family("se", &[(E::ISO_8859_10, 0.5), (E::ISO_8859_4, 1.5)]),
    Family("eo mt", &[(E::ISO_8859_3, 0.0)]),
    Family("tr", &[
        (E::WINDOWS_1254, 0.0), (E::ISO_8859_9, 1.0), (E::CP857, 3.0), (E::X_MAC_TURKISH, 4.5),
        (E::ISO_8859_3, 5.0),
    ]),
    Family("vi", &[(E::WINDOWS_1258, 0.0)]),
    Family("be bg mk ru sr uk", &[
        (E::WINDOWS_1251, 0.0), (E::KOI8_R, 2.0), (E::IBM866, 2.0), (E::ISO_8859_5, 3.5),
        (E::X_MAC_CYRILLIC, 4.0), (E::CP855, 4.5),
    ]),
    Family("uk be", &[(E::KOI8_U, 2.5)]),
    Family("el", &[
        (E::WINDOWS_1253, 0.0), (E::ISO_8859_7, 0.5), (E::CP737, 3.0), (E::CP869, 4.5),
        (E::X_MAC_GREEK, 4.5),
    ]),
    Family("he he_Visual", &[(E::WINDOWS_1255, 0.0), (E::ISO_8859_8, 1.0), (E::CP862, 2.5)]),
    Family("ar fa ur", &[(E::WINDOWS_1256, 0.0), (E::ISO_8859_6, 2.5), (E::CP864, 5.0)]),
    Family("th", &[(E::WINDOWS_874, 0.0), (E::ISO_8859_11, 1.0)]),
    Family("ja", &[(E::SHIFT_JIS, 0.0), (E::EUC_JP, 1.0)]),
    Family("ko", &[(E::EUC_KR, 0.0)]),
    Family("zh", &[(E::GBK, 0.0)]),
    Family("zh_Hant", &[(E::BIG5, 0.0), (E::GBK, 3.0)]),
];

/// The pages of EBCDIC. Each text that they differ in has the same costs in its `-lf` form.
#[rustfmt::skip]
const EBCDIC_FAMILIES: [Family; 12] = [
    Family("en af br ca cy da de es eu fi fo fr ga gd gl is it lb nl no pt sq sv", &[
        (E::IBM037, 0.0), (E::IBM1047, 1.5), (E::IBM500, 1.5), (E::IBM1140, 2.0), (E::IBM1148, 3.0),
    ]),
    Family("en", &[(E::IBM285, 3.0), (E::IBM1146, 4.0)]),
    Family("de", &[(E::IBM273, 0.0), (E::IBM1141, 1.0)]),
    Family("da no", &[(E::IBM277, 0.0), (E::IBM1142, 1.0)]),
    Family("fi sv", &[(E::IBM278, 0.0), (E::IBM1143, 1.0)]),
    Family("it", &[(E::IBM280, 0.0), (E::IBM1144, 1.0)]),
    Family("es ca", &[(E::IBM284, 0.0), (E::IBM1145, 1.0)]),
    Family("fr", &[(E::IBM297, 0.0), (E::IBM1147, 1.0)]),
    Family("is", &[(E::IBM1149, 0.0)]),
    Family("cs hr hu pl ro sk sl", &[(E::IBM870, 0.0)]),
    Family("el", &[(E::IBM875, 0.0)]),
    Family("tr", &[(E::IBM1026, 0.0)]),
];

/// A language in an encoding that was not made for it, on top of that encoding's least cost.
const OUTSIDE_FAMILY: f32 = 7.0;

/// What every other language costs more, if one is named.
const NOT_THE_NAMED_LANGUAGE: Cost = nats(10.0);

/// What an encoding costs less, if the input declares it. Many declarations are false.
const DECLARED: Cost = nats(8.0);

#[derive(Clone, Copy)]
pub(super) struct Rarities {
    /// What each language costs, in any encoding.
    pub(super) costs: Costs,
    /// Whether it is of the first family, whose names stand side by side in many a list.
    pub(super) is_western: [bool; model::LANGUAGES],
}

impl Rarities {
    pub(super) const NONE: Rarities = Rarities { costs: [0; _], is_western: [false; _] };

    pub(super) fn get() -> &'static Rarities {
        static SHARED: LazyLock<Rarities> = LazyLock::new(Rarities::new);
        &SHARED
    }

    fn new() -> Rarities {
        let locales = Vec::from_iter(model::names().map(|(locale, _)| locale));
        let costs = std::array::from_fn(|id| {
            let listed = RARITIES.iter().find(|(_, list)| is_listed(locales[id], list));
            nats(listed.map_or(OTHER_LANGUAGES, |&(rarity, _)| rarity))
        });
        Rarities {
            costs,
            is_western: std::array::from_fn(|id| is_listed(locales[id], FAMILIES[0].0)),
        }
    }
}

pub(super) struct Priors {
    pub(super) rarities: Rarities,
    /// What each language costs as that of the whole text, with the hint.
    pub(super) languages: Costs,
    /// Each encoding that may be guessed, with what a text in each language costs in it.
    pub(super) encodings: Vec<(E, Costs)>,
}

impl Priors {
    pub(super) fn new(is_ebcdic: bool, hint: Option<Language>, declared: Option<E>) -> Priors {
        let names = Vec::from_iter(model::names());
        let rarities = *Rarities::get();
        let languages: Costs = std::array::from_fn(|id| match hint {
            Some(hint) if hint.codes == names[id].1 => 0,
            Some(_) => rarities.costs[id] + NOT_THE_NAMED_LANGUAGE,
            None => rarities.costs[id],
        });

        let mut encodings: Vec<(E, Costs)> = Vec::new();
        for Family(locales, members) in if is_ebcdic { &EBCDIC_FAMILIES[..] } else { &FAMILIES } {
            let is_member: [bool; model::LANGUAGES] =
                std::array::from_fn(|id| is_listed(names[id].0, locales));
            for &(encoding, cost) in *members {
                let known = encodings.iter().position(|&(known, _)| known == encoding);
                let index = known.unwrap_or_else(|| {
                    encodings.push((encoding, [Cost::MAX; _]));
                    encodings.len() - 1
                });
                let bonus =
                    if declared.is_some_and(|name| means(name, encoding)) { DECLARED } else { 0 };
                for (id, least) in encodings[index].1.iter_mut().enumerate() {
                    let outside = if is_member[id] { 0.0 } else { OUTSIDE_FAMILY };
                    *least = (*least).min(languages[id] + nats(cost + outside) - bonus);
                }
            }
        }
        Priors { rarities, languages, encodings }
    }
}

fn is_listed(locale: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == locale)
}

/// Whether a declaration of `name` speaks for `encoding`. On the web, a few names of ISO standards
/// stand for the Windows page too.
fn means(name: E, encoding: E) -> bool {
    let on_the_web = match name {
        E::ISO_8859_1 | E::ASCII => E::WINDOWS_1252,
        E::ISO_8859_9 => E::WINDOWS_1254,
        E::ISO_8859_11 => E::WINDOWS_874,
        E::ISO_8859_8_I => E::ISO_8859_8,
        E::GB18030 => E::GBK,
        _ => name,
    };
    encoding == name || encoding == on_the_web
}
