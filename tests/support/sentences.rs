//! Sentences in many languages, with the encodings that each was written in.

pub struct Sentences {
    pub language: &'static str,
    pub encodings: Vec<&'static str>,
    pub lines: Vec<&'static str>,
}

pub fn all() -> impl Iterator<Item = Sentences> {
    include_str!("../data/sentences.txt").lines().skip(1).map(|row| {
        let mut cells = row.split(" | ");
        Sentences {
            language: cells.next().unwrap(),
            encodings: cells.next().unwrap().split(' ').collect(),
            lines: cells.collect(),
        }
    })
}
