//! Lets the packages of a Go module find each other.
//!
//! Go builds with modules off, so that it never fetches anything. It then finds a package of the program's
//! own, or one in its `vendor/`, by a relative path.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::engine::Files;
use crate::engine::tokens::{Kind, Syntax, Token, tokens};

pub const MANIFEST: &str = "go.mod";

/// The quoted paths of a source's imports.
pub fn imports(text: &str) -> Vec<Token<'_>> {
    let tokens = tokens(text, Syntax::C).into_iter();
    let head = tokens.take_while(|it| !["func", "var", "const", "type"].contains(&it.text));
    head.filter(|token| token.kind == Kind::Text).collect()
}

pub fn link_packages(files: &mut Files, main: &Path) {
    let module_in = |folder: &Path| {
        let text = String::from_utf8_lossy(files.get(&folder.join(MANIFEST))?);
        let line = text
            .lines()
            .find_map(|it| it.trim().strip_prefix("module"))?;
        let name = line.split_whitespace().next()?.trim_matches('"');
        Some((folder.to_owned(), PathBuf::from(name)))
    };
    let Some((root, module)) = main.ancestors().skip(1).find_map(module_in) else {
        return;
    };
    // Go refuses a relative path through a folder of that name.
    let (vendor, vendored) = (root.join("vendor"), root.join("vendored"));
    let moved = |(name, bytes): (PathBuf, _)| match name.strip_prefix(&vendor) {
        Ok(inside) if name != main => (vendored.join(inside), bytes),
        _ => (name, bytes),
    };
    *files = std::mem::take(files).into_iter().map(moved).collect();
    let is_go = |name: &Path| name.extension() == Some("go".as_ref());
    let sources = files.keys().filter(|name| is_go(name));
    let packages: HashSet<PathBuf> = sources.filter_map(|it| Some(it.parent()?.into())).collect();
    for (name, bytes) in files.iter_mut().filter(|(name, _)| is_go(name)) {
        let text = String::from_utf8_lossy(bytes).into_owned();
        let up = "../".repeat(name.iter().count() - 1);
        let (mut linked, mut copied) = (String::new(), 0);
        for import in imports(&text) {
            let path = Path::new(import.text.trim_matches(['"', '`']));
            let package = match path.strip_prefix(&module) {
                Ok(inside) => root.join(inside),
                Err(_) => vendored.join(path),
            };
            if packages.contains(&package) {
                let relative = format!("./{up}{}", package.display());
                let relative = relative.replacen("./../", "../", 1);
                let quoted = format!("\"{}\"", relative.trim_end_matches('/'));
                linked.extend([&text[copied..import.start], &quoted]);
                copied = import.end();
            }
        }
        if copied > 0 {
            *bytes = (linked + &text[copied..]).into();
        }
    }
}
