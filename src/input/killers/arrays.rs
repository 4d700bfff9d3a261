//! Killers for arrays: keys that collide in hash tables, and orders that defeat common pivots.

use super::keys::{PYTHON_SET_SLOTS, Strided, against_python, key_range};
use super::killer::{Killer, Recipe, around};
use super::runs::{fill_in_order, runs};
use crate::input::arithmetic::Value;
use crate::input::choices::Rng;
use crate::input::data::Data;
use crate::input::generate::rounds;
use crate::input::ids::VarId;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::ranges::counts_cases;
use crate::input::roles::{self, LONG_LOOP, Roles};

/// Fewer possible keys than this cannot make a chain that takes any time.
const MANY_KEYS: Value = 10_000;

/// A pattern gives a list of numbers of any length, in any range.
#[derive(Debug, Clone, Copy)]
pub enum Pattern {
    Strided(Strided),
    /// The keys block the probes of a Python table that looks at this many `slots` in a row.
    Python {
        slots: usize,
    },
    /// The values rise and then fall, this many times over.
    OrganPipes {
        pipes: usize,
    },
    /// The middle element is always the largest of those left. The middle of an even number of them
    /// is the later one if it `rounds_up`.
    MiddlePivot {
        rounds_up: bool,
    },
    /// The first and the middle element are always the two smallest of those left.
    MedianOfThree {
        rounds_up: bool,
    },
    /// All values are as near to zero as they can be, but for these steps up at the two ends.
    Sparse {
        ends: [Value; 2],
    },
}

impl Pattern {
    /// Lists the named patterns of keys that collide, when there are `count` of them in `range`.
    pub fn colliding(range: Interval, count: Value, distinct: bool) -> Vec<(&'static str, Self)> {
        let range = key_range(range);
        if range.width() < MANY_KEYS {
            return Vec::new();
        }
        let gcc = Strided::against_gcc(range, count, distinct);
        let mut patterns = vec![("collide-cpp", Self::Strided(gcc))];
        if !distinct && range.contains(1) {
            let slots = PYTHON_SET_SLOTS;
            patterns.push(("collide-python-dict", Self::Python { slots: 1 }));
            patterns.push(("collide-python-set", Self::Python { slots }));
        }
        let low_bits = Strided::powers_of_two(range, count);
        patterns.push(("collide-low-bits", Self::Strided(low_bits)));
        let java = Strided::against_java(range, count);
        if java.period >= LONG_LOOP && (!distinct || java.period == count) {
            patterns.push(("collide-java", Self::Strided(java)));
        }
        patterns
    }

    pub fn values(self, range: Interval, count: usize) -> Vec<Value> {
        match self {
            Self::Strided(strided) => strided.keys(range, count),
            Self::Python { slots } => against_python(slots, range, count),
            Self::OrganPipes { pipes } => in_range(organ_pipes(count, pipes), range),
            Self::MiddlePivot { rounds_up } => {
                in_range(against_middle_pivot(count, rounds_up), range)
            }
            Self::MedianOfThree { rounds_up } => {
                in_range(against_median_of_three(count, rounds_up), range)
            }
            Self::Sparse { ends } => {
                let step = |at| match at {
                    0 => ends[0],
                    _ if at + 1 == count => ends[1],
                    _ => 0,
                };
                let value = |at| range.nearest(range.nearest(0) + step(at));
                (0..count).map(value).collect()
            }
        }
    }
}

/// Turns a permutation into values in the same order. They are small, which keeps the file short.
fn in_range(ranks: Vec<usize>, range: Interval) -> Vec<Value> {
    let count = ranks.len() as Value;
    let width = range.width().min(count);
    let first = range.nearest(1).min(range.hi - width + 1);
    let value = |rank| first + rank as Value * width / count;
    ranks.into_iter().map(value).collect()
}

fn organ_pipes(count: usize, pipes: usize) -> Vec<usize> {
    let ranks: Vec<_> = (0..count).collect();
    let pipe = |ranks: &[usize]| {
        let rising = ranks.iter().step_by(2);
        let falling = ranks.iter().skip(1).step_by(2).rev();
        rising.chain(falling).copied().collect::<Vec<_>>()
    };
    let length = count.div_ceil(pipes.max(1)).max(1);
    ranks.chunks(length).flat_map(pipe).collect()
}

/// Undoes, from the last to the first, partitions that each move only the largest value to the end.
fn against_middle_pivot(count: usize, rounds_up: bool) -> Vec<usize> {
    let mut ranks: Vec<_> = (0..count).collect();
    (2..count).for_each(|last| ranks.swap(last, (last + usize::from(rounds_up)) / 2));
    ranks
}

/// Undoes partitions that each move only the second smallest value, from the middle to the front.
fn against_median_of_three(count: usize, rounds_up: bool) -> Vec<usize> {
    let mut ranks: Vec<_> = (0..count).collect();
    for first in (0..count.saturating_sub(2)).step_by(2).rev() {
        ranks.swap(first + 1, (first + count - 1 + usize::from(rounds_up)) / 2);
    }
    ranks
}

/// `Arrays` gives every run of each of `vars` the same pattern.
#[derive(Debug, Clone)]
pub struct Arrays {
    pub vars: Vec<VarId>,
    pub pattern: Pattern,
}

impl Recipe for Arrays {
    fn with_other_parameter(&self, rng: &mut Rng) -> Option<(Self, String)> {
        let (pattern, words) = match self.pattern {
            Pattern::Strided(Strided { stride, period }) => {
                let period = around(period, rng);
                (
                    Pattern::Strided(Strided { stride, period }),
                    format!("stride {stride} and period {period}"),
                )
            }
            Pattern::OrganPipes { pipes } => {
                let pipes = around(pipes as Value, rng) as usize;
                (Pattern::OrganPipes { pipes }, format!("{pipes} pipes"))
            }
            _ => return None,
        };
        let vars = self.vars.clone();
        Some((Self { vars, pattern }, words))
    }

    fn apply(&self, model: &Model, data: &mut Data, _: &mut Rng) {
        for &var in &self.vars {
            for run in runs(model, data, model.vars[var].scope) {
                let rows = run.rows_with(data, var);
                let values = self.pattern.values(run.range(model, data, var), rows.len());
                fill_in_order(model, data, var, &rows, values);
            }
        }
    }
}

/// Returns goals that keep short every loop whose count is not in `goals`.
fn short_other_loops(model: &Model, goals: &[(VarId, Value)]) -> Vec<(VarId, Value)> {
    let counts = model.scopes.iter().flat_map(|scope| scope.count.vars());
    counts
        .filter(|&var| !counts_cases(model, var) && goals.iter().all(|goal| goal.0 != var))
        .map(|var| (var, (model.vars[var].range.hi / 64).max(LONG_LOOP)))
        .collect()
}

pub fn killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let vars = &roles.arrays;
    let Some(&first) = vars.first() else {
        return Vec::new();
    };
    let (range, scope) = (model.vars[first].range, model.vars[first].scope);
    let count = model.scopes[scope].longest;
    let mut keys = Pattern::colliding(range, count, roles::is_distinct(model, first)).into_iter();
    let mut patterns = Vec::from_iter(keys.next());
    if !roles::is_sorted(model, first) {
        patterns.push(("sparse", Pattern::Sparse { ends: [1, 2] }));
        patterns.push(("organ-pipe", Pattern::OrganPipes { pipes: 1 }));
        patterns.extend(keys.next());
        if range.width() >= LONG_LOOP {
            patterns.push(("middle-pivot", Pattern::MiddlePivot { rounds_up: false }));
            patterns.push((
                "median-of-three",
                Pattern::MedianOfThree { rounds_up: false },
            ));
            patterns.extend(keys.next());
            patterns.push(("middle-pivot-up", Pattern::MiddlePivot { rounds_up: true }));
            patterns.push((
                "median-of-three-up",
                Pattern::MedianOfThree { rounds_up: true },
            ));
        }
    }
    patterns.extend(keys);

    let full = |&var: &VarId| rounds(model, model.vars[var].scope, INFINITY);
    let mut goals: Vec<_> = vars.iter().flat_map(full).collect();
    goals.extend(short_other_loops(model, &goals));
    let killer = |(name, pattern)| {
        let vars = vars.clone();
        Killer::large(name, Arrays { vars, pattern }, &goals)
    };
    patterns.into_iter().map(killer).collect()
}
