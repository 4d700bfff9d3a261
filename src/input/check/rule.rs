//! Checks a condition such as `1 <= a <= n` in every row that it applies to.

use std::ops::ControlFlow;

use crate::input::arithmetic::Op;
use crate::input::data::{Data, Rows};
use crate::input::eval::{Cursor, first_in_rows};
use crate::input::expr::Expr;
use crate::input::failure::Failure;
use crate::input::ids::{ROOT, VarId};
use crate::input::model::{Model, Rule};

/// Finds the first row in which a rule is false.
pub fn check_rule(model: &Model, data: &Data, rule: &Rule) -> Option<Failure> {
    let check_row = |cursor: Cursor| {
        if !cursor.breaks(&rule.expr) {
            return ControlFlow::Continue(());
        }
        let mut cells = Vec::new();
        rule.expr.walk(&mut |e| {
            let cell = cursor
                .cell(e)
                .filter(|cell| data.get(*cell).is_some() && !cells.contains(cell));
            cells.extend(cell);
        });
        ControlFlow::Break(Failure {
            is_undecided: false,
            origin: rule.origin,
            cells,
            reason: None,
        })
    };
    if rule.scope == ROOT {
        return check_row(Cursor {
            model,
            data,
            rows: &Rows::default(),
        })
        .break_value();
    }
    let range = as_range_check(model, rule);
    first_in_rows(model, data, model.scopes[rule.scope].parent, |cursor| {
        let passes = range.and_then(|(var, upper, limit)| {
            let (column, rows) = (&data.columns[var], cursor.run(rule.scope));
            let limit = i64::try_from(cursor.value(limit).ok()?).ok()?;
            Some(if upper {
                column.all_present(rows, |v| v <= limit)
            } else {
                column.all_present(rows, |v| v >= limit)
            })
        });
        if passes == Some(true) {
            None
        } else {
            cursor.each(&[rule.scope], &mut { check_row }).break_value()
        }
    })
}

/// Recognises a rule that compares a column with something fixed for the loop, which a plain scan
/// can check. Returns the variable, whether the limit is an upper one, and the limit.
fn as_range_check<'a>(model: &Model, rule: &'a Rule) -> Option<(VarId, bool, &'a Expr)> {
    let Expr::Bin(Op::Le, a, b) = &rule.expr else {
        return None;
    };
    [(&**a, true, &**b), (&**b, false, &**a)]
        .into_iter()
        .find_map(|(side, upper, limit)| match *side {
            Expr::Var(var) if model.scope_of(limit) != Some(rule.scope) => {
                Some((var, upper, limit))
            }
            _ => None,
        })
}
