//! `xlat text` beside iconv, uconv and dos2unix, and in many scripts.
//!
//! If `XLAT_BENCH_TEXT` names a folder, its files of UTF-8 take the place of the generated text.

use xlat::text::{Step, Text, Unmappable};

use crate::{
    SIZE, Scratch,
    chart::Bars,
    command::{Program, race, speeds_of},
    data::{self, scripts::Generator},
    figure::Figure,
    oracle,
};

const SAMPLE_LEN: usize = 1 << 20;

/// The real texts, or else one made in each script, with their names. Each ends in an LF.
pub fn samples() -> Vec<(String, Vec<u8>)> {
    let generated = || {
        data::scripts::ALL.map(|(name, generate)| (name.to_owned(), generate(SAMPLE_LEN))).into()
    };
    let mut samples = data::real_texts().unwrap_or_else(generated);
    for (_, sample) in &mut samples {
        sample.push(b'\n');
    }
    samples
}

pub fn repeated(sample: &[u8], len: usize) -> Vec<u8> {
    sample.repeat(len.div_ceil(sample.len()))
}

fn split(words: &str) -> Vec<&str> {
    words.split_whitespace().collect()
}

pub fn on_one_thread(args: &str) -> Program {
    Program::xlat(&["text", "--threads=1"]).args(&split(args)).on_avx2()
}

/// A kind of text: its name, its file among the real texts, and what is generated without that.
type Kind = (&'static str, &'static str, Generator);

const ENGLISH: Kind = ("English", "english.txt", data::text);
const FRENCH: Kind = ("French", "french.txt", data::accented);
const RUSSIAN: Kind = ("Russian", "russian-dense.txt", data::cyrillic);
const CHINESE: Kind = ("Chinese", "chinese-dense.txt", data::scripts::chinese);
const JAPANESE: Kind = ("Japanese", "japanese.txt", data::scripts::chinese);
const KOREAN: Kind = ("Korean", "korean.txt", data::scripts::korean);

fn sample_of((_, file, generate): Kind) -> Vec<u8> {
    let real = data::real_texts().into_iter().flatten().find(|(name, _)| name == file);
    real.map_or_else(|| generate(SAMPLE_LEN), |(_, text)| text)
}

/// The encodings from and to, and the text.
const CONVERSIONS: [(&str, &str, Kind); 10] = [
    ("cp1251", "utf-8", RUSSIAN),
    ("utf-8", "cp1251", RUSSIAN),
    ("latin1", "utf-8", FRENCH),
    ("ibm037", "utf-8", ENGLISH),
    ("utf-16le", "utf-8", FRENCH),
    ("utf-8", "utf-16le", RUSSIAN),
    ("cp932", "utf-8", JAPANESE),
    ("euc-kr", "utf-8", KOREAN),
    ("gb18030", "utf-8", CHINESE),
    ("utf-8", "gb18030", CHINESE),
];

/// The step, uconv's name for it, and the text.
const TRANSFORMS: [(&str, &str, Kind); 3] =
    [("--nfc", "nfc", RUSSIAN), ("--nfd", "nfd", RUSSIAN), ("--upper", "upper", RUSSIAN)];

/// Gives the bars of the conversions, and those of the steps.
pub fn beside_other_programs(scratch: &Scratch) -> [Vec<Bars>; 2] {
    let iconv = Program::new(&["iconv"]);
    let uconv = Program::new(&["uconv"]);
    println!();
    for program in [&iconv, &uconv, &Program::new(&["dos2unix"])] {
        println!("- {}", program.clone().version());
    }
    println!("\n| `xlat text` | text | xlat | AVX2, one thread | iconv | uconv | dos2unix |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    let mut conversions = Vec::new();
    let mut steps = Vec::new();
    for (from, to, kind @ (name, ..)) in CONVERSIONS {
        // Only what iconv can write is kept, since the programs differ on the rest.
        let other = if from == "utf-8" { to } else { from };
        let script = format!("iconv -c -f utf-8 -t {other} | iconv -f {other} -t {from}");
        let input =
            Program::new(&["sh", "-c", &script]).output(&scratch.file("input", &sample_of(kind)));
        let args = ["-f", from, "-t", to];
        // uconv's EUC-KR lacks `®`.
        let by_uconv = (from != "euc-kr").then(|| uconv.clone().args(&args));
        let rivals = [Some(iconv.clone().args(&args)), by_uconv, None];
        let job = format!("--from {from} --to {to}")
            .replace("--from utf-8 ", "")
            .replace(" --to utf-8", "");
        let input = repeated(&input, SIZE);
        conversions.push(row(&job, name, &input, rivals.clone(), scratch));
        if from == "cp1251" {
            conversions.push(row("--from auto", name, &input, rivals, scratch));
        }
    }
    for (step, transform, kind @ (name, ..)) in TRANSFORMS {
        let text = sample_of(kind);
        let uconv = uconv.clone().args(&["-f", "utf-8", "-t", "utf-8", "-x", transform]);
        // It takes minutes for the usual size.
        steps.push(row(step, name, &repeated(&text, SIZE / 8), [None, Some(uconv), None], scratch));
    }
    let (name, text) = (ENGLISH.0, sample_of(ENGLISH));
    let unix = oracle::steps::run(Step::Lf, "", &text);
    let dos = oracle::steps::run(Step::Crlf, "", &text);
    for (step, program, input) in [("--lf", "dos2unix", dos), ("--crlf", "unix2dos", unix)] {
        let rivals = [None, None, Some(Program::new(&[program]))];
        steps.push(row(step, name, &repeated(&input, SIZE), rivals, scratch));
    }
    [conversions, steps]
}

/// Leaves out what the encoding lacks.
pub fn convert(from: &str, to: &str, text: &[u8]) -> Vec<u8> {
    let conversion = Text::new().decode_from(from.parse().unwrap()).encode_to(to.parse().unwrap());
    conversion.unmappable(Unmappable::Drop).compile().unwrap().apply(text).unwrap()
}

/// In GB/s of input. All outputs must agree.
fn row(
    job: &str,
    text: &str,
    input: &[u8],
    rivals: [Option<Program>; 3],
    scratch: &Scratch,
) -> Bars {
    let path = scratch.file("input", input);
    let mut programs = vec![Program::xlat(&["text"]).args(&split(job)), on_one_thread(job)];
    programs.extend(rivals.iter().flatten().cloned());
    let expected = programs[0].output(&path);
    assert!(programs[1..].iter().all(|program| program.output(&path) == expected), "{job}");
    let speeds = speeds_of(&race(&programs, &path), input.len());
    print!("| `{job}` | {text} | {} | {} |", Figure(speeds[0]), Figure(speeds[1]));
    let mut rival_speeds = speeds[2..].iter();
    for rival in &rivals {
        match rival.as_ref().and_then(|_| rival_speeds.next()) {
            Some(&speed) => print!(" {} |", Figure(speed)),
            None => print!(" |"),
        }
    }
    println!();
    let names = programs[2..].iter().map(Program::name);
    Bars::new(format!("text {job}, {text}"), speeds[0], names.zip(speeds[2..].iter().copied()))
}

/// In GB/s of input, on one thread with AVX2. Invalid bytes are kept.
pub fn in_each_script(scratch: &Scratch) {
    use Step::*;
    let jobs: [(&str, &[Step]); 4] = [
        ("--lower", &[Lower]),
        ("--nfc", &[Nfc]),
        ("--ascii", &[Ascii]),
        (
            "--quotes --spaces --dashes --invisible --upper",
            &[Quotes, Spaces, Dashes, Invisible, Upper],
        ),
    ];
    let names =
        jobs.map(
            |(job, steps)| {
                if steps.len() == 1 { format!("`{job}`") } else { "five steps".to_owned() }
            },
        );
    println!("\n| text | {} |\n|---|{}", names.join(" | "), "--:|".repeat(jobs.len()));
    for (name, sample) in samples() {
        let input = repeated(&sample, SIZE / 4);
        let path = scratch.file("input", &input);
        let options = if str::from_utf8(&sample).is_ok() { "" } else { "--invalid keep" };
        let programs = jobs.map(|(job, _)| on_one_thread(&format!("{options} {job}")));
        for (program, (job, steps)) in programs.iter().zip(jobs) {
            let result = steps
                .iter()
                .fold(sample.clone(), |text, &step| oracle::steps::run(step, "", &text));
            assert!(
                program.output(&path) == result.repeat(input.len() / sample.len()),
                "{job} on {name}"
            );
        }
        print!("| {name} |");
        for time in race(&programs, &path) {
            print!(" {} |", Figure(input.len() as f64 / time / 1e9));
        }
        println!();
    }
}
