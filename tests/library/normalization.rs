//! Normalisation against Unicode's own test file, and on long runs of marks.

use std::process::Command;

use fastrand::Rng;
use xlat::text::{Step, Text};

use crate::{
    harness::check,
    needs::has,
    oracle::{self, Outcome},
};

const FORMS: [Step; 4] = [Step::Nfc, Step::Nfd, Step::Nfkc, Step::Nfkd];

/// Each row has a source, and its four forms. A later Unicode keeps the results of an earlier one.
#[test]
fn the_rows_of_normalization_test_txt_hold() {
    let file = Command::new("bzcat").arg("/usr/share/unicode/NormalizationTest.txt.bz2").output();
    let file = file.map(|output| String::from_utf8(output.stdout).unwrap()).unwrap_or_default();
    if !has("bzcat, and Debian's unicode-data", !file.is_empty()) {
        return;
    }
    let character = |hex: &str| char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap();
    let mut columns = [const { String::new() }; 5];
    for row in file.lines().filter(|line| !line.starts_with(['#', '@'])) {
        for (column, cell) in columns.iter_mut().zip(row.split(';')) {
            column.extend(cell.split(' ').map(character).chain(['\n']));
        }
    }
    assert!(columns[0].lines().count() > 18_000);
    // For each form, the column that each column becomes.
    let results = [[1, 1, 1, 3, 3], [2, 2, 2, 4, 4], [3; 5], [4; 5]];
    for (step, results) in FORMS.into_iter().zip(results) {
        let expected = results.map(|column| &*columns[column]).concat();
        let filter = Text::new().step(step).compile().unwrap();
        check(&filter, columns.concat().as_bytes(), &Outcome::ok(expected.into()));
    }
}

fn marks(count: usize, rng: &mut Rng) -> String {
    let marks = ['\u{301}', '\u{323}', '\u{344}', '\u{5B0}', '\u{F73}', '\u{20D0}', '\u{1D165}'];
    (0..count).map(|_| marks[rng.usize(..marks.len())]).collect()
}

#[test]
fn a_run_of_a_hundred_marks_is_exact() {
    let input = format!("ab ệ{}c", marks(100, &mut Rng::with_seed(1)));
    for step in FORMS {
        let expected = Outcome::ok(oracle::steps::run(step, "", input.as_bytes()));
        check(&Text::new().step(step).compile().unwrap(), input.as_bytes(), &expected);
    }
}

#[test]
fn a_longer_run_loses_nothing_and_does_not_depend_on_the_reads() {
    let mut rng = Rng::with_seed(1);
    let in_order = "\u{316}".repeat(1000);
    for start in ["", "e", "\n", "e\u{301}"] {
        let input = format!("{start}{in_order}{} a{}", marks(3000, &mut rng), marks(700, &mut rng));
        let decomposed = |text: &[u8]| oracle::steps::run(Step::Nfkd, "", text);
        for step in FORMS {
            let filter = Text::new().step(step).compile().unwrap();
            let output = filter.apply(input.as_bytes()).unwrap();
            assert!(decomposed(&output) == decomposed(input.as_bytes()), "{step:?}");
            check(&filter, input.as_bytes(), &Outcome::ok(output));
        }
    }
}
