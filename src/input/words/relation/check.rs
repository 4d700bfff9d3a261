//! Goes through the rows that a relation is about, and finds those that break it.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::index::Index;
use super::plan::{Plan, plans};
use crate::input::arithmetic::{Op, Value};
use crate::input::eval::{Cursor, NoValue};
use crate::input::expr::Expr;
use crate::input::failure::Failure;
use crate::input::model::{Among, Model, Relation, Statement};

/// For one input, a relation may try this many pairs of rows that turn out not to match.
pub const MAX_PAIRS: u64 = 25_000_000;

/// A search looks for matches among the rows that it has been given.
pub struct Search {
    pub relation: Relation,
    ways: Vec<(Plan, Index)>,
}

impl Search {
    pub fn new(model: &Model, relation: Relation) -> Self {
        let ways = plans(model, &relation).into_iter();
        let ways = ways.map(|plan| (plan, Index::default())).collect();
        Self { relation, ways }
    }

    pub fn clear(&mut self) {
        self.ways
            .iter_mut()
            .for_each(|way| way.1 = Index::default());
    }

    /// Adds the row at a position, or removes it.
    pub fn set(&mut self, cursor: Cursor, position: u32, is_member: bool) {
        for (plan, index) in &mut self.ways {
            index.set(plan, cursor, position, is_member);
        }
    }

    /// Returns the position of a match for the cursor's row, among those that are `allowed`, and
    /// the number of rows that were tried in vain.
    pub fn find(&self, cursor: Cursor, allowed: impl Fn(u32) -> bool) -> (Option<u32>, u64) {
        let misses = Cell::new(0);
        let test = |position| {
            allowed(position) && {
                let is_found = is_match(&self.relation, cursor, position);
                misses.set(misses.get() + u64::from(!is_found));
                is_found
            }
        };
        let mut ways = self.ways.iter();
        let found = ways.find_map(|(plan, index)| index.find(plan, cursor, test));
        (found, misses.get())
    }
}

pub fn is_match(relation: &Relation, cursor: Cursor, position: u32) -> bool {
    let value = cursor.with_other(position, |cursor| cursor.value(&relation.condition));
    value == Ok(relation.wanted.into())
}

/// Tells whether the cursor's row has the values that some way of matching compares. If it has not,
/// it is skipped as a comparison would be.
fn has_own_values(matching: &Expr, cursor: Cursor) -> bool {
    let is_absent = |e: &Expr| {
        matches!(e, Expr::Var(_) | Expr::At(..) | Expr::Char(..))
            && !e.any(|e| *e == Expr::Other)
            && cursor.value(e) == Err(NoValue::Missing)
    };
    match matching {
        Expr::Bin(Op::Or, a, b) => has_own_values(a, cursor) || has_own_values(b, cursor),
        Expr::Bin(Op::And, a, b) => has_own_values(a, cursor) && has_own_values(b, cursor),
        _ => !matching.any(is_absent),
    }
}

/// Calls `visit` on each row under the cursor that breaks the relation, with its match if it has one.
/// It adds the pairs that it tries in vain to `misses`, and stops once those exceed `MAX_PAIRS`.
pub fn each_fault<B>(
    statement: &Statement,
    relation: &Relation,
    cursor: Cursor,
    misses: &mut u64,
    mut visit: impl FnMut(Cursor, Option<u32>) -> ControlFlow<B>,
) -> Option<B> {
    let (among, matching) = (relation.among, relation.matching());
    let mut search = Search::new(cursor.model, relation.clone());
    if among.later {
        let len = cursor.run(relation.searched).len() as u32;
        (1..=len).for_each(|position| search.set(cursor, position, true));
    }
    // Rows join or leave the search as the position passes them, so that none is tried in vain.
    let mut passed = 0;
    let loops = cursor.model.between(statement.per, statement.scope);
    let outcome = cursor.each(loops, &mut |cursor| {
        let own = match among {
            Among::EVERY => 0,
            _ => cursor.position(relation.searched),
        };
        while among.earlier != among.later && passed + u32::from(among.later) < own {
            passed += 1;
            search.set(cursor, passed, among.earlier);
        }
        if !cursor.breaks(&relation.unless) {
            return ControlFlow::Continue(());
        }
        let (found, missed) = search.find(cursor, |other| {
            among.includes(Value::from(other), own.into())
        });
        *misses += missed;
        match (found, relation.needs_match) {
            _ if *misses > MAX_PAIRS => ControlFlow::Break(None),
            (Some(_), false) => visit(cursor, found).map_break(Some),
            (None, true) if has_own_values(&matching, cursor) => {
                visit(cursor, None).map_break(Some)
            }
            _ => ControlFlow::Continue(()),
        }
    });
    outcome.break_value().flatten()
}

pub fn first_failure(
    statement: &Statement,
    relation: &Relation,
    cursor: Cursor,
    misses: &mut u64,
) -> Option<Failure> {
    let failure = each_fault(statement, relation, cursor, misses, |cursor, found| {
        let mut cells = Vec::new();
        cursor.with_other(found.unwrap_or(0), |cursor| {
            for expr in [&relation.condition, &relation.unless] {
                expr.walk(&mut |e| {
                    let is_new =
                        |cell: &_| cursor.data.get(*cell).is_some() && !cells.contains(cell);
                    let cell = cursor.cell(e).filter(is_new);
                    cells.extend(cell);
                });
            }
        });
        let reason = match found {
            Some(_) => "these cannot stand together",
            None if relation.among == Among::EVERY => "nothing matches it",
            None if relation.among.earlier == relation.among.later => "no other row matches it",
            None if relation.among.earlier => "no earlier row matches it",
            None => "no later row matches it",
        };
        ControlFlow::Break(Failure::of(statement.constraint, cells, reason.into()))
    });
    match *misses > MAX_PAIRS {
        true => Some(Failure::undecided(statement.constraint, too_many_pairs())),
        false => failure?,
    }
}

pub fn too_many_pairs() -> String {
    format!("it would try over {MAX_PAIRS} pairs of rows; check it in a `validator` program")
}
