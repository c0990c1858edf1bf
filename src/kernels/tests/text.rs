//! The kernels for UTF-8, UTF-16 and line ends.

use bstr::ByteSlice;
use fastrand::Rng;
use fearless_simd::Simd;

use super::{any_bytes, any_set, for_each_case};
use crate::kernels::{backend::vectorized, vector::lanes, *};

const ORDERS: [ByteOrder; 2] = [ByteOrder::Little, ByteOrder::Big];

/// `len` bytes of characters whose lengths come in any mix, with from no damage to much.
fn any_text(rng: &mut Rng, len: usize) -> Vec<u8> {
    const EDGES: &[u8] =
        b"\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC1\xC2\xDF\xE0\xED\xEF\xF0\xF4\xF5\xFF";
    let ends = ['\x7F', '\u{7FF}', '\u{FFFF}', char::MAX];
    let kinds = rng.usize(1..=4);
    let ascii_share = [0, 128, 254][rng.usize(..3)];
    let damage = [0, 0, 8, 200][rng.usize(..4)];
    let mut text = Vec::new();
    while text.len() < len {
        if rng.u8(..) < damage {
            text.push(EDGES[rng.usize(..EDGES.len())]);
        } else {
            let kind = if rng.u8(..) < ascii_share { 0 } else { rng.usize(..kinds) };
            text.extend(rng.char(..=ends[kind]).to_string().bytes());
        }
    }
    text.truncate(len);
    text
}

fn plain_units(text: &[u8]) -> Vec<u16> {
    let mut units = Vec::new();
    for chunk in text.utf8_chunks() {
        units.extend(chunk.valid().encode_utf16());
        units.extend(chunk.invalid().iter().map(|&byte| 0xDC00 + u16::from(byte)));
    }
    units
}

fn in_order(units: &[u16], order: ByteOrder) -> Vec<u8> {
    let to_bytes = if order == ByteOrder::Little { u16::to_le_bytes } else { u16::to_be_bytes };
    units.iter().copied().flat_map(to_bytes).collect()
}

#[test]
fn utf8_becomes_utf16_and_a_stray_byte_a_lone_surrogate() {
    for_each_case(|backend, rng, len| {
        let text = any_text(rng, len);
        for order in ORDERS {
            let mut out = vec![0; 2 * len];
            let written = utf8_to_utf16(backend, order, &text, &mut out);
            assert_eq!(
                out[..written],
                in_order(&plain_units(&text), order),
                "{:?}",
                text.as_bstr()
            );
        }
    });
}

#[test]
fn a_sequence_is_found_wherever_a_character_starts_and_alike_on_every_back_end() {
    for_each_case(|backend, rng, len| {
        let mut text = any_text(rng, len);
        // Legacy letters come first, so that the vectors have something to skip.
        let legacy_len = rng.usize(..=len);
        text[..legacy_len].iter_mut().for_each(|byte| *byte |= (*byte >> 7) << 6);
        let plain = |sequences: Sequences| {
            let byte = |at: usize| text.get(at).copied().unwrap_or(0);
            let is_later = |at: usize| (0x80..0xC0).contains(&byte(at));
            let starts = |at: usize| byte(at) >= 0xC2 && is_later(at + 1);
            (0..len).find(|&at| {
                let is_long = byte(at) >= 0xE0;
                let goes_on = is_long || byte(at + 2) < 0x80 || starts(at + 2);
                let starts_run = byte(at.wrapping_sub(1)) < 0x80 && goes_on;
                starts(at)
                    && (!is_long || is_later(at + 2))
                    && (sequences == Sequences::Any || starts_run)
            })
        };
        for sequences in [Sequences::Any, Sequences::StartingRuns] {
            let found = find_sequence(backend, sequences, &text);
            assert_eq!(found, plain(sequences));
            if str::from_utf8(&text).is_ok() {
                assert_eq!(found, text.find_non_ascii_byte());
            }
        }
    });
}

#[test]
fn strays_are_the_bytes_of_no_character() {
    for_each_case(|backend, rng, len| {
        let text = any_text(rng, len);
        let mut expected = Vec::new();
        let mut at = 0;
        for chunk in text.utf8_chunks() {
            let start = at + chunk.valid().len() as u16;
            at = start + chunk.invalid().len() as u16;
            expected.extend(start..at);
        }
        assert_eq!(find_strays(backend, &text, &mut Offsets::default()), expected);
    });
}

#[test]
fn code_units_become_utf8_up_to_a_lone_surrogate() {
    for_each_case(|backend, rng, len| {
        let mut units = plain_units(&any_text(rng, 3 * len));
        if rng.u8(..4) == 0 {
            units.insert(rng.usize(..=units.len()), rng.u16(0xD800..=0xDFFF));
        }
        let expected: String = char::decode_utf16(units.clone()).map_while(Result::ok).collect();
        let check = |done: Advance, out: &[u8]| {
            assert_eq!(done.read, expected.encode_utf16().count());
            assert_eq!(out[..done.written].as_bstr(), expected);
        };
        let mut out = vec![0; utf8_room(units.len())];
        for order in ORDERS {
            let bytes = &in_order(&units, order);
            check(units_to_utf8(backend, Utf16Units { bytes, order }, &mut out), &out);
        }
        let low: &Vec<u8> = &units.iter().map(|&unit| unit as u8).collect();
        let high: &Vec<u8> = &units.iter().map(|&unit| (unit >> 8) as u8).collect();
        check(units_to_utf8(backend, SplitUnits { low, high }, &mut out), &out);
    });
}

#[test]
fn two_rows_replace_some_starts_and_the_others_are_listed() {
    for_each_case(|backend, rng, len| {
        let mut results = [None; 0x800];
        let rows = [rng.u32(2..16), rng.u32(16..32)].map(|index| {
            let first = char::from_u32(64 * index).unwrap();
            let mut row = [None; 64];
            for (result, character) in row.iter_mut().zip(first..) {
                let near = char::from_u32(u32::from(character) ^ rng.u32(..300));
                *result = near.filter(|&near| TwoByteRow::can_replace(character, near));
                results[character as usize] = *result;
            }
            TwoByteRow::new(first, row)
        });
        let members = any_set(rng);
        let starts = ByteSet::new(|byte| {
            members[usize::from(byte)] || rows.iter().any(|row| row.lead() == byte)
        });
        let mut text = any_text(rng, len);
        for byte in text.iter_mut().filter(|byte| matches!(byte, 0xC2..=0xD7)) {
            *byte = rows[rng.usize(..2)].lead();
        }
        let vector_len = if backend.to_string() == "scalar" { 0 } else { len.max(1) - 1 } / 64 * 64;
        let mut expected = text.clone();
        let mut expected_left = Vec::new();
        for at in (0..len).filter(|&at| starts.contains(text[at])) {
            let character = bstr::decode_utf8(&text[at..]).0.filter(|_| at < vector_len);
            match character.and_then(|character| *results.get(character as usize)?) {
                Some(result) => _ = result.encode_utf8(&mut expected[at..]),
                None => expected_left.push(at as u16),
            }
        }
        let mut out = vec![0; len];
        let mut offsets = Offsets::default();
        let left = replace_two_bytes(backend, &rows, &starts, &text, &mut out, &mut offsets);
        assert_eq!(out, expected);
        assert_eq!(left, expected_left);
    });
}

#[test]
fn line_ends_become_lf() {
    for_each_case(|backend, rng, len| {
        let text: Vec<u8> = (0..=len).map(|_| b"\r\nab"[rng.usize(..4)]).collect();
        let expected = text.replace("\r\n", "\n").replace("\r", "\n");
        let mut bytes = text[1..].to_vec();
        let new_len = unify_line_ends(backend, text[0], &mut bytes);
        assert_eq!(bytes[..new_len], expected[1..]);
    });
}

#[test]
fn line_ends_are_counted() {
    for_each_case(|backend, rng, len| {
        let text: Vec<u8> = (0..len).map(|_| b"\r\nab"[rng.usize(..4)]).collect();
        let [lf, cr, crlf] = ["\n", "\r", "\r\n"].map(|end| text.find_iter(end).count());
        assert_eq!(count_line_ends(backend, &text), LineEndBytes { lf, cr, crlf });
    });
}

#[test]
fn many_line_ends_in_one_lane_are_counted() {
    let count = 20_000;
    let text = b"\r\n".repeat(count);
    for backend in Backend::available() {
        let expected = LineEndBytes { lf: count, cr: count, crlf: count };
        assert_eq!(count_line_ends(backend, &text), expected);
    }
}

#[test]
fn members_are_listed_unless_a_pattern_starts_at_them() {
    for_each_case(|backend, rng, len| {
        let any_pattern =
            |rng: &mut Rng| Pattern([(); 3].map(|()| [(); 2].map(|()| rng.u16(..) | rng.u16(..))));
        let mut patterns = Patterns::default();
        let mut current = [None; Patterns::LEN];
        for _ in 0..rng.u8(..12) {
            let index = rng.usize(..Patterns::LEN);
            patterns.set(index, *current[index].insert(any_pattern(rng)));
        }
        let members = any_set(rng);
        let set = ByteSet::new(|byte| members[usize::from(byte)]);
        let bytes = any_bytes(rng, len);
        let is_at = |pattern: &Pattern, at: usize| {
            (0..3).all(|index| {
                pattern.bytes_at(index).any(|byte| bytes.get(at + index) == Some(&byte))
            })
        };
        let expected: Vec<u16> = (0..len)
            .filter(|&at| {
                set.contains(bytes[at]) && !current.iter().flatten().any(|p| is_at(p, at))
            })
            .map(|at| at as u16)
            .collect();
        assert_eq!(patterns.find_others(backend, &set, &bytes, &mut Offsets::default()), expected);
    });
}

#[test]
fn validation_agrees_with_the_standard_library() {
    for_each_case(|backend, rng, len| {
        let mut text = any_text(rng, 3 * len).to_str_lossy().into_owned().into_bytes();
        assert!(is_utf8(backend, &text));
        text.truncate(text.len() / 256 * 256 + rng.usize(..3));
        assert_eq!(is_utf8(backend, &text), text.is_utf8(), "{:?}", text.as_bstr());
    });
}

/// Every two bytes, with none to three continuation bytes after them, at the edges of the groups.
#[test]
fn validation_finds_every_fault_wherever_it_stands() {
    for backend in Backend::available() {
        for pair in 0..=u16::MAX {
            for len in 2..=5 {
                let sequence = [pair.to_be_bytes(), [0x80; 2], [0xBF; 2]].concat();
                let places = [0, 253, 254, 255, 256, 300, 510, 768 - len];
                let at = places[usize::from(pair) % 7 + usize::from(pair % 3 == 0)];
                let mut text = [b'a'; 768];
                text[at..at + len].copy_from_slice(&sequence[..len]);
                assert_eq!(is_utf8(backend, &text), text.is_utf8(), "{pair:X} {len} at {at}");
            }
        }
    }
}

#[test]
fn ranges_replace_units_up_to_the_first_that_they_lack() {
    fn lanes_of<S: Simd>(_: S) -> usize {
        lanes::<S>()
    }
    let mut replaced = 0;
    for_each_case(|backend, rng, len| {
        let numbers = [0, 253, rng.u8(1..100), rng.u8(100..253)];
        let result_len = [ResultLen::One, ResultLen::Four][rng.usize(..2)];
        let max_len = if result_len == ResultLen::One { 1 } else { 4 };
        let salt = rng.u64(..);
        let result_of = |unit: u16| {
            let mut rng = Rng::with_seed(salt ^ u64::from(unit));
            let len = if rng.u8(..) == 0 { max_len + 1 } else { rng.usize(..=max_len) };
            let result: Vec<u8> = (0..len).map(|_| rng.u8(..)).collect();
            (rng.u8(..) > 0).then_some(result)
        };
        let ranges = numbers.map(|number| UnitRange::new(number, result_of));
        let mut any_unit = || match rng.u8(..) {
            0 => rng.u16(..),
            _ => 128 * u16::from(numbers[rng.usize(..4)]) + rng.u16(..128),
        };
        let units: Vec<u16> = (0..len).map(|_| any_unit()).collect();
        let lanes: usize = vectorized!(backend, |simd| lanes_of(simd));
        let whole_vectors = len.checked_div(lanes).unwrap_or(0) * lanes;
        let results = units[..whole_vectors].iter().map_while(|&unit| {
            let is_in_range = numbers.iter().any(|&number| u16::from(number) == unit / 128);
            let fits = |result: &Vec<u8>| {
                result.len() <= max_len && !result.contains(&0) && result.first() != Some(&1)
            };
            result_of(unit).filter(|result| is_in_range && fits(result))
        });
        let expected: Vec<Vec<u8>> = results.collect();
        let bytes = &in_order(&units, ByteOrder::Little);
        let units = Utf16Units { bytes, order: ByteOrder::Little };
        let mut out = vec![0; 4 * len];
        let done = replace_in_ranges(backend, &ranges, result_len, units, &mut out);
        assert_eq!(done.read, expected.len());
        assert_eq!(out[..done.written], expected.concat());
        replaced += done.read;
    });
    assert!(replaced > 10_000 || Backend::available().count() == 1, "{replaced}");
}

#[test]
fn each_line_beyond_ascii_counts_once() {
    for_each_case(|backend, rng, len| {
        let plain = rng.usize(1..200);
        let byte = |_| *b"\n\n\xC3".get(rng.usize(..3 + plain)).unwrap_or(&b'a');
        let text = Vec::from_iter((0..3 * len).map(byte));
        let (head, tail) = text.split_at(rng.usize(..=text.len()));
        let mut has_one = false;
        let counts = [head, tail].map(|part| count_lines_beyond_ascii(backend, part, &mut has_one));
        let lines = Vec::from_iter(text.split(|&byte| byte == b'\n').map(|line| !line.is_ascii()));
        assert_eq!(counts[0] + counts[1], lines.iter().filter(|&&has_one| has_one).count());
        assert_eq!(Some(&has_one), lines.last());
    });
}

#[test]
fn a_double_byte_table_decodes_up_to_the_first_character_that_it_lacks() {
    // Leads are from 0x81 to 0xDF, and the bytes from 0xF0 up are characters by themselves.
    let character_of = |bytes: &[u8]| match *bytes {
        [single @ 0xF0..=0xFF] => char::from_u32(u32::from(single) << (single % 8)),
        [lead @ 0x81..=0xDF, trail @ 0x40..=0xFF] => char::from_u32(
            (u32::from(lead) << 8 | u32::from(trail)) >> (lead % 8)
                << u32::from(lead == 0x88 && trail == 0x40),
        ),
        _ => None,
    };
    let table = DoubleByteTable::new(character_of);
    for_each_case(|backend, rng, len| {
        let ascii_share = [0, 128, 254][rng.usize(..3)];
        let has_singles = rng.u8(..4) == 0;
        let mut input = Vec::new();
        while input.len() < len {
            match rng.u8(..) {
                share if share < ascii_share => input.push(rng.u8(..0x80)),
                _ if has_singles && rng.bool() => input.push(rng.u8(0xF0..)),
                _ => input.extend([rng.u8(0x81..0xE0), rng.u8(0x40..)]),
            }
        }
        input.truncate(len);
        if len > 0 && rng.bool() {
            input[rng.usize(..len)] = [0x80, 0xE0, b' ', 0x81][rng.usize(..4)];
        }
        let (mut expected, mut read) = (String::new(), 0);
        while let Some(&first) = input.get(read) {
            let char_len = if (0x81..0xE0).contains(&first) { 2 } else { 1 };
            let block = &input[..len.min(DoubleByteTable::BLOCK + 1)];
            let Some(bytes) = block.get(read..read + char_len) else { break };
            let ascii = first.is_ascii().then_some(char::from(first));
            let Some(character) = ascii.or(character_of(bytes).filter(|&it| it <= '\u{FFFF}'))
            else {
                break;
            };
            expected.push(character);
            read += char_len;
        }
        let mut out = vec![0; DoubleByteTable::ROOM];
        let done = table.decode(backend, &input, &mut DoubleByteState::default(), &mut out);
        assert_eq!((done.read, &out[..done.written]), (read, expected.as_bytes()));
    });
}
