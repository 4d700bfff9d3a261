//! The sum so far of each total, while an input is being generated.

use crate::input::arithmetic::Value;
use crate::input::interval::Interval;
use crate::input::model::Model;
use crate::input::solve::{Estimate, term_range};

pub struct RunningTotal {
    pub sum: Value,
    /// Whatever one row adds to the total lies in this range.
    pub(super) term: Interval,
}

pub fn running_totals(model: &Model) -> Vec<RunningTotal> {
    if model.totals.is_empty() {
        return Vec::new();
    }
    let estimate = Estimate::new(model);
    model
        .totals
        .iter()
        .map(|total| RunningTotal {
            sum: 0,
            term: term_range(model, &estimate, total),
        })
        .collect()
}
