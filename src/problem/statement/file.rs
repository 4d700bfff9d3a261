//! Where each format keeps the statement.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use walkdir::WalkDir;

use crate::error::Result;
use crate::problem::icpc::Boundary;

/// That of a problem with a `problem.toml`.
pub const OWN: &str = "statement.md";

/// Ours, then the ICPC format's, Polygon's and Hydro's. English comes first.
const TEXTS: [&str; 8] = [
    OWN,
    "{statement,problem_statement}/problem{.en,}.md",
    "{statement,problem_statement}/problem{.en,}.tex",
    "{statement,problem_statement}/problem.*.{md,tex}",
    "statements/english/problem.tex",
    "statements/*/problem.tex",
    "problem{_en,}.md",
    "problem_??.md",
];

/// The ICPC format's, DOMjudge's, Polygon's and those of CMS.
const PDFS: [&str; 6] = [
    "{statement,problem_statement}/problem{.en,}.pdf",
    "{statement,problem_statement}/problem.*.pdf",
    "{problem,statement}.pdf",
    "statements/.pdf/english/problem.pdf",
    "statements/.pdf/*/problem.pdf",
    "{statement/statement,testo/testo}.pdf",
];

const FOLDERS: [&str; 4] = ["statement", "problem_statement", "statements", "testo"];

/// The statement in Markdown or LaTeX.
pub fn text(folder: &Path) -> Result<Option<PathBuf>> {
    first(folder, &TEXTS)
}

pub fn pdf(folder: &Path) -> Result<Option<PathBuf>> {
    first(folder, &PDFS)
}

fn first(folder: &Path, patterns: &[&str]) -> Result<Option<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).max_depth(4);
    let names: Vec<PathBuf> = (walk.sort_by_file_name().into_iter())
        .filter_entry(|entry| {
            let is_near = entry.depth() == 1 && entry.file_type().is_dir();
            !is_near || FOLDERS.iter().any(|name| entry.file_name() == *name)
        })
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned()))
        .collect();
    let found = patterns.iter().find_map(|pattern| {
        let glob = GlobBuilder::new(pattern)
            .empty_alternates(true)
            .literal_separator(true)
            .build();
        let glob = glob.expect("the patterns are valid").compile_matcher();
        names.iter().find(|name| glob.is_match(name))
    });
    found.map(|name| inside(folder, name)).transpose()
}

/// The path of one of the problem's files. It will be published, so no link on the way may lead outside.
pub fn inside(folder: &Path, name: &Path) -> Result<PathBuf> {
    let boundary = Boundary::around(folder)?;
    let mut path = folder.to_owned();
    for part in name {
        path.push(part);
        boundary.check(&path)?;
    }
    Ok(path)
}
