//! Counts what a search has tried, so that "no counterexample" says how much that means.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::error::{Context, Result};
use crate::input::without_heading;
use crate::problem::Test;
use crate::text;

/// Answers that are words get a count each, up to this many.
const MOST_WORDS: usize = 4;

#[derive(Debug, Default, Serialize)]
pub struct Tried {
    /// Inputs of up to 100 bytes.
    pub tiny: u64,
    /// Inputs of up to 4 KB.
    pub small: u64,
    pub large: u64,
    pub largest_bytes: u64,
    /// How many answers begin with each word or kind of number.
    pub answers: BTreeMap<String, u64>,
    /// Inputs with no answer to compare with.
    pub unanswered: u64,
    /// What could not be tried, and why.
    pub left_out: Vec<String>,
    #[serde(skip)]
    words: usize,
}

impl Tried {
    pub fn note(&mut self, test: &Test) -> Result<()> {
        let size = test.input.size();
        match size {
            ..=100 => self.tiny += 1,
            101..=4096 => self.small += 1,
            _ => self.large += 1,
        }
        self.largest_bytes = self.largest_bytes.max(size);
        if test.is_unanswered {
            self.unanswered += 1;
        } else if test.answer.size() > 0 {
            let kind = self.kind(&test.answer.slice(0, 64).doing("read an answer")?);
            *self.answers.entry(kind).or_default() += 1;
        }
        Ok(())
    }

    fn kind(&mut self, head: &[u8]) -> String {
        let line = without_heading(head.split(|&c| c == b'\n').next().unwrap_or_default());
        let word = text::visible(line.split(|&c| c == b' ').next().unwrap_or_default(), 16);
        match word.parse::<f64>().ok().filter(|number| number.is_finite()) {
            Some(-1.0) => "-1".into(),
            Some(0.0) => "0".into(),
            Some(number) if number.abs() >= 2f64.powi(31) => "beyond 32 bits".into(),
            Some(number) if number < 0.0 => "negative".into(),
            Some(_) => "positive".into(),
            None if self.answers.contains_key(&word) => word,
            None if self.words == MOST_WORDS || word.is_empty() => "other".into(),
            None => {
                self.words += 1;
                word
            }
        }
    }
}
