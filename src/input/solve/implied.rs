//! The numeric rules that come with the layout and with words such as `tree` and `sum`.

use super::estimate::Estimate;
use super::linear::simplified_at_most;
use crate::input::error::Origin;
use crate::input::expr::{Expr, Op, Value};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{End, Kind, MAX_VARS, Model, Node, ROOT, Rule, Total, VarId};
use crate::input::numeral::read_number;

fn add(model: &mut Model, expr: Expr, origin: Origin, derived: bool) {
    if let Some(scope) = model.scope_of(&expr).filter(|_| expr != Expr::Const(1)) {
        model.rules.push(Rule::new(expr, scope, origin, derived));
    }
}

fn spelt_by(model: &Model, var: VarId) -> Option<Origin> {
    model
        .spellings
        .iter()
        .find(|spelling| spelling.var == var)
        .map(|s| Origin::Constraint(s.constraint))
}

/// Rules that validation checks along with the written ones.
pub fn add_checked(model: &mut Model) {
    for var in 0..model.vars.len() {
        // A string may be empty only if a constraint says so.
        if let Some(origin) = spelt_by(model, var).filter(|_| model.vars[var].range.lo == -INFINITY)
        {
            add(model, Expr::Const(1).at_most(Expr::Var(var)), origin, false);
        }
    }
    for index in 0..model.graphs.len() {
        let graph = model.graphs[index].clone();
        // Under `v < u` the first label is the lower bound of v.
        let [u, v] = graph
            .ends
            .map(|end| Some(model.vars[end].range.lo).filter(|&lo| lo > -INFINITY));
        let base = u.unwrap_or(1).min(v.unwrap_or(INFINITY));
        model.graphs[index].base = base;
        let (n, m) = (
            graph.vertices.clone(),
            model.scopes[graph.scope].count.clone(),
        );
        let mut imply = |constraint: Option<usize>, expr: Expr| {
            constraint
                .into_iter()
                .for_each(|at| add(model, expr.clone(), Origin::Constraint(at), false));
        };
        for end in graph.ends {
            imply(
                Some(graph.constraint),
                Expr::Const(base).at_most(Expr::Var(end)),
            );
            imply(
                Some(graph.constraint),
                Expr::Var(end).at_most(n.clone().plus(base - 1)),
            );
        }
        let joined = graph.tree.or(graph.connected);
        imply(
            joined.or(graph.simple),
            Expr::Const(joined.is_some().into()).at_most(n.clone()),
        );
        let at_most =
            |a: &Expr, b: &Expr| simplified_at_most(a, b).unwrap_or(a.clone().at_most(b.clone()));
        imply(joined, at_most(&n.clone().plus(-1), &m));
        imply(graph.tree, at_most(&m, &n.clone().plus(-1)));
        let pairs = Expr::bin(
            Op::Div,
            Expr::bin(Op::Mul, n.clone(), n.plus(-1)),
            Expr::Const(2),
        );
        imply(graph.simple, m.at_most(pairs));
    }
}

/// What reading the layout enforces by itself: counts, branches, lengths and closing lines.
pub fn add_structural(model: &mut Model) {
    let body = std::mem::take(&mut model.body);
    structure(model, &body, false);
    model.body = body;
}

fn structure(model: &mut Model, nodes: &[Node], alone: bool) {
    for node in nodes {
        match node {
            Node::Line(items) => structure(model, items, items.len() == 1),
            &Node::Value(var) => {
                if let (Some(language), Some(origin)) =
                    (model.vars[var].language(), spelt_by(model, var))
                {
                    let lengths = language.lengths().meet(Interval::at_least((!alone).into()));
                    confine(model, var, lengths, origin);
                }
            }
            Node::OneOf(choice, branches) => {
                confine(
                    model,
                    *choice,
                    Interval::new(0, branches.len() as Value - 1),
                    Origin::Layout,
                );
                structure(model, branches, false);
            }
            Node::Loop(id, body) => {
                let scope = model.scopes[*id].clone();
                let open_ended = matches!(scope.count, Expr::Var(rounds)
                    if scope.end != End::Count && model.vars[rounds].range.lo == -INFINITY && model.vars[rounds].range.hi > 0);
                add(
                    model,
                    Expr::Const(open_ended.into()).at_most(scope.count),
                    Origin::Layout,
                    true,
                );
                if let (End::Line(closing), Some(first)) = (&scope.end, body.first()) {
                    avoid(model, closing, first);
                }
                structure(model, body, false);
            }
            Node::Literal(_) | Node::Echo(_) => {}
        }
    }
}

fn confine(model: &mut Model, var: VarId, range: Interval, origin: Origin) {
    add(
        model,
        Expr::Const(range.lo).at_most(Expr::Var(var)),
        origin,
        true,
    );
    if range.hi < INFINITY {
        add(
            model,
            Expr::Var(var).at_most(Expr::Const(range.hi)),
            origin,
            true,
        );
    }
}

/// Keeps the first line of a round from reading as the line that closes the loop.
fn avoid(model: &mut Model, closing: &[u8], first: &Node) {
    let Node::Line(items) = first else { return };
    let words: Vec<_> = closing.split(|&c| c == b' ').collect();
    let differs = |(item, word): (&Node, &&[u8])| match *item {
        Node::Value(var) if model.vars[var].is_text() => Some(Expr::Same(
            false,
            Box::new(Expr::Var(var)),
            Box::new(Expr::Word(word.to_vec())),
        )),
        Node::Value(var) => {
            let (value, _) = read_number(word, model.vars[var].places()).ok()?;
            Some(Expr::bin(Op::Ne, Expr::Var(var), Expr::Const(value)))
        }
        _ => None,
    };
    let differences: Option<Vec<_>> = items.iter().zip(&words).map(differs).collect();
    if let Some(differences) = differences.filter(|_| items.len() == words.len()) {
        add(
            model,
            differences.into_iter().fold(Expr::Const(0), Expr::or),
            Origin::Layout,
            true,
        );
    }
}

/// What one row can add to a total.
pub fn term_range(model: &Model, estimate: &Estimate, total: &Total) -> Interval {
    let range = estimate.span(&total.term);
    let optional = total
        .term
        .vars()
        .iter()
        .any(|&var| model.vars[var].presence.is_some());
    if optional {
        range.hull(Interval::FALSE)
    } else {
        range
    }
}

/// No term exceeds its total if none is negative. This may be the only upper bound on a value.
pub fn cap_terms(model: &mut Model) {
    let mut index = 0;
    while let Some(total) = model.totals.get(index).cloned() {
        index += 1;
        let (estimate, origin) = (Estimate::new(model), Origin::Constraint(total.constraint));
        let (least, per) = (
            term_range(model, &estimate, &total).lo,
            model.vars[total.var].scope,
        );
        if least < 0 || matches!(total.term, Expr::Letters(..)) {
            continue;
        }
        let others = (estimate.rows(model.between(per, total.scope)).lo - 1).max(0);
        let floor = total.term.clone().plus(others.saturating_mul(least));
        add(model, floor.at_most(Expr::Var(total.var)), origin, true);
        // Rows use up the total too, so the counts of an inner loop get a hidden total of their own.
        let inner = model.scopes[total.scope].clone();
        let nested = model.between(per, total.scope).len() > 1 && inner.presence.is_none();
        if nested
            && least > 0
            && model.scope_of(&inner.count) == Some(inner.parent)
            && model.vars.len() < MAX_VARS
        {
            let var = model.add_var("", inner.span, per, Kind::Total(0));
            let order = model.vars[total.var].order;
            model.vars[var].order = order;
            model.totals.push(Total {
                var,
                term: inner.count,
                scope: inner.parent,
                serves: Some(index - 1),
                ..total
            });
            add(
                model,
                Expr::Var(var).times(least).at_most(Expr::Var(total.var)),
                origin,
                true,
            );
        }
    }
}

/// A total lies between its number of rows times the least term, and times the greatest.
pub fn bound_totals(model: &mut Model) {
    for total in model.totals.clone() {
        let (estimate, per) = (Estimate::new(model), model.vars[total.var].scope);
        let (mut rows, mut each) = (Expr::Const(1), term_range(model, &estimate, &total));
        for &id in model.between(per, total.scope) {
            let scope = &model.scopes[id];
            if scope.presence.is_none()
                && model.encloses(model.scope_of(&scope.count).unwrap_or(ROOT), per)
            {
                rows = Expr::bin(Op::Mul, rows, scope.count.clone());
            } else {
                each = each.times(estimate.rows(&[id]));
            }
        }
        let (sum, origin) = (Expr::Var(total.var), Origin::Constraint(total.constraint));
        if each.lo > -INFINITY {
            add(
                model,
                rows.clone().times(each.lo).at_most(sum.clone()),
                origin,
                true,
            );
        }
        if each.hi < INFINITY {
            add(model, sum.at_most(rows.times(each.hi)), origin, true);
        }
    }
}

/// Gives each unbounded `repeat until` as many rounds as fit a modest file.
pub fn budget_rounds(model: &mut Model) {
    const CELLS: Value = 200_000;
    const MOST: Value = 10_000;
    for id in (1..model.scopes.len()).rev() {
        let (scope, estimate) = (&model.scopes[id], Estimate::new(model));
        let Expr::Var(rounds) = scope.count else {
            continue;
        };
        if scope.end == End::Count || model.vars[rounds].range.hi < INFINITY {
            continue;
        }
        let inside = model
            .vars
            .iter()
            .filter(|var| model.encloses(id, var.scope))
            .map(|var| {
                let length = if var.is_text() {
                    var.range
                } else {
                    Interval::TRUE
                };
                estimate
                    .rows(model.between(id, var.scope))
                    .times(length)
                    .hi
                    .clamp(0, CELLS)
            });
        let most = (CELLS / inside.sum::<Value>().max(1))
            .clamp(2, if scope.parent == ROOT { MOST } else { 100 });
        let most = most.max(model.vars[rounds].range.lo);
        model.vars[rounds].range.hi = most;
        add(
            model,
            Expr::Var(rounds).at_most(Expr::Const(most)),
            Origin::Layout,
            true,
        );
    }
}
