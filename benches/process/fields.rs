//! The fields of CSV and JSON, beside Miller and jq.

use bstr::ByteSlice;
use fastrand::Rng;
use serde_json::json;

use crate::{
    SIZE, Scratch,
    command::{Program, race, race_for, speeds_of},
    data,
    figure::Figure,
    oracle::fields::{rows, values},
    text::repeated,
};

const RECORDS: usize = 20_000;

/// A number, a name and a note. The note has up to `max_lines` lines of about 70 bytes.
fn records(max_lines: usize) -> Vec<(usize, String, String)> {
    let text = String::from_utf8(data::text(4 << 20)).unwrap();
    let (mut lines, mut rng) = (text.lines().cycle(), Rng::with_seed(1));
    let record = |number| {
        let name = lines.next().unwrap().chars().take(rng.usize(8..24)).collect();
        (number, name, Vec::from_iter(lines.by_ref().take(rng.usize(1..=max_lines))).join("\n"))
    };
    (0..RECORDS).map(record).collect()
}

fn csv(max_lines: usize) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (number, name, note) in records(max_lines) {
        writer.write_record([&number.to_string(), &name, "2024-03-18", &note]).unwrap();
    }
    writer.into_inner().unwrap()
}

fn json_lines(max_lines: usize) -> Vec<u8> {
    let line = |(id, name, note)| format!("{}\n", json!({"id": id, "name": name, "note": note}));
    String::from_iter(records(max_lines).into_iter().map(line)).into_bytes()
}

/// In MB/s of input.
pub fn measure(scratch: &Scratch) {
    println!(
        "\n| input | job | xlat | AVX2, one thread | Miller | jq |\n|---|---|--:|--:|--:|--:|"
    );
    let row = |name: &str, sample: &[u8], job: &str, [miller, jq]: [Option<Program>; 2]| {
        let is_csv = !sample.starts_with_str("{");
        let format = if is_csv { "--format=csv" } else { "--format=json" };
        let ours = Program::xlat(&Vec::from_iter(job.split(' '))).args(&[format]);
        let path = scratch.file("sample", sample);
        let expected = ours.output(&path);
        assert!(expected != sample);
        // The others would take minutes for the usual size.
        let theirs = [miller, jq].map(|rival| {
            let Some(rival) = rival else { return String::new() };
            match (is_csv, rival.output(&path)) {
                (true, output) => assert!(rows(&output, b',') == rows(&expected, b',')),
                (false, output) => assert!(values(&output).unwrap() == values(&expected).unwrap()),
            }
            Figure(1e3 * speeds_of(&race_for(2, &[rival], &path), sample.len())[0]).to_string()
        });
        let input = repeated(sample, SIZE);
        let programs = [ours.clone(), ours.args(&["--threads=1"]).on_avx2()];
        let speeds = speeds_of(&race(&programs, &scratch.file("input", &input)), input.len());
        let [ours, one_thread] = [speeds[0], speeds[1]].map(|gb| Figure(1e3 * gb));
        println!("| {name} | `{job}` | {ours} | {one_thread} | {} |", theirs.join(" | "));
    };
    let miller =
        |format: &[&str], change| Some(Program::new(&["mlr"]).args(format).args(&["put", change]));
    let on_csv = |change| [miller(&["--csv", "-N"], change), None];
    let jq = |change| Some(Program::new(&["jq", "-c", change]));
    for (name, max_lines) in [("CSV", 1), ("CSV with line ends in quotes", 8)] {
        row(name, &csv(max_lines), "text --upper --field 2", on_csv("$2 = toupper($2)"));
    }
    row("CSV", &csv(1), "text --upper", on_csv("for (k, v in $*) { $[k] = toupper(v) }"));
    for (name, max_lines) in [("JSON Lines", 1), ("JSON Lines with `\\n` in strings", 8)] {
        let sample = json_lines(max_lines);
        let rivals = [miller(&["--jsonl"], "$name = toupper($name)"), jq(".name |= ascii_upcase")];
        row(name, &sample, "text --upper --field name", rivals);
        let replace =
            jq(r#"map_values(if type == "string" then gsub("\\bwater\\b"; "P1") else . end)"#);
        row(name, &sample, "map --words --pair water P1", [None, replace]);
    }
}
