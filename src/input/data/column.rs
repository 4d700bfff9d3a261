//! Stores the values of one variable, whether they are numbers or strings.

use std::ops::Range;

use crate::input::arithmetic::Value;

/// This mark in `Column::small` says that the branch which holds the cell was not taken.
const ABSENT: i64 = i64::MIN;
/// This mark in `Column::small` says that the value is in `Column::large`.
const LARGE: i64 = i64::MIN + 1;
/// A column keeps each value in 8 bytes, with room on the side for the rare ones that need more.
#[derive(Debug, Clone, Default)]
pub struct Column {
    small: Vec<i64>,
    large: Vec<Value>,
    /// This is set once `small` has held `ABSENT` or `LARGE`.
    marked: bool,
    /// The value of a string is its length, and this says where each string starts in `bytes`.
    offsets: Vec<usize>,
    bytes: Vec<u8>,
}

impl Column {
    pub fn len(&self) -> usize {
        self.small.len()
    }

    pub fn reserve(&mut self, more: usize) {
        self.small.reserve(more);
    }

    /// Returns the value in a row, or `None` if the cell is absent or not there yet.
    #[inline]
    pub fn get(&self, row: usize) -> Option<Value> {
        match *self.small.get(row)? {
            ABSENT => None,
            LARGE => Some(self.large[row]),
            value => Some(value.into()),
        }
    }

    /// Returns the rows as a slice, if all are there and small.
    pub fn plain(&self, rows: Range<usize>) -> Option<&[i64]> {
        self.small
            .get(rows)
            .filter(|values| !self.marked || values.iter().all(|&value| value > LARGE))
    }

    /// Tells whether the rows are all there, and each is absent or a small value that `passes`.
    pub fn all_present(&self, rows: Range<usize>, passes: impl Fn(i64) -> bool) -> bool {
        let passes = |&value: &i64| value == ABSENT || (value != LARGE && passes(value));
        self.small
            .get(rows)
            .is_some_and(|values| values.iter().all(passes))
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        match i64::try_from(value) {
            Ok(small) if small > LARGE => self.small.push(small),
            _ => {
                self.small.push(LARGE);
                self.set(self.len() - 1, value);
            }
        }
    }

    pub fn push_absent(&mut self) {
        self.marked = true;
        self.small.push(ABSENT);
    }

    pub fn set(&mut self, row: usize, value: Value) {
        self.small[row] = i64::try_from(value)
            .ok()
            .filter(|&small| small > LARGE)
            .unwrap_or(LARGE);
        if self.small[row] == LARGE {
            self.marked = true;
            self.large.resize(self.large.len().max(row + 1), 0);
            self.large[row] = value;
        }
    }

    pub fn push_text(&mut self, text: &[u8]) {
        self.offsets.resize(self.len(), self.bytes.len());
        self.offsets.push(self.bytes.len());
        self.bytes.extend_from_slice(text);
        self.push(text.len() as Value);
    }

    fn text_span(&self, row: usize) -> Option<Range<usize>> {
        let start = *self.offsets.get(row)?;
        Some(start..start + self.get(row)? as usize)
    }

    pub fn text(&self, row: usize) -> Option<&[u8]> {
        self.bytes.get(self.text_span(row)?)
    }

    pub fn text_mut(&mut self, row: usize) -> &mut [u8] {
        let span = self.text_span(row).unwrap_or_default();
        &mut self.bytes[span]
    }

    /// Appends a cell of another column, whatever it holds.
    pub fn push_from(&mut self, other: &Column, row: usize) {
        match (other.text(row), other.get(row)) {
            (Some(text), _) => self.push_text(text),
            (_, Some(value)) => self.push(value),
            _ => self.push_absent(),
        }
    }

    pub fn truncate(&mut self, rows: usize) {
        self.small.truncate(rows);
        if let Some(&end) = self.offsets.get(rows) {
            self.bytes.truncate(end);
            self.offsets.truncate(rows);
        }
    }
}
