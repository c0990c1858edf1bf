//! `xlat scan` in many scripts, beside the pipeline that it replaces.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    SIZE, Scratch,
    command::{Program, race, race_for},
    figure::Figure,
    text::{repeated, samples},
};

const PIPELINE: &str = "LC_ALL=C.UTF-8 grep -ao . | sort | uniq -c";

/// In GB/s of input.
pub fn in_each_script(scratch: &Scratch) {
    println!(
        "\n| text | `scan` | one thread with AVX2 | `scan --all` | `grep`, `sort` and `uniq` |"
    );
    println!("|---|--:|--:|--:|--:|");
    for (name, sample) in samples() {
        let input = repeated(&sample, SIZE);
        let path = scratch.file("input", &input);
        let scan = Program::xlat(&["scan", "--json"]);
        let one_thread = scan.clone().args(&["--threads=1"]).on_avx2();
        let programs = [scan.clone(), one_thread, scan.args(&["--all"])];
        let expected = counts_beyond_ascii(&sample, input.len() / sample.len());
        assert!(
            programs.iter().all(|program| counts_in(&program.output(&path)) == expected),
            "{name}"
        );
        print!("| {name} |");
        for time in race(&programs, &path) {
            print!(" {} |", Figure(input.len() as f64 / time / 1e9));
        }
        // It would take minutes for the usual size.
        let pipeline = Program::new(&["sh", "-c", PIPELINE]);
        let time = race_for(3, &[pipeline], &scratch.file("input", &sample))[0];
        println!(" {} |", Figure(sample.len() as f64 / time / 1e9));
    }
}

/// By code point, for `sample` repeated.
fn counts_beyond_ascii(sample: &[u8], repeats: usize) -> BTreeMap<u64, u64> {
    let mut counts = BTreeMap::new();
    let characters = sample.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    for character in characters.filter(|character| !character.is_ascii()) {
        *counts.entry(character.into()).or_default() += repeats as u64;
    }
    counts
}

fn counts_in(json: &[u8]) -> BTreeMap<u64, u64> {
    let report: Value = serde_json::from_slice(json).unwrap();
    let number = |entry: &Value, field| entry[field].as_u64().unwrap();
    let entries = report["chars"].as_array().unwrap().iter();
    let counts = entries.map(|entry| (number(entry, "code"), number(entry, "count")));
    counts.filter(|&(code, _)| code > 0x7F).collect()
}
