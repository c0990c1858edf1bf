//! Filters on fields against the `csv` and `serde_json` crates. A byte each chooses the cut, the
//! step, the fields, and how often the text is repeated. Then comes the text.

#![no_main]

use xlat::{
    Filter,
    fields::{Fields, Format},
    text::{Invalid, Step, Text},
};
use xlat_fuzz::{
    check,
    oracle::{
        Fault, Outcome,
        fields::{all_changed, change_members, changed_rows, rows, values},
    },
};

const STEPS: [Step; 6] =
    [Step::Upper, Step::Ascii, Step::Nfkc, Step::Entities, Step::Controls, Step::Mojibake];

/// The output, which must be the same on every back end and after the cut. `None` after a fault.
fn output_of(filter: &Filter, input: &[u8], cut: u8) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    let fault = filter.copy(input, &mut output).err().map(|_| Fault::Somewhere);
    let outcome = Outcome { output, fault };
    check(filter, input, cut, &outcome);
    fault.is_none().then_some(outcome.output)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[cut, step, choice, repeats], text)) = data.split_first_chunk() else { return };
    // The first line end keeps out byte order marks, signatures and a `sep=` line.
    let count = if repeats < 250 { 1 } else { 70_000 / text.len().max(1) };
    let input = [b"\n", &text.repeat(count)[..]].concat();
    let step = STEPS[usize::from(step) % STEPS.len()];
    let text = Text::new().invalid(Invalid::Keep).keep_declaration(true).step(step);
    let on = |fields| text.clone().fields(fields).compile().unwrap();
    let plain = text.compile().unwrap();
    let change = |field: &[u8]| plain.apply(&[b"\n", field].concat()).unwrap().split_off(1);
    let is_named = choice & 1 == 1;

    if choice & 2 == 0 {
        let fields = Fields::new(Format::Csv).delimiter(',').unwrap();
        let output = output_of(&on(if is_named { fields.field("2") } else { fields }), &input, cut);
        let Some(output) = output else { return assert!(is_named) };
        assert_eq!(rows(&output, b','), changed_rows(&input, b',', is_named.then_some(1), &change));
    } else if is_named {
        let input = [&b"{\"a\":{}}"[..], &input].concat();
        let output = output_of(&on(Fields::new(Format::Json).field("a")), &input, cut);
        if let Ok(mut expected) = values(&input) {
            expected.iter_mut().for_each(|record| _ = change_members(record, &["a"], &change));
            assert_eq!(values(&output.unwrap()).unwrap(), expected);
        }
    } else {
        let output = output_of(&on(Fields::new(Format::Json)), &input, cut).unwrap();
        let changed = |records: Vec<_>| records.iter().map(|it| all_changed(it, &change)).collect();
        if let Some::<Vec<_>>(expected) = values(&input).ok().and_then(changed) {
            assert_eq!(values(&output).unwrap(), expected);
        }
    }
});
