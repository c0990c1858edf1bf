//! The measurements that are not throughput to `/dev/null`.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use crate::{
    SIZE, Scratch,
    command::{Program, race, race_for},
    data,
    figure::Figure,
    jobs::{JOBS, UPPER_CASE},
};

pub const HEADER: &str = "| measure | result |\n|---|---|";

type Measure = fn(&Scratch);

pub const ALL: [(&str, Measure); 8] = [
    ("start-up", start_up),
    ("start-up of text", text_start_up),
    ("memory", memory),
    ("memory of text", text_memory),
    ("memory of threads", threads_memory),
    ("scaling", scaling),
    ("in-place", in_place),
    ("in-place on small files", in_place_unchanged),
];

const UPPER: &[&str] = &["a-z", "A-Z"];

fn start_up(scratch: &Scratch) {
    let path = scratch.file("input", b"twenty bytes of text");
    // A search of the path would be charged to GNU tr alone.
    let found = Program::new(&["sh", "-c", "command -v tr"]).output(&path);
    let gnu = Program::new(&[str::from_utf8(&found).unwrap().trim()]).args(UPPER);
    let punctuation = Program::xlat(&["tr", "--utf8", "-cd", "[:punct:][:alnum:]"]);
    let mut programs =
        vec![gnu, Program::xlat(&["tr"]).args(UPPER), Program::xlat(UPPER_CASE), punctuation];
    programs.extend(env::var("XLAT_STATIC").map(|path| Program::new(&[&path, "tr"]).args(UPPER)));
    assert_eq!(programs[0].output(&path), programs[1].output(&path));
    let ms: Vec<f64> = race_for(500, &programs, &path).iter().map(|time| time * 1e3).collect();
    let [gnu, ours, case, classes] = [0, 1, 2, 3].map(|index| Figure(ms[index]));
    println!("| start-up of `tr` on 20 bytes | {ours} ms; GNU tr {gnu} ms |");
    if let Some(&time) = ms.get(4) {
        println!("| the same for the static binary of the packages | {} ms |", Figure(time));
    }
    println!(
        "| start-up of `tr --utf8` | {case} ms for case; {classes} ms for two large classes |"
    );
}

fn text_start_up(scratch: &Scratch) {
    let path = scratch.file("input", "Ｅ\u{301}é ΟΔΟΣ 한 😀\r\n".as_bytes());
    let steps = [
        ["--lf", "--spaces", "--upper"],
        ["--nfkc", "--unaccent", "--lower"],
        ["--nfd", "--ascii", "--nfc"],
    ];
    let programs = steps.map(|steps| Program::xlat(&["text"]).args(&steps));
    let slowest = race_for(500, &programs, &path).into_iter().fold(0.0, f64::max);
    println!("| start-up of `text` with three steps | at most {} ms |", Figure(slowest * 1e3));
}

/// The tables fill up with the characters that they meet, so one input has them all.
fn text_memory(scratch: &Scratch) {
    let steps =
        "--lf --nfc --quotes --nfkd --lower --spaces --nfkc --unaccent --fold --nfd --ascii --crlf";
    let xlat = Program::xlat(&["text"]).args(&Vec::from_iter(steps.split(' ')));
    let every_character = String::from_iter(' '..=char::MAX);
    let peaks = [every_character, "\u{301}\u{323}".to_owned()].map(|sample| {
        let line = sample.repeat(SIZE / 4 / sample.len());
        xlat.clone().peak_memory(&scratch.file("input", line.as_bytes()))
    });
    let [every, accents] = peaks.map(Figure);
    println!(
        "| peak memory of `text` with twelve steps, on one line | {every} MiB for every character; {accents} MiB for only accents |"
    );
}

/// Whatever the number of cores, this starts the most threads that any default does.
fn threads_memory(scratch: &Scratch) {
    let jobs = [
        (&["keypad", "encode"][..], data::words(SIZE)),
        (&["text", "--ascii", "--crlf"], data::scripts::mixed(SIZE)),
        (&["scan"], data::cyrillic(SIZE)),
    ];
    let peaks = jobs.map(|(args, input)| {
        let xlat = Program::xlat(args).args(&["--threads=8"]);
        let peak = xlat.peak_memory(&scratch.file("input", &input));
        format!("{} MiB for `{}`", Figure(peak), args.join(" "))
    });
    println!("| peak memory on eight threads | {} |", peaks.join("; "));
}

fn memory(scratch: &Scratch) {
    let peaks = JOBS.iter().map(|job| {
        let mut line = (job.input)(SIZE);
        line.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
        (Program::xlat(job.args).peak_memory(&scratch.file("input", &line)), job.name)
    });
    let (peak, name) = peaks.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!(
        "| peak memory of the jobs above, on one line from a pipe | at most {} MiB ({name}) |",
        Figure(peak)
    );
}

/// One long run takes turns with ten short ones, so that both sides are as exposed to noise. The
/// long input takes long to make, so only every fourth job is run.
fn scaling(scratch: &Scratch) {
    let ratios = JOBS.iter().step_by(4).map(|job| {
        let xlat = Program::xlat(job.args);
        let [small, large] = [("input", SIZE / 2), ("copy", 5 * SIZE)].map(|(name, size)| {
            let input = (job.input)(size);
            (scratch.file(name, &input), input.len() as f64)
        });
        let time_a_byte = |(path, len): &(PathBuf, f64)| xlat.time(path).as_secs_f64() / len;
        let mut rounds = [(); 5].map(|()| {
            let ten_small: f64 = (0..10).map(|_| time_a_byte(&small)).sum();
            100.0 * time_a_byte(&large) / ten_small
        });
        rounds.sort_by(f64::total_cmp);
        (rounds[2], job.name)
    });
    let mut ratios: Vec<(f64, &str)> = ratios.collect();
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ((median, _), (worst, name)) = (ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
    let [median, worst] = [median, worst].map(Figure);
    println!(
        "| time for ten times the input | {median} times for the median job; at most {worst} ({name}) |"
    );
}

fn in_place(scratch: &Scratch) {
    let text = data::text(1 << 30);
    let (path, copy) = (scratch.file("input", &text), scratch.file("copy", b""));
    // Each run must change the file, or nothing would be written.
    let xlat =
        Program::xlat(&["tr", "--in-place", "a-zA-Z", "A-Za-z", "--", path.to_str().unwrap()]);
    let nothing = Path::new("/dev/null");
    xlat.time(nothing);
    let swap_case = |byte: &u8| if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { *byte };
    assert!(fs::read(&path).unwrap().into_iter().eq(text.iter().map(swap_case)));
    let (from, to) = (format!("if={}", path.display()), format!("of={}", copy.display()));
    let dd = Program::new(&["dd", "bs=128K", "conv=fsync", "status=none", &from, &to]);
    // After this, each run of either also frees the blocks of an old file.
    dd.time(nothing);
    let times = race(&[xlat, dd], nothing);
    let [ours, theirs] = [times[0], times[1]].map(Figure);
    println!("| `--in-place` on 1 GiB | {ours} s; `dd conv=fsync` {theirs} s |");
}

fn in_place_unchanged(scratch: &Scratch) {
    let text = data::text(4096);
    let paths: Vec<PathBuf> =
        (0..2000).map(|number| scratch.file(&format!("{number}.txt"), &text[..4096])).collect();
    let names: Vec<&str> = paths.iter().map(|path| path.to_str().unwrap()).collect();
    let xlat = Program::xlat(&["map", "--pair", "zqzq", "y", "--in-place"]).args(&names).on_avx2();
    let sed = Program::new(&["sed", "-i", "s/zqzq/y/g"]).args(&names);
    let times = race(&[xlat, sed], Path::new("/dev/null"));
    assert!(paths.iter().all(|path| fs::read(path).unwrap() == text[..4096]));
    let [ours, theirs] = [times[0] * 1e3, times[1] * 1e3].map(Figure);
    println!(
        "| `--in-place` on 2,000 files of 4 KiB that do not change | {ours} ms; `sed -i` {theirs} ms |"
    );
}
