//! Choosing the encoder for an encoding.

use super::{iso_2022_jp::Iso2022JpPlan, table::EncodingMap, utf16::Utf16Encoder};
use crate::{
    encoding::{
        name::{Encoding, Scheme},
        policy::Unmappable,
    },
    engine::chars::CharPlan,
    stream::Filter,
};

/// `to_utf8`, with its output in `encoding`. That has no byte order mark.
pub(crate) fn encode(to_utf8: Filter, encoding: Encoding, unmappable: Unmappable) -> Filter {
    let encoder = match encoding.scheme() {
        Scheme::Utf8 => return to_utf8,
        Scheme::Utf16(order) => Filter::new(Utf16Encoder(order)),
        Scheme::Page(page) => {
            Filter::new(CharPlan::new(EncodingMap::of_page(encoding, page, unmappable)))
        }
        Scheme::EastAsian(library) if library == encoding_rs::ISO_2022_JP => {
            Filter::new(Iso2022JpPlan { encoding, unmappable })
        }
        Scheme::EastAsian(library) => {
            Filter::new(CharPlan::new(EncodingMap::of_library(encoding, library, unmappable)))
        }
    };
    to_utf8.then(encoder)
}
