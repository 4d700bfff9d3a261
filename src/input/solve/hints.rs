//! Sorts the rules by the variables that they restrict, so that generating a value looks only at
//! its own.

use super::derive::last_var;
use crate::input::arithmetic::Op;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::model::{Arrangement, Hints, Limit, Model, Rule, RuleUse};
use crate::input::ranges::limits;
use crate::input::words;

/// Merges the sequence words, and comparisons of neighbours such as `a[j] < a[j-1]`, into
/// arrangements.
pub fn arrange(model: &mut Model) {
    let from_words =
        words::stated(model).filter_map(|(word, statement)| word.arrangement(statement));
    let mut wanted: Vec<_> = from_words
        .chain(model.rules.iter().filter_map(|rule| monotone(model, rule)))
        .collect();
    // Where two overlap, the one on fewer names and over more rows tends to imply the other.
    wanted.sort_by_key(|arrangement| (arrangement.vars.len(), model.depth(arrangement.per)));
    for new in wanted {
        let overlaps =
            |known: &&mut Arrangement| known.vars.iter().any(|var| new.vars.contains(var));
        match model.arrangements.iter_mut().find(overlaps) {
            Some(known) if (&known.vars, known.per) == (&new.vars, new.per) => {
                known.distinct |= new.distinct;
                known.direction = known.direction.or(new.direction);
            }
            Some(_) => {}
            None => model.arrangements.push(new),
        }
    }
}

/// Recognises a rule that compares neighbours, such as `a[j] < a[j-1]`, as an order of the whole
/// sequence.
fn monotone(model: &Model, rule: &Rule) -> Option<Arrangement> {
    let Expr::Bin(Op::Le, smaller, larger) = &rule.expr else {
        return None;
    };
    let (smaller, distinct) = match &**smaller {
        Expr::Bin(Op::Add, inner, step) if **step == Expr::Const(1) => (&**inner, true),
        other => (other, false),
    };
    let position = |expr: &Expr| match expr {
        Expr::Var(var) => Some((*var, 0)),
        Expr::At(var, subscripts) => match subscripts[..] {
            [ref only] => only
                .as_offset_index()
                .filter(|(s, _)| *s == rule.scope)
                .map(|(_, step)| (*var, step)),
            _ => None,
        },
        _ => None,
    };
    let ((var, from), (other, to)) = (position(smaller)?, position(larger)?);
    let direction = to.checked_sub(from).filter(|step| matches!(step, 1 | -1))?;
    (var == other && model.vars[var].scope == rule.scope && model.vars[var].is_number()).then(
        || Arrangement {
            vars: vec![var],
            scope: rule.scope,
            per: model.scopes[rule.scope].parent,
            distinct,
            direction: Some(direction),
            origin: rule.origin,
        },
    )
}

/// Collects everything that the generator must respect when it chooses a value of `var`.
pub fn hints(model: &Model, var: VarId) -> Hints {
    let adds_to = |&index: &usize| {
        let total = &model.totals[index];
        total.scope == model.vars[var].scope && total.term.any(|e| *e == Expr::Var(var))
    };
    let built_by = words::stated(model)
        .position(|(word, statement)| word.built_vars(statement, model).contains(&var));
    let mut hints = Hints {
        totals: (0..model.totals.len()).filter(adds_to).collect(),
        arrangement: model
            .arrangements
            .iter()
            .position(|arrangement| arrangement.vars.contains(&var)),
        built_by,
        ..Hints::default()
    };
    for (index, rule) in model.rules.iter().enumerate() {
        if rule.involves(var) {
            add_rule_hints(model, var, index, &mut hints);
        }
    }
    hints
}

/// Records the rule at `index` as limits on `var` where it can be solved for it, and otherwise as a
/// use.
fn add_rule_hints(model: &Model, var: VarId, index: usize, hints: &mut Hints) {
    let rule = &model.rules[index];
    let mut add_use = |subscripts: &[Expr]| {
        let rule_use = RuleUse {
            rule: index,
            subscripts: subscripts.to_vec(),
        };
        if !hints.rule_uses.contains(&rule_use) {
            hints.rule_uses.push(rule_use);
        }
    };
    rule.expr.walk(&mut |e| match e {
        Expr::At(other, subscripts) if *other == var => add_use(subscripts),
        _ => {}
    });
    let has_bare_mention = rule.expr.any(|e| *e == Expr::Var(var));
    if !has_bare_mention || is_left_to_later(model, rule, var) {
        return;
    }
    let same_scope = rule.scope == model.vars[var].scope;
    let Some(limits) = limits(&rule.expr, var).filter(|_| same_scope) else {
        add_use(&[]);
        return;
    };
    for (upper, expr) in limits {
        // Constant limits are already part of the variable's range.
        if matches!(expr, Expr::Const(_)) {
            continue;
        }
        let list = if is_loop_invariant(model, &expr, var) {
            &mut hints.invariant
        } else {
            &mut hints.varying
        };
        let is_known = list
            .iter()
            .any(|known| known.upper == upper && known.expr == expr);
        if !is_known {
            list.push(Limit {
                upper,
                expr,
                origin: rule.origin,
            });
        }
    }
}

/// Tells whether `expr` is known before the loop of `var` starts, and stays the same throughout it.
fn is_loop_invariant(model: &Model, expr: &Expr, var: VarId) -> bool {
    let own = &model.vars[var];
    let is_earlier = |&other: &VarId| model.vars[other].order < own.order;
    model.scope_of(expr) != Some(own.scope)
        && !expr.any(|e| matches!(e, Expr::At(..)))
        && expr.vars().iter().all(is_earlier)
}

/// Tells whether a later variable will see to `rule`, with derived rules leaving it room to do so.
fn is_left_to_later(model: &Model, rule: &Rule, var: VarId) -> bool {
    let own = &model.vars[var];
    if rule.scope != own.scope {
        let before = |other: VarId| other == var || model.vars[other].order < own.order;
        let inner_values = rule
            .vars()
            .any(|other| model.vars[other].scope == rule.scope);
        // A rule such as `s[i] != s[i-1]` borrows the index of an earlier loop.
        let borrows_index = own.is_text()
            && (model.scopes[rule.scope].vars.first()).is_some_and(|&other| before(other));
        return rule.derived || !(inner_values || borrows_index) || !rule.vars().all(before);
    }
    last_var(model, rule).is_some_and(|last| {
        last != var && model.vars[last].branch_mask.is_none() && limits(&rule.expr, last).is_some()
    })
}
