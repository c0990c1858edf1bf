//! Each strategy of the engine runs by itself on some text, and changes nothing about the output.

use xlat::{
    Backend, Filter,
    map::{Map, Table},
    strategy::{Choice, Strategy},
    text::{Encoding, Step, Text},
};

use crate::oracle;

const RUSSIAN: &str = "Съешь же ещё этих мягких французских булок, да выпей чаю.\n";
const JAPANESE: &str = "ひらがなとカタカナと漢字のあるぶんしょうです。\n";
const FRENCH: &str = "Le cœur déçu mais l'âme plutôt naïve, il rêva de partir au loin.\n";

/// An input, its right output, and how to make the filter, which may itself choose a strategy.
struct Job {
    input: Vec<u8>,
    expected: Vec<u8>,
    compile: Box<dyn Fn() -> Filter>,
}

fn step(step: Step, line: &str) -> Job {
    let input = line.repeat(2000).into_bytes();
    let expected = oracle::steps::run(step, "", &input);
    Job { input, expected, compile: Box::new(move || Text::new().step(step).compile().unwrap()) }
}

fn to_code_page(line: &str) -> Job {
    let text = line.repeat(2000);
    Job {
        expected: encoding_rs::WINDOWS_1251.encode(&text).0.into(),
        input: text.into(),
        compile: Box::new(|| Text::new().encode_to(Encoding::WINDOWS_1251).compile().unwrap()),
    }
}

/// Each of `keys` becomes `#`. `line` is repeated, and no key may reach across its end.
fn keys(keys: impl IntoIterator<Item = String>, line: &str) -> Job {
    let keys = Vec::from_iter(keys);
    let mut table = Table::new();
    keys.iter().for_each(|key| table.insert(key, "#").unwrap());
    // The oracle is slow, and the other keys cannot match.
    let present = keys.iter().filter(|key| line.contains(*key));
    let pairs = Vec::from_iter(present.map(|key| (key.as_str(), "#")));
    assert!(!pairs.is_empty());
    Job {
        input: line.repeat(200).into(),
        expected: oracle::map::replace(&pairs, line.as_bytes()).repeat(200),
        compile: Box::new(move || Map::new(table.clone()).compile().unwrap()),
    }
}

/// `count` keys of seven random letters, in a line that has a few of them among other words.
fn random_keys(count: usize) -> Job {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = |_| String::from_iter((0..7).map(|_| rng.lowercase()));
    let words = Vec::from_iter((0..count + 100).map(&mut word));
    keys(words[..count].iter().cloned(), &(words[count.saturating_sub(3)..].join(" ") + "\n"))
}

fn job_for(strategy: Strategy) -> Job {
    match strategy {
        Strategy::SkipLeads => step(Step::Quotes, RUSSIAN),
        Strategy::Patterns => step(Step::Nfc, JAPANESE),
        Strategy::Rows => step(Step::Upper, RUSSIAN),
        Strategy::Overwrite => step(Step::Upper, FRENCH),
        Strategy::Dense | Strategy::Ranges => step(Step::Ascii, RUSSIAN),
        Strategy::SingleBytes => to_code_page(RUSSIAN),
        Strategy::Needle => random_keys(1),
        Strategy::Fingerprints => random_keys(5),
        Strategy::Grams | Strategy::DropUnlikely => random_keys(1000),
        Strategy::Prefetch => random_keys(20_000),
        Strategy::Automaton => keys(["ai", "e", "l", "ir"].map(String::from), FRENCH),
        Strategy::NestedKeys => {
            // The other keys make the table too large for the automaton.
            let nested = (1..128).map(|len| "a".repeat(len) + "b");
            let others =
                (0..3000).map(|number| format!("{number}{}", "-".repeat(30)) + &number.to_string());
            keys(nested.chain(others), &("a".repeat(500) + "b\n"))
        }
    }
}

#[test]
fn each_strategy_runs_unless_it_is_forbidden_and_gives_the_same_output() {
    for &strategy in Strategy::ALL {
        let job = job_for(strategy);
        for backend in Backend::available() {
            let runs = [Choice::Never, Choice::WherePays, Choice::Always].map(|choice| {
                let runs = strategy.force(choice, || {
                    let output = (job.compile)().with_backend(backend).apply(&job.input).unwrap();
                    assert!(output == job.expected, "{strategy:?} {choice:?} on {backend}");
                });
                runs > 0
            });
            let expected = match (strategy, backend.to_string().as_str()) {
                // This kernel has no scalar loop, and is chosen only for vectors of 64 bytes.
                (Strategy::Ranges, "scalar") => [false; 3],
                (Strategy::Ranges, name) => [false, name == "avx512" || cfg!(xlat_wide), true],
                _ => [false, true, true],
            };
            assert_eq!(runs, expected, "{strategy:?} on {backend}");
        }
    }
}
