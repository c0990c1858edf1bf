//! Folders of many files, beside ripgrep.

use std::{fs, path::Path};

use bstr::ByteSlice;
use fastrand::Rng;

use crate::{
    Scratch,
    command::{Program, race},
    data,
    figure::Figure,
};

/// Each folder has 20 files, and 20 folders share a parent.
fn make_tree(root: &Path, files: usize, mean_len: usize, one_in: usize) {
    let (ascii, accented) = (data::text(1 << 20), data::accented(1 << 20));
    let mut rng = Rng::with_seed(1);
    for number in 0..files {
        let folder = root.join(format!("{}/{}", number / 400, number / 20));
        let source = if number % one_in == 0 { &accented } else { &ascii };
        let piece = &source[rng.usize(..source.len() / 2)..][..rng.usize(200..2 * mean_len)];
        let lines = &piece[piece.find_byte(b'\n').map_or(0, |at| at + 1)..];
        fs::create_dir_all(&folder).unwrap();
        let len = lines.rfind_byte(b'\n').map_or(0, |at| at + 1);
        fs::write(folder.join(format!("{number}.txt")), &lines[..len]).unwrap();
    }
}

/// In ms. All files are clean, so none is replaced.
pub fn measure(scratch: &Scratch) {
    println!(
        "\n| files | with accents | `scan -r` | `rg -c` | `text -r --lf --check` | memory of `scan -r` |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    let nothing = Path::new("/dev/null");
    for (files, kib, one_in) in [(10_000, 2, 10), (10_000, 20, 10), (100_000, 2, 10)] {
        let root = tempfile::tempdir_in(scratch.0.path()).unwrap();
        make_tree(root.path(), files, kib << 10, one_in);
        let folder = root.path().to_str().unwrap();
        let programs = [
            Program::xlat(&["scan", "-r", "--no-ignore", folder]),
            Program::new(&["rg", "--no-ignore", "-c", r"[^\x00-\x7f]", folder]),
            Program::xlat(&["text", "-r", "--no-ignore", "--lf", "--check", folder]),
        ];
        let report = programs[0].output(nothing).replace(",", "");
        assert_eq!(report.as_bstr(), &format!("{files} text files all clean\n"));
        let cells =
            race(&programs, nothing).into_iter().map(|time| format!("{} ms", Figure(1e3 * time)));
        let memory = Figure(programs[0].clone().peak_memory(nothing));
        let share = if one_in == 1 { "all".to_owned() } else { format!("1 in {one_in}") };
        println!(
            "| {},000 of {kib} KiB | {share} | {} | {memory} MiB |",
            files / 1000,
            Vec::from_iter(cells).join(" | ")
        );
    }
}
