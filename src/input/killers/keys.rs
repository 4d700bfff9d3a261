//! Keys that collide in the hash tables of common standard libraries.

use std::collections::BTreeSet;

use crate::input::arithmetic::Value;
use crate::input::interval::Interval;

/// A growing `unordered_map` of g++ has these numbers of buckets in turn, and its hash of an
/// integer is the integer.
pub const GCC_BUCKETS: [Value; 17] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061,
    712_697, 1_447_153,
];
/// A Python set looks at this many neighbouring slots before it jumps, and a dict at one.
pub const PYTHON_SET_SLOTS: usize = 10;

/// Returns the part of `range` to take keys from. Negative ones are avoided, since libraries differ
/// in how they hash them.
pub fn key_range(range: Interval) -> Interval {
    match range.hi {
        ..=0 => range,
        _ => range.intersect(Interval::at_least(0)),
    }
}

/// `Strided` keys lie `stride` apart, and repeat after `period` different ones.
#[derive(Debug, Clone, Copy)]
pub struct Strided {
    pub stride: Value,
    pub period: Value,
}

impl Strided {
    /// Returns the keys that make the longest chains in a table of g++. They are just enough to grow
    /// it to the size at which they collide, unless they must be `distinct`.
    pub fn against_gcc(range: Interval, count: Value, distinct: bool) -> Self {
        let candidates = GCC_BUCKETS.windows(2).filter_map(|sizes| {
            let (fewest, stride) = (sizes[0] + 1, sizes[1]);
            let chain = (range.width() / stride).min(stride).min(count);
            let period = fewest.max(chain.min(count / 2));
            let collisions = if distinct { count.min(stride) } else { count } - fewest;
            let work = collisions * chain.min(if distinct { count } else { period });
            (collisions > 0).then_some((work, stride, period))
        });
        let (_, stride, period) = candidates.max().unwrap_or((0, GCC_BUCKETS[0], count));
        let period = if distinct { count } else { period };
        Self { stride, period }
    }

    /// Returns different keys that agree in as many low bits as the range allows.
    pub fn powers_of_two(range: Interval, count: Value) -> Self {
        let chain = count.min(range.width().isqrt()).max(1);
        let widest = (range.width() / chain).max(1);
        Self {
            stride: 1 << widest.ilog2().min(32),
            period: count,
        }
    }

    /// Returns keys that Java folds to the same low bits, which turns its buckets into trees.
    pub fn against_java(range: Interval, count: Value) -> Self {
        let bits = if range.hi > i32::MAX.into() { 32 } else { 16 };
        let stride = (1 << bits) + 1;
        let period = (range.hi / stride).clamp(1, count.max(1));
        Self { stride, period }
    }

    /// Returns `count` keys. Where the multiples of the stride run out, they go on with the next
    /// remainder.
    pub fn keys(self, range: Interval, count: usize) -> Vec<Value> {
        let stride = self.stride.max(1);
        let range = key_range(range);
        let multiple = range.lo + (-range.lo).rem_euclid(stride);
        let is_roomy = range.width() / 2 >= count as Value && multiple + stride <= range.hi;
        let first = if is_roomy { multiple } else { range.lo };
        let all = (0..stride).flat_map(|remainder| {
            let keys = (0..).map(move |step| first + remainder + step * stride);
            keys.take_while(move |&key| key <= range.hi)
        });
        let different = self.period.min(range.hi - first + 1).max(1);
        let keys: Vec<_> = all.take(different as usize).collect();
        keys.into_iter().cycle().take(count).collect()
    }
}

/// Returns `count` keys for a Python table that looks at `slots` neighbours before each jump. The
/// first ones occupy every slot in which it would look for the key 1, and the rest are that key.
pub fn against_python(slots: usize, range: Interval, count: usize) -> Vec<Value> {
    let wanted = (2 * count as u64).next_power_of_two();
    let allowed = 1 << (range.hi - 1).clamp(4, 1 << 40).ilog2();
    let size = wanted.min(allowed).max(4);
    // A table with a quarter of `size` in it is never larger than `size`.
    let blockers = (size as usize / 4).min(count / 2);
    let jumps = std::iter::successors(Some(1), |slot| Some((5 * slot + 1) % size));
    let probes = jumps.flat_map(|slot| (slot..slot + slots as u64).map(|slot| slot % size));
    let mut seen = BTreeSet::new();
    let mut keys: Vec<_> = probes
        .filter(|&slot| seen.insert(slot))
        .take(blockers)
        .map(|slot| Value::from(if slot <= 1 { slot + size } else { slot }))
        .collect();
    keys.resize(count, 1);
    keys.into_iter().map(|key| range.nearest(key)).collect()
}
