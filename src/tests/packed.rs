//! Packing and unpacking, against the crates' own readers and writers, and with the data cut and
//! damaged at every place.

use std::{
    io::{self, Cursor, Read, Seek, Write},
    num::NonZeroUsize,
    sync::atomic::Ordering,
    time::Duration,
};

use crate::{
    cli::{
        driver::Pipe,
        packed::{pack::Packing, packer::Packer, unpack::Unpacked},
    },
    stream::io::ReadSome,
};

/// Gives at most `step` bytes for each read, and is interrupted before each.
struct Trickle {
    bytes: Cursor<Vec<u8>>,
    step: usize,
    was_interrupted: bool,
}

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.was_interrupted = !self.was_interrupted;
        if self.was_interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let len = self.step.min(buffer.len());
        self.bytes.read(&mut buffer[..len])
    }
}

impl Pipe for Trickle {
    fn is_ready_within(&mut self, _: Duration) -> bool {
        true
    }
}

/// The first `start_len` bytes have been read already.
fn unpacking(packer: Packer, packed: &[u8], start_len: usize, step: usize) -> Unpacked<Trickle> {
    let mut bytes = Cursor::new(packed.to_vec());
    bytes.set_position(start_len as u64);
    let rest = Trickle { bytes, step, was_interrupted: false };
    Unpacked::new(packer, packed[..start_len].to_vec(), rest, true).unwrap()
}

fn text_of(mut reader: impl Read) -> Result<Vec<u8>, String> {
    let mut text = Vec::new();
    reader.read_to_end(&mut text).map(|_| text).map_err(|error| error.to_string())
}

fn pack(packer: Packer, text: &[u8], threads: usize) -> Vec<u8> {
    let mut packing = Packing::new(Some(packer), NonZeroUsize::new(threads), Vec::new()).unwrap();
    text.chunks(100_000).for_each(|chunk| packing.write_all(chunk).unwrap());
    packing.finish().unwrap()
}

/// The text of the first member, by the crate's own reader.
fn first_member(packer: Packer, packed: &[u8]) -> Vec<u8> {
    let text = match packer {
        Packer::Gzip => text_of(flate2::read::GzDecoder::new(packed)),
        Packer::Zstd => text_of(zstd::Decoder::new(packed).unwrap().single_frame()),
        Packer::Xz => text_of(liblzma::read::XzDecoder::new(packed)),
        Packer::Bzip2 => text_of(bzip2::read::BzDecoder::new(packed)),
    };
    text.unwrap()
}

/// Runs of four bytes are what bzip2 has least room for.
fn long_text(len: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    let line =
        Vec::from_iter((0..5000).flat_map(|index| [b'a' + index as u8 % 2 + 2 * rng.u8(..9); 4]));
    line.into_iter().cycle().take(len).collect()
}

#[test]
fn any_number_of_threads_writes_one_member() {
    const GZIP_BLOCK: usize = 512 * 1024;
    for packer in Packer::ALL {
        for (len, threads) in
            [(0, 1), (0, 2), (1, 2), (GZIP_BLOCK, 1), (GZIP_BLOCK + 1, 2), (1_500_000, 2)]
        {
            let text = long_text(len);
            let packed = pack(packer, &text, threads);
            assert_eq!(Packer::by_content(&packed), Some(packer));
            assert!(first_member(packer, &packed) == text, "{packer}, {len}, {threads}");
        }
    }
}

#[test]
fn bytes_that_cannot_be_packed_fit_a_block() {
    let mut text = vec![0; 750_000];
    fastrand::Rng::with_seed(1).fill(&mut text);
    for packer in [Packer::Gzip, Packer::Bzip2] {
        assert!(first_member(packer, &pack(packer, &text, 2)) == text, "{packer}");
    }
}

#[test]
fn a_block_of_bzip2_may_end_at_any_bit() {
    for len in 1..60 {
        let text = long_text(3 * len);
        let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::best());
        encoder.write_all(&text).unwrap();
        assert_eq!(pack(Packer::Bzip2, &text, 1), encoder.finish().unwrap());
    }
}

#[test]
fn all_members_are_read_however_the_input_is_cut() {
    for packer in Packer::ALL {
        let [one, none, two] = [&b"one\n"[..], b"", b"two\n"].map(|text| pack(packer, text, 1));
        let packed = [&one[..], &none, &[0; 4], &two, &[0; 9]].concat();
        for start_len in 0..=packed.len() {
            for step in [1, usize::MAX] {
                let text = text_of(unpacking(packer, &packed, start_len, step));
                assert_eq!(text.as_deref(), Ok(&b"one\ntwo\n"[..]), "{packer}, {start_len}");
            }
        }
    }
}

#[test]
fn text_comes_whole_through_any_room() {
    let text = long_text(3000);
    for packer in Packer::ALL {
        let packed = pack(packer, &text, 1).repeat(2);
        for room_len in [1, 2, 1500, 3000, 3001] {
            let mut reader = unpacking(packer, &packed, packed.len(), 1);
            let (mut found, mut room) = (Vec::new(), vec![0; room_len]);
            while let len @ 1.. = reader.read_some(&mut room).unwrap() {
                found.extend_from_slice(&room[..len]);
            }
            assert!(found == text.repeat(2), "{packer}, {room_len}");
        }
    }
}

#[test]
fn no_cut_and_no_changed_bit_gives_another_text() {
    let text = b"Ann and Bob, Bob and Ann\n".repeat(4);
    for packer in Packer::ALL {
        let member = pack(packer, &text, 1);
        let packed = member.repeat(2);
        for len in (1..packed.len()).filter(|&len| len != member.len()) {
            let error = text_of(unpacking(packer, &packed[..len], 0, 7)).unwrap_err();
            assert_eq!(error, format!("the {packer} data is cut short"), "{len}");
        }
        for bit in 0..8 * member.len() {
            let mut damaged = member.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            match text_of(unpacking(packer, &damaged, 0, usize::MAX)) {
                Ok(found) => assert_eq!(found, text, "{packer}, {bit}"),
                Err(error) => assert!(error.contains(packer.name()), "{error}"),
            }
        }
        let error = text_of(unpacking(packer, &[&member, &text[..]].concat(), 0, usize::MAX));
        assert_eq!(error, Err(format!("the {packer} data is followed by other data")));
    }
}

#[test]
fn the_thread_passes_on_the_text_and_then_a_flaw_and_can_start_again() {
    let text = long_text(1_000_000);
    let packed = pack(Packer::Gzip, &text, 1);
    let mut cut = unpacking(Packer::Gzip, &packed[..packed.len() - 1], 0, 1000);
    let mut found = Vec::new();
    assert!(cut.read_to_end(&mut found).is_err() && found == text);
    assert!(text_of(&mut cut).is_err());

    let mut reader = unpacking(Packer::Gzip, &packed, 0, 1000);
    for len in [0, 10, 400_000, text.len()] {
        reader.read_exact(&mut found[..len]).unwrap();
        reader.restart(|input| input.bytes.rewind()).unwrap();
    }
    assert!(text_of(&mut reader).unwrap() == text);
    let packed_len = reader.packed_len().unwrap().load(Ordering::Relaxed);
    assert_eq!(packed_len, packed.len() as u64);
}
