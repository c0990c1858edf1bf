//! What shortens the start of the program, which scripts run in loops.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=src/start.ld");
    println!("cargo::rerun-if-env-changed=XLAT_PIE");
    let folder = PathBuf::from(setting("OUT_DIR"));
    let is_optimised_program =
        setting("PROFILE") == "release" && setting("CARGO_FEATURE_CLI") == "1";
    if is_optimised_program && setting("TARGET").ends_with("-linux-gnu") {
        for argument in link_arguments().filter(|argument| links_with(argument, &folder)) {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    write_entities(&folder)
}

/// One of Cargo's variables, or nothing.
fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Each takes about an eighth off a short run of `xlat tr`.
fn link_arguments() -> impl Iterator<Item = String> {
    // `tools/order-start` explains this script.
    let order = format!("-T{}/src/start.ld", setting("CARGO_MANIFEST_DIR"));
    // At a fixed address, the loader has no pointers to relocate. `docs/install.md` has the
    // trade-off. A static build chooses for itself.
    let is_static = setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    let fixed_address =
        (!is_static && setting("XLAT_PIE").is_empty()).then(|| "-no-pie".to_owned());
    [order].into_iter().chain(fixed_address)
}

/// Whether an empty program can be linked so. Neither gold nor mold reads such a script.
fn links_with(argument: &str, folder: &Path) -> bool {
    let source = folder.join("empty.rs");
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(&source).args(["--target", &setting("TARGET"), "--out-dir"]).arg(folder);
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1F'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.arg(format!("-Clink-arg={argument}"));
    fs::write(&source, "fn main() {}").is_ok() && rustc.output().is_ok_and(|it| it.status.success())
}

/// Writes HTML's named character references as one string, for `src/repair/entities.rs`. The table
/// of `htmlize` has two pointers for each name, which the loader would have to relocate.
/// The names are those of the WHATWG's HTML Standard.
fn write_entities(folder: &Path) -> io::Result<()> {
    let mut entities = Vec::from_iter(htmlize::ENTITIES.entries());
    entities.retain(|(name, _)| name.ends_with(b";"));
    entities.sort_unstable();
    let records = entities.into_iter().map(|(name, text)| [&name[1..], text, b"\0"].concat());
    fs::write(folder.join("entities.txt"), Vec::from_iter(records.flatten()))
}
