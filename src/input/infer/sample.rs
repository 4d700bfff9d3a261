//! A sample input as lines, indexed so that a block of equal rows is checked in one step.

/// Returns the text with single spaces, LF line ends and no blank lines around it, if it is ASCII.
pub fn tidy(bytes: &[u8]) -> Option<String> {
    let text = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}');
    let mut tidied = String::with_capacity(text.len() + 1);
    for line in text.trim().lines() {
        for (position, word) in line.split_ascii_whitespace().enumerate() {
            if position > 0 {
                tidied.push(' ');
            }
            tidied.push_str(word);
        }
        tidied.push('\n');
    }
    tidied.is_ascii().then_some(tidied)
}

/// Reads an integer only as the input language writes it, so `007` is none.
pub fn integer(word: &str) -> Option<i64> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let is_canonical = word == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    word.parse().ok().filter(|_| is_canonical)
}

pub struct Line<'a> {
    pub text: &'a str,
    /// The number of words.
    pub width: usize,
    /// One bit for each of the first words, set if it is no number.
    pub text_words: u8,
    /// How many lines from this one on have its width.
    pub same_width: usize,
    /// How many of those also have their numbers in the same places.
    pub same_kinds: usize,
}

impl<'a> Line<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split_ascii_whitespace()
    }
}

pub struct Sample<'a> {
    pub lines: Vec<Line<'a>>,
}

impl<'a> Sample<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_text = |word: &str| {
            word.parse::<f64>().is_err() || word.bytes().any(|byte| byte.is_ascii_alphabetic())
        };
        let line = |text: &'a str| Line {
            text,
            width: text.split_ascii_whitespace().count(),
            text_words: (text.split_ascii_whitespace().zip(0..u8::BITS))
                .map(|(word, position)| u8::from(is_text(word)) << position)
                .sum(),
            same_width: 1,
            same_kinds: 1,
        };
        let mut lines: Vec<Line> = text.lines().map(line).collect();
        for next in (1..lines.len()).rev() {
            if lines[next - 1].width == lines[next].width {
                lines[next - 1].same_width += lines[next].same_width;
                if lines[next - 1].text_words == lines[next].text_words {
                    lines[next - 1].same_kinds += lines[next].same_kinds;
                }
            }
        }
        Self { lines }
    }
}
