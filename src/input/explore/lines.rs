//! Moves about the sums of lines. Chance almost never makes two sums equal, yet many problems have
//! an answer only where they are.

use super::answer::fingerprint;
use super::dictionary::{integer, tokens};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};

/// The lines of an input, of which the longest group with equally many integers can be edited.
pub struct Lines<'a> {
    all: Vec<&'a [u8]>,
    /// Each entry has the index of a line and its integers.
    rows: Vec<(usize, Vec<Value>)>,
}

impl<'a> Lines<'a> {
    pub fn of(input: &'a [u8]) -> Option<Self> {
        let all: Vec<&[u8]> = input.split_inclusive(|&c| c == b'\n').collect();
        let integers = |line: &[u8]| -> Option<Vec<Value>> {
            let small = |token| integer(token).filter(|value| value.unsigned_abs() < 1 << 100);
            tokens(line).map(small).collect()
        };
        let mut rows: Vec<_> = (0..all.len())
            .filter_map(|index| Some((index, integers(all[index])?)))
            .filter(|(_, row)| row.len() > 1)
            .collect();
        let width = rows.last()?.1.len();
        rows.retain(|(_, row)| row.len() == width);
        Some(Self { all, rows })
    }

    pub fn have_equal_sums(&self) -> bool {
        let sum = |(_, row): &(usize, Vec<Value>)| row.iter().sum::<Value>();
        self.rows.len() > 1 && self.rows.iter().all(|row| sum(row) == sum(&self.rows[0]))
    }

    /// Gives every line the sum of one of them.
    pub fn balance(&mut self, rng: &mut Rng) -> Option<()> {
        self.rows.get(1)?;
        let goal: Value = self.rows[rng.index(self.rows.len())].1.iter().sum();
        for (_, row) in &mut self.rows {
            let (missing, width) = (goal - row.iter().sum::<Value>(), row.len());
            let share = missing / width as Value;
            row.iter_mut().for_each(|value| *value += share);
            row[rng.index(width)] += missing - share * width as Value;
        }
        Some(())
    }

    /// Moves a little from one number to another of the same line, in one line or two.
    pub fn transfer(&mut self, rng: &mut Rng) {
        let amount = rng.one_of(&[1, 1, 2]);
        for _ in 0..=rng.below(2) {
            let index = rng.index(self.rows.len());
            let row = &mut self.rows[index].1;
            let from = rng.index(row.len());
            let to = (from + 1 + rng.index(row.len() - 1)) % row.len();
            row[from] -= amount;
            row[to] += amount;
        }
    }

    /// Adds the same step to one number of every line, so that equal sums stay equal. Returns a
    /// fingerprint of where.
    pub fn shift(&mut self, rng: &mut Rng) -> u64 {
        let (step, mut places) = (rng.one_of(&[-4, -2, -1, 1, 2, 4]), Vec::new());
        for (_, row) in &mut self.rows {
            let at = rng.index(row.len());
            row[at] += step;
            places.push(at.min(1));
        }
        places.truncate(3);
        fingerprint((step, places))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut lines: Vec<Vec<u8>> = self.all.iter().map(|line| line.to_vec()).collect();
        for (index, row) in &self.rows {
            let words: Vec<String> = row.iter().map(Value::to_string).collect();
            lines[*index] = (words.join(" ") + "\n").into_bytes();
        }
        lines.concat()
    }
}
