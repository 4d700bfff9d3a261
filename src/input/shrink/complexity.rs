//! The measure by which one input counts as simpler than another.

use crate::input::data::Data;
use crate::input::model::{Model, VarKind};

/// Inputs are ordered by these fields in turn, and then by their bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Complexity {
    elements: usize,
    largest: u128,
    sum: u128,
    bytes: usize,
}

impl Complexity {
    pub(super) fn of(model: &Model, data: &Data, input: &[u8]) -> Self {
        let elements = data.extents.iter().map(|extent| extent.len).sum();
        let mut complexity = Self {
            elements,
            bytes: input.len(),
            ..Self::default()
        };
        for (var, column) in model.vars.iter().zip(&data.columns) {
            for (row, value) in (0..column.len()).filter_map(|row| Some((row, column.get(row)?))) {
                if let Some(text) = column.text(row) {
                    complexity.elements += text.len();
                } else if matches!(var.kind, VarKind::Number(_)) {
                    let size = 2 * value.unsigned_abs() + u128::from(value < 0);
                    complexity.largest = complexity.largest.max(size);
                    complexity.sum = complexity.sum.saturating_add(size);
                }
            }
        }
        complexity
    }
}
