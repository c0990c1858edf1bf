//! Runs the `console` examples of the README and the manual.

#![cfg(unix)]

use std::{env, path::Path};

#[test]
fn examples_give_the_output_shown() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let bin = Path::new(env!("CARGO_BIN_EXE_xlat")).parent().unwrap();
    trycmd::TestCases::new()
        .register_bin("printf", root.join("tests/support/printf-pipeline"))
        .env("PATH", format!("{}:{}", bin.display(), env::var("PATH").unwrap()))
        .case("README.md")
        .case("docs/*.md");
}
