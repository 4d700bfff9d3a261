//! Lets the packages of a Go module find each other.
//!
//! Go builds with modules off, so that it never fetches anything. It then finds a package of the program's
//! own, or one in its `vendor/`, by a relative path.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::gather::{MOST_BYTES, MOST_FILES};
use crate::engine::Source;
use crate::engine::includes::tidy;
use crate::engine::tokens::{Kind, Syntax, Token, tokens};
use crate::text;

pub const MANIFEST: &str = "go.mod";

/// The quoted paths of a source's imports.
pub fn imports(text: &str) -> Vec<Token<'_>> {
    let tokens = tokens(text, Syntax::C).into_iter();
    let head = tokens.take_while(|it| !["func", "var", "const", "type"].contains(&it.text));
    head.filter(|token| token.kind == Kind::Text).collect()
}

fn module_name(manifest: &[u8]) -> Option<PathBuf> {
    let text = String::from_utf8_lossy(manifest);
    let line = text
        .lines()
        .find_map(|it| it.trim().strip_prefix("module"))?;
    Some(line.split_whitespace().next()?.trim_matches('"').into())
}

/// The folder of the module around a file on the disk, and the manifest and sources of that module which the
/// file needs, if it needs any. Whether it may have them is for the caller to decide.
pub fn packages_used_by(main: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let read = |path: &Path| text::read_bytes(path, MOST_BYTES).unwrap_or_default();
    let mut folders = main.ancestors().skip(1).take(3);
    let root = folders.find(|it| it.join(MANIFEST).is_file())?;
    let module = module_name(&read(&root.join(MANIFEST)))?;
    let (mut files, mut packages) = (vec![main.to_owned()], HashSet::new());
    let mut next = 0;
    while let Some(file) = files.get(next).filter(|_| next < MOST_FILES) {
        next += 1;
        let text = text::decode(&read(file));
        for import in imports(&text) {
            let path = Path::new(import.text.trim_matches(['"', '`']));
            let package = path.strip_prefix(&module).map(|it| tidy(&root.join(it)));
            if let Ok(package) = package
                && package.starts_with(root)
                && packages.insert(package.clone())
            {
                let entries = package.read_dir().into_iter().flatten().flatten();
                let paths = entries.map(|entry| entry.path());
                files.extend(paths.filter(|it| is_go(it) && it.is_file()));
            }
        }
    }
    files[0] = root.join(MANIFEST);
    (files.len() > 1).then(|| (root.into(), files))
}

fn is_go(name: &Path) -> bool {
    name.extension() == Some("go".as_ref())
}

pub fn link_packages(source: &mut Source) {
    if source.language.family() != "go" {
        return;
    }
    let (files, main) = (&mut source.files, source.main.as_path());
    let module_in = |folder: &Path| {
        Some((
            folder.to_owned(),
            module_name(files.get(&folder.join(MANIFEST))?)?,
        ))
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
