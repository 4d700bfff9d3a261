//! Words the errors for formats that are contradictory, unbounded or too large.

use crate::input::arithmetic::Value;
use crate::input::error::{FormatError, FormatPart, HUGE_HELP};
use crate::input::ids::VarId;
use crate::input::interval::INFINITY;
use crate::input::model::{MAX_CELLS, MAX_VALUE, Model, VarKind};
use crate::input::ranges::{Conflict, Estimate, cells, cells_of, limits, sizes};

pub fn contradiction(model: &Model, Conflict { origin, var }: Conflict) -> FormatError {
    let Some(var) = var.filter(|&var| !model.vars[var].name.is_empty()) else {
        return model.error(
            origin,
            var,
            format!("{} can never hold", model.quote(origin)),
        );
    };
    let message = format!(
        "the constraints contradict each other: no value of `{}` fits",
        model.vars[var].label()
    );
    let mut involved = Vec::new();
    for rule in model
        .rules
        .iter()
        .filter(|rule| rule.involves(var) && rule.origin != origin)
    {
        let quoted = model.quote(rule.origin);
        if !involved.contains(&quoted) && involved.len() < 4 {
            involved.push(quoted);
        }
    }
    let mut help = match &involved[..] {
        [] => "check that each lower bound is at most its upper bound".to_owned(),
        _ => format!("it must also satisfy {}", involved.join(" and ")),
    };
    if model.vars[var].branch_mask.is_some() {
        let name = model.vars[var].label();
        help += &format!("; to rule out its branch, write `count({name} == {name}) == 0`");
    }
    model.error(origin, Some(var), message).help(help)
}

/// Returns the constraint that gives `var` its upper or lower bound, or else the layout.
fn bounded_by(model: &Model, var: VarId, upper: bool) -> FormatPart {
    let estimate = Estimate::new(model);
    let written = model
        .rules
        .iter()
        .filter(|rule| !rule.derived && rule.involves(var));
    let reach = written.filter_map(|rule| {
        let (_, limit) = limits(&rule.expr, var)?
            .into_iter()
            .find(|(side, _)| *side == upper)?;
        let span = estimate.span(&limit);
        Some((if upper { span.hi } else { -span.lo }, rule.origin))
    });
    reach
        .min_by_key(|(reach, _)| *reach)
        .map_or(FormatPart::Layout, |(_, origin)| origin)
}

/// Refuses a variable that has no bound on one side, or a bound too large to compute with.
pub fn check_range(model: &Model, id: VarId) -> Result<(), FormatError> {
    let var = &model.vars[id];
    if var.range.is_empty() || matches!(var.kind, VarKind::Total(_)) {
        return Ok(());
    }
    let name = var.label();
    let is_label = model.edge_end(id).is_some();
    let (most, shown) = if is_label {
        (10i128.pow(18), "10^18")
    } else {
        (MAX_VALUE, "10^30")
    };
    for (upper, side, reach) in [
        (true, "upper", var.range.hi),
        (false, "lower", -var.range.lo),
    ] {
        if reach <= most {
            continue;
        }
        let origin = bounded_by(model, id, upper);
        let is_constant = |index: usize| {
            model.rules.iter().any(|rule| {
                rule.origin == FormatPart::Constraint(index)
                    && rule.mentions == 1 << id
                    && limits(&rule.expr, id)
                        .is_some_and(|limits| limits.iter().any(|(side, _)| *side == upper))
            })
        };
        if reach == INFINITY
            && !matches!(origin, FormatPart::Constraint(index) if is_constant(index))
        {
            let error = model.error(
                FormatPart::Layout,
                Some(id),
                format!("`{name}` has no {side} bound"),
            );
            return Err(error.help(format!("add a constraint such as `1 <= {name} <= 100`")));
        }
        let message = format!("`{name}` overflows: its {side} bound is beyond {shown}");
        return Err(model.error(origin, Some(id), message).help(HUGE_HELP));
    }
    Ok(())
}

/// Refuses a format whose largest input would exceed `MAX_CELLS`.
pub fn check_size(model: &Model) -> Result<(), FormatError> {
    let (limit, mut estimate) = (MAX_CELLS as Value, Estimate::new(model));
    let too_long = |(scope, _): &(usize, _)| model.scopes[*scope].longest > limit;
    let loop_span = model
        .scopes
        .iter()
        .enumerate()
        .find(too_long)
        .map(|(_, scope)| scope.span.clone());
    sizes(model).for_each(|var| estimate.fix_near(var, INFINITY));
    if loop_span.is_none() && cells(model, &estimate) <= limit {
        return Ok(());
    }
    let largest = (0..model.vars.len()).max_by_key(|&var| cells_of(model, &estimate, var));
    let message = format!(
        "this can make an input of more than {MAX_CELLS} numbers and characters, the limit"
    );
    let mut error = model.error(FormatPart::Layout, largest, message);
    error.span = loop_span.unwrap_or(error.span);
    Err(error.help(
        "lower a bound, or cap the total as statements do: `sum(n) <= 2*10^5`, `n*m <= 10^6`",
    ))
}
