//! The repairs of `xlat text` beside ftfy and sed: their speed, and how many lines come out right.

use bstr::ByteSlice;

use crate::{
    SIZE, Scratch,
    command::{Program, race, race_for, speeds_of},
    data,
    figure::Figure,
    oracle::mojibake::{PAGES, read_in},
    text::{on_one_thread, repeated, samples},
};

/// Only ftfy's repair of encodings, a line at a time. Its own command changes much else too.
const FTFY: &str = "import ftfy, sys
for line in sys.stdin.buffer: sys.stdout.buffer.write(ftfy.fix_encoding(line.decode()).encode())";

fn ftfy() -> Program {
    Program::new(&["python3", "-c", FTFY])
}

fn valid_samples() -> impl Iterator<Item = (String, Vec<u8>)> {
    samples().into_iter().filter(|(_, sample)| sample.is_utf8() && !sample.is_ascii())
}

/// In MB/s of input.
pub fn speed(scratch: &Scratch) {
    println!("\n| `xlat text` | text | xlat | AVX2, one thread | ftfy | sed |");
    println!("|---|---|--:|--:|--:|--:|");
    let row = |step: &str, text: &str, sample: &[u8], len, rival: Program| {
        let input = repeated(sample, len);
        let programs = [Program::xlat(&["text", step]), on_one_thread(step)];
        let ours = speeds_of(&race(&programs, &scratch.file("input", &input)), input.len());
        // The others would take minutes for the usual size.
        let input = repeated(sample, 2 << 20);
        let is_sed = rival.name() == "sed";
        let theirs = speeds_of(&race_for(2, &[rival], &scratch.file("input", &input)), input.len());
        let [ours, one_thread, theirs] = [ours[0], ours[1], theirs[0]].map(|gb| Figure(1e3 * gb));
        let rivals = if is_sed { format!("| {theirs} |") } else { format!("{theirs} | |") };
        println!("| `{step}` | {text} | {ours} | {one_thread} | {rivals}");
    };
    for (name, right) in valid_samples() {
        row("--mojibake", &format!("{name}, right"), &right, SIZE, ftfy());
        let garbled = read_in("cp1252", &right);
        row("--mojibake", &format!("{name}, garbled"), garbled.as_bytes(), SIZE / 8, ftfy());
    }
    let plain = data::text(1 << 20);
    let colour_first_word =
        |line: &[u8]| [b"\x1B[1;32m", &line.replacen(" ", "\x1B[0m ", 1)[..]].concat();
    let coloured = Vec::from_iter(plain.lines_with_terminator().flat_map(colour_first_word));
    let sed = Program::new(&["sed", r"s/\x1B\[[0-9;]*m//g"]);
    let path = scratch.file("input", &coloured);
    assert!(on_one_thread("--ansi-codes").output(&path) == plain && sed.output(&path) == plain);
    row("--ansi-codes", "English, a coloured word on each line", &coloured, SIZE, sed);
}

/// Of the different lines beyond ASCII, the percentage that comes out right.
pub fn accuracy(scratch: &Scratch) {
    let text = Vec::from_iter(valid_samples().flat_map(|(_, sample)| sample));
    let mut lines = Vec::from_iter(
        text.lines().filter(|line| !line.is_ascii() && !line.contains_str("\u{FEFF}")),
    );
    lines.sort_unstable();
    lines.dedup();
    let right = bstr::join("\n", &lines);
    println!("\n| {} lines | xlat | ftfy |\n|---|--:|--:|", lines.len());
    let garbled =
        PAGES.map(|page| (format!("read as `{page}`"), read_in(page, &right).into_bytes()));
    for (name, input) in [("right".to_owned(), right.clone())].into_iter().chain(garbled) {
        let path = scratch.file("input", &input);
        let [ours, theirs] =
            [Program::xlat(&["text", "--raw", "--mojibake"]), ftfy()].map(|program| {
                let output = program.output(&path);
                let results = output.split_str("\n").zip(&lines);
                100.0 * results.filter(|(result, line)| result == *line).count() as f64
                    / lines.len() as f64
            });
        println!("| {name} | {ours:.2} | {theirs:.2} |");
    }
}
