//! Runs the `console` examples of the README and the manual in bash, as a reader would.
//!
//! Each page has a scratch directory with a copy of `docs/samples`, and its examples run in order
//! in one shell. `$ ` starts a command. The lines after it are its output, messages included. A
//! last line `[exit status N]` is for a command that fails.

#![cfg(unix)]

#[path = "support/needs.rs"]
mod needs;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// The pages whose examples need a program that a system may lack.
const NEEDS: [(&str, &str); 5] = [
    ("compressed.md", "gzip"),
    ("folders.md", "gzip"),
    ("guide.md", "git"),
    ("guide.md", "gzip"),
    ("parallel.md", "parallel"),
];

struct Example {
    command: String,
    output: String,
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            if let Some(command) = line.strip_prefix("$ ") {
                examples.push(Example { command: command.to_owned(), output: String::new() });
                continue;
            }
            let example = examples.last_mut().expect("a block starts with a command");
            example.output += &format!("{line}\n");
        }
    }
    examples
}

/// The output of each. `XLAT_TEST_BINARY` names another build of the program, such as an installed
/// one.
fn run(examples: &[Example], dir: &Path) -> Vec<String> {
    const END_OUTPUT: &str = r#"((STATUS == 0)) || echo "[exit status $STATUS]"; printf '\0'"#;
    let step = |example: &Example| format!("{}\nSTATUS=$?; {END_OUTPUT}\n", example.command);
    let script: String = examples.iter().map(step).collect();
    let xlat = env::var("XLAT_TEST_BINARY").unwrap_or(env!("CARGO_BIN_EXE_xlat").to_owned());
    let bin = Path::new(&xlat).parent().unwrap();
    let result = Command::new("bash")
        .args(["-c", &format!("exec 2>&1\n{script}")])
        .env_clear()
        .env("PATH", format!("{}:{}", bin.display(), env::var("PATH").unwrap()))
        .env("HOME", dir)
        .current_dir(dir)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    String::from_utf8_lossy(&result.stdout).split_terminator('\0').map(String::from).collect()
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    files_in(".").chain(files_in("docs")).filter(is_page)
}

fn can_run(page: &Path) -> bool {
    NEEDS.iter().filter(|(name, _)| page.ends_with(name)).all(|(_, program)| {
        needs::has(program, Command::new(program).arg("--version").output().is_ok())
    })
}

#[test]
fn examples_give_the_output_shown() {
    let mut count = 0;
    let mut faults = String::new();
    for page in pages().filter(|page| can_run(page)) {
        let dir = tempfile::tempdir().unwrap();
        let samples = dir.path().join("docs/samples");
        fs::create_dir_all(&samples).unwrap();
        for sample in files_in("docs/samples").filter(|path| path.is_file()) {
            fs::copy(&sample, samples.join(sample.file_name().unwrap())).unwrap();
        }
        let examples = examples(&fs::read_to_string(&page).unwrap());
        let outputs = run(&examples, dir.path());
        assert_eq!(outputs.len(), examples.len(), "the shell for {page:?} has stopped");
        for (Example { command, output }, actual) in examples.into_iter().zip(outputs) {
            if actual != output {
                faults += &format!(
                    "\n{}:\n$ {command}\n{actual}but the page has\n{output}",
                    page.display()
                );
            }
            count += 1;
        }
    }
    assert!(faults.is_empty(), "{faults}");
    assert!(count > 30, "only {count} examples were found");
}

#[test]
fn links_lead_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target = fs::read_to_string(target).unwrap_or_else(|_| panic!("{page:?}: {link}"));
            let mut anchors = target.lines().filter(|line| line.starts_with('#')).map(anchor);
            assert!(wanted.is_empty() || anchors.any(|found| found == wanted), "{page:?}: {link}");
        }
    }
}
