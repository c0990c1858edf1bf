//! The main table: each job beside its peer and beside plain reading.

use crate::{
    SIZE, Scratch,
    chart::Bars,
    command::{Program, race, speeds_of},
    figure::Figure,
    jobs::{Against, Job},
};

/// One job's speeds in GB/s of input.
pub struct Row {
    job: &'static Job,
    avx2: f64,
    default: f64,
    rival: f64,
    rival_name: &'static str,
    floor: f64,
}

impl Row {
    /// Only a job that tr can do has any.
    pub fn bars(&self) -> Option<Bars> {
        let Against::Peer(_) = self.job.against else { return None };
        let name = format!("{} tr", self.rival_name);
        Some(Bars::new(self.job.name.to_owned(), self.default, [(&name[..], self.rival)]))
    }
}

/// The median speed at which dd reads the inputs.
pub fn reading_speed(rows: &[Row]) -> f64 {
    let mut speeds: Vec<f64> = rows.iter().map(|row| row.floor).collect();
    speeds.sort_by(f64::total_cmp);
    speeds[speeds.len() / 2]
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
    let speeds = speeds_of(&times, input.len());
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
