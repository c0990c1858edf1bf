//! Choosing the encoder for an encoding.

use super::{
    iso_2022_jp::Iso2022JpPlan,
    table::{EncodingMap, Repertoire},
    wide::{Utf16Encoder, Utf32Encoder},
};
use crate::{
    encoding::{
        name::{Encoding, Scheme},
        policy::Unmappable,
    },
    engine::{chars::CharPlan, context::QuantityPlan},
    stream::Filter,
};

/// `to_utf8`, with its output in `encoding`. That has no byte order mark.
pub(crate) fn encode(to_utf8: Filter, encoding: Encoding, unmappable: Unmappable) -> Filter {
    let by_table = |repertoire: Repertoire| {
        let quantities = (unmappable == Unmappable::Ascii)
            .then(|| QuantityPlan::new(|character| !repertoire.contains(character)));
        let table = Filter::new(CharPlan::new(EncodingMap { encoding, repertoire, unmappable }));
        match quantities {
            Some(quantities) => Filter::new(quantities).then(table),
            None => table,
        }
    };
    let encoder = match encoding.scheme() {
        Scheme::Utf8 => return to_utf8,
        Scheme::Utf16(order) => Filter::new(Utf16Encoder(order)),
        Scheme::Utf32(order) => Filter::new(Utf32Encoder(order)),
        Scheme::Page(page) => by_table(Repertoire::of_page(page)),
        Scheme::EastAsian(library) if library == encoding_rs::ISO_2022_JP => {
            by_table(Repertoire::LeftAsUtf8(library)).then(Filter::new(Iso2022JpPlan))
        }
        Scheme::EastAsian(library) => by_table(Repertoire::Library(library)),
    };
    to_utf8.then(encoder)
}
