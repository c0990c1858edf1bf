//! Whole processes beside their peers: `cargo bench --bench process [-- WORD...]`.
//!
//! It generates its inputs, checks every output, and prints Markdown tables. Words choose the
//! measurements whose names hold one of them. `docs/performance.md` has the method. A run that
//! has all the figures of `docs/speed.svg` also draws that.

mod chart;
mod command;
#[path = "../data/mod.rs"]
mod data;
mod fields;
mod figure;
mod folders;
mod jobs;
#[path = "../../tests/oracle/mod.rs"]
mod oracle;
mod others;
mod packed;
mod repair;
mod routes;
mod scan;
mod scripts;
mod tables;
mod text;
mod throughput;

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use command::Program;

/// The least length of each input.
const SIZE: usize = 256 << 20;

/// A directory on the disk of the build.
struct Scratch(tempfile::TempDir);

impl Scratch {
    /// The file is synced, so that no writing goes on during a measurement.
    fn file(&self, name: &str, content: &[u8]) -> PathBuf {
        let path = self.0.path().join(name);
        let mut file = File::create(&path).unwrap();
        file.write_all(content).and_then(|()| file.sync_all()).unwrap();
        path
    }
}

fn main() {
    if let [_, flag, table] = &Vec::from_iter(env::args())[..]
        && flag == tables::AS_AHO_CORASICK
    {
        return tables::run_aho_corasick(table.as_ref());
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|arg| arg == "--bench") {
        return;
    }
    let words: Vec<String> = env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    let is_chosen = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let scratch = Scratch(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());

    print_machine();
    println!("\n{}", throughput::HEADER);
    let jobs = jobs::JOBS.iter().filter(|job| is_chosen(job.name));
    let rows: Vec<_> = jobs
        .map(|job| throughput::measure(job, &scratch))
        .inspect(|row| println!("{row}"))
        .collect();
    if is_chosen("files and pipes") {
        routes::measure(&scratch);
    }
    println!("\n{}", others::HEADER);
    others::ALL.iter().filter(|other| is_chosen(other.0)).for_each(|other| other.1(&scratch));
    let text =
        is_chosen("iconv, uconv and dos2unix").then(|| text::beside_other_programs(&scratch));
    let maps = is_chosen("sed and perl").then(|| scripts::measure(&scratch));
    if rows.len() == jobs::JOBS.len()
        && let (Some([conversions, mut steps]), Some(maps)) = (text, maps)
    {
        steps.extend(maps);
        let bytes = rows.iter().filter_map(throughput::Row::bars).collect();
        let sections = [("Bytes", bytes), ("Text", steps), ("Encodings", conversions)];
        let chart = chart::draw(&sections, throughput::reading_speed(&rows));
        fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/speed.svg"), chart).unwrap();
    }
    if is_chosen("writing systems") {
        text::in_each_script(&scratch);
    }
    if is_chosen("repairs") {
        repair::speed(&scratch);
        repair::accuracy(&scratch);
    }
    if is_chosen("fields") {
        fields::measure(&scratch);
    }
    if is_chosen("scan") {
        scan::in_each_script(&scratch);
    }
    if is_chosen("compressed files") {
        packed::measure(&scratch);
    }
    if is_chosen("folders") {
        folders::measure(&scratch);
    }
    if is_chosen("tables by size") {
        tables::by_size(&scratch);
    }
    if is_chosen("tables where all words match") {
        tables::where_all_match(&scratch);
    }
    if is_chosen("tables of nested keys") {
        tables::worst_cases(&scratch);
    }
}

fn print_machine() {
    let cpu = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field =
        |name| cpu.lines().find_map(|line| line.strip_prefix(name)?.trim().strip_prefix(": "));
    let [name, family] = ["model name", "cpu family"].map(|name| field(name).unwrap_or("unknown"));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    println!("- {name} (family {family}), {cores} cores");
    println!("- {}", Program::xlat(&[]).version());
    println!("- {}", Program::gnu_tr(&[]).version());
    let missing = || "no uutils tr: set UU_TR to its path".to_owned();
    println!("- {}", Program::uutils_tr(&[]).map_or_else(missing, Program::version));
}
