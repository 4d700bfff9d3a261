//! Finds the rules that tie the rows of a loop to each other, and prepares them for the generator.

use super::implied::add_rule;
use super::room::{Condition, beyond, closing_in, next_row_fits, room, shortcuts};
use super::steps::{
    Cycle, Neighbour, Step, are_parallel, cycles, runs_backwards, steps_of, total_gap,
};
use crate::input::arithmetic::{Op, Value};
use crate::input::expr::Expr;
use crate::input::ids::ScopeId;
use crate::input::model::{Chain, Link, Model, Trend};
use crate::input::ranges::Estimate;

/// Adds a chain for each loop whose rows are tied to each other.
pub fn add_chains(model: &mut Model) {
    for scope in 1..model.scopes.len() {
        add_rules(model, through_parallel_loops(model, scope));
        if let Some(conditions) = row_conditions(model, scope) {
            add_chain(model, scope, conditions);
        }
    }
}

fn add_rules(model: &mut Model, conditions: Vec<Condition>) {
    for (rule, origin) in conditions {
        if model.rules.iter().all(|known| known.expr != rule) {
            add_rule(model, rule, origin, true);
        }
    }
}

/// Returns the rules about `scope` alone that follow from a cycle through a later array, as
/// `l[i-1] < l[i]` follows from `l[i] <= r[i]` and `r[i-1] < l[i]`.
fn through_parallel_loops(model: &Model, scope: ScopeId) -> Vec<Condition> {
    let rules = model.rules.iter();
    let steps: Vec<_> = rules
        .filter(|rule| are_parallel(model, rule.scope, scope) && rule.expr.is_positional())
        .flat_map(|rule| steps_of(model, scope, &rule.expr, rule.origin))
        .collect();
    let mut conditions = Vec::new();
    for cycle in cycles(&steps) {
        let (first, vars) = (cycle[0], cycle.iter().map(|step| step.to.var));
        if vars.clone().any(|var| model.vars[var].scope > scope) {
            let rule = |var| beyond(scope, var, first.lag(), first.direction, total_gap(&cycle));
            let own = vars.filter(|&var| model.vars[var].scope == scope);
            conditions.extend(own.map(|var| (rule(var), first.origin)));
        }
    }
    conditions
}

fn add_chain(model: &mut Model, scope: ScopeId, mut conditions: Vec<Condition>) {
    let is_own = |cell: Neighbour| model.vars[cell.var].scope == scope;
    let mut steps: Vec<_> = conditions
        .iter()
        .flat_map(|(rule, origin)| steps_of(model, scope, rule, *origin))
        .filter(|step| is_own(step.from) && is_own(step.to))
        .collect();
    for step in &mut steps {
        step.distances.retain(|&var| model.vars[var].scope == scope);
    }
    let cycles = cycles(&steps);
    let mut trends = trends(model, &steps, &cycles);
    for cycle in &cycles {
        conditions.extend(shortcuts(scope, cycle));
        add_rules(model, shortcuts(scope, cycle));
        add_rules(model, room(model, scope, cycle));
    }
    add_rules(model, next_row_fits(model, scope, &steps));
    if let Some((ends, rules)) = closing_in(model, scope, &steps) {
        add_rules(model, rules);
        for trend in trends.iter_mut().filter(|trend| ends.contains(&trend.var)) {
            (trend.steps, trend.meets_another) = (2, true);
        }
    }
    let cells = conditions
        .iter()
        .flat_map(|(rule, _)| neighbours(model, scope, rule));
    let mut vars: Vec<_> = cells.map(|cell| cell.var).collect();
    vars.sort_unstable();
    vars.dedup();
    let links = links(model, scope, &conditions);
    model.chains.push(Chain {
        scope,
        vars,
        links,
        has_repeats: conditions.iter().any(|(rule, _)| allows_repeat(rule)),
        trends,
    });
}

fn allows_repeat(rule: &Expr) -> bool {
    let is_repeat = |e: &Expr| match e {
        Expr::Bin(Op::Eq, a, b) => a.vars().len() == 1 && a.vars() == b.vars(),
        _ => false,
    };
    matches!(rule, Expr::Bin(Op::Or, ..)) && rule.any(is_repeat)
}

fn neighbours(model: &Model, scope: ScopeId, rule: &Expr) -> Vec<Neighbour> {
    let mut cells = Vec::new();
    rule.walk(&mut |e| cells.extend(Neighbour::of(model, scope, e)));
    cells.retain(|cell| model.vars[cell.var].scope == scope);
    cells
}

/// Returns what must hold in each row of `scope`, or `None` if the rows are not tied together.
fn row_conditions(model: &Model, scope: ScopeId) -> Option<Vec<Condition>> {
    let in_rows = model.rules.iter().filter(|rule| rule.scope == scope);
    let mut conditions: Vec<_> = in_rows
        .filter(|rule| neighbours(model, scope, &rule.expr).len() > 1 || rule.expr.is_positional())
        .map(|rule| (rule.expr.clone(), rule.origin))
        .collect();
    let mut is_tied = conditions
        .iter()
        .flat_map(|(rule, _)| neighbours(model, scope, rule))
        .any(|cell| (cell.offset, cell.lines) != (0, 0));
    for arrangement in &model.arrangements {
        let (&[var], Some(direction)) = (&arrangement.vars[..], arrangement.direction) else {
            continue;
        };
        if neighbours(model, scope, &Expr::Var(var)).is_empty()
            || arrangement.per != model.scopes[scope].parent
        {
            continue;
        }
        let gap = Expr::Const(arrangement.distinct.into());
        conditions.push((beyond(scope, var, 1, direction, gap), arrangement.origin));
        // A plain sorted sequence has a faster way of its own, but that cannot aim at a given end.
        let is_subscripted = |e: &Expr| matches!(e, Expr::At(other, _) if *other == var);
        is_tied |= model.rules.iter().any(|rule| rule.expr.any(is_subscripted));
    }
    is_tied.then_some(conditions)
}

/// Lists each cell of each condition that a later cell depends on, or that its position limits.
fn links(model: &Model, scope: ScopeId, conditions: &[Condition]) -> Vec<Link> {
    let mut links = Vec::new();
    for (rule, origin) in conditions {
        let cells = neighbours(model, scope, rule);
        if cells.iter().any(|cell| cell.lines != 0) {
            continue;
        }
        let mut places: Vec<_> = cells.iter().map(|cell| (cell.offset, cell.var)).collect();
        places.sort_unstable();
        places.dedup();
        if places.len() > 1 {
            places.pop();
        }
        links.extend(places.into_iter().map(|(offset, var)| Link {
            var,
            offset,
            rule: rule.clone(),
            origin: *origin,
        }));
    }
    links.sort_by_key(|link| std::cmp::Reverse(link.var));
    links
}

/// Finds the variables that can move only one way, along their loop or down a matrix.
fn trends(model: &Model, steps: &[Step], cycles: &[Cycle]) -> Vec<Trend> {
    let estimate = Estimate::new(model);
    let mut trends: Vec<Trend> = Vec::new();
    for cycle in cycles {
        if estimate.span(&total_gap(cycle)).lo < 0 {
            continue;
        }
        let movers = cycle.iter().map(|step| (step.to.var, step.to.var));
        let distances = cycle
            .iter()
            .flat_map(|step| step.distances.iter().map(|&var| (var, step.to.var)));
        let choices = cycle
            .iter()
            .map(|step| usize::from(!step.exact) + step.distances.len());
        // Against the order of the file, only the first value of a row moves the others on.
        let steps = if runs_backwards(cycle) {
            1
        } else {
            choices.sum::<usize>().max(1) as Value
        };
        for (var, leader) in movers.chain(distances) {
            if trends.iter().all(|trend| trend.var != var) {
                trends.push(Trend {
                    var,
                    leader,
                    direction: cycle[0].direction,
                    steps,
                    column_gap: None,
                    meets_another: false,
                });
            }
        }
    }
    for step in steps {
        let (var, gap) = (step.to.var, estimate.span(&step.gap).lo);
        if (step.from.var, step.lag(), step.lines()) != (var, 0, 1) || gap < 0 {
            continue;
        }
        match trends.iter_mut().find(|trend| trend.var == var) {
            Some(trend) if trend.direction == step.direction => trend.column_gap = Some(gap),
            Some(_) => {}
            None => trends.push(Trend {
                var,
                leader: var,
                direction: step.direction,
                steps: 0,
                column_gap: Some(gap),
                meets_another: false,
            }),
        }
    }
    trends
}
