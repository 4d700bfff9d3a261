//! Killers for rows that refer to earlier rows. Random references make a history of logarithmic
//! depth, in which any walk is short.

use super::killer::{Killer, Recipe, around};
use super::phases::Phases;
use super::runs::runs;
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::generate::rounds;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::roles::{self, History, Reference, Roles};

/// Only this many kinds of row are tried as the one that makes a new version.
const BUILDERS: usize = 2;

#[derive(Debug, Clone, Copy)]
enum Target {
    /// The rows refer to the two ends in turn, each within this many `percent` of the chain.
    FarEnds { percent: Value },
    /// Every row refers to the chain's last, so no cost that is due there is ever paid off.
    Last,
}

/// `Chain` has each row of the first half refer to the one before, and the others to its `target`.
#[derive(Debug, Clone)]
struct Chain {
    history: History,
    phases: Option<Phases>,
    target: Target,
    may_be_mended: bool,
}

impl Recipe for Chain {
    fn with_other_parameter(&self, rng: &mut Rng) -> Option<(Self, String)> {
        let Target::FarEnds { percent } = self.target else {
            return None;
        };
        let percent = around(percent, rng).min(100);
        let chain = Self {
            target: Target::FarEnds { percent },
            ..self.clone()
        };
        Some((chain, format!("references within {percent}% of the ends")))
    }

    fn survives_mending(&self) -> bool {
        self.may_be_mended
    }

    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        // The kinds of the second half take turns, so each must stay at one end for a whole round.
        let mut round = 1;
        if let Some(phases) = self.phases {
            phases.apply(model, data);
            round = (model.vars[phases.choice].range.width() - 1).max(1);
        }
        for run in runs(model, data, self.history.scope) {
            let length = run.rows.len().div_ceil(2) as Value;
            for &Reference { var, step } in &self.history.references {
                let range = run.range(model, data, var);
                for row in run.rows_with(data, var) {
                    let offset = (row - run.rows.start) as Value;
                    let latest = offset.min(length) + 1 + step;
                    let value = match self.target {
                        Target::FarEnds { percent } if offset >= length => {
                            let inwards = rng.uniform(Interval::new(0, length * percent / 100));
                            match (offset - length) / round % 2 {
                                0 => range.lo + inwards,
                                _ => latest - inwards,
                            }
                        }
                        _ => latest,
                    };
                    data.columns[var].set(row, range.nearest(value));
                }
            }
        }
    }
}

/// Lists the kinds of row that can fill the first half and leave a reference for the second.
fn builders(model: &Model, history: &History) -> Vec<Option<Phases>> {
    let all = (history.kind).map_or(Vec::new(), |kind| Phases::all(model, kind));
    if all.len() < 2 {
        return vec![None];
    }
    let refers = |phases: &Phases| {
        let mut references = history.references.iter();
        references.any(|it| roles::is_in_branch(model, it.var, phases.builder))
    };
    let is_used = |own: &&Phases| all.iter().any(|it| it.builder != own.builder && refers(it));
    all.iter().filter(is_used).copied().map(Some).collect()
}

pub fn killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let Some(history) = &roles.history else {
        return Vec::new();
    };
    let vars = model.scopes[history.scope].vars.iter();
    let bounds = vars.filter_map(|&var| roles::bounded_by(model, var));
    let mut goals = rounds(model, history.scope, INFINITY);
    goals.extend(bounds.map(|bound| (bound, INFINITY)));
    let killer = |name: &str, target, phases: Option<Phases>, may_be_mended| {
        let fill = phases.map_or(String::new(), |it| {
            format!("fill-{}-", it.builder - model.vars[it.choice].range.lo + 1)
        });
        let chain = Chain {
            history: history.clone(),
            phases,
            target,
            may_be_mended,
        };
        Killer::large(&format!("{fill}history-{name}"), chain, &goals)
    };
    // Where a rule says which kinds may be referred to, mending would break a chain of any other.
    let mut builders = builders(model, history);
    let is_exact = |&phases: &_| killer("last", Target::Last, phases, false).is_possible(model);
    let exact = Vec::from_iter(builders.iter().copied().filter(is_exact));
    if !exact.is_empty() {
        builders = exact;
    }
    let mut killers = Vec::new();
    for (name, target) in [
        ("far-ends", Target::FarEnds { percent: 2 }),
        ("last", Target::Last),
    ] {
        let first = builders.iter().take(BUILDERS);
        killers.extend(first.map(|&phases| killer(name, target, phases, true)));
    }
    killers
}
