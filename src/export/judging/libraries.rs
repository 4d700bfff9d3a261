//! Adds the headers that a program takes from `--include` folders, which a judge does not have.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::engine::Source;
use crate::engine::includes::includes;
use crate::error::{Context, Result};

/// Returns the names that lead out of their folder, which cannot be placed beside the program.
pub fn add_headers(source: &mut Source, folders: &[PathBuf]) -> Result<Vec<String>> {
    let mut left_out = Vec::new();
    let mut pending: Vec<PathBuf> = source.files.keys().cloned().collect();
    while let Some(file) = pending.pop().filter(|_| !folders.is_empty()) {
        let text = String::from_utf8_lossy(&source.files[&file]).into_owned();
        for name in includes(&text) {
            let places = [file.with_file_name(name), name.into()].map(|place| tidy(&place));
            if places
                .iter()
                .flatten()
                .any(|place| source.files.contains_key(place))
            {
                continue;
            }
            let in_library = |place: &PathBuf| {
                let found = folders
                    .iter()
                    .map(|folder| folder.join(place))
                    .find(|path| path.is_file())?;
                Some((place.clone(), found))
            };
            if let Some((place, found)) = places.iter().flatten().find_map(in_library) {
                source
                    .files
                    .insert(place.clone(), fs::read(&found).reading(&found)?);
                pending.push(place);
            } else if places[0].is_none() {
                left_out.push(name.into());
            }
        }
    }
    Ok(left_out)
}

/// The path without `.` and `..`, unless it leaves the folder that it starts in.
fn tidy(path: &Path) -> Option<PathBuf> {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => tidied.push(name),
            Component::CurDir => {}
            Component::ParentDir if tidied.pop() => {}
            _ => return None,
        }
    }
    Some(tidied)
}
