//! The styling that both kinds of terminal report share.

use crate::problem::Verdict;
use crate::report::terminal::{DIM, GREEN, RED, YELLOW, painted, styled};

pub fn verdict(verdict: Option<Verdict>) -> String {
    verdict.map_or_else(|| styled(DIM, "--"), painted)
}

pub fn headings<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(|name| styled(DIM, name)).collect()
}

pub fn notes(notes: Vec<String>) -> String {
    notes
        .into_iter()
        .map(|note| styled(YELLOW, note) + "\n")
        .collect()
}

/// Colours the lines of a diff.
pub fn coloured(evidence: &str) -> String {
    let colour = |line: &str| match line.bytes().next() {
        Some(b'-') => styled(GREEN, line) + "\n",
        Some(b'+') => styled(RED, line) + "\n",
        _ => format!("{line}\n"),
    };
    evidence.lines().map(colour).collect()
}
