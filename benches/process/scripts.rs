//! The jobs that people give to `sed` and `perl`.

use crate::{
    SIZE, Scratch,
    chart::Bars,
    command::{Program, race_for, speeds_of},
    data,
    figure::Figure,
    jobs::{ENTITIES, UPPER_CASE},
};

/// Gives the bars of the jobs of `map`.
pub fn measure(scratch: &Scratch) -> [Bars; 3] {
    println!("\n- {}\n- {}", Program::new(&["sed"]).version(), Program::new(&["perl"]).version());
    println!("\n| job | xlat | sed | perl |\n|---|--:|--:|--:|");

    let sed = Program::new(&["sed", r"s/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g"]);
    let perl = Program::new(&["perl", "-pe", "s/&/&amp;/g; s/</&lt;/g; s/>/&gt;/g"]);
    let entities =
        row("HTML entities", data::markup, [Program::xlat(ENTITIES), sed, perl], scratch);

    let row_of_pairs = |name, input, pairs: &[(&str, &str)]| {
        let options = pairs.iter().flat_map(|&(from, to)| ["--pair", from, to]);
        let xlat = Program::xlat(&["map"]).args(&options.collect::<Vec<_>>());
        let script: String = pairs.iter().map(|(from, to)| format!("s/{from}/{to}/g;")).collect();
        let [sed, perl] =
            [&["sed"][..], &["perl", "-pe"]].map(|p| Program::new(p).args(&[&script]));
        row(name, input, [xlat, sed, perl], scratch)
    };
    let word = row_of_pairs("one word", data::text, &[("something", "nothing")]);
    let vowels = [("а", "a"), ("е", "e"), ("и", "i"), ("о", "o"), ("у", "u"), ("я", "ya")];
    let vowels = row_of_pairs("six Cyrillic vowels to Latin", data::cyrillic, &vowels);

    let sed = Program::new(&["env", "LC_ALL=C.UTF-8", "sed", r"s/.*/\U&/"]);
    let perl = Program::new(&["perl", "-CSD", "-pe", "$_ = uc"]);
    let upper = [Program::xlat(UPPER_CASE), sed, perl];
    row("upper case, 0.8% not ASCII", data::accented, upper.clone(), scratch);
    row("upper case, Cyrillic", data::cyrillic, upper, scratch);
    [entities, word, vowels]
}

/// Speed on ordinary lines, and peak memory on the same text as one line. The input is an eighth
/// of the usual size, since these programs take many seconds.
fn row(name: &str, input: fn(usize) -> Vec<u8>, programs: [Program; 3], scratch: &Scratch) -> Bars {
    let mut text = input(SIZE / 8);
    let path = scratch.file("input", &text);
    let expected = programs[0].output(&path);
    assert!(programs[1..].iter().all(|program| program.output(&path) == expected), "{name}");
    let speeds = speeds_of(&race_for(3, &programs, &path), text.len());

    text.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
    let path = scratch.file("input", &text);
    print!("| {name} |");
    for (program, &speed) in programs.into_iter().zip(&speeds) {
        print!(" {} GB/s, {} MiB |", Figure(speed), Figure(program.peak_memory(&path)));
    }
    println!();
    Bars::new(format!("map, {name}"), speeds[0], [("sed", speeds[1]), ("perl", speeds[2])])
}
