//! The accuracy and the speed of the guess, beside uchardet and chardetng.
//!
//! ```text
//! cargo bench --bench guess -- FOLDER...
//! ```
//!
//! Each `FOLDER` has subfolders that are named for an encoding, with files in that encoding. A name
//! may end with a language, as in `windows-1251-russian`. uchardet must be installed.

use std::{
    env, fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use bstr::ByteSlice;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use xlat::{
    guess::Guesser,
    text::{Encoding, Text},
};

struct Answer {
    encoding: Option<Encoding>,
    /// Only xlat says when it is not.
    is_sure: bool,
}

type Detector = fn(&[u8]) -> Answer;

const DETECTORS: [(&str, Detector); 3] =
    [("xlat", by_xlat), ("uchardet", by_uchardet), ("chardetng", by_chardetng)];

fn by_xlat(input: &[u8]) -> Answer {
    let guess = Guesser::new().guess(input);
    let first = guess.candidates().first().filter(|first| first.stray().is_none());
    Answer { encoding: first.map(|first| first.encoding()), is_sure: guess.sure().is_some() }
}

fn by_uchardet(input: &[u8]) -> Answer {
    let mut command = Command::new("uchardet");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("uchardet runs");
    child.stdin.take().unwrap().write_all(input).unwrap();
    let name = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    Answer { encoding: name.trim().parse().ok(), is_sure: name.trim() != "unknown" }
}

fn by_chardetng(input: &[u8]) -> Answer {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(input, true);
    Answer {
        encoding: detector.guess(None, Utf8Detection::Allow).name().parse().ok(),
        is_sure: true,
    }
}

struct Sample {
    bytes: Vec<u8>,
    encoding: Encoding,
    text: Vec<u8>,
}

/// A byte order mark is obeyed, so any detector is right for a file that has one.
fn decoded(bytes: &[u8], encoding: Encoding) -> Option<Vec<u8>> {
    Text::new().decode_from(encoding).keep_declaration(true).compile().unwrap().apply(bytes).ok()
}

/// The files that their label decodes, with any declaration made harmless.
fn samples_in(folder: &Path) -> Vec<Sample> {
    let entries = |folder: &Path| {
        let mut paths =
            Vec::from_iter(fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path()));
        paths.sort();
        paths
    };
    let mut samples = Vec::new();
    for subfolder in entries(folder) {
        let label = subfolder.file_name().unwrap().to_string_lossy();
        let without_language = || label.rsplit_once('-')?.0.parse().ok();
        let Some(encoding) = label.parse().ok().or_else(without_language) else { continue };
        for path in entries(&subfolder) {
            let bytes = fs::read(path).unwrap().replace("encoding=", "=").replace("charset=", "=");
            samples.extend(decoded(&bytes, encoding).map(|text| Sample { bytes, encoding, text }));
        }
    }
    // Control characters beyond ASCII show that the label is wrong.
    let is_control = |character: char| matches!(character, '\u{80}'..='\u{9F}');
    samples.retain(|sample| !sample.text.to_str_lossy().contains(is_control));
    samples
}

/// Only these count for accuracy, since Unicode is easy.
fn is_legacy(sample: &&Sample) -> bool {
    !sample.encoding.to_string().starts_with("utf") && !sample.text.is_ascii()
}

/// For each sample in a legacy encoding, a table of 200 rows in which only `count` of its words
/// stand.
fn tables(samples: &[Sample], count: usize) -> Vec<Sample> {
    let mut rng = fastrand::Rng::with_seed(1);
    let table = |sample: &Sample| {
        let words = sample.text.to_str().unwrap().split(|c: char| !c.is_alphabetic());
        let words =
            words.filter(|word| !word.is_ascii() && (2..16).contains(&word.chars().count()));
        let mut names = rng.choose_multiple(words, count);
        names.resize(200, "Smith");
        rng.shuffle(&mut names);
        let text = String::from_iter(
            names.iter().zip(1..).map(|(name, id)| format!("{id},{name},12.50\n")),
        );
        let bytes = Text::new()
            .encode_to(sample.encoding)
            .compile()
            .unwrap()
            .apply(text.as_bytes())
            .ok()?;
        (!text.is_ascii()).then(|| Sample { bytes, encoding: sample.encoding, text: text.into() })
    };
    samples.iter().filter(is_legacy).filter_map(table).collect()
}

fn print_accuracy<'a>(title: &str, samples: impl Iterator<Item = &'a Sample>) {
    let samples = Vec::from_iter(samples);
    print!("| {title} | {} |", samples.len());
    for (name, detector) in DETECTORS {
        let (mut right, mut sure, mut wrong) = (0, 0, 0);
        for sample in &samples {
            let Answer { encoding, is_sure } = detector(&sample.bytes);
            let text = decoded(&sample.bytes, encoding.unwrap_or(Encoding::UTF_8));
            let is_right = text.as_ref() == Some(&sample.text);
            right += u32::from(is_right);
            sure += u32::from(is_sure);
            wrong += u32::from(is_sure && !is_right);
        }
        let share = |count: u32| 100.0 * f64::from(count) / samples.len() as f64;
        print!(" {:.1}; {:.1} |", share(right), share(wrong));
        if name == "xlat" {
            print!(" {:.1} |", share(sure));
        }
    }
    println!();
}

fn print_speed(title: &str, inputs: &[&[u8]]) {
    print!("| {title} |");
    for (_, detector) in DETECTORS {
        let time = |_| {
            let start = Instant::now();
            inputs.iter().for_each(|input| _ = std::hint::black_box(detector(input)));
            start.elapsed()
        };
        print!(
            " {:.1} |",
            (0..3).map(time).min().unwrap().as_secs_f64() * 1e3 / inputs.len() as f64
        );
    }
    println!();
}

fn main() {
    let folders = Vec::from_iter(env::args().skip(1).filter(|arg| !arg.starts_with("--")));
    if folders.is_empty() {
        return println!("Name a folder of labelled files, as the top of benches/guess.rs says.");
    }
    println!("| input | files | xlat | xlat is sure | uchardet | chardetng |");
    let mut all = Vec::new();
    for folder in folders {
        let samples = samples_in(Path::new(&folder));
        print_accuracy(&folder, samples.iter().filter(is_legacy));
        all.extend(samples);
    }
    for count in [1, 3, 30] {
        print_accuracy(&format!("tables with {count} of their words"), tables(&all, count).iter());
    }

    println!("\n| input, in ms for each | xlat | uchardet | chardetng |");
    print_speed("those files", &Vec::from_iter(all.iter().map(|sample| &sample.bytes[..])));
    for encoding in
        [Encoding::WINDOWS_1251, Encoding::WINDOWS_1252, Encoding::SHIFT_JIS, Encoding::UTF_8]
    {
        let of_encoding = all.iter().filter(|sample| sample.encoding == encoding);
        let longest = of_encoding.max_by_key(|sample| sample.bytes.len());
        if let Some(Sample { bytes, .. }) = longest {
            print_speed(
                &format!("32 MiB of {encoding}"),
                &[&bytes.repeat((32 << 20) / bytes.len())],
            );
        }
    }
}
