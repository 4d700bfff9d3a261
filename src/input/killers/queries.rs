//! Killers for loops of queries: keys that are stored and then looked up, and ranges.

use super::arrays::Pattern;
use super::keys::Strided;
use super::killer::{Killer, Recipe};
use super::phases::Phases;
use super::runs::{fill, runs};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::generate::rounds;
use crate::input::ids::VarId;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::roles::{self, LONG_LOOP, Roles};

/// `StoredKeys` stores keys in the first phase, and names each of them once more in the second. So
/// nothing is removed that is not there.
#[derive(Debug, Clone)]
pub struct StoredKeys {
    pub phases: Phases,
    pub pattern: Pattern,
}

impl Recipe for StoredKeys {
    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        let Phases { choice, builder } = self.phases;
        let branches = 0..=model.vars[choice].range.hi;
        let key_vars: Vec<_> = branches.map(|at| key_of(model, choice, at)).collect();
        let Some(stored) = key_vars[builder as usize] else {
            return;
        };
        self.phases.apply(model, data);
        for run in runs(model, data, model.vars[choice].scope) {
            let (range, count) = (run.range(model, data, stored), run.rows.len().div_ceil(2));
            let mut keys = self.pattern.values(range, count);
            keys.extend_from_within(..);
            rng.shuffle(&mut keys[count..]);
            for (row, key) in run.rows.zip(keys) {
                let branch = data.get((choice, row));
                if let Some(var) = branch.and_then(|branch| key_vars[branch as usize]) {
                    data.columns[var].set(row, model.vars[var].range.nearest(key));
                }
            }
        }
    }

    fn survives_mending(&self) -> bool {
        false
    }
}

/// Returns the key of a branch, which is its first number unless the branch deals with positions.
fn key_of(model: &Model, choice: VarId, branch: Value) -> Option<VarId> {
    let vars = model.scopes[model.vars[choice].scope].vars.iter().copied();
    let mut own = vars.filter(|&var| {
        let mask = model.vars[var].branch_mask;
        roles::is_integer(model, var)
            && mask.is_some_and(|mask| mask.choice == choice && mask.includes(branch))
    });
    let is_key = |var| roles::bounded_by(model, var).is_none();
    own.clone().all(is_key).then(|| own.next()).flatten()
}

pub fn key_killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let Some(choice) = roles.queries else {
        return Vec::new();
    };
    let scope = model.vars[choice].scope;
    let goals = rounds(model, scope, INFINITY);
    let count = (model.scopes[scope].longest + 1) / 2;
    let killers_of = |phases: Phases| {
        let range = model.vars[key_of(model, choice, phases.builder)?].range;
        let killer = |(name, pattern)| {
            let name = format!("fill-{}-{name}", phases.builder + 1);
            Killer::large(&name, StoredKeys { phases, pattern }, &goals)
        };
        let rising = |period| Pattern::Strided(Strided { stride: 1, period });
        let rising_keys = killer(("rising-keys", rising(count)));
        let one_key = killer(("one-key", rising(1)));
        if !rising_keys.is_possible(model) {
            return None;
        }
        let colliding = Pattern::colliding(range, count, !one_key.is_possible(model));
        let mut killers = vec![rising_keys];
        killers.extend(colliding.into_iter().map(killer));
        killers.insert(killers.len().min(2), one_key);
        Some(killers)
    };
    // The branch that stores is usually the first that can come first. The next one gets the two
    // best killers, in case it is not.
    let all = Phases::all(model, choice).into_iter();
    all.filter_map(killers_of)
        .zip([usize::MAX, 2])
        .flat_map(|(killers, most)| killers.into_iter().take(most))
        .collect()
}

#[derive(Debug, Clone, Copy)]
pub enum RangeLayout {
    /// Each end is random, within one of this many `parts` of the whole at its own side.
    NearlyWhole { parts: Value },
    /// Each range lies within the one before it.
    Nested,
    /// Each range starts this far after the end of the one before it.
    Touching { gap: Value },
}

/// `Ranges` lays out the ranges from `ends[0]` to `ends[1]`.
#[derive(Debug, Clone)]
pub struct Ranges {
    pub ends: [VarId; 2],
    pub layout: RangeLayout,
}

impl Recipe for Ranges {
    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        let [left, right] = self.ends;
        for run in runs(model, data, model.vars[left].scope) {
            let mut rows = run.rows_with(data, right);
            rows.retain(|&row| data.get((left, row)).is_some());
            let whole = run
                .range(model, data, left)
                .hull(run.range(model, data, right));
            let (count, length) = (rows.len() as Value, whole.hi - whole.lo);
            let mut offsets = |at: Value| match self.layout {
                RangeLayout::NearlyWhole { parts } => {
                    let margin = Interval::new(0, length / parts.max(2));
                    [rng.uniform(margin), length - rng.uniform(margin)]
                }
                RangeLayout::Nested => {
                    let margin = (length / 2).min(count) * at / count;
                    [margin, length - margin]
                }
                RangeLayout::Touching { gap } => {
                    let step = (length / count).max(gap + 1);
                    let start = at % (length / step).max(1) * step;
                    [start, (start + step - gap).min(length)]
                }
            };
            let ranges: Vec<_> = (0..count).map(&mut offsets).collect();
            for (end, var) in self.ends.into_iter().enumerate() {
                let values = ranges.iter().map(|range| whole.lo + range[end]);
                fill(data, var, &rows, values);
            }
        }
    }
}

pub fn range_killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let is_repeated = |var: VarId| model.scopes[model.vars[var].scope].longest >= LONG_LOOP;
    let Some(&ends) = roles.ranges.iter().find(|ends| is_repeated(ends[0])) else {
        return Vec::new();
    };
    let scope = model.vars[ends[0]].scope;
    let bound = roles::vertex_count(model, ends);
    let sized = |goal| {
        let mut goals = Vec::from_iter(bound.map(|bound| (bound, goal)));
        goals.extend(rounds(model, scope, goal));
        goals
    };
    let (full, few) = (sized(INFINITY), sized(12));
    let ranges = |layout| Ranges { ends, layout };
    let nearly_whole = ranges(RangeLayout::NearlyWhole { parts: 32 });
    let touching = |gap| ranges(RangeLayout::Touching { gap });
    let mut killers = vec![
        Killer::large("ranges-nearly-whole", nearly_whole, &full),
        Killer::small("ranges-touching", touching(0), &few),
        Killer::small("ranges-adjacent", touching(1), &few),
    ];
    // Ranges that are one kind of query among several are not compared with each other.
    if model.vars[ends[1]].branch_mask.is_none() {
        let nested = ranges(RangeLayout::Nested);
        killers.push(Killer::large("ranges-nested", nested, &full));
    }
    killers
}
