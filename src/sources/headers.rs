//! Stands in for the search path of a C or C++ project's makefile.

use std::path::{Path, PathBuf};

use super::gather::is_header;
use crate::engine::includes::{Files, includes, tidy};

/// Lets a project's sources find headers that its makefile would put on the search path, such as those
/// in `include/`. Each gets a file at the top that leads to it.
pub fn forward(files: &mut Files) {
    let mut forwards = Files::new();
    for (name, bytes) in files.iter() {
        for wanted in includes(&String::from_utf8_lossy(bytes)).map(Path::new) {
            let is_found = files.contains_key(&tidy(&name.with_file_name(wanted)))
                || files.contains_key(wanted);
            let candidates: Vec<&PathBuf> =
                files.keys().filter(|file| file.ends_with(wanted)).collect();
            if let (false, true, [header]) = (is_found, is_header(wanted), &candidates[..]) {
                let up = "../".repeat(wanted.components().count() - 1);
                forwards.insert(
                    wanted.into(),
                    format!("#include \"{up}{}\"\n", header.display()).into(),
                );
            }
        }
    }
    files.extend(forwards);
}
