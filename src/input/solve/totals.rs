//! Derives rules that relate a total such as `sum(n)` to its terms.

use super::implied::add_rule;
use crate::input::arithmetic::Op;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, VarId};
use crate::input::interval::INFINITY;
use crate::input::model::{MAX_VARS, Model, Total, VarKind};
use crate::input::pattern::Alphabet;
use crate::input::ranges::{Estimate, fixed_limits, is_fixed, term_range};

/// Turns a sum of counts of letters, as in `sum(count(g, "S"))`, into one count over all the
/// strings, which has the same value.
pub fn flatten_letter_counts(model: &mut Model) {
    for index in 0..model.totals.len() {
        let outer = model.totals[index].clone();
        let is_term = |inner: &&Total| {
            outer.term == Expr::Var(inner.var) && matches!(inner.term, Expr::Letters(..))
        };
        let Some(inner) = model.totals.iter().find(is_term).cloned() else {
            continue;
        };
        (model.totals[index].term, model.totals[index].scope) = (inner.term, inner.scope);
        let op = if model.vars[inner.var].scope == model.vars[outer.var].scope {
            Op::Eq
        } else {
            Op::Le
        };
        let rule = Expr::bin(op, Expr::Var(inner.var), Expr::Var(outer.var));
        add_rule(model, rule, FormatPart::Constraint(outer.constraint), true);
    }
}

/// Adds the rules that distinct values cannot all lie at one end of their range.
pub fn bound_distinct_sums(model: &mut Model) {
    for total in model.totals.clone() {
        let (&Expr::Var(var), scope) = (&total.term, &model.scopes[total.scope]) else {
            continue;
        };
        let (own, per) = (&model.vars[var], model.vars[total.var].scope);
        let mut arrangements = model.arrangements.iter();
        let is_distinct = arrangements.any(|a| a.distinct && a.vars == [var] && a.per == per);
        let is_plain = own.is_number() && own.branch_mask.or(scope.branch_mask).is_none();
        let is_bounded = own.range.abs().hi < INFINITY;
        if !(is_distinct && is_plain && is_bounded && scope.parent == per) {
            continue;
        }
        let (rows, sum) = (scope.count.clone(), Expr::Var(total.var));
        let pairs = Expr::bin(Op::Mul, rows.clone(), rows.clone().plus(-1));
        let spread = Expr::bin(Op::Div, pairs, Expr::Const(2));
        let least = Expr::bin(Op::Add, rows.clone().times(own.range.lo), spread.clone());
        let mut rules = vec![least.at_most(sum.clone())];
        let tops = sum_limits(model, &total, var, true).into_iter();
        for top in tops.chain([rows.times(own.range.hi)]) {
            rules.push(sum.clone().at_most(Expr::bin(Op::Sub, top, spread.clone())));
        }
        for rule in rules {
            add_rule(model, rule, FormatPart::Constraint(total.constraint), true);
        }
    }
}

/// Adds the rule that no term exceeds its total if none is negative. This may be the only upper
/// bound on a value.
pub fn cap_terms(model: &mut Model) {
    let mut index = 0;
    while let Some(total) = model.totals.get(index).cloned() {
        index += 1;
        let (estimate, origin) = (
            Estimate::new(model),
            FormatPart::Constraint(total.constraint),
        );
        let (least, per) = (
            term_range(model, &estimate, &total).lo,
            model.vars[total.var].scope,
        );
        if least < 0 || matches!(total.term, Expr::Letters(..)) {
            continue;
        }
        let others = (estimate.rows(model.between(per, total.scope)).lo - 1).max(0);
        let floor = total.term.clone().plus(others.saturating_mul(least));
        add_rule(model, floor.at_most(Expr::Var(total.var)), origin, true);
        // Rows use up the total too, so the counts of an inner loop get a hidden total of their own.
        let inner = model.scopes[total.scope].clone();
        let nested = model.between(per, total.scope).len() > 1 && inner.branch_mask.is_none();
        if nested
            && least > 0
            && model.scope_of(&inner.count) == Some(inner.parent)
            && model.vars.len() < MAX_VARS
        {
            let var = model.add_var("", inner.span, per, VarKind::Total(0));
            let order = model.vars[total.var].order;
            model.vars[var].order = order;
            model.totals.push(Total {
                var,
                term: inner.count,
                scope: inner.parent,
                consumes: Some(index - 1),
                ..total
            });
            add_rule(
                model,
                Expr::Var(var).times(least).at_most(Expr::Var(total.var)),
                origin,
                true,
            );
        }
    }
}

/// Adds the rules that a total lies between its number of rows times the least term, and times the
/// greatest.
pub fn bound_totals(model: &mut Model) {
    for total in model.totals.clone() {
        let (estimate, per) = (Estimate::new(model), model.vars[total.var].scope);
        let (mut rows, mut each) = (Expr::Const(1), term_range(model, &estimate, &total));
        for &id in model.between(per, total.scope) {
            let scope = &model.scopes[id];
            if scope.branch_mask.is_none()
                && model.encloses(model.scope_of(&scope.count).unwrap_or(ROOT), per)
            {
                rows = Expr::bin(Op::Mul, rows, scope.count.clone());
            } else {
                each = each.times(estimate.rows(&[id]));
            }
        }
        let (sum, origin) = (
            Expr::Var(total.var),
            FormatPart::Constraint(total.constraint),
        );
        if each.lo > -INFINITY {
            add_rule(
                model,
                rows.clone().times(each.lo).at_most(sum.clone()),
                origin,
                true,
            );
        }
        if each.hi < INFINITY {
            add_rule(model, sum.at_most(rows.times(each.hi)), origin, true);
        }
        if let Expr::Var(var) = total.term {
            for upper in [false, true] {
                for limit in sum_limits(model, &total, var, upper) {
                    let sum = Expr::Var(total.var);
                    let (low, high) = if upper { (sum, limit) } else { (limit, sum) };
                    add_rule(model, low.at_most(high), origin, true);
                }
            }
        }
    }
}

/// Returns the `upper` or else the lower limits on the sum of `var` over the rows of `total` that
/// follow from earlier values, such as `n*k` under `a <= k`.
fn sum_limits(model: &Model, total: &Total, var: VarId, upper: bool) -> Vec<Expr> {
    let per = model.vars[total.var].scope;
    let mut rows = Expr::Const(1);
    for &id in model.between(per, total.scope) {
        let scope = &model.scopes[id];
        if scope.branch_mask.is_some() || !is_fixed(model, &scope.count, per) {
            return Vec::new();
        }
        rows = Expr::bin(Op::Mul, rows, scope.count.clone());
    }
    let own = &model.vars[var];
    if own.branch_mask.is_some() {
        return Vec::new();
    }
    let mut limits = fixed_limits(model, var, upper, per);
    limits.extend(own.range.single().map(Expr::Const));
    let times_rows = |limit| Expr::bin(Op::Mul, rows.clone(), limit);
    limits.into_iter().map(times_rows).collect()
}

/// Adds the rules that counts of different letters must fit into their strings together, and must
/// fill them if no other letter is allowed.
pub fn bound_letter_counts(model: &mut Model) {
    let counted = |total: &Total| match &total.term {
        Expr::Letters(text, alphabet) => match **text {
            Expr::Var(var) => Some((var, *alphabet)),
            _ => None,
        },
        _ => None,
    };
    let totals = model.totals.clone();
    for total in &totals {
        let Some((var, mut letters)) = counted(total) else {
            continue;
        };
        let per = model.vars[total.var].scope;
        let mut members = vec![total.var];
        for other in totals.iter().filter(|t| model.vars[t.var].scope == per) {
            if let Some((text, alphabet)) = counted(other)
                && text == var
                && letters.and(alphabet).is_empty()
            {
                letters = letters.or(alphabet);
                members.push(other.var);
            }
        }
        members.sort_unstable();
        let add = |sum, &member: &VarId| Expr::bin(Op::Add, sum, Expr::Var(member));
        let sum = members.iter().fold(Expr::Const(0), add);
        let allowed = model.vars[var].language().map(|l| Alphabet::of(&l.letters));
        let fills = allowed.is_some_and(|allowed| allowed.without(letters).is_empty());
        let (mut most, mut least) = (sum_limits(model, total, var, true), Vec::new());
        if fills {
            least = sum_limits(model, total, var, false);
            if per == total.scope && least.is_empty() {
                most.push(Expr::Var(var));
                least.push(Expr::Var(var));
            }
        }
        let rules = (most.into_iter().map(|limit| sum.clone().at_most(limit)))
            .chain(least.into_iter().map(|limit| limit.at_most(sum.clone())));
        for rule in rules {
            if model.rules.iter().all(|known| known.expr != rule) {
                add_rule(model, rule, FormatPart::Constraint(total.constraint), true);
            }
        }
    }
}
