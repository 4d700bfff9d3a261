//! `disjoint(l, r)`: no two of the intervals from `l` to `r` share a number. With
//! `disjoint(l, r - 1)`, one may start where another ends.

use super::word::{Builder, Word};
use crate::input::arithmetic::{Op, Value};
use crate::input::choices::Choices;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::describe::show_cell;
use crate::input::draw::{Generator, SpecialValue, Step, ValueStyle};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::failure::Failure;
use crate::input::ids::VarId;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{Detail, MAX_VALUE, Model, Statement};
use crate::input::resolve::Arguments;

const CPP: &str = r"
// Each interval runs from `first` to `last + shift`.
void Check_disjoint(const Column& first, const Column& last, Operand shift) {
  std::map<Int, size_t> rows_by_start;
  for (Range rows = first.loop.Run(); rows.begin < rows.end; rows.begin++) {
    first.loop.Blame(rows.begin);
    Expect(rows_by_start.emplace(first.numbers[rows.begin], rows.begin).second);
  }
  Int covered = kMinInt;
  for (auto [start, row] : rows_by_start) {
    first.loop.Blame(row);
    Expect(covered < start);
    covered = last.numbers[row] + shift.number;
  }
}";

/// Dropping rows keeps this word true, so the shrinker needs no help with it.
pub struct Disjoint;

/// Splits `x`, `x + 2` or `x - 1` into `x` and the step.
fn without_step(expr: &Expr) -> (&Expr, Value) {
    if let Expr::Bin(op @ (Op::Add | Op::Sub), rest, step) = expr
        && let Expr::Const(step @ 0..=MAX_VALUE) = **step
    {
        return (rest, if *op == Op::Add { step } else { -step });
    }
    (expr, 0)
}

fn shifted_var(expr: &Expr) -> Option<(VarId, Value)> {
    match without_step(expr) {
        (&Expr::Var(var), step) => Some((var, step)),
        _ => None,
    }
}

/// Returns what is added to `r` to give the last number of an interval.
fn shift(statement: &Statement) -> Value {
    match statement.detail {
        Detail::Shift(step) => step,
        _ => 0,
    }
}

/// Returns how many numbers an interval holds at least, by rules such as `l < r`.
fn least_width(statement: &Statement, model: &Model) -> Value {
    let widths = model.rules.iter().filter_map(|rule| {
        let Expr::Bin(Op::Le, a, b) = &rule.expr else {
            return None;
        };
        let (low, high, gap) = match (&**a, without_step(b)) {
            (&Expr::Const(least), (Expr::Bin(Op::Sub, high, low), step)) => {
                (&**low, &**high, least.checked_sub(step)?)
            }
            (a, (high, step)) => (without_step(a).0, high, without_step(a).1 - step),
        };
        let is_about_ends =
            [low, high] == [0, 1].map(|end| Expr::Var(statement.vars[end])).each_ref();
        is_about_ends.then(|| gap.min(MAX_VALUE).saturating_add(shift(statement) + 1))
    });
    widths.fold(1, Value::max)
}

impl Word for Disjoint {
    fn name(&self) -> &'static str {
        "disjoint"
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        let call = arguments.call;
        if call.count() != 2 || call.has_per() {
            return Err(call.misused("l, r"));
        }
        let (first, (last, _)) = (arguments.values(0..1)?[0], arguments.integer(1)?);
        let Some((second, step)) = shifted_var(&last).filter(|&(var, _)| var != first) else {
            let help = "write `disjoint(l, r)` or `disjoint(l, r - 1)`";
            return Err(call.wrong_arguments().help(help));
        };
        let vars = vec![first, second];
        let scope = arguments.common_loop(&vars)?;
        if !vars.iter().all(|&var| arguments.is_plain_integer(var)) {
            return Err(call.error("the ends of an interval must be integers, outside any `oneof`"));
        }
        arguments.add_rule(Expr::Var(first).plus(-step).at_most(Expr::Var(second)))?;
        Ok(Statement {
            detail: Detail::Shift(step),
            ..arguments.statement(vars, scope, arguments.per(scope)?)
        })
    }

    /// The intervals must fit between the least start and each limit on the ends.
    fn implied_rules(&self, statement: &Statement, model: &mut Model) -> Vec<Expr> {
        let (start, end) = (&model.vars[statement.vars[0]], statement.vars[1]);
        let scope = &model.scopes[statement.scope];
        if start.range.lo <= -INFINITY || start.range.is_empty() || scope.branch_mask.is_some() {
            return Vec::new();
        }
        let limits = model.rules.iter().filter_map(|rule| match &rule.expr {
            Expr::Bin(Op::Le, a, limit) if !limit.is_positional() => {
                let (_, step) = shifted_var(a).filter(|&(var, _)| var == end)?;
                let is_outside =
                    |&var: &VarId| model.encloses(model.vars[var].scope, statement.per);
                limit
                    .vars()
                    .iter()
                    .all(is_outside)
                    .then(|| (**limit).clone().plus(-step))
            }
            _ => None,
        });
        let needed = scope.count.clone().times(least_width(statement, model));
        let fits = |limit: Expr| {
            let room = limit.plus(shift(statement) + 1 - start.range.lo);
            needed
                .clone()
                .at_most(Expr::bin(Op::Max, room, Expr::Const(0)))
        };
        // The rule is checked in the outer row, so it must need that row even if it is all constants.
        let is_outer = |rule: &Expr| model.scope_of(rule) == Some(statement.per);
        limits.map(fits).filter(is_outer).collect()
    }

    fn check(&self, statement: &Statement, cursor: Cursor, _complete: bool) -> Option<Failure> {
        let Cursor { model, data, .. } = cursor;
        let cells = |row| [(statement.vars[0], row), (statement.vars[1], row)];
        let interval = |row| {
            let [start, end] = cells(row).map(|cell| data.get(cell));
            Some((start?, end?.saturating_add(shift(statement)), row))
        };
        let mut intervals: Vec<_> = cursor.run(statement.scope).filter_map(interval).collect();
        intervals.sort_unstable();
        let overlapping = intervals.windows(2).filter(|pair| pair[1].0 <= pair[0].1);
        let rows = overlapping.map(|pair| (pair[0].2.max(pair[1].2), pair[0].2.min(pair[1].2)));
        let (later, earlier) = rows.min()?;
        let [start, end] = cells(earlier).map(|cell| show_cell(model, data, cell));
        let reason = format!("it overlaps {start}, {end}");
        Failure::of(statement.constraint, cells(later).to_vec(), reason)
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        let [first, last] = [0, 1].map(|end| code.var(statement.vars[end]));
        let shift = code.expr(&Expr::Const(shift(statement)));
        WordCode {
            definitions: vec![CPP],
            check: format!("Check_disjoint({first}, {last}, {shift});"),
        }
    }

    fn built_vars(&self, statement: &Statement, _: &Model) -> Vec<VarId> {
        statement.vars.clone()
    }

    fn builder<'a>(
        &self,
        statement: &'a Statement,
        model: &'a Model,
    ) -> Option<Box<dyn Builder<'a> + 'a>> {
        Some(Box::new(Slots {
            statement,
            width: least_width(statement, model),
            slots: Vec::new(),
        }))
    }
}

/// `Slots` cuts the range into a stretch for each row, within which its interval is drawn.
struct Slots<'a> {
    statement: &'a Statement,
    width: Value,
    slots: Vec<Interval>,
}

impl<'a> Builder<'a> for Slots<'a> {
    fn start(&mut self, generator: &mut Generator<'a>) -> Step {
        let (model, statement) = (generator.model, self.statement);
        let [start, end] = [statement.vars[0], statement.vars[1]];
        let rows = generator.draft.cursor().run(statement.scope).len() as Value;
        let first = generator.draft.invariant_range(start)?.lo;
        let last = generator.draft.invariant_range(end)?.hi + shift(statement);
        let needed = rows.saturating_mul(self.width);
        let whole = Interval::new(first, last);
        let target =
            whole.prefer(generator.target_ranges[start].hull(generator.target_ranges[end]));
        let range = if target.width() >= needed {
            target
        } else {
            whole
        };
        let spare = range.width() - needed;
        if spare < 0 {
            return Err(statement.origin());
        }
        // Each slot has the least width, and the cuts say how much of the spare room lies before it.
        let styles = [start, end].map(|var| generator.style.value_styles[var]);
        let mut cuts: Vec<_> = (1..rows)
            .map(|row| match styles {
                [
                    ValueStyle::At(SpecialValue::Min, _),
                    ValueStyle::At(SpecialValue::Min, _),
                ] => 0,
                [ValueStyle::At(SpecialValue::Max, _), _] => spare,
                [ValueStyle::Equal, _] => spare / rows * row,
                [ValueStyle::Log, _] => generator.rng.magnitude(spare),
                _ => generator.rng.uniform(Interval::new(0, spare)),
            })
            .chain([0, spare])
            .collect();
        cuts.sort_unstable();
        let slot = |(cuts, row): (&[Value], Value)| {
            let base = range.lo + row * self.width;
            Interval::new(base + cuts[0], base + self.width - 1 + cuts[1])
        };
        self.slots = cuts.windows(2).zip(0..).map(slot).collect();
        let hints = &model.vars[start].hints;
        let direction = hints
            .arrangement
            .and_then(|at| model.arrangements[at].direction);
        let follows_previous = hints.varying.iter().any(|limit| limit.expr.is_positional());
        match (direction, styles[0]) {
            (Some(..0), _) => self.slots.reverse(),
            (Some(_), _) | (_, ValueStyle::Ascending) => {}
            _ if follows_previous => {}
            (_, ValueStyle::Descending) => self.slots.reverse(),
            _ => generator.rng.shuffle(&mut self.slots),
        }
        Ok(())
    }

    fn number(&mut self, generator: &mut Generator<'a>, var: VarId) -> Step<Value> {
        let position = generator.draft.cursor().position(self.statement.scope);
        let slot = self.slots[position as usize - 1];
        let starts = Interval::new(slot.lo, slot.hi - self.width + 1);
        let bounds = match var == self.statement.vars[0] {
            true => starts,
            false => starts.plus(Interval::point(self.width - 1 - shift(self.statement))),
        };
        let value = generator.number_by(var, bounds, Generator::wanted)?;
        bounds
            .contains(value)
            .then_some(value)
            .ok_or(self.statement.origin())
    }
}
