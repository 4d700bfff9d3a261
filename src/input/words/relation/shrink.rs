//! Gives a new match to a row whose own has been dropped or changed by the shrinker.

use std::ops::ControlFlow;

use super::check::each_fault;
use crate::input::arithmetic::{Op, Value};
use crate::input::cut::CopiedRun;
use crate::input::data::Rows;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::model::{Relation, Statement};

/// A row without a match looks this far for a row to copy.
const REACH: usize = 8;

pub fn mend(statement: &Statement, relation: &Relation, run: &mut CopiedRun) {
    let mut orphans: Vec<Rows> = Vec::new();
    let mut misses = 0;
    let mut collect = |cursor: Cursor| {
        each_fault::<()>(statement, relation, cursor, &mut misses, |cursor, _| {
            orphans.push(*cursor.rows);
            ControlFlow::Continue(())
        });
        ControlFlow::<()>::Continue(())
    };
    let (model, cursor) = (run.draft.model, run.draft.cursor());
    let _ = match model.between(statement.per, statement.scope) {
        [] => cursor.each(
            model.scopes[statement.per]
                .path
                .last()
                .map_or(&[], std::slice::from_ref),
            &mut collect,
        ),
        [_] => collect(cursor),
        _ => return,
    };
    let matching = relation.matching();
    for rows in &orphans {
        let cursor = Cursor {
            rows,
            ..run.draft.cursor()
        };
        let changes = nearby(statement, relation, cursor).find_map(|other| {
            let copied = cursor.with_other(other, |cursor| copied_values(&matching, cursor))?;
            let in_cell = |(var, value)| Some((cursor.cell(var)?, value));
            copied.into_iter().map(in_cell).collect::<Option<Vec<_>>>()
        });
        for ((var, row), value) in changes.into_iter().flatten() {
            run.draft.data.columns[var].set(row, value);
        }
    }
}

/// Lists the positions that a row may copy: those just before it, and then the first ones.
fn nearby(statement: &Statement, relation: &Relation, cursor: Cursor) -> impl Iterator<Item = u32> {
    let own = match statement.scope == relation.searched {
        true => cursor.position(relation.searched),
        false => 0,
    };
    let (among, len) = (relation.among, cursor.run(relation.searched).len() as u32);
    let positions = (1..own)
        .rev()
        .take(REACH)
        .chain((own + 1..=len).take(REACH));
    positions.filter(move |&other| among.includes(other.into(), own.into()))
}

/// Returns the numbers of the row that must equal something, each with what it must equal.
fn copied_values<'e>(matching: &'e Expr, cursor: Cursor) -> Option<Vec<(&'e Expr, Value)>> {
    let mut copied = Vec::new();
    for part in matching.operands_of(Op::And) {
        if let Expr::Bin(Op::Eq, a, b) = part
            && let (own @ Expr::Var(var), other) | (other, own @ Expr::Var(var)) = (&**a, &**b)
            && cursor.model.vars[*var].is_number()
            && !cursor.model.vars[*var].sizing
            && other.any(|e| *e == Expr::Other)
        {
            copied.push((own, cursor.value(other).ok()?));
        }
    }
    Some(copied)
}
