//! The state from which distinct tuples are drawn, and the numbering of all possible tuples.

use std::collections::HashSet;

use crate::input::arithmetic::Value;
use crate::input::interval::Interval;

/// The state of one arrangement under the current row of its `per` scope.
#[derive(Default)]
pub struct DistinctSampler {
    pub(super) first_row: usize,
    pub(super) rows: usize,
    /// Distinct tuples, one for each row, as numbers with a digit for each axis. If there are none,
    /// tuples are drawn one by one and looked up in `seen`.
    pub(super) tuples: Vec<u64>,
    pub(super) axes: Vec<Axis>,
    /// Whether every card is sure to satisfy the other rules.
    pub(super) safe: bool,
    /// Only ever asked for membership, so its order cannot show.
    pub(super) seen: HashSet<u64>,
    /// The fingerprint that the current row has put in `seen`.
    pub(super) recorded: Option<(usize, u64)>,
    /// Where the last scan for an unused value stopped.
    pub(super) scan_position: Value,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub(super) first: Value,
    pub(super) step: Value,
    pub(super) len: u64,
    /// The product of the lengths of the later axes.
    pub(super) stride: u64,
}

/// Axes that spread over `ranges`, and the number of tuples on them.
pub fn axes_over(ranges: &[Interval]) -> (Vec<Axis>, u64) {
    let exact = ranges.iter().try_fold(1u64, |space, range| {
        space.checked_mul(range.width().try_into().ok()?)
    });
    let longest: Value = if exact.is_some_and(|space| space < 1 << 63) {
        1 << 63
    } else {
        1 << (62 / ranges.len())
    };
    let (mut axes, mut stride) = (Vec::new(), 1);
    for range in ranges.iter().rev() {
        let step = (range.width() - 1) / longest + 1;
        let len = ((range.width() - 1) / step + 1) as u64;
        axes.insert(
            0,
            Axis {
                first: range.lo,
                step,
                len,
                stride,
            },
        );
        stride *= len;
    }
    (axes, stride)
}
