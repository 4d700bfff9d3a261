//! Colours and columns for a terminal.

use std::fmt::Display;

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::problem::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// The verdict's abbreviation, in its colour.
pub fn painted(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Ac => GREEN,
        Verdict::Wa | Verdict::Re | Verdict::Ce => RED,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => YELLOW,
        Verdict::Je => AnsiColor::Magenta.on_default(),
    };
    styled(style.bold(), verdict)
}

fn width(text: &str) -> usize {
    strip_str(text).map(UnicodeWidthStr::width).sum()
}

/// Left-aligned columns, two spaces apart; every row ends with a newline. A row's last cell widens no
/// column, so a short row can end in a long remark.
pub fn table(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (_, leading) in rows.iter().filter_map(|row| row.split_last()) {
        for (widest, cell) in widths.iter_mut().zip(leading) {
            *widest = width(cell).max(*widest);
        }
    }
    let mut text = String::new();
    for row in rows {
        for (cell, widest) in row.iter().zip(&widths) {
            text.push_str(cell);
            text.push_str(&" ".repeat(widest.saturating_sub(width(cell)) + 2));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

/// Puts `margin` spaces before each line, and a newline after it.
pub fn indented(margin: usize, text: &str) -> String {
    text.lines()
        .map(|line| {
            format!(
                "{}{line}\n",
                " ".repeat(if line.is_empty() { 0 } else { margin })
            )
        })
        .collect()
}

/// Puts `label` before the first line, and lines the others up with it.
pub fn labelled(label: &str, text: &str) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    format!("{label}{first}\n{}", indented(width(label), rest))
}
