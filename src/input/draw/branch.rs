//! Chooses among the branches of a `oneof` when a total, such as `count(y > 0)`, depends on them.

use super::generator::{Generator, Step};
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::BranchMask;

impl Generator<'_> {
    /// Returns the range from which the next branch of `choice` is drawn. It is a single branch if
    /// the totals leave only some of them.
    pub(super) fn branch_bounds(&mut self, choice: VarId) -> Step<Interval> {
        let model = self.model;
        let masks_in = |index: usize| -> Vec<BranchMask> {
            let vars = model.totals[index].term.vars().into_iter();
            let masks = vars.filter_map(|var| model.vars[var].branch_mask);
            masks.filter(|mask| mask.choice == choice).collect()
        };
        let totals: Vec<_> = (0..model.totals.len())
            .filter(|&index| model.totals[index].scope == model.vars[choice].scope)
            .filter(|&index| !matches!(model.totals[index].term, Expr::Letters(..)))
            .map(|index| (index, masks_in(index)))
            .filter(|(_, masks)| !masks.is_empty())
            .collect();
        if totals.is_empty() {
            return Ok(Interval::ALL);
        }
        let domain = self.draft.domain(choice)?;
        let possible: Vec<Value> = (domain.lo..=domain.hi)
            .filter(|&branch| self.draft.check_allowed(choice, branch).is_ok())
            .collect();
        for fair in [true, false] {
            let mut branches = possible.clone();
            for (index, masks) in &totals {
                // Only a count is shared out by rows. A sum can make up for a row that adds nothing.
                let is_count = self.running_totals[*index].term == Interval::EITHER;
                let want = self.share(*index, fair && is_count)?;
                let if_present = self.running_totals[*index].present;
                branches.retain(|&branch| {
                    let is_present = masks.iter().all(|mask| mask.includes(branch));
                    let added = if is_present {
                        if_present
                    } else {
                        Interval::FALSE
                    };
                    !added.intersect(want).is_empty()
                });
            }
            if branches.len() == possible.len() {
                break;
            }
            if !branches.is_empty() {
                let wanted = self.wanted(choice, domain.prefer(self.target_ranges[choice]));
                let is_allowed = branches.contains(&wanted);
                let other = self.rng.one_of(&branches);
                return Ok(Interval::point(if is_allowed { wanted } else { other }));
            }
        }
        Ok(Interval::ALL)
    }
}
