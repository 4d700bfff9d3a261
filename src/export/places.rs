//! Where the export of each problem of a set goes, and what a package may be called.

use std::path::{Path, PathBuf};

use super::destination::is_zip;
use crate::error::{Error, Result};

const PLACEHOLDER: &str = "{name}";

/// The ICPC format allows only these characters.
fn package_name(name: &str) -> String {
    let legal = name.chars().filter(char::is_ascii_alphanumeric);
    legal.collect::<String>().to_ascii_lowercase()
}

/// A place in the folder `out` for each of `ids`, unless `out` has `{name}` to say where the name goes.
pub fn places(out: &Path, ids: &[String], ending: &str) -> Result<Vec<PathBuf>> {
    let pattern = out.to_str().filter(|out| out.contains(PLACEHOLDER));
    if pattern.is_none() && is_zip(out) {
        return Err(Error::usage(format!(
            "a zip holds one problem; write --out '{}' for one zip each",
            out.with_extension("").join("{name}.zip").display()
        )));
    }
    let mut names: Vec<String> = Vec::new();
    for (number, id) in (1..).zip(ids) {
        let name = Some(package_name(id)).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("problem{number}"));
        if let Some(other) = names.iter().position(|other| *other == name) {
            return Err(Error::usage(format!(
                "{} and {id} would both be exported as `{name}`, since a name has only a-z and 0-9; rename one",
                ids[other]
            )));
        }
        names.push(name);
    }
    let place = |name: &String| match pattern {
        Some(pattern) => pattern.replace(PLACEHOLDER, name).into(),
        None => out.join(format!("{name}{ending}")),
    };
    Ok(names.iter().map(place).collect())
}

pub fn has_placeholder(out: &Path) -> bool {
    out.to_string_lossy().contains(PLACEHOLDER)
}

/// Judges take a problem's name from its folder or zip.
pub fn fault_in_name(out: &Path) -> Option<String> {
    let whole = std::path::absolute(out).ok()?;
    let name = if is_zip(out) {
        whole.file_stem()
    } else {
        whole.file_name()
    }?
    .to_string_lossy();
    let better = package_name(&name);
    let example = if better.is_empty() {
        "problem1"
    } else {
        &better
    };
    (better != name).then(|| {
        format!("problemtools and BAPCtools refuse a package called `{name}`: a name has only a-z and 0-9, such as `{example}`")
    })
}
