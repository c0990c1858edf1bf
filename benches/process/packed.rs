//! Compressed files, beside a pipe through the packer's own program.

use std::{fs, iter};

use bstr::ByteSlice;

use crate::{
    Scratch,
    command::{Program, race, race_for, speeds_of},
    data,
    figure::Figure,
};

/// xz packs only a MB or two in a second.
const TEXT_LEN: usize = 32 << 20;

/// The usual text repeats itself, which would flatter a packer with a large window.
fn shuffled_words(len: usize) -> Vec<u8> {
    let sample = data::text(1 << 20);
    let words = Vec::from_iter(sample.split_inclusive(u8::is_ascii_whitespace));
    let mut rng = fastrand::Rng::with_seed(1);
    iter::repeat_with(|| words[rng.usize(..words.len())]).flatten().copied().take(len).collect()
}

/// `text --lf`, in MB/s of text.
pub fn measure(scratch: &Scratch) {
    println!(
        "\n| packer | read | one thread | `-dc \\| xlat` | `-dc` alone | read and write | `-dc \\| xlat \\| -c` | size |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let expected = shuffled_words(TEXT_LEN);
    let text = expected.replace("\n", "\r\n");
    let plain = scratch.file("text", &text);
    for (packer, extension) in [("gzip", "gz"), ("zstd", "zst"), ("xz", "xz"), ("bzip2", "bz2")] {
        let input = scratch.file("input", &Program::new(&[packer]).output(&plain));
        let output = input.with_extension(extension);
        let ours = Program::xlat(&["text", "--lf"]);
        let piped = |after: &str| {
            ours.clone().under(&["sh", "-c", &format!(r#"{packer} -dc | "$@" {after}"#), "sh"])
        };
        let unpack = Program::new(&[packer, "-dc"]);

        let readers = [
            ours.clone(),
            ours.clone().args(&["--threads=1"]).on_avx2(),
            piped(""),
            unpack.clone(),
        ];
        assert!(readers[..3].iter().all(|reader| reader.output(&input) == expected));
        let writers =
            [ours.clone().args(&["-o", output.to_str().unwrap()]), piped(&format!("| {packer}"))];
        let times = [race(&readers, &input), race_for(1, &writers, &input)].concat();
        assert!(unpack.output(&output) == expected);

        let share =
            fs::metadata(&output).unwrap().len() as f64 / writers[1].output(&input).len() as f64;
        let cells =
            speeds_of(&times, text.len()).into_iter().map(|gb| Figure(1e3 * gb).to_string());
        println!("| {packer} | {} | {:.0}% |", Vec::from_iter(cells).join(" | "), 100.0 * share);
    }
}
