//! Sorts answers into a few kinds, such as `YES`, `-1`, zero and any positive number.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::dictionary::{Dictionary, integer, tokens};
use crate::input::arithmetic::Value;

/// An answer that this share of the first candidates have is a kind of its own.
const COMMON_ONE_IN: usize = 8;
/// Up to this many different texts among the first answers are labels, such as `YES` and `NO`.
const FEW_LABELS: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AnswerKind {
    /// The first line is exactly this.
    Exactly(Vec<u8>),
    /// The first line holds numbers, and the first few have these signs.
    Numbers(Vec<i8>),
    Text,
}

/// Knows which answers of one problem are kinds of their own.
#[derive(Default)]
pub struct Classifier {
    common: Vec<Vec<u8>>,
    texts_are_labels: bool,
}

impl Classifier {
    pub fn learn<'a>(answers: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut counts = BTreeMap::<&[u8], usize>::new();
        for answer in answers {
            *counts.entry(first_line(answer)).or_default() += 1;
        }
        let total: usize = counts.values().sum();
        let texts = counts.keys().filter(|line| signs(line).is_none()).count();
        let common = counts
            .into_iter()
            .filter(|&(_, count)| count > 2 && count * COMMON_ONE_IN >= total);
        Self {
            common: common.map(|(line, _)| line.to_vec()).collect(),
            texts_are_labels: texts <= FEW_LABELS,
        }
    }

    pub fn kind(&self, answer: &[u8], dictionary: &Dictionary) -> AnswerKind {
        let line = first_line(answer);
        let is_special = integer(line).is_some_and(|number| (-1..=2).contains(&number));
        if is_special || line.is_empty() || self.common.iter().any(|common| common == line) {
            return AnswerKind::Exactly(line.to_vec());
        }
        if let Some(signs) = signs(line) {
            return AnswerKind::Numbers(signs);
        }
        let word = tokens(line).next().unwrap_or_default();
        if self.texts_are_labels || (word.len() > 1 && dictionary.has_word(word)) {
            AnswerKind::Exactly(word.to_vec())
        } else {
            AnswerKind::Text
        }
    }
}

fn first_line(answer: &[u8]) -> &[u8] {
    without_heading(answer.split(|&c| c == b'\n').next().unwrap_or_default())
}

/// Trims a line of an answer, and drops a heading such as `Case #3:`, which says nothing of the input.
pub fn without_heading(line: &[u8]) -> &[u8] {
    let heading = memchr::memmem::find(line, b": ").filter(|&colon| {
        line[..colon].last().is_some_and(u8::is_ascii_digit) && !line[0].is_ascii_digit()
    });
    line[heading.map_or(0, |colon| colon + 1)..].trim_ascii()
}

fn decimal(token: &[u8]) -> Option<f64> {
    let number: f64 = std::str::from_utf8(token).ok()?.parse().ok()?;
    (token.last()?.is_ascii_digit()).then_some(number)
}

/// Returns the signs of the first two numbers, if the line begins with numbers.
fn signs(line: &[u8]) -> Option<Vec<i8>> {
    let sign = |number: f64| i8::from(number > 0.0) - i8::from(number < 0.0);
    tokens(line)
        .take(2)
        .map(|token| decimal(token).map(sign))
        .collect()
}

/// Returns the whole part of the first number in an answer.
pub fn leading_number(answer: &[u8]) -> Option<Value> {
    tokens(first_line(answer)).find_map(whole_part)
}

/// Returns the greatest magnitude of any number in an answer.
pub fn largest_number(answer: &[u8]) -> Option<u128> {
    let numbers = tokens(answer).filter_map(whole_part);
    numbers.map(Value::unsigned_abs).max()
}

fn whole_part(token: &[u8]) -> Option<Value> {
    integer(token).or_else(|| decimal(token).map(|number| number as Value))
}

/// Stands for a value where only equality matters. Nothing may depend on the order of such hashes.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
