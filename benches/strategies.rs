//! What each strategy of the engine gains: the time without it, divided by the time with it.
//!
//! Each job that uses a strategy is timed both ways in turn, on one thread, and the best times
//! count. `XLAT_BENCH_TEXT` names a folder of real texts. Words after `--` choose strategies.

mod data;
#[path = "../tests/oracle/mod.rs"]
mod oracle;

use std::{
    collections::BTreeSet,
    env, io,
    time::{Duration, Instant},
};

use bstr::ByteSlice;
use xlat::{
    Filter,
    map::{Map, Table},
    strategy::{Choice, Strategy},
    text::{Encoding, Step, Text, Unmappable},
};

const INPUT_LEN: usize = 16 << 20;
const ROUNDS: usize = 7;

struct Job {
    name: String,
    compile: Box<dyn Fn() -> Filter>,
}

fn text_job(name: &str, text: Text) -> Job {
    Job { name: name.to_owned(), compile: Box::new(move || text.compile().unwrap()) }
}

fn map_job(name: String, keys: &[impl AsRef<[u8]>], words: bool) -> Job {
    let mut table = Table::new();
    keys.iter().for_each(|key| table.insert(key, "value").unwrap());
    let map = Map::new(table).words(words);
    Job { name, compile: Box::new(move || map.clone().compile().unwrap()) }
}

/// The keys are words of `text`: long ones, which are mostly rare, or short ones, which are common.
fn jobs(text: &[u8]) -> Vec<Job> {
    let steps = [Step::Upper, Step::Lower, Step::Quotes, Step::Nfc, Step::Nfd, Step::Ascii];
    let mut jobs =
        Vec::from(steps.map(|step| text_job(&format!("{step:?}"), Text::new().step(step))));
    let to_page = Text::new().encode_to(Encoding::WINDOWS_1251).unmappable(Unmappable::Replace);
    jobs.push(text_job("to cp1251", to_page));

    let words = BTreeSet::from_iter(text.fields_with(|character| !character.is_alphabetic()));
    let mut words = Vec::from_iter(words.into_iter().filter(|word| word.len() <= 64));
    fastrand::Rng::with_seed(1).shuffle(&mut words);
    let (long, short): (Vec<&[u8]>, Vec<_>) = words.into_iter().partition(|word| word.len() >= 5);
    for count in [1, 10, 100, 1000, 30_000, 100_000] {
        if let Some(keys) = long.get(..count) {
            jobs.push(map_job(format!("{count} keys"), keys, false));
            jobs.push(map_job(format!("{count} words"), keys, true));
        }
    }
    jobs.push(map_job("short keys".to_owned(), &short[..short.len().min(1000)], false));
    jobs
}

/// Text in which keys of many lengths nearly match everywhere. No real text is like that.
fn worst_case() -> (Vec<u8>, Vec<Job>) {
    let keys = Vec::from_iter((0..128).map(|len| "a ".repeat(len) + "b"));
    (b"a ".repeat(INPUT_LEN / 16), vec![map_job("nested words".to_owned(), &keys, true)])
}

/// A million numbers, each of which is one of `count` keys, as when records get new ids.
fn ids(count: usize) -> (Vec<u8>, Vec<Job>) {
    let mut rng = fastrand::Rng::with_seed(1);
    let pairs = data::keys::distinct(count, || rng.u32(100_000_000..1_000_000_000).to_string());
    let keys = Vec::from_iter(pairs.into_iter().map(|(key, _)| key));
    let text = data::keys::lines_of(1_000_000, |_| keys[rng.usize(..count)].as_bytes());
    (text, vec![map_job(format!("{count} words"), &keys, true)])
}

/// The time of `job`, and whether `strategy` ran.
fn time(strategy: Strategy, choice: Choice, job: &Job, input: &[u8]) -> (Duration, bool) {
    let mut time = Duration::ZERO;
    let runs = strategy.force(choice, || {
        let filter = (job.compile)();
        // A filter learns each character once, which a long input does not notice.
        let _ = filter.copy(&input[..1 << 20], io::sink());
        let start = Instant::now();
        filter.copy(input, io::sink()).unwrap();
        time = start.elapsed();
    });
    (time, runs > 0)
}

fn gain(strategy: Strategy, job: &Job, input: &[u8]) -> Option<f64> {
    let (mut with, mut without) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        let (time_with, has_run) = time(strategy, Choice::WherePays, job, input);
        has_run.then_some(())?;
        with = with.min(time_with);
        without = without.min(time(strategy, Choice::Never, job, input).0);
    }
    Some(without.div_duration_f64(with))
}

fn main() {
    let generated = || {
        let texts = data::scripts::ALL.map(|(name, text)| (name.to_owned(), text(1 << 20)));
        texts.into_iter().filter(|(_, text)| text.is_utf8()).collect()
    };
    let mut inputs = vec![("a a a".to_owned(), worst_case())];
    inputs.extend([300_000, 2_000_000].map(|count| ("ids".to_owned(), ids(count))));
    for (name, text) in data::real_texts().unwrap_or_else(generated) {
        inputs.push((name, (text.repeat(INPUT_LEN.div_ceil(text.len())), jobs(&text))));
    }
    let chosen = Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with('-')));

    println!("| strategy | jobs that use it | least gain | median | best | the best job |");
    println!("|---|--:|--:|--:|--:|---|");
    for &strategy in Strategy::ALL {
        if !chosen.is_empty() && !chosen.contains(&format!("{strategy:?}")) {
            continue;
        }
        let mut gains = Vec::new();
        for (text, (input, jobs)) in &inputs {
            for job in jobs {
                gains.extend(gain(strategy, job, input).map(|gain| (gain, &job.name, text)));
            }
        }
        gains.sort_by(|a, b| a.0.total_cmp(&b.0));

        let Some((best, job, text)) = gains.last() else {
            println!("| `{strategy:?}` | 0 | | | | |");
            continue;
        };
        let (count, least, median) = (gains.len(), gains[0].0, gains[gains.len() / 2].0);
        println!(
            "| `{strategy:?}` | {count} | {least:.2} | {median:.2} | {best:.2} | {job}, {text} |"
        );
    }
}
