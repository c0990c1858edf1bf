use super::*;

const P: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const N: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

fn index(alphabet: &[u8], letter: u8) -> usize {
    alphabet.iter().position(|&other| other == letter).unwrap()
}

pub fn encode(key: &[u8], input: &[u8]) -> Vec<u8> {
    let pair = |byte: u8| match byte.is_ascii_alphabetic() {
        true => format!("{:02}", index(N, key[index(P, byte)])),
        false => String::new(),
    };
    let pairs: Vec<String> = (0..=255).map(pair).collect();
    let digits = input.iter().flat_map(|&byte| pairs[usize::from(byte)].bytes());
    key.iter().copied().chain(digits).chain([b'\n']).collect()
}

pub fn encode_lines(key: &[u8], input: &[u8]) -> Vec<u8> {
    input.split_inclusive(|&byte| byte == b'\n').flat_map(|line| encode(key, line)).collect()
}

/// Decodes the ciphertext that starts `text`, and returns what follows it.
fn decode_one<'a>(text: &'a str, output: &mut Vec<u8>) -> Option<&'a str> {
    let (key, rest) = split_key(text)?;
    let plain: Vec<u8> = N.iter().map(|&letter| P[index(key, letter)]).collect();
    let (digits, rest) = split_run(rest, |c| c.is_ascii_digit());
    for pair in digits.as_bytes().chunks(2) {
        output.push(*plain.get(usize::from((pair[0] - b'0') * 10 + pair.get(1)? - b'0'))?);
    }
    Some(rest)
}

fn split_key(text: &str) -> Option<(&[u8], &str)> {
    let (key, rest) = split_run(text, |c| c.is_ascii_alphabetic());
    is_permutation(key.as_bytes(), N).then_some((key.as_bytes(), rest))
}

pub fn decode(input: &[u8]) -> Outcome {
    let mut output = Vec::new();
    let text = String::from_utf8_lossy(input);
    for line in text.lines().map(|line| line.trim_matches(is_blank)).filter(|l| !l.is_empty()) {
        if decode_one(line, &mut output) != Some("") {
            return Outcome::fail(output, Fault::Somewhere);
        }
        output.push(b'\n');
    }
    Outcome::ok(output)
}

pub fn worksheet(input: &[u8]) -> Outcome {
    let (mut output, text) = (Vec::new(), String::from_utf8_lossy(input));
    let rest = decode_one(text.trim_start_matches(is_white), &mut output);
    let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with(is_white)) else {
        return Outcome::fail(output, Fault::Somewhere);
    };
    output.push(b'\n');
    let Some((key, message)) = split_key(rest.trim_start_matches(is_white)) else {
        return Outcome::fail(output, Fault::Somewhere);
    };
    output.extend(encode(key, message.as_bytes()));
    Outcome::ok(output)
}
