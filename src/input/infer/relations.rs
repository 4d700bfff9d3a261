//! Relations among integers that the samples are unlikely to show by chance.
//!
//! A missing relation makes invalid inputs, and a needless one hides bugs. So those that cost little,
//! such as `a <= n`, need little evidence, while `distinct` and `sorted` need much.

use std::collections::HashSet;

use super::layout::Count;
use super::values::{Integers, Run, all};
use crate::input::disjoint_sets::DisjointSets;

/// A column of integers.
pub struct Column<'a> {
    pub name: String,
    pub runs: Vec<Run<'a, i64>>,
    /// The slot that none of its values exceeds.
    pub limit: Option<usize>,
}

/// Returns the tightest of these slots that bounds every value and that some value comes near.
pub fn limit(runs: &Integers, slots: impl Iterator<Item = usize>) -> Option<usize> {
    if all(runs).min()? < 0 {
        return None;
    }
    let tops: Vec<_> = runs.iter().map(|run| run.values.iter().max()).collect();
    let room = |slot| {
        let (mut total, mut is_near) = (0_i64, false);
        for (run, top) in runs.iter().zip(&tops) {
            let (bound, top) = (run.slot(slot)?, top.copied().unwrap_or(0));
            if top > bound {
                return None;
            }
            is_near |= top >= bound - bound / 2;
            total = total.saturating_add(bound);
        }
        is_near.then_some((total, slot))
    };
    slots.filter_map(room).min().map(|(_, slot)| slot)
}

/// Returns the one slot that bounds both ends of each of `rows` edges. Their own number is the last choice.
pub fn limit_of_ends(ends: &Integers, slots: &[usize], rows: Count) -> Option<usize> {
    let counts = |slot, plus| {
        rows == Count::Linear {
            slot,
            times: 1,
            plus,
        }
    };
    let among = |is_wanted: &dyn Fn(usize) -> bool| {
        limit(ends, slots.iter().copied().filter(|&slot| is_wanted(slot)))
    };
    among(&|slot| counts(slot, -1))
        .or_else(|| among(&|slot| !counts(slot, 0)))
        .or_else(|| among(&|_| true))
}

/// Returns the rule for `limit`. Values that start at 0 and stay below it are taken for indices.
pub fn limited(column: &Column, names: &[String]) -> Option<String> {
    let slot = column.limit?;
    let is_below = |run: &Run<i64>| run.values.iter().all(|&it| Some(it) < run.slot(slot));
    let is_index = all(&column.runs).any(|it| it == 0) && column.runs.iter().all(is_below);
    let sign = if is_index { "<" } else { "<=" };
    Some(format!("{} {sign} {}", column.name, names[slot]))
}

fn is_distinct(values: &[i64]) -> bool {
    let mut seen = HashSet::new();
    values.iter().all(|value| seen.insert(value))
}

/// Returns what holds along each run of a column: that it is a permutation, sorted or distinct.
pub fn order(column: &Column) -> Option<String> {
    let Column { name, runs, .. } = column;
    let lists = || runs.iter().map(|run| &run.values[..]);
    let steps = |list: &[i64]| list.len().saturating_sub(1);
    let is_within = |list: &[i64]| list.iter().all(|it| (1..=list.len() as i64).contains(it));
    // Authors write 1 2 3 4 or 5 5 5 5 whatever the rules are, so even steps are no evidence.
    let is_uneven = |list: &&[i64]| {
        (list.windows(3)).any(|it| it[1].wrapping_sub(it[0]) != it[2].wrapping_sub(it[1]))
    };
    let evidence: usize = lists().filter(is_uneven).map(steps).sum();
    if evidence >= 2
        && lists().map(steps).sum::<usize>() >= 5
        && lists().all(|it| is_within(it) && is_distinct(it))
    {
        return Some(format!("permutation({name})"));
    }
    if evidence >= 6 && lists().all(<[i64]>::is_sorted) {
        let word = if lists().all(is_distinct) {
            "increasing"
        } else {
            "sorted"
        };
        return Some(format!("{word}({name})"));
    }
    let slot = column.limit?;
    let repeats = |run: &Run<i64>| {
        let pairs = run.values.len() * steps(&run.values) / 2;
        pairs as f64 / run.slot(slot).unwrap_or(1).max(1) as f64
    };
    let expected_repeats: f64 = runs.iter().map(repeats).sum();
    (expected_repeats >= 5.0 && lists().all(is_distinct)).then(|| format!("distinct({name})"))
}

/// Tells whether each run lists, for vertices 2 to n, a parent that comes earlier.
pub fn are_parents(runs: &Integers) -> bool {
    let is_earlier = |run: &Run<i64>| {
        run.values
            .iter()
            .zip(1..)
            .all(|(it, top)| (1..=top).contains(it))
    };
    all(runs).count() >= 5 && all(runs).any(|it| it > 1) && runs.iter().all(is_earlier)
}

fn pairs<'a>(left: &'a Run<i64>, right: &'a Run<i64>) -> impl Iterator<Item = (i64, i64)> + 'a {
    left.values
        .iter()
        .copied()
        .zip(right.values.iter().copied())
}

/// Returns `l <= r`, `l < r` or `u != v` if at least `enough` rows all show it.
pub fn comparison(left: &Column, right: &Column, enough: usize) -> Option<String> {
    let rows = || {
        left.runs
            .iter()
            .zip(&right.runs)
            .flat_map(|(left, right)| pairs(left, right))
    };
    let unequal = rows().filter(|(left, right)| left != right).count();
    let is_never_equal = unequal == rows().count() && unequal >= enough + 2;
    // A code beside a larger value is no interval.
    let overlap = all(&left.runs).max() >= all(&right.runs).min();
    let sign = if unequal >= enough && overlap && rows().all(|(left, right)| left <= right) {
        if is_never_equal { "<" } else { "<=" }
    } else if is_never_equal && left.limit.is_some() && left.limit == right.limit {
        "!="
    } else {
        return None;
    };
    Some(format!("{} {sign} {}", left.name, right.name))
}

/// Returns the graph words that hold for these edges, on the vertices that `slot` counts.
pub fn graph(from: &Column, to: &Column, slot: usize) -> Vec<&'static str> {
    let first = all(&from.runs)
        .chain(all(&to.runs))
        .min()
        .unwrap_or(1)
        .clamp(0, 1);
    let (mut is_simple, mut is_connected, mut is_tree) = (true, true, true);
    for (from, to) in from.runs.iter().zip(&to.runs) {
        let Some(vertices) = from.slot(slot) else {
            return Vec::new();
        };
        let edges = from.values.len() as i64;
        is_connected &= (1..=edges + 1).contains(&vertices);
        is_tree &= vertices == edges + 1;
        let mut pieces = DisjointSets::new(if is_connected { vertices as usize } else { 0 });
        let (mut seen, mut joins) = (HashSet::new(), 0);
        for (u, v) in pairs(from, to) {
            if u.min(v) < first || u.max(v) - first >= vertices || u == v {
                return Vec::new();
            }
            is_simple &= seen.insert((u.min(v), u.max(v)));
            if is_connected
                && pieces
                    .join((u - first) as usize, (v - first) as usize)
                    .is_some()
            {
                joins += 1;
            }
        }
        is_connected &= joins + 1 == vertices;
    }
    let edges = all(&from.runs).count();
    if is_tree && is_connected && edges >= 2 {
        return vec!["tree"];
    }
    let words = [
        ("simple", is_simple && edges >= 4),
        (
            "connected",
            is_connected && (from.runs.len() >= 2 || edges >= 20),
        ),
    ];
    words
        .iter()
        .filter(|word| word.1)
        .map(|word| word.0)
        .collect()
}
