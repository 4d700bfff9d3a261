//! What a Cargo package's manifest says of how to build it. Cargo itself is never run, since it would run
//! the package's build script.

use std::path::{Path, PathBuf};

use super::includes::{Files, tidy};
use super::tokens::{Syntax, tokens};

pub const MANIFEST: &str = "Cargo.toml";

pub struct Package {
    /// That of its library, as sources spell it.
    pub name: String,
    /// Where the root of its library would be.
    pub library: PathBuf,
    pub edition: Option<String>,
}

impl Package {
    /// The nearest package around `main`.
    pub fn around(files: &Files, main: &Path) -> Option<Self> {
        let mut folders = main.ancestors().skip(1);
        folders.find_map(|folder| Self::parse(files.get(&folder.join(MANIFEST))?, folder))
    }

    pub fn parse(manifest: &[u8], folder: &Path) -> Option<Self> {
        let manifest: toml::Table = crate::text::decode(manifest).parse().ok()?;
        let get = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = get("lib", "name").or(get("package", "name"))?;
        Some(Self {
            name: name.replace(|c: char| !c.is_alphanumeric(), "_"),
            library: tidy(&folder.join(get("lib", "path").unwrap_or("src/lib.rs"))),
            edition: get("package", "edition").map(String::from),
        })
    }
}

/// Whether a Rust source takes anything from a crate of this name.
pub fn uses(source: &[u8], name: &str) -> bool {
    let text = String::from_utf8_lossy(source);
    tokens(&text, Syntax::Rust).windows(2).any(|pair| {
        (pair[0].text == name && pair[1].text == "::")
            || (pair[1].text == name && ["use", "crate"].contains(&pair[0].text))
    })
}
