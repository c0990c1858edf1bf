//! Writes HTML's named character references as one string, for `src/repair/entities.rs`.
//!
//! The table of `htmlize` has two pointers for each name, which the loader would have to relocate
//! at every start of the program. The names are those of the WHATWG's HTML Standard.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let mut entities = Vec::from_iter(htmlize::ENTITIES.entries());
    entities.retain(|(name, _)| name.ends_with(b";"));
    entities.sort_unstable();
    let records = entities.into_iter().map(|(name, text)| [&name[1..], text, b"\0"].concat());
    let folder = env::var_os("OUT_DIR").expect("Cargo names a folder");
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&folder).join("entities.txt"), Vec::from_iter(records.flatten()))
}
