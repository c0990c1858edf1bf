use super::*;

pub fn encode(key: &[u8], input: &[u8]) -> Vec<u8> {
    let encode = |&b: &u8| if b.is_ascii_digit() { key[usize::from(b - b'0')] } else { b };
    input.iter().map(encode).collect()
}

pub fn worksheet(input: &[u8]) -> Outcome {
    let text = String::from_utf8_lossy(input);
    let (count, rest) = split_run(without_title(&text), |c| c.is_ascii_digit());
    let digits = rest.replace(is_separator, "").into_bytes();
    let split = count.parse().ok().and_then(|count| digits.split_at_checked(count));
    let Some((data, key)) = split.filter(|(data, key)| {
        data.iter().all(u8::is_ascii_digit) && is_permutation(key, b"0123456789")
    }) else {
        return Outcome::fail(Vec::new(), Fault::Somewhere);
    };
    let title = &text[..text.len() - without_title(&text).len()];
    let title = title.trim_end_matches(is_separator);
    let last_number = &title[title.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let shares_its_line = split_run(rest, |c| !"\r\n".contains(c)).0.contains(|c| !is_separator(c));
    if last_number.parse() == Ok(count.len() + data.len()) && shares_its_line {
        return Outcome::fail(Vec::new(), Fault::Somewhere);
    }
    let mut output: Vec<u8> = encode(key, data).into_iter().flat_map(|d| [d, b' ']).collect();
    output.pop();
    output.push(b'\n');
    Outcome::ok(output)
}
