- id: xlat-scan
  name: xlat scan
  description: Fails for text that is not clean UTF-8 with LF line ends, and says how to repair it.
  entry: xlat scan --check
  language: rust
  types: [text]
