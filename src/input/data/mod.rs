//! One input in memory: a column per variable, and the row ranges of every loop.

mod column;

use std::ops::Range;

use super::arithmetic::Value;
use super::ids::{ROOT, ScopeId, VarId};
use super::model::{BranchMask, MAX_SCOPES, Model};
pub use column::Column;
/// `Rows` is the current row of every scope.
pub type Rows = [u32; MAX_SCOPES];

/// `Cell` is a variable and one of its rows.
pub type Cell = (VarId, usize);

/// An extent records where the rows of a loop start under each row of its parent.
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

/// `Data` is one input in memory, with a column for each variable and an extent for each scope.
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

    /// Returns the rows of `inner` that lie under one row of `outer`.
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

    /// Returns the current rows at the moment when `row` of `scope` is read.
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

/// Returns one member of a tuple, in a form that orders numbers and strings alike.
pub fn sort_key(data: &Data, (var, row): Cell) -> Option<(Option<&[u8]>, Value)> {
    Some((data.columns[var].text(row), data.get((var, row))?))
}
