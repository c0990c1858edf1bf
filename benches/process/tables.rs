//! `map` with from one key to millions, beside the `aho-corasick` crate, sd and awk.

use std::{
    env, fs,
    io::{self, BufRead, Read, Write},
    path::{Path, PathBuf},
};

use aho_corasick::{AhoCorasick, MatchKind};
use bstr::ByteSlice;
use fastrand::Rng;

use crate::{
    SIZE, Scratch,
    command::{Program, race_for},
    data::{
        self,
        keys::{Pairs, distinct, lines_of},
    },
    figure::Figure,
};

/// With this and a table's path, the benchmark runs as the peer.
pub const AS_AHO_CORASICK: &str = "--as-aho-corasick";

/// Each key is one more sd in a pipeline.
const MAX_SD_KEYS: usize = 10;

const HEADER: &str =
    "`map` | `map --words` | aho-corasick | sd | mawk |\n|---|--:|--:|--:|--:|--:|";

/// Replaces the leftmost longest keys in standard input, about 128 KiB of whole lines at a time.
pub fn run_aho_corasick(table: &Path) {
    let table = fs::read(table).unwrap();
    let (keys, values): (Vec<_>, Vec<_>) =
        ByteSlice::lines(&table[..]).map(|row| row.split_once_str("\t").unwrap()).unzip();
    let searcher =
        AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(keys).unwrap();
    let mut input = io::stdin().lock();
    let mut lines = Vec::new();
    let mut output = Vec::new();
    while input.by_ref().take(128 << 10).read_to_end(&mut lines).unwrap() > 0 {
        input.read_until(b'\n', &mut lines).unwrap();
        searcher.replace_all_with_bytes(&lines, &mut output, |found, _, output| {
            output.extend_from_slice(values[found.pattern()]);
            true
        });
        io::stdout().write_all(&output).unwrap();
        lines.clear();
        output.clear();
    }
}

pub fn by_size(scratch: &Scratch) {
    println!("\n- {}\n\n| keys | {HEADER}", Program::new(&["sd"]).version());
    for count in [1, 10, 100, 1000, 100_000, 1_000_000] {
        let (pairs, input) = data::keys::rare_in_text(count, SIZE / 4);
        row(&count.to_string(), &pairs, &input, scratch);
    }
}

pub fn where_all_match(scratch: &Scratch) {
    println!("\n| every word is a key | {HEADER}");
    let mut rng = Rng::with_seed(1);
    for (count, input_count) in [(1000, 6_000_000), (4_600_000, 2_000_000)] {
        let mut id = || rng.u32(100_000_000..1_000_000_000).to_string();
        let mut pairs = distinct(count, &mut id);
        pairs.iter_mut().for_each(|(_, value)| *value = id());
        let input = lines_of(input_count, |_| pairs[rng.usize(..count)].0.as_bytes());
        let table = row(&format!("{count} keys, {input_count} words"), &pairs, &input, scratch);
        if count > 1_000_000 {
            print_memory(&table, scratch);
        }
    }
}

fn print_memory(table: &Path, scratch: &Scratch) {
    let input = scratch.file("input", b"123456789\n");
    let peak = |options| Figure(xlat(table, options).peak_memory(&input));
    println!(
        "\nThat table has {:.0} MiB. Peak memory is {} MiB, and {} MiB with `--words`.",
        table.metadata().unwrap().len() as f64 / f64::from(1 << 20),
        peak(&[]),
        peak(&["--words"])
    );
}

/// In MB/s. A search that looks ahead from each start slows down as the keys get longer.
pub fn worst_cases(scratch: &Scratch) {
    println!("\n| keys | text | options | up to 16 bytes | up to 256 | with 200,000 others |");
    println!("|---|---|---|--:|--:|--:|");
    let mut rng = Rng::with_seed(1);
    let others = distinct(200_000, || (0..20).map(|_| rng.alphabetic()).collect());
    for (unit, options) in [("a", &[][..]), ("a ", &["--words"]), (".", &["--words"])] {
        let text = unit.repeat(SIZE / 16 / unit.len());
        let input = scratch.file("input", text.as_bytes());
        let start = |count| unit.repeat(count);
        print!(
            "| `b`, `{}b`, `{}b`, … | `{}…` | {} |",
            start(1),
            start(2),
            start(4),
            options.concat()
        );
        for (max_len, others) in [(16, &[][..]), (256, &[]), (256, &others)] {
            let nested =
                (0..max_len / unit.len()).map(|count| (start(count) + "b", "x".to_owned()));
            let table = table_file(&Vec::from_iter(nested.chain(others.iter().cloned())), scratch);
            let xlat = xlat(&table, options);
            assert!(xlat.output(&input) == text.as_bytes());
            print!(" {} |", Figure(text.len() as f64 / race_for(3, &[xlat], &input)[0] / 1e6));
        }
        println!();
    }
}

pub fn table_file(pairs: &Pairs, scratch: &Scratch) -> PathBuf {
    let rows: String = pairs.iter().map(|(key, value)| format!("{key}\t{value}\n")).collect();
    scratch.file("table", rows.as_bytes())
}

fn xlat(table: &Path, options: &[&str]) -> Program {
    Program::xlat(&["map", "--threads", "1", "--table", table.to_str().unwrap()])
        .args(options)
        .on_avx2()
}

/// Prints seconds, loading included, and returns the table's file.
fn row(name: &str, pairs: &Pairs, input: &[u8], scratch: &Scratch) -> PathBuf {
    const AWK: &str = "NR == FNR { to[$1] = $2; next } \
                       { for (i = 1; i <= NF; i++) if ($i in to) $i = to[$i]; print }";
    let table = table_file(pairs, scratch);
    let path = table.to_str().unwrap();
    let input = scratch.file("input", input);
    let own_path = env::current_exe().unwrap();
    let mut programs = vec![
        xlat(&table, &[]),
        xlat(&table, &["--words"]),
        Program::new(&[own_path.to_str().unwrap(), AS_AHO_CORASICK, path]),
        Program::new(&["mawk", AWK, path, "-"]),
    ];
    let expected = programs[0].output(&input);
    assert!(programs[2].output(&input) == expected, "{name}");
    assert!(programs[3].output(&input) == programs[1].output(&input), "{name}");
    if pairs.len() <= MAX_SD_KEYS {
        let pipeline =
            Vec::from_iter(pairs.iter().map(|(key, value)| format!("sd -s {key} {value}")));
        programs.push(Program::new(&["sh", "-c", &pipeline.join(" | ")]));
        assert!(programs[4].output(&input) == expected, "{name}");
    }
    let times = race_for(2, &programs, &input);
    let [map, words, aho_corasick, awk, sd] = [0, 1, 2, 3, 4]
        .map(|index| times.get(index).map_or(String::new(), |&time| Figure(time).to_string()));
    println!("| {name} | {map} | {words} | {aho_corasick} | {sd} | {awk} |");
    table
}
