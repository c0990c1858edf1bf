//! Guessing a stream as it comes, with its input cut in every way.

#[path = "../../tests/support/sentences.rs"]
mod sentences;

use std::{
    collections::VecDeque,
    io::{self, Read},
    sync::Arc,
    time::Duration,
};

use crate::{
    Error,
    cli::{
        auto::{
            stream::{GuessedStream, Role},
            switch::Switch,
        },
        driver::Pipe,
    },
    guess::Guesser,
    text::Text,
};

/// Gives one piece for each read. If it `pauses`, no piece comes in time, and no test waits.
struct Pieces {
    pieces: VecDeque<Vec<u8>>,
    pauses: bool,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(mut piece) = self.pieces.pop_front() else { return Ok(0) };
        if piece.len() > buffer.len() {
            self.pieces.push_front(piece.split_off(buffer.len()));
        }
        piece.as_slice().read(buffer)
    }
}

impl Pipe for Pieces {
    fn is_ready_within(&mut self, _: Duration) -> bool {
        !self.pauses
    }
}

/// What `xlat text --from auto` writes, and the message of its stop.
fn run(pieces: &[&[u8]], pauses: bool) -> (String, Option<String>) {
    let pieces = pieces.iter().filter(|piece| !piece.is_empty()).map(|piece| piece.to_vec());
    let input = Box::new(Pieces { pieces: pieces.collect(), pauses });
    let text = Text::new();
    let switch = Arc::new(Switch::new(text.decoding()));
    let (filter, _) = text.compile_with(Some(switch.decoder())).unwrap();
    let role = Role::Decide { name: None, write_back: None };
    let mut output = Vec::new();
    let result = GuessedStream::start(input, &Guesser::new(), switch, role)
        .map_err(Error::Read)
        .and_then(|stream| filter.copy(stream, &mut output));
    let message = result.err().map(|error| match error {
        Error::Read(stop) => stop.to_string(),
        fault => fault.to_string(),
    });
    (String::from_utf8(output).unwrap(), message)
}

fn encoded(text: &str, name: &str) -> Vec<u8> {
    Text::new().encode_to(name.parse().unwrap()).compile().unwrap().apply(text.as_bytes()).unwrap()
}

#[test]
fn text_comes_back_at_every_split_and_after_a_pause_it_may_stop() {
    let mut rng = fastrand::Rng::with_seed(1);
    for sentences::Sentences { language, encodings, lines } in sentences::all() {
        let text = format!("plain\n{}\n", lines.join("\n"));
        let is_full = std::env::var_os("XLAT_TEST_FULL").is_some();
        for name in
            rng.choose_multiple(encodings, if is_full { 9 } else { 1 }).into_iter().chain(["utf-8"])
        {
            let input = encoded(&text, name);
            for at in (0..input.len()).filter(|&at| is_full || at < 16 || rng.u8(..16) == 0) {
                let pieces = [&input[..at], &input[at..]];
                assert_eq!(run(&pieces, false), (text.clone(), None), "{language}, {name}, {at}");
                let (output, stop) = run(&pieces, true);
                assert!(stop.is_some() || output == text, "{language}, {name}, {at}: {output}");
                assert!(stop.is_none() || name != "utf-8", "{language}, {at}");
            }
        }
    }
}

#[test]
fn the_reading_changes_if_that_leaves_the_earlier_text_as_it_is() {
    let cases: [(&[&[u8]], &str); 5] = [
        (&[b"a\n\x1B", b"$", b"B$3$s\x1B(B\n"], "a\nこん\n"),
        (&[b"Sz\xE9p k\xE9k \xE9g\n", b"el\xF5tt id\xF5 t\xFBz\n"], "Szép kék ég\nelőtt idő tűz\n"),
        (&["Größe\n".as_bytes(), b"K\xF6ln, M\xFCnchen\n"], "Größe\nKöln, München\n"),
        (&[b"K\xF6ln, M\xFCnchen\n", "Größe\n".as_bytes()], "Köln, München\nGröße\n"),
        (
            &[b"<html>\n", b"<title>K\xF6ln, M\xFCnchen</title><meta ", b"charset=latin1>"],
            "<html>\n<title>Köln, München</title><meta charset=UTF-8>",
        ),
    ];
    for (pieces, expected) in cases {
        assert_eq!(run(pieces, true), (expected.to_owned(), None));
    }
}

#[test]
fn a_stream_stops_before_what_its_reading_does_not_fit() {
    let (output, stop) = run(&[b"K\xF6ln, M\xFCnchen\n", b"x \xD7\xFE\x81\xA6 \x8D\x8F y\n"], true);
    assert_eq!(output, "Köln, München\n");
    assert!(stop.unwrap().contains("not sure"));
    let (output, stop) = run(&[b"a", b"\0b\0c\0d\0"], true);
    assert_eq!(output, "a");
    assert!(stop.unwrap().contains("run it again with --from utf-16le"));
}

#[test]
fn no_more_than_four_mib_are_held_for_an_unsure_guess() {
    let unsure = b"x \xD7\xFE\xA6 y\n".repeat(5 * 1024 * 1024 / 8);
    let (output, stop) = run(&[b"plain\n", &unsure, &encoded("Привет, мир", "koi8-u")], false);
    assert_eq!(output, "plain\n");
    assert!(!stop.unwrap().contains("Привет"));
}
