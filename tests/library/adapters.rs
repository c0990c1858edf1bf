//! What `reader`, `writer` and `applier` promise beyond their output, which `src/tests` checks.

use std::{
    cell::Cell,
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    num::NonZeroUsize,
};

use xlat::{
    Error, Filter, keypad,
    map::Table,
    text::{Encoding, Text},
    tr::Tr,
};

use crate::io_faults::{Flaky, jobs};

fn keypad_encoder() -> Filter {
    keypad::encoder(&keypad::Key::default(), &keypad::Options::new())
}

fn ab_to_x() -> Filter {
    let mut table = Table::new();
    table.insert("ab", "X").unwrap();
    table.compile()
}

#[track_caller]
fn assert_fault_at_offset(error: io::Error, offset: u64) {
    assert_eq!(error.kind(), ErrorKind::InvalidData);
    let Ok(Error::Data(fault)) = error.downcast() else { panic!("this is no fault") };
    assert_eq!(fault.offset(), offset);
}

#[test]
fn a_reader_gives_the_output_before_a_fault_and_then_the_fault_for_good() {
    let mut reader = keypad_encoder().reader(&b"d!a"[..]);
    let mut buffer = [0; 8];
    assert_eq!(reader.read(&mut buffer).unwrap(), 1);
    assert_eq!(buffer[0], b'3');
    for _ in 0..2 {
        assert_fault_at_offset(reader.read(&mut buffer).unwrap_err(), 1);
    }
}

#[test]
fn a_writer_writes_the_output_before_a_fault_and_then_nothing() {
    let mut output = Vec::new();
    let mut writer = keypad_encoder().writer(&mut output);
    assert_fault_at_offset(writer.write_all(b"d!a").unwrap_err(), 1);
    assert_fault_at_offset(writer.write_all(b"a").unwrap_err(), 1);
    assert_fault_at_offset(writer.flush().unwrap_err(), 1);
    assert_fault_at_offset(writer.finish().unwrap_err(), 1);
    assert_eq!(output, b"3");
}

#[test]
fn a_reader_goes_on_after_its_inner_reader_has_failed() {
    for (filter, input) in jobs() {
        let expected = filter.apply(&input).unwrap();
        // Each call reads three bytes.
        for at in 0..input.len().div_ceil(3) {
            let failure = Some((at, ErrorKind::WouldBlock));
            let calls = Cell::new(0);
            let mut reader = filter.reader(Flaky { inner: &input[..], calls: &calls, failure });
            let mut output = Vec::new();
            assert_eq!(reader.read_to_end(&mut output).unwrap_err().kind(), ErrorKind::WouldBlock);
            reader.read_to_end(&mut output).unwrap();
            assert_eq!(output, expected, "call {at}");
        }
    }
}

#[test]
fn a_writer_reports_each_failure_of_its_inner_writer_and_then_leaves_it_alone() {
    for (filter, input) in jobs() {
        let attempt = |failure| {
            let calls = Cell::new(0);
            let mut writer = filter.writer(Flaky { inner: Vec::new(), calls: &calls, failure });
            let written = writer.write_all(&input).and_then(|()| writer.flush());
            let finished = writer.finish().map(|flaky| flaky.inner);
            (written.and(finished), calls.get())
        };
        let (output, call_count) = attempt(None);
        assert_eq!(output.unwrap(), filter.apply(&input).unwrap());
        for at in 0..call_count {
            let (result, calls) = attempt(Some((at, ErrorKind::StorageFull)));
            assert_eq!(result.unwrap_err().kind(), ErrorKind::StorageFull, "call {at}");
            assert_eq!(calls, at + 1);
        }
    }
}

#[test]
fn a_reader_does_not_read_on_while_it_has_output() {
    let calls = Cell::new(0);
    let mut reader = ab_to_x().reader(Flaky { inner: &b"-abc"[..], calls: &calls, failure: None });
    let mut output = [0; 2];
    reader.read_exact(&mut output).unwrap();
    assert_eq!((&output, calls.get()), (b"-X", 1));
}

#[test]
fn flushing_keeps_the_start_of_a_key_and_dropping_writes_it() {
    let mut output = Vec::new();
    let mut writer = ab_to_x().writer(&mut output);
    for piece in ["a", "b-a"] {
        writer.write_all(piece.as_bytes()).unwrap();
        writer.flush().unwrap();
    }
    drop(writer);
    assert_eq!(output, b"X-a");
}

#[test]
fn an_applier_appends_and_starts_afresh_after_a_fault() {
    let mut applier = keypad_encoder().applier();
    let mut output = b">".to_vec();
    assert!(applier.apply_into(b"a!", &mut output).is_err());
    applier.apply_into(b"a", &mut output).unwrap();
    assert_eq!(output, b">22");
}

#[test]
fn a_writer_that_has_failed_still_shows_the_output_before_the_fault() {
    let mut writer = Text::new().compile().unwrap().writer(Vec::new());
    assert_fault_at_offset(writer.write_all(b"ab\xFFc").unwrap_err(), 2);
    assert_eq!(writer.get_ref(), b"ab");
    assert_eq!(std::mem::take(writer.get_mut()), b"ab");
}

#[test]
fn a_string_that_a_filter_breaks_is_an_error_that_has_the_bytes() {
    let error = Tr::delete(r"\251").compile().unwrap().apply_str("café").unwrap_err();
    assert!(matches!(error, Error::NotUtf8(error) if error.as_bytes() == b"caf\xC3"));
}

#[test]
fn a_file_is_copied_from_its_offset_on_threads_and_a_fault_keeps_its_place() {
    let line = b"caf\xE9 au lait\n";
    let count = (9 << 20) / line.len();
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&[b"\x80", &line.repeat(count)[..], b"a\x80"].concat()).unwrap();
    let text = Text::new().decode_from(Encoding::WINDOWS_1252).encode_to(Encoding::ISO_8859_1);
    for threads in [0, 1, 3].map(NonZeroUsize::new) {
        file.seek(SeekFrom::Start(1)).unwrap();
        let mut output = Vec::new();
        let result = text.compile().unwrap().copy_file(&file, &mut output, threads);
        let Err(Error::Data(fault)) = result else { panic!("{result:?}") };
        assert!(output == [&line.repeat(count)[..], b"a"].concat());
        assert_eq!((fault.line(), fault.offset()), (count as u64 + 1, output.len() as u64));
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_a_pipe_is_copied_even_by_a_filter_that_reads_twice() {
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(b"2\n1 2\n9012345678").unwrap();
    drop(writer);
    let mut output = Vec::new();
    let file = std::os::fd::OwnedFd::from(reader).into();
    xlat::digits::worksheet().copy_file(&file, &mut output, None).unwrap();
    assert_eq!(output, b"0 1\n");
}
