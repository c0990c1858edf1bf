//! A light, a medium and a heavy job, between files and pipes.

use std::path::Path;

use crate::{
    SIZE, Scratch,
    command::{Program, race},
    data,
    figure::Figure,
    tables::table_file,
    text::convert,
};

/// Each script runs its arguments, and `$0` is a file. Writing over that file keeps its pages, so
/// that the disk stays out of it.
const ROUTES: [(&str, &str); 4] = [
    ("file to `/dev/null`", r#"exec "$@""#),
    ("file to file", r#"exec "$@" 1<>"$0""#),
    ("file to pipe", r#""$@" | cat"#),
    ("pipe to pipe", r#"cat | "$@" | cat"#),
];

/// In GB/s of input.
pub fn measure(scratch: &Scratch) {
    let names = ROUTES.map(|(name, _)| name);
    println!(
        "\n| job | program | {} |\n|---|---|{}",
        names.join(" | "),
        "--:|".repeat(names.len())
    );

    let input = scratch.file("input", &data::text(SIZE));
    let dd = Program::new(&["dd", "bs=128K", "status=none"]);
    print_rows("copying", &[("dd", dd)], &input, scratch);

    let sets = ["a-z", "A-Z"];
    let mut programs = Vec::from(on_any_threads_and_one("tr", &sets));
    programs.push(("GNU tr", Program::gnu_tr(&sets)));
    programs.extend(Program::uutils_tr(&sets).map(|tr| ("uutils tr", tr)));
    print_rows("`tr a-z A-Z`", &programs, &input, scratch);

    let input = scratch.file("input", &convert("utf-8", "cp1251", &data::cyrillic(SIZE)));
    let mut programs = Vec::from(on_any_threads_and_one("text", &["--from", "cp1251"]));
    programs.push(("iconv", Program::new(&["iconv", "-f", "cp1251", "-t", "utf-8"])));
    print_rows("`text --from cp1251`", &programs, &input, scratch);

    let (pairs, text) = data::keys::rare_in_text(1000, SIZE);
    let table = table_file(&pairs, scratch);
    let programs = on_any_threads_and_one("map", &["--table", table.to_str().unwrap()]);
    print_rows("`map`, 1,000 keys", &programs, &scratch.file("input", &text), scratch);
}

fn on_any_threads_and_one(command: &str, args: &[&str]) -> [(&'static str, Program); 2] {
    [
        ("xlat", Program::xlat(&[command]).args(args)),
        ("xlat, one thread", Program::xlat(&[command, "--threads=1"]).args(args)),
    ]
}

/// All outputs must agree, on every route.
fn print_rows(job: &str, programs: &[(&str, Program)], input: &Path, scratch: &Scratch) {
    let expected = programs[0].1.output(input);
    let times = ROUTES.map(|(route, script)| {
        let file = scratch.file("copy", b"");
        let shell = ["sh", "-c", script, file.to_str().unwrap()];
        let routed = Vec::from_iter(programs.iter().map(|(_, one)| one.clone().under(&shell)));
        for program in &routed {
            scratch.file("copy", b"");
            let output = [program.output(input), std::fs::read(&file).unwrap()].concat();
            assert!(output == expected, "{job}, {route}");
        }
        race(&routed, input)
    });
    let len = input.metadata().unwrap().len() as f64;
    for (index, (name, _)) in programs.iter().enumerate() {
        print!("| {} | {name} |", if index == 0 { job } else { "" });
        for times in &times {
            print!(" {} |", Figure(len / times[index] / 1e9));
        }
        println!();
    }
}
