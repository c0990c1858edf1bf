//! Two things that shorten the start of the program. Both spare the loader pointers to relocate.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    link_at_fixed_address();
    write_entities()
}

/// The program's 6,000 pointers would make `xlat tr` start an eighth slower. `docs/install.md` has
/// the trade-off. A static build chooses for itself.
fn link_at_fixed_address() {
    println!("cargo::rerun-if-env-changed=XLAT_PIE");
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let loads_glibc = target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static");
    if loads_glibc && env::var_os("XLAT_PIE").is_none() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

/// Writes HTML's named character references as one string, for `src/repair/entities.rs`. The table
/// of `htmlize` has two pointers for each name. The names are those of the WHATWG's HTML Standard.
fn write_entities() -> io::Result<()> {
    let mut entities = Vec::from_iter(htmlize::ENTITIES.entries());
    entities.retain(|(name, _)| name.ends_with(b";"));
    entities.sort_unstable();
    let records = entities.into_iter().map(|(name, text)| [&name[1..], text, b"\0"].concat());
    let folder = env::var_os("OUT_DIR").expect("Cargo names a folder");
    fs::write(Path::new(&folder).join("entities.txt"), Vec::from_iter(records.flatten()))
}
