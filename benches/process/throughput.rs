//! The main table: each job beside its peer and beside plain reading.

use crate::{
    SIZE, Scratch,
    command::{Program, race},
    figure::Figure,
    jobs::{Against, Job},
};

/// One job's speeds in GB/s of input.
pub struct Row {
    pub job: &'static Job,
    pub avx2: f64,
    pub default: f64,
    pub rival: f64,
    pub rival_name: &'static str,
    pub floor: f64,
}

pub fn measure(job: &'static Job, scratch: &Scratch) -> Row {
    let input = (job.input)(SIZE);
    let path = scratch.file("input", &input);
    let (rivals, expected) = match job.against {
        Against::Peer(args) => {
            let peers: Vec<_> = [Some(Program::gnu_tr(args)), Program::uutils_tr(args)]
                .into_iter()
                .flatten()
                .collect();
            let expected = peers[0].output(&path);
            assert!(peers[1..].iter().all(|peer| peer.output(&path) == expected), "{}", job.name);
            (peers, expected)
        }
        Against::Yardstick(oracle) => (vec![Program::gnu_tr(&["a-z", "A-Z"])], oracle(&input)),
    };
    let ours = [Program::xlat(&on_one_thread(job.args)).on_avx2(), Program::xlat(job.args)];
    assert!(ours.iter().all(|xlat| xlat.output(&path) == expected), "{} is wrong", job.name);

    let floor = Program::new(&["dd", "bs=128K", "status=none"]);
    let times = race(&[&ours[..], &[floor], &rivals].concat(), &path);
    let speeds: Vec<f64> = times.iter().map(|time| input.len() as f64 / time / 1e9).collect();
    let (rival, rival_name) = match (&job.against, &speeds[3..]) {
        (Against::Yardstick(_), speeds) => (speeds[0], "yardstick"),
        (_, &[gnu, uutils]) if uutils > gnu => (uutils, "uutils"),
        (_, speeds) => (speeds[0], "GNU"),
    };
    Row { job, avx2: speeds[0], default: speeds[1], rival, rival_name, floor: speeds[2] }
}

/// The option goes before tr's sets, and after a codec's verb.
fn on_one_thread<'a>(args: &[&'a str]) -> Vec<&'a str> {
    let (before, after) = args.split_at(if args[0] == "tr" { 1 } else { args.len() });
    [before, &["--threads=1"], after].concat()
}

pub const HEADER: &str = "\
| job | xlat, GB/s | peer, GB/s | which peer | one thread with AVX2, times the peer |
|---|--:|--:|---|--:|";

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [default, rival, ratio] =
            [self.default, self.rival, self.avx2 / self.rival].map(Figure);
        write!(f, "| {} | {default} | {rival} | {} | {ratio} |", self.job.name, self.rival_name)
    }
}
