//! One input in memory: a column per variable, and the row ranges of every loop.

use std::ops::Range;

use super::arithmetic::Value;
use super::ids::{ROOT, ScopeId, VarId};
use super::model::{BranchMask, MAX_SCOPES, Model};

/// The current row of every scope.
pub type Rows = [u32; MAX_SCOPES];

/// A variable and one of its rows.
pub type Cell = (VarId, usize);

/// In `Column::small`: the branch that holds this cell was not taken.
const ABSENT: i64 = i64::MIN;
/// In `Column::small`: the value is in `Column::large`.
const LARGE: i64 = i64::MIN + 1;

/// Values in 8 bytes each, with room on the side for the rare ones that need more.
#[derive(Debug, Clone, Default)]
pub struct Column {
    small: Vec<i64>,
    large: Vec<Value>,
    /// Whether `small` has ever held one of the two marks.
    marked: bool,
    /// For strings, whose values are their lengths: where each starts in `bytes`.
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

    /// `None` if the cell is absent or not there yet.
    #[inline]
    pub fn get(&self, row: usize) -> Option<Value> {
        match *self.small.get(row)? {
            ABSENT => None,
            LARGE => Some(self.large[row]),
            value => Some(value.into()),
        }
    }

    /// The rows as a slice, if all are there and small.
    pub fn plain(&self, rows: Range<usize>) -> Option<&[i64]> {
        self.small
            .get(rows)
            .filter(|values| !self.marked || values.iter().all(|&value| value > LARGE))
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

/// The rows of one loop: for each row of its parent, where they start.
#[derive(Debug, Clone, Default)]
pub struct Extent {
    starts: Vec<usize>,
    pub len: usize,
}

impl Extent {
    fn start(&self, parent_row: usize) -> usize {
        self.starts.get(parent_row).copied().unwrap_or(self.len)
    }

    pub fn under(&self, parent_row: usize) -> Range<usize> {
        self.start(parent_row)..self.start(parent_row + 1)
    }

    /// Starts the loop in the parent's next row, and returns its rows.
    pub fn open(&mut self, count: usize) -> Range<usize> {
        self.starts.push(self.len);
        self.len += count;
        self.len - count..self.len
    }
}

#[derive(Debug, Clone)]
pub struct Data {
    pub columns: Vec<Column>,
    pub extents: Vec<Extent>,
}

impl Data {
    pub fn new(model: &Model) -> Self {
        let mut extents = vec![Extent::default(); model.scopes.len()];
        extents[ROOT].len = 1;
        Self {
            columns: vec![Column::default(); model.vars.len()],
            extents,
        }
    }

    pub fn get(&self, (var, row): Cell) -> Option<Value> {
        self.columns[var].get(row)
    }

    /// The rows of `inner` that lie under one row of `outer`.
    pub fn rows_under(
        &self,
        model: &Model,
        outer: ScopeId,
        row: usize,
        inner: ScopeId,
    ) -> Range<usize> {
        model
            .between(outer, inner)
            .iter()
            .fold(row..row + 1, |rows, &scope| {
                self.extents[scope].start(rows.start)..self.extents[scope].start(rows.end)
            })
    }

    /// The current rows at the moment when `row` of `scope` is read.
    pub fn rows_at(&self, model: &Model, scope: ScopeId, mut row: usize) -> Rows {
        let mut rows = Rows::default();
        for &scope in model.scopes[scope].path.iter().rev() {
            rows[scope] = row as u32;
            row = self.extents[scope]
                .starts
                .partition_point(|&start| start <= row)
                .saturating_sub(1);
        }
        rows
    }

    /// Records that `choice` takes `branch`, and so that the other branches' values are absent.
    pub fn choose(&mut self, model: &Model, choice: VarId, branch: Value) {
        let scope = &model.scopes[model.vars[choice].scope];
        let left_out = |branch_mask: Option<BranchMask>| {
            branch_mask.is_some_and(|p| p.choice == choice && !p.includes(branch))
        };
        self.columns[choice].push(branch);
        for &var in scope
            .vars
            .iter()
            .filter(|&&var| left_out(model.vars[var].branch_mask))
        {
            self.columns[var].push_absent();
        }
        for &child in scope
            .children
            .iter()
            .filter(|&&child| left_out(model.scopes[child].branch_mask))
        {
            self.extents[child].open(0);
        }
    }

    /// Takes back a branch of `choice` in `row`, with all that was read in it.
    pub fn unchoose(&mut self, model: &Model, choice: VarId, row: usize) {
        let scope = &model.scopes[model.vars[choice].scope];
        self.columns[choice].truncate(row);
        for &var in &scope.vars {
            if model.vars[var]
                .branch_mask
                .is_some_and(|p| p.choice == choice)
            {
                self.columns[var].truncate(row);
            }
        }
        for &child in &scope.children {
            if model.scopes[child]
                .branch_mask
                .is_some_and(|p| p.choice == choice)
            {
                self.close(model, child, row);
            }
        }
    }

    /// Forgets what `row` of `scope` and the later rows hold.
    pub fn clear_from(&mut self, model: &Model, scope: ScopeId, row: usize) {
        model.scopes[scope]
            .vars
            .iter()
            .for_each(|&var| self.columns[var].truncate(row));
        model.scopes[scope]
            .children
            .iter()
            .for_each(|&child| self.close(model, child, row));
    }

    fn close(&mut self, model: &Model, scope: ScopeId, parent_row: usize) {
        let extent = &mut self.extents[scope];
        let len = extent.start(parent_row);
        extent.len = len;
        extent.starts.truncate(parent_row);
        self.clear_from(model, scope, len);
    }
}

/// One member of a tuple, in a form that orders numbers and strings alike.
pub fn sort_key(data: &Data, (var, row): Cell) -> Option<(Option<&[u8]>, Value)> {
    Some((data.columns[var].text(row), data.get((var, row))?))
}
