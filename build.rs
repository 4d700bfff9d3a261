//! Lists the files under `problems/`, so that the binary can embed them.

use std::fmt::Write;
use std::path::{Path, PathBuf};

fn main() {
    println!("cargo::rerun-if-changed=problems");
    let root =
        Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it")).join("problems");
    let (mut files, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(folder) = pending.pop() {
        for entry in folder.read_dir().expect("problems/ is readable").flatten() {
            let hidden = entry.file_name().to_string_lossy().starts_with('.');
            match entry.path() {
                path if hidden || path.ends_with("__pycache__") => {}
                path if path.is_dir() => pending.push(path),
                path => files.push(path),
            }
        }
    }
    files.sort();
    let mut list = String::from("&[\n");
    for path in &files {
        let name = path.strip_prefix(&root).expect("it was found there");
        writeln!(list, "({name:?}, include_bytes!({path:?})),")
            .expect("a string can be written to");
    }
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    std::fs::write(out.join("problems.rs"), list + "]").expect("OUT_DIR is writable");
}
