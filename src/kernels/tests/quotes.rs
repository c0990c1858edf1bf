//! The lexers of CSV and JSON. Their scalar back end, which takes one byte at a time, is the oracle
//! of the masks.

use fastrand::Rng;

use super::for_each_case;
use crate::kernels::*;

/// The landmarks of `text`, which `find` gets in blocks that end at `cuts`.
fn listed(text: &[u8], cuts: &[usize], mut find: impl FnMut(&[u8]) -> Vec<u16>) -> Vec<usize> {
    let starts = [0].into_iter().chain(cuts.iter().copied());
    let blocks = starts.zip(cuts.iter().copied().chain([text.len()]));
    let landmarks =
        |(start, end)| find(&text[start..end]).into_iter().map(move |it| start + usize::from(it));
    blocks.flat_map(landmarks).collect()
}

fn csv_landmarks(backend: Backend, has_quoting: bool, text: &[u8], cuts: &[usize]) -> Vec<usize> {
    let (mut lexer, mut offsets) = (CsvLexer::new(b';', has_quoting), Offsets::default());
    listed(text, cuts, |block| lexer.landmarks(backend, block, &mut offsets).to_vec())
}

fn json_landmarks(
    backend: Backend,
    landmarks: JsonLandmarks,
    text: &[u8],
    cuts: &[usize],
) -> Vec<usize> {
    let (mut lexer, mut offsets) = (JsonLexer::new(landmarks), Offsets::default());
    listed(text, cuts, |block| lexer.landmarks(backend, block, &mut offsets).to_vec())
}

fn scalar() -> Backend {
    "scalar".parse().unwrap()
}

#[test]
fn the_scalar_lexers_find_the_syntax() {
    assert_eq!(csv_landmarks(scalar(), true, b"a\";\"b;\"\"\"c\n", &[]), [2, 7, 9, 10]);
    assert_eq!(csv_landmarks(scalar(), false, b"\"a;b\"\r", &[]), [2, 5]);
    let json = b"{\"a\\\"\t\": 12,\"b\nc";
    assert_eq!(json_landmarks(scalar(), JsonLandmarks::Strings, json, &[]), [1, 3, 6, 12, 14]);
    assert_eq!(
        json_landmarks(scalar(), JsonLandmarks::Tokens, json, &[]),
        [1, 3, 6, 9, 11, 12, 14, 15]
    );
    let all = [0, 1, 3, 5, 6, 7, 9, 11, 12, 14, 15];
    assert_eq!(json_landmarks(scalar(), JsonLandmarks::Structure, json, &[]), all);
}

/// Syntax in any density, with runs of backslashes and of quotes.
fn any_text(rng: &mut Rng, len: usize) -> Vec<u8> {
    const BYTES: &[u8] = b"\\\"\";\n\r \t{}[]:,/\0\xE9";
    let (kinds, density) = (rng.usize(2..=BYTES.len()), rng.u8(..));
    (0..len).map(|_| if rng.u8(..) <= density { BYTES[rng.usize(..kinds)] } else { b'a' }).collect()
}

#[test]
fn the_masks_give_the_same_landmarks_wherever_a_block_ends() {
    for_each_case(|backend, rng, len| {
        let text = any_text(rng, len);
        let mut cuts = [(); 3].map(|()| rng.usize(..=len));
        cuts.sort_unstable();
        for has_quoting in [true, false] {
            let expected = csv_landmarks(scalar(), has_quoting, &text, &[]);
            assert_eq!(csv_landmarks(backend, has_quoting, &text, &cuts), expected, "{text:?}");
        }
        for landmarks in [JsonLandmarks::Strings, JsonLandmarks::Tokens, JsonLandmarks::Structure] {
            let expected = json_landmarks(scalar(), landmarks, &text, &[]);
            assert_eq!(json_landmarks(backend, landmarks, &text, &cuts), expected, "{text:?}");
        }
    });
}
