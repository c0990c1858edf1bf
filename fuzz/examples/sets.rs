//! The set parser and tr's filters against their oracles. After two bytes of flags and cut come
//! SET1, SET2 and the text, with `|` between.

#![no_main]

use xlat::tr::Tr;
use xlat_fuzz::{
    check,
    oracle::{
        Outcome, sets,
        tr::{Spec, symbols},
    },
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [flags, cut, rest @ ..] = data else { return };
    let mut parts = rest.splitn(3, |&byte| byte == b'|');
    let [set1, set2, text] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let [complement, truncate, delete, squeeze, utf8] =
        [0, 1, 2, 3, 4].map(|bit| flags >> bit & 1 == 1);

    // Mapping SET1 to all bytes in order shows the last place of each of its members.
    let places = Tr::translate(set1, r"\0-\377").compile();
    let spelt = sets::spell(set1);
    assert_eq!(places.is_ok(), spelt.is_some());
    if let (Ok(places), Some(spelt)) = (places, spelt) {
        let all: Vec<u8> = (0..=255).collect();
        let (mut expected, mut len) = (all.clone(), 0);
        for (byte, count) in spelt {
            len += count;
            expected[usize::from(byte)] = (len - 1).min(255) as u8;
        }
        assert_eq!(places.apply(&all).unwrap(), expected);
    }

    // Any two sets compile, or point at a fault inside one of them.
    let tr =
        Tr::translate_and_squeeze(set1, set2).complement(complement).truncate(truncate).utf8(utf8);
    assert!(tr.warnings().iter().all(|warning| warning.to_string().lines().count() == 3));
    match tr.compile() {
        Ok(filter) => check(&filter, text, *cut, &Outcome::ok(filter.apply(text).unwrap())),
        Err(error) => {
            assert!([set1, set2][usize::from(error.set()) - 1].get(error.span()).is_some())
        }
    }

    // The same bytes as plain members.
    let set2 = Some(symbols(set2, utf8)).filter(|set| !set.is_empty());
    let squeeze = if set2.is_some() { squeeze } else { !delete };
    let spec = Spec { set1: symbols(set1, utf8), set2, complement, delete, squeeze, utf8 };
    check(&spec.to_tr().compile().unwrap(), text, *cut, &Outcome::ok(spec.run(text)));
});
