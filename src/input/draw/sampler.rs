//! The state from which distinct tuples are drawn, and the numbering of all possible tuples.

use std::collections::HashSet;

use crate::input::arithmetic::Value;
use crate::input::interval::Interval;

/// `DistinctSampler` is the state of one arrangement under the current row of its `per` scope.
#[derive(Default)]
pub struct DistinctSampler {
    pub(super) first_row: usize,
    pub(super) rows: usize,
    /// Each row has a tuple here, encoded as a number with a digit for each axis. If the list is
    /// empty, tuples are drawn one by one and looked up in `seen`.
    pub(super) tuples: Vec<u64>,
    pub(super) axes: Vec<Axis>,
    /// This is set if every listed tuple is sure to satisfy the other rules.
    pub(super) safe: bool,
    /// These are the fingerprints of the tuples so far. The set is never iterated, so its order
    /// cannot affect the input.
    pub(super) seen: HashSet<u64>,
    /// This holds the latest row and the fingerprint that it put in `seen`, so that a failed row
    /// can take it back.
    pub(super) recorded: Option<(usize, u64)>,
    /// The last scan for an unused value stopped here.
    pub(super) scan_position: Value,
}

/// An axis lists the values of one member of a tuple: `len` of them, `step` apart, from `first`.
#[derive(Clone, Copy)]
pub struct Axis {
    pub(super) first: Value,
    pub(super) step: Value,
    pub(super) len: u64,
    /// `stride` holds the product of the lengths of the later axes.
    pub(super) stride: u64,
}

/// Returns axes that spread over `ranges`, and the number of tuples on them.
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
