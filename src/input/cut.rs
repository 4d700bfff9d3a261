//! Describes the edits that the shrinker and the words exchange.

use std::ops::Range;

use crate::input::arithmetic::Value;
use crate::input::data::{Cell, Data};
use crate::input::draft::Draft;
use crate::input::ids::{ScopeId, VarId};

/// A cut says which elements go when a size has been lowered.
#[derive(Default)]
pub struct Cut {
    /// `var` and `row` name the size, and `offsets` the elements to drop from whatever it counts.
    pub var: Option<VarId>,
    pub row: usize,
    pub offsets: Range<usize>,
    /// `renumber` tells whether values that the size limits are positions, and so move down with
    /// the elements.
    pub renumber: bool,
    /// The rows to keep of one loop may be listed one by one. This holds its scope, the parent's
    /// row and the list.
    pub listed: Option<(ScopeId, usize, Vec<usize>)>,
}

/// A removal is a cut, with the values that must change before it is made.
pub struct Removal {
    pub cut: Cut,
    pub changes: Vec<(Cell, Value)>,
}

/// A copied run is one run of a loop that has just been copied from `old` into `draft`.
pub struct CopiedRun<'r, 'a> {
    pub draft: &'r mut Draft<'a>,
    pub old: &'r Data,
    pub rows: Range<usize>,
    /// This holds the row of `old` that each of `rows` was copied from.
    pub old_rows: &'r [usize],
}
