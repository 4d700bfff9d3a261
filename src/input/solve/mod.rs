//! Reasons about a parsed format. It finds each variable's range, refuses formats that have no
//! inputs or boundless ones, and prepares the hints for the generator.

mod branches;
mod chains;
mod derive;
mod diagnose;
mod hints;
mod implied;
mod room;
mod steps;
mod totals;
mod word_rules;

use super::error::FormatError;
use super::ids::VarId;
use super::model::Model;
use super::ranges::{Estimate, mark_sizing};
use diagnose::{check_range, check_size, contradiction};

/// Fills in the ranges and hints of a model. The ranges are tightened after each step, because the
/// next step reads them.
pub fn analyse(model: &mut Model) -> Result<(), FormatError> {
    propagate(model)?;
    implied::add_checked(model);
    word_rules::add(model);
    totals::flatten_letter_counts(model);
    propagate(model)?;
    let steps = [
        implied::add_structural,
        totals::cap_terms,
        totals::bound_totals,
        totals::bound_letter_counts,
        branches::rule_out,
        implied::budget_rounds,
    ];
    for step in steps {
        step(model);
        propagate(model)?;
    }
    hints::arrange(model);
    totals::bound_distinct_sums(model);
    chains::add_chains(model);
    derive::derive(model).map_err(|conflict| contradiction(model, conflict))?;
    propagate(model)?;
    branches::rule_out(model);
    propagate(model)?;
    for var in 0..model.vars.len() {
        check_range(model, var)?;
        model.vars[var].hints = hints::hints(model, var);
    }
    mark_sizing(model);
    check_size(model)
}

/// Tightens the model's ranges by all its rules.
fn propagate(model: &mut Model) -> Result<(), FormatError> {
    // An index is bounded by its loop's count, which in turn may be bounded by an outer index.
    for _ in 0..4 {
        let mut estimate = Estimate::new(model);
        let emptied = estimate
            .propagate()
            .map_err(|conflict| contradiction(model, conflict))?;
        let occurs = |var: VarId| {
            estimate.rows(&model.scopes[model.vars[var].scope].path).hi > 0
                && !branches::may_be_ruled_out(model, var)
        };
        if let Some(&conflict) = emptied
            .iter()
            .find(|conflict| conflict.var.is_some_and(occurs))
        {
            return Err(contradiction(model, conflict));
        }
        let longest: Vec<_> = model
            .scopes
            .iter()
            .map(|scope| estimate.size(&scope.count).hi)
            .collect();
        let ranges = estimate.ranges;
        model
            .vars
            .iter_mut()
            .zip(ranges)
            .for_each(|(var, range)| var.range = range);
        if model.scopes.iter().map(|scope| &scope.longest).eq(&longest) {
            break;
        }
        model
            .scopes
            .iter_mut()
            .zip(longest)
            .for_each(|(scope, longest)| scope.longest = longest);
    }
    Ok(())
}
