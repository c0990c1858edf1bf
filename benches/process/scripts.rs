//! The jobs that people give to `sed` and `perl`.

use crate::{
    SIZE, Scratch,
    command::{Program, race_for},
    data,
    figure::Figure,
    jobs::{ENTITIES, UPPER_CASE},
};

pub fn measure(scratch: &Scratch) {
    println!("\n- {}\n- {}", Program::new(&["sed"]).version(), Program::new(&["perl"]).version());
    println!("\n| job | xlat | sed | perl |\n|---|--:|--:|--:|");

    let sed = Program::new(&["sed", r"s/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g"]);
    let perl = Program::new(&["perl", "-pe", "s/&/&amp;/g; s/</&lt;/g; s/>/&gt;/g"]);
    row("HTML entities", data::markup, [Program::xlat(ENTITIES), sed, perl], scratch);

    let row_of_pairs = |name, input, pairs: &[(&str, &str)]| {
        let options = pairs.iter().flat_map(|&(from, to)| ["--pair", from, to]);
        let xlat = Program::xlat(&["map"]).args(&options.collect::<Vec<_>>());
        let script: String = pairs.iter().map(|(from, to)| format!("s/{from}/{to}/g;")).collect();
        let [sed, perl] =
            [&["sed"][..], &["perl", "-pe"]].map(|p| Program::new(p).args(&[&script]));
        row(name, input, [xlat, sed, perl], scratch);
    };
    row_of_pairs("one word", data::text, &[("something", "nothing")]);
    let vowels = [("а", "a"), ("е", "e"), ("и", "i"), ("о", "o"), ("у", "u"), ("я", "ya")];
    row_of_pairs("six Cyrillic vowels to Latin", data::cyrillic, &vowels);

    let sed = Program::new(&["env", "LC_ALL=C.UTF-8", "sed", r"s/.*/\U&/"]);
    let perl = Program::new(&["perl", "-CSD", "-pe", "$_ = uc"]);
    let upper = [Program::xlat(UPPER_CASE), sed, perl];
    row("upper case, 0.8% not ASCII", data::accented, upper.clone(), scratch);
    row("upper case, Cyrillic", data::cyrillic, upper, scratch);
}

/// Speed on ordinary lines, and peak memory on the same text as one line. The input is a quarter
/// of the usual size, since these programs take many seconds.
fn row(name: &str, input: fn(usize) -> Vec<u8>, programs: [Program; 3], scratch: &Scratch) {
    let mut text = input(SIZE / 4);
    let path = scratch.file("input", &text);
    let expected = programs[0].output(&path);
    assert!(programs[1..].iter().all(|program| program.output(&path) == expected), "{name}");
    let times = race_for(3, &programs, &path);

    text.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
    let path = scratch.file("input", &text);
    print!("| {name} |");
    for (program, time) in programs.into_iter().zip(times) {
        print!(
            " {} GB/s, {} MiB |",
            Figure(text.len() as f64 / time / 1e9),
            Figure(program.peak_memory(&path))
        );
    }
    println!();
}
