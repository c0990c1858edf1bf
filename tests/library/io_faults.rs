//! The loop, with a reader and a writer that misbehave at each of their calls in turn.

use std::{
    cell::{Cell, RefCell},
    io::{self, ErrorKind, Read, Write},
};

use xlat::{Error, Filter, digits, keypad, letters, map::Table, tr::Tr};

/// Passes three bytes a call, and fails on one call.
pub struct Flaky<'a, T> {
    pub inner: T,
    pub calls: &'a Cell<usize>,
    pub failure: Option<(usize, ErrorKind)>,
}

impl<T> Flaky<'_, T> {
    fn call(&mut self) -> io::Result<&mut T> {
        let call = self.calls.replace(self.calls.get() + 1);
        match self.failure {
            Some((at, kind)) if at == call => Err(kind.into()),
            _ => Ok(&mut self.inner),
        }
    }
}

impl<T: Read> Read for Flaky<'_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(3);
        self.call()?.read(&mut buffer[..len])
    }
}

impl<T: Write> Write for Flaky<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.call()?.write(&bytes[..bytes.len().min(3)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call()?.flush()
    }
}

pub fn jobs() -> Vec<(Filter, Vec<u8>)> {
    let utf16 = "\u{FEFF}23456789\nklor\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut table = Table::new();
    table.insert("abc", "<value>").unwrap();
    vec![
        (table.compile(), b"xabcab".into()),
        (Tr::translate("é", "€").utf8(true).compile().unwrap(), b"ab\xC3\xA9\xC3".into()),
        (digits::encoder(&digits::Key::from_seed(1)), b"tel. 020-341".into()),
        (digits::worksheet(), b"3\n0 2 0\n9012345678".into()),
        (keypad::worksheet(), utf16),
        (keypad::decoder(&keypad::Key::default(), &keypad::Options::new()), b"44 444".into()),
        (letters::line_encoder(&letters::Key::from_seed(1)), b"one\ntwo".into()),
    ]
}

#[test]
fn every_failed_call_is_reported_and_every_interrupted_one_repeated() {
    for (filter, input) in jobs() {
        let expected = filter.apply(&input).unwrap();
        // The reader and the writer share one count, so each call of either gets its turn.
        let attempt = |failure| {
            let (calls, mut output) = (Cell::new(0), Vec::new());
            let reader = Flaky { inner: &input[..], calls: &calls, failure };
            let result = filter.copy(reader, Flaky { inner: &mut output, calls: &calls, failure });
            (result, output, calls.get())
        };
        for at in 0..attempt(None).2 {
            let (result, output, _) = attempt(Some((at, ErrorKind::Interrupted)));
            assert!(result.is_ok() && output == expected, "call {at}: {result:?}");

            let (result, output, calls) = attempt(Some((at, ErrorKind::Other)));
            assert!(expected.starts_with(&output), "call {at}");
            match result {
                Err(Error::Write(_)) => assert_eq!(calls, at + 1, "a failed writer is left alone"),
                result => assert!(matches!(result, Err(Error::Read(_))), "call {at}: {result:?}"),
            }
        }
    }
}

#[test]
fn a_writer_that_takes_nothing_is_an_error() {
    for (filter, input) in jobs() {
        assert!(matches!(filter.copy(&input[..], &mut [0; 1][..]), Err(Error::Write(_))));
    }
}

/// Gives one piece a read, and notes how much output there is at each.
struct Live<'a> {
    pieces: std::slice::Iter<'a, &'a str>,
    output: &'a RefCell<Vec<u8>>,
    seen: Vec<String>,
}

impl Read for Live<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.seen.push(String::from_utf8(self.output.take()).unwrap());
        self.pieces.next().map_or(Ok(0), |piece| piece.as_bytes().read(buffer))
    }
}

struct Shared<'a>(&'a RefCell<Vec<u8>>);

impl Write for Shared<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The output that each piece caused before the next read.
pub fn live_output(filter: &Filter, pieces: &[&str]) -> Vec<String> {
    let output = RefCell::default();
    let mut live = Live { pieces: pieces.iter(), output: &output, seen: Vec::new() };
    filter.copy(&mut live, io::BufWriter::new(Shared(&output))).unwrap();
    live.seen.split_off(1)
}

#[test]
fn output_is_flushed_before_each_read() {
    let decoder = keypad::decoder(&keypad::Key::default(), &keypad::Options::new());
    assert_eq!(live_output(&decoder, &["0", "22", "2\n"]), [" ", "", "c\n"]);
}
