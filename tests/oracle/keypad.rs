use super::*;

const KEYS: [&[u8]; 9] = [b"", b"abc", b"def", b"ghi", b"jkl", b"mno", b"pqrs", b"tuv", b"wxyz"];

#[derive(Clone, Debug)]
pub struct Style {
    pub separator: Vec<u8>,
    pub separate_all: bool,
    pub drop_unknown: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style { separator: b"#".to_vec(), separate_all: false, drop_unknown: false }
    }
}

/// Each physical key, with the letters that it types.
fn layout(key: &[u8]) -> Vec<(u8, &'static [u8])> {
    let physical = b'1' + 9 - key.len() as u8..;
    physical.zip(key).map(|(physical, seen)| (physical, KEYS[usize::from(seen - b'1')])).collect()
}

pub fn encode(key: &[u8], style: &Style, input: &[u8]) -> Outcome {
    let mut presses = [None; 256];
    presses[usize::from(b' ')] = Some((b'0', 1));
    for (physical, letters) in layout(key) {
        for (count, &letter) in (1..).zip(letters) {
            presses[usize::from(letter)] = Some((physical, count));
        }
    }
    let (mut output, mut previous) = (Vec::new(), None);
    for (at, byte) in input.iter().enumerate() {
        if let Some((physical, count)) = presses[usize::from(byte.to_ascii_lowercase())] {
            if previous.is_some_and(|previous| style.separate_all || previous == physical) {
                output.extend(&style.separator);
            }
            output.extend(std::iter::repeat_n(physical, count));
            previous = Some(physical);
        } else if *byte == b'\n' {
            output.push(b'\n');
            previous = None;
        } else if !style.drop_unknown && !input[at..].starts_with(b"\r\n") {
            return Outcome::fail(output, Fault::At(at));
        }
    }
    Outcome::ok(output)
}

pub fn decode(key: &[u8], separator: &[u8], input: &[u8]) -> Outcome {
    let (layout, mut output, mut at) = (layout(key), Vec::new(), 0);
    for run in input.chunk_by(|a, b| a == b && (b'1'..=b'9').contains(a)) {
        let letters = layout.iter().find(|key| key.0 == run[0]).map_or(&[][..], |key| key.1);
        match run[0] {
            _ if run.len() <= letters.len() => output.push(letters[run.len() - 1]),
            b'0' => output.push(b' '),
            b'\n' => output.push(b'\n'),
            b'\r' if input[at..].starts_with(b"\r\n") => {}
            byte if b"# \t-|,".contains(&byte) || separator.contains(&byte) => {}
            _ => return Outcome::fail(output, Fault::At(at)),
        }
        at += run.len();
    }
    Outcome::ok(output)
}

pub fn worksheet(input: &[u8]) -> Outcome {
    let text = String::from_utf8_lossy(input);
    let (head, messages) = split_run(without_title(&text), |c| !c.is_ascii_alphabetic());
    let key = head.replace(is_separator, "").into_bytes();
    let is_key = |key: &[u8]| is_permutation(key, b"23456789") || is_permutation(key, b"123456789");
    // Digits on the first message's line belong to the key only if it needs them.
    let above =
        head.rsplit_once(['\r', '\n']).map_or("", |split| split.0).replace(is_separator, "");
    if !is_key(&key) || messages.is_empty() || (is_key(above.as_bytes()) && above.len() < key.len())
    {
        return Outcome::fail(Vec::new(), Fault::Somewhere);
    }
    let mut output = Vec::new();
    for line in messages.split(['\r', '\n']).map(|line| line.trim_matches(is_blank)) {
        let (letters, rest) = split_run(line, |c| c.is_ascii_alphabetic());
        output.extend(encode(&key, &Style::default(), letters.as_bytes()).output);
        if !rest.is_empty() {
            return Outcome::fail(output, Fault::Somewhere);
        }
        output.extend((!line.is_empty()).then_some(b'\n'));
    }
    Outcome::ok(output)
}
