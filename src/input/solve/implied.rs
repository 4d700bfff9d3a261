//! Adds the numeric rules that come with the layout.

use crate::input::arithmetic::{Op, Value};
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{End, Model, Node, Rule};
use crate::input::numeral::read_number;
use crate::input::ranges::Estimate;

pub fn add_rule(model: &mut Model, expr: Expr, origin: FormatPart, derived: bool) {
    if let Some(scope) = model.scope_of(&expr).filter(|_| expr != Expr::Const(1)) {
        model.rules.push(Rule::new(expr, scope, origin, derived));
    }
}

fn pattern_origin(model: &Model, var: VarId) -> Option<FormatPart> {
    model
        .string_patterns
        .iter()
        .find(|string_pattern| string_pattern.var == var)
        .map(|s| FormatPart::Constraint(s.constraint))
}

/// Adds the implied rules that validation checks along with the written ones.
pub fn add_checked(model: &mut Model) {
    for var in 0..model.vars.len() {
        // A string may be empty only if a constraint says so.
        if let Some(origin) =
            pattern_origin(model, var).filter(|_| model.vars[var].range.lo == -INFINITY)
        {
            add_rule(model, Expr::Const(1).at_most(Expr::Var(var)), origin, false);
        }
    }
}

/// Adds rules for what reading the layout enforces by itself: counts, branches, lengths and closing
/// lines.
pub fn add_structural(model: &mut Model) {
    let body = std::mem::take(&mut model.body);
    add_node_rules(model, &body, false);
    model.body = body;
}

fn add_node_rules(model: &mut Model, nodes: &[Node], alone: bool) {
    for node in nodes {
        match node {
            Node::Line(items) => add_node_rules(model, items, items.len() == 1),
            &Node::Value(var) => {
                if let (Some(language), Some(origin)) =
                    (model.vars[var].language(), pattern_origin(model, var))
                {
                    let lengths = language
                        .lengths()
                        .intersect(Interval::at_least((!alone).into()));
                    confine(model, var, lengths, origin);
                }
            }
            Node::OneOf(choice, branches) => {
                confine(
                    model,
                    *choice,
                    Interval::new(0, branches.len() as Value - 1),
                    FormatPart::Layout,
                );
                add_node_rules(model, branches, false);
            }
            Node::Loop(id, body) => {
                let scope = model.scopes[*id].clone();
                // A `repeat until` whose rounds have no stated lower bound gets at least one.
                let open_ended = match scope.count {
                    Expr::Var(rounds) if scope.end != End::Count => {
                        let range = model.vars[rounds].range;
                        range.lo == -INFINITY && range.hi > 0
                    }
                    _ => false,
                };
                add_rule(
                    model,
                    Expr::Const(open_ended.into()).at_most(scope.count),
                    FormatPart::Layout,
                    true,
                );
                if let (End::Line(closing), Some(first)) = (&scope.end, body.first()) {
                    avoid_closing_line(model, closing, first);
                }
                add_node_rules(model, body, false);
            }
            Node::Literal(_) | Node::Known(_) => {}
        }
    }
}

fn confine(model: &mut Model, var: VarId, range: Interval, origin: FormatPart) {
    add_rule(
        model,
        Expr::Const(range.lo).at_most(Expr::Var(var)),
        origin,
        true,
    );
    if range.hi < INFINITY {
        add_rule(
            model,
            Expr::Var(var).at_most(Expr::Const(range.hi)),
            origin,
            true,
        );
    }
}

/// Keeps the first line of a round from reading as the line that closes the loop.
fn avoid_closing_line(model: &mut Model, closing: &[u8], first: &Node) {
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
        add_rule(
            model,
            differences.into_iter().fold(Expr::Const(0), Expr::or),
            FormatPart::Layout,
            true,
        );
    }
}

/// Gives each unbounded `repeat until` as many rounds as fit a modest file. A statement that names no
/// bound promises nothing about speed, and each round may cost a solution as much as a whole test.
pub fn budget_rounds(model: &mut Model) {
    const CELLS: Value = 200_000;
    const MOST: Value = 100;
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
        let most = (CELLS / inside.sum::<Value>().max(1)).clamp(2, MOST);
        let most = most.max(model.vars[rounds].range.lo);
        model.vars[rounds].range.hi = most;
        model.unbounded_rounds.push(rounds);
        add_rule(
            model,
            Expr::Var(rounds).at_most(Expr::Const(most)),
            FormatPart::Layout,
            true,
        );
    }
}
