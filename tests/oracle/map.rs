pub fn replace(pairs: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)], mut input: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    while !input.is_empty() {
        let pairs = pairs.iter().map(|(key, value)| (key.as_ref(), value.as_ref()));
        let longest =
            pairs.filter(|pair| input.starts_with(pair.0)).max_by_key(|pair| pair.0.len());
        let (key, value) = longest.unwrap_or((&input[..1], &input[..1]));
        output.extend(value);
        input = &input[key.len()..];
    }
    output
}
