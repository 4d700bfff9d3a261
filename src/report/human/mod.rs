//! Text for a person at a terminal.

pub mod grade;
pub mod verify;

use super::terminal::{DIM, GREEN, RED, YELLOW, painted, styled};
use crate::problem::Verdict;

fn verdict(verdict: Option<Verdict>) -> String {
    verdict.map_or_else(|| styled(DIM, "--"), painted)
}

fn headings<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(|name| styled(DIM, name)).collect()
}

fn notes(notes: Vec<String>) -> String {
    notes
        .into_iter()
        .map(|note| styled(YELLOW, note) + "\n")
        .collect()
}

/// Colours the lines of a diff.
fn coloured(evidence: &str) -> String {
    let colour = |line: &str| match line.bytes().next() {
        Some(b'-') => styled(GREEN, line) + "\n",
        Some(b'+') => styled(RED, line) + "\n",
        _ => format!("{line}\n"),
    };
    evidence.lines().map(colour).collect()
}
