//! Chooses the row that a new row is to match, and works out the values that make it match.

use super::turn::turned;
use crate::input::arithmetic::{Op, Value};
use crate::input::choices::Choices;
use crate::input::data::{Cell, sort_key};
use crate::input::draw::Generator;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::{Among, Model, Relation, Statement};
use crate::input::ranges::{Leaf, LeafValues};

/// The timing says when a row and its match are drawn, and so which adapts to which.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    /// The match is drawn first, and the row copies it.
    MatchFirst,
    /// The rows that need a match are drawn first, and wait for rows of the searched loop.
    MatchLast,
    /// A row either waits, or pairs up with one that does.
    Mutual,
}

/// An aim is what the current row is drawn to satisfy.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Nothing,
    /// The row is left free, and will wait for a match.
    Wait,
    /// The row makes the relation's `unless` true.
    Unless,
    /// The row, which stands at this position, is its own match.
    Itself(u32),
    /// The row matches this entry of `known`.
    Copy(usize),
    /// The row is a match for this entry of `waiting`.
    Serve(usize),
}

/// `Witnesses` sees to it that each row of one relation has a match.
pub struct Witnesses {
    timing: Timing,
    /// These are the loops of the rows that adapt, and of the rows that they adapt to.
    pub scope: ScopeId,
    source: Option<ScopeId>,
    pub vars: Vec<VarId>,
    copying: Expr,
    serving: Expr,
    unless: Expr,
    can_match_itself: bool,
    /// These are positions in `source`. The first `seen` rows have been considered.
    known: Vec<u32>,
    waiting: Vec<u32>,
    seen: u32,
    aim: Aim,
    /// The aim was taken at this position of `scope`.
    aimed_at: u32,
}

/// Tells whether the searched loop comes after all values of the row that searches.
pub fn is_searched_last(model: &Model, statement: &Statement, relation: &Relation) -> bool {
    let is_searched = |&var: &VarId| model.encloses(relation.searched, model.vars[var].scope);
    let last = statement
        .vars
        .iter()
        .max_by_key(|&&var| model.vars[var].order);
    !model.encloses(relation.searched, statement.scope) && last.is_some_and(is_searched)
}

impl Witnesses {
    pub fn new(model: &Model, statement: &Statement, relation: &Relation) -> Self {
        let (searched, matching) = (relation.searched, relation.matching());
        let own = Some(statement.scope).filter(|&scope| scope != statement.per);
        let from_match = turned(model, &matching, own, searched);
        let is_same_loop = statement.scope == searched;
        let (timing, scope, source) = if is_searched_last(model, statement, relation) {
            (Timing::MatchLast, searched, own)
        } else if is_same_loop && relation.among.later && relation.among != Among::EVERY {
            (Timing::Mutual, searched, Some(searched))
        } else {
            (Timing::MatchFirst, statement.scope, Some(searched))
        };
        let (copying, serving, unless) = match timing {
            Timing::MatchLast => (from_match.clone(), from_match, Expr::Const(0)),
            _ => {
                let both = Expr::bin(Op::And, matching.clone(), from_match);
                (matching, both, relation.unless.clone())
            }
        };
        let is_adapted = |&var: &VarId| {
            let is_var = |e: &Expr| *e == Expr::Var(var);
            model.vars[var].scope == scope && (copying.any(is_var) || unless.any(is_var))
        };
        let mut vars: Vec<_> = statement.vars.iter().copied().filter(is_adapted).collect();
        let is_always_there = |&var: &VarId| model.vars[var].branch_mask.is_none();
        let can_match_itself =
            is_same_loop && relation.among.itself && statement.vars.iter().all(is_always_there);
        if let Some(&first) = vars.iter().min().filter(|_| can_match_itself) {
            let is_later = |&&var: &&VarId| var > first && model.vars[var].scope == scope;
            vars.extend(statement.vars.iter().filter(is_later));
        }
        Self {
            timing,
            scope,
            source,
            vars,
            copying,
            serving,
            unless,
            can_match_itself,
            known: Vec::new(),
            waiting: Vec::new(),
            seen: 0,
            aim: Aim::Nothing,
            aimed_at: 0,
        }
    }

    pub fn clear(&mut self) {
        (self.known, self.waiting) = (Vec::new(), Vec::new());
        (self.seen, self.aim, self.aimed_at) = (0, Aim::Nothing, 0);
    }

    /// Takes note of the rows that have been finished since the last call.
    fn catch_up(&mut self, generator: &mut Generator, var: VarId) {
        let cursor = generator.draft.cursor();
        let position = cursor.row(self.scope) as u32 + 1;
        if self.aimed_at != position {
            match self.aim {
                Aim::Wait => self.waiting.push(self.seen + 1),
                Aim::Serve(at) => drop(self.waiting.swap_remove(at)),
                Aim::Copy(at) if is_distinct(cursor.model, var) => drop(self.known.swap_remove(at)),
                _ => {}
            }
            (self.aim, self.aimed_at) = (Aim::Nothing, position);
        }
        let is_growing = self
            .source
            .is_some_and(|source| cursor.model.encloses(source, self.scope));
        let finished = match self.source {
            None => 1,
            Some(source) if is_growing => cursor.position(source) - 1,
            Some(source) => cursor.run(source).len() as u32,
        };
        if self.seen >= finished {
            return;
        }
        let may_match =
            |&other: &u32| cursor.with_other(other, |cursor| may_hold(&self.copying, cursor));
        self.known
            .extend((self.seen + 1..=finished).filter(may_match));
        self.seen = finished;
        if !is_growing {
            // In the order of their values, the first and the last match are the extreme ones.
            let values = |&other: &u32| other_values(&self.copying, cursor, other);
            self.known.sort_by_cached_key(values);
            self.known.dedup_by_key(|other| values(other));
        }
        if self.timing == Timing::MatchLast {
            self.waiting = self.known.iter().rev().copied().collect();
        }
    }

    /// Decides what the current row is to satisfy. It is called before the row's first value.
    pub fn take_aim(&mut self, generator: &mut Generator, var: VarId, is_retry: bool) {
        self.catch_up(generator, var);
        self.aim = match self.aim_without_copying(generator, var) {
            Some(aim) => aim,
            None => Aim::Copy(self.row_to_copy(generator, var, is_retry)),
        };
    }

    /// Returns `None` if the row is to copy a known row, of which there is then at least one.
    fn aim_without_copying(&self, generator: &mut Generator, var: VarId) -> Option<Aim> {
        let (cursor, rng) = (generator.draft.cursor(), &mut *generator.rng);
        let (rows_left, waiting) = (self.rows_left(cursor), self.waiting.len());
        // Serving becomes certain once there are no more rows left than are waiting.
        if rng.index(rows_left) < waiting {
            return Some(Aim::Serve(match direction(cursor.model, var) {
                Some(_) => waiting - 1,
                None => rng.index(waiting),
            }));
        }
        let unless = cursor.value(&self.unless);
        let can_wait = self.timing == Timing::Mutual && waiting + 1 < rows_left;
        let can_copy = !self.known.is_empty();
        match unless {
            _ if self.timing == Timing::MatchLast => Some(Aim::Nothing),
            Ok(1) => Some(Aim::Nothing),
            // It has no value yet, so the row may still make it true.
            Err(_) if !can_copy || rng.one_in(4) => Some(Aim::Unless),
            _ if can_wait && (!can_copy || !rng.one_in(8)) => Some(Aim::Wait),
            _ if can_copy => None,
            _ if self.can_match_itself => Some(Aim::Itself(cursor.position(self.scope))),
            _ => Some(Aim::Unless),
        }
    }

    /// Chooses an entry of `known`.
    fn row_to_copy(&self, generator: &mut Generator, var: VarId, is_retry: bool) -> usize {
        let known = self.known.len();
        if let Some(direction) = direction(generator.model, var) {
            let passed = self.entries_passed(generator.draft.cursor(), var);
            return if direction > 0 {
                passed
            } else {
                known - 1 - passed
            };
        }
        if is_retry || generator.retries > 0 || self.timing == Timing::Mutual {
            return generator.rng.index(known);
        }
        let entries = Interval::new(0, known as Value - 1);
        entries.nearest(generator.wanted(var, entries)) as usize
    }

    /// Paces a sorted `var` through `known`, so that entries remain for the later rows.
    fn entries_passed(&self, cursor: Cursor, var: VarId) -> usize {
        let (known, rows_left) = (self.known.len(), self.rows_left(cursor));
        if is_distinct(cursor.model, var) && known >= rows_left {
            return known % rows_left;
        }
        known * (cursor.position(self.scope) as usize - 1) / cursor.run(self.scope).len()
    }

    /// Counts the current row too.
    fn rows_left(&self, cursor: Cursor) -> usize {
        cursor.run(self.scope).end - cursor.row(self.scope)
    }

    pub fn has_aim_for(&self, cursor: Cursor) -> bool {
        self.aimed_at as usize == cursor.row(self.scope) + 1
    }

    /// Returns the condition that the current row aims at, and the position of the other row.
    fn goal(&self) -> Option<(&Expr, u32)> {
        match self.aim {
            Aim::Nothing | Aim::Wait => None,
            Aim::Unless => Some((&self.unless, 0)),
            Aim::Itself(position) => Some((&self.copying, position)),
            Aim::Copy(at) => Some((&self.copying, self.known[at])),
            Aim::Serve(at) => Some((&self.serving, self.waiting[at])),
        }
    }

    /// Returns what is left of `range` for the cell that is drawn next.
    pub fn narrow(&self, cursor: Cursor, unknown: Cell, range: Interval) -> Interval {
        self.goal().map_or(range, |(goal, other)| {
            cursor.with_other(other, |cursor| {
                Known { cursor, unknown }.narrow(goal, Interval::TRUE, range)
            })
        })
    }

    /// Returns the string that `var` must equal, if there is one.
    pub fn text(&self, cursor: Cursor, var: VarId) -> Option<Vec<u8>> {
        let (goal, other) = self.goal()?;
        let mut found = None;
        goal.walk(&mut |e| match e {
            Expr::Same(true, a, b) if **a == Expr::Var(var) => found = found.or(Some(&**b)),
            Expr::Same(true, a, b) if **b == Expr::Var(var) => found = found.or(Some(&**a)),
            _ => {}
        });
        let source = found?;
        cursor.with_other(other, |cursor| cursor.text(source).ok().map(<[u8]>::to_vec))
    }

    pub fn is_missed(&self, cursor: Cursor) -> bool {
        self.goal()
            .is_some_and(|(goal, other)| cursor.with_other(other, |cursor| cursor.breaks(goal)))
    }
}

fn direction(model: &Model, var: VarId) -> Option<Value> {
    model.arrangements[model.vars[var].hints.arrangement?].direction
}

fn is_distinct(model: &Model, var: VarId) -> bool {
    let arrangement = model.vars[var].hints.arrangement;
    arrangement.is_some_and(|at| model.arrangements[at].distinct)
}

/// Tells whether the other row has its values, and meets what is asked of it alone.
fn may_hold(condition: &Expr, cursor: Cursor) -> bool {
    let is_absent = |e: &Expr| {
        matches!(e, Expr::At(_, at) if at.contains(&Expr::Other)) && cursor.value(e).is_err()
    };
    let is_about_other = |part: &Expr| !part.any(|e| matches!(e, Expr::Var(_) | Expr::Index(_)));
    match condition {
        Expr::Bin(Op::Or, a, b) => may_hold(a, cursor) || may_hold(b, cursor),
        Expr::Bin(Op::And, a, b) => may_hold(a, cursor) && may_hold(b, cursor),
        part => !(part.any(is_absent) || is_about_other(part) && cursor.breaks(part)),
    }
}

fn other_values<'a>(condition: &Expr, cursor: Cursor<'a>, other: u32) -> Vec<impl Ord + use<'a>> {
    let mut values = Vec::new();
    condition.walk(&mut |e| {
        if matches!(e, Expr::At(_, at) if at.contains(&Expr::Other)) {
            let cell = cursor.with_other(other, |cursor| cursor.cell(e));
            values.push(cell.and_then(|cell| sort_key(cursor.data, cell)));
        }
    });
    values
}

/// `Known` is what is known while one cell is drawn. A value still to come can be anything.
struct Known<'a> {
    cursor: Cursor<'a>,
    unknown: Cell,
}

impl LeafValues for Known<'_> {
    fn leaf(&self, expr: &Expr) -> Leaf {
        if self.cursor.cell(expr) == Some(self.unknown) {
            return Leaf::Unknown;
        }
        let value = self.cursor.value(expr).map(Interval::point);
        value.map_or(Leaf::Skipped, Leaf::Within)
    }
}
