//! Sorts the rules by the variables that they steer, so that generating a value looks only at its own.

use super::derive::last_var;
use super::linear::limits;
use crate::input::arithmetic::Op;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::model::{Arrangement, Hints, Limit, Model, Property, Rule, RuleUse};

/// Merges the sequence words, and comparisons of neighbours such as `a[j] < a[j-1]`, into arrangements.
pub fn arrange(model: &mut Model) {
    let from_words = model.sequences.iter().map(|sequence| Arrangement {
        vars: sequence.vars.clone(),
        scope: sequence.scope,
        per: sequence.per,
        distinct: sequence.property != Property::Sorted,
        direction: matches!(sequence.property, Property::Sorted | Property::Increasing)
            .then_some(1),
        origin: FormatPart::Constraint(sequence.constraint),
    });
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

pub fn hints(model: &Model, var: VarId) -> Hints {
    let own = &model.vars[var];
    let mut hints = Hints {
        totals: (0..model.totals.len())
            .filter(|&t| {
                model.totals[t].scope == own.scope
                    && model.totals[t].term.any(|e| *e == Expr::Var(var))
            })
            .collect(),
        arrangement: model
            .arrangements
            .iter()
            .position(|arrangement| arrangement.vars.contains(&var)),
        edge: (model.graphs.iter().enumerate()).find_map(|(index, graph)| {
            Some((index, graph.ends.iter().position(|&end| end == var)?))
        }),
        ..Hints::default()
    };
    for (index, rule) in model
        .rules
        .iter()
        .enumerate()
        .filter(|(_, rule)| rule.mentions >> var & 1 == 1)
    {
        let mut add_rule_use = |subscripts: &[Expr]| {
            let rule_use = RuleUse {
                rule: index,
                subscripts: subscripts.to_vec(),
            };
            if !hints.rule_uses.contains(&rule_use) {
                hints.rule_uses.push(rule_use);
            }
        };
        rule.expr.walk(&mut |e| match e {
            Expr::At(other, subscripts) if *other == var => add_rule_use(subscripts),
            _ => {}
        });
        if !rule.expr.any(|e| *e == Expr::Var(var)) || is_left_to_later(model, rule, var) {
            continue;
        }
        let Some(limits) = limits(&rule.expr, var).filter(|_| rule.scope == own.scope) else {
            add_rule_use(&[]);
            continue;
        };
        // Constant limits are already part of the variable's range.
        for (upper, expr) in limits
            .into_iter()
            .filter(|(_, expr)| !matches!(expr, Expr::Const(_)))
        {
            let invariant = model.scope_of(&expr) != Some(own.scope)
                && !expr.any(|e| matches!(e, Expr::At(..)))
                && expr
                    .vars()
                    .iter()
                    .all(|&other| model.vars[other].order < own.order);
            let list = if invariant {
                &mut hints.invariant
            } else {
                &mut hints.varying
            };
            if !list
                .iter()
                .any(|known| known.upper == upper && known.expr == expr)
            {
                list.push(Limit {
                    upper,
                    expr,
                    origin: rule.origin,
                });
            }
        }
    }
    hints
}

/// Whether a later variable will see to `rule`, with derived rules leaving it room to do so.
fn is_left_to_later(model: &Model, rule: &Rule, var: VarId) -> bool {
    let own = &model.vars[var];
    if rule.scope != own.scope {
        let before = |other: VarId| other == var || model.vars[other].order < own.order;
        let inner_values = rule
            .vars()
            .any(|other| model.vars[other].scope == rule.scope);
        return rule.derived || !inner_values || !rule.vars().all(before);
    }
    last_var(model, rule).is_some_and(|last| {
        last != var && model.vars[last].branch_mask.is_none() && limits(&rule.expr, last).is_some()
    })
}
