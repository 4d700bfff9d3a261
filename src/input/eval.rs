//! Evaluates expressions exactly, at one position in an input.

use std::ops::ControlFlow;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::arithmetic::{Op, Value};
use super::data::{Cell, Data, Rows};
use super::expr::Expr;
use super::ids::{ROOT, ScopeId, VarId};
use super::model::{MAX_SCOPES, Model, Total};
use super::primes::is_prime;

/// This entry of `Rows` holds the value of `Expr::Other`. No loop has it in a format that uses one.
pub const OTHER: usize = MAX_SCOPES - 1;
/// Intermediate results may grow to this many bits.
const MAX_BITS: u64 = 4096;

/// An expression can lack a value for one of these reasons.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoValue {
    /// The expression names something that is out of range, in a branch not taken, or still to
    /// come.
    Missing,
    /// The expression overflows 128 bits or divides by zero.
    Undefined,
}

/// A cursor points at one row of every loop of an input, which gives each expression a value.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub model: &'a Model,
    pub data: &'a Data,
    pub rows: &'a Rows,
}

impl<'a> Cursor<'a> {
    pub fn row(self, scope: ScopeId) -> usize {
        self.rows[scope] as usize
    }

    /// Returns the rows of the current run of a loop.
    pub fn run(self, scope: ScopeId) -> std::ops::Range<usize> {
        if scope == ROOT {
            0..1
        } else {
            self.data.extents[scope].under(self.row(self.model.scopes[scope].parent))
        }
    }

    /// Returns the position of the current row within its loop, from 1.
    pub fn position(self, scope: ScopeId) -> u32 {
        (self.row(scope) - self.run(scope).start) as u32 + 1
    }

    /// Calls `visit` with a cursor at which `Expr::Other` is `position`.
    pub fn with_other<T>(self, position: u32, visit: impl FnOnce(Cursor) -> T) -> T {
        let mut rows = *self.rows;
        rows[OTHER] = position;
        visit(Cursor {
            rows: &rows,
            ..self
        })
    }

    /// Returns the cell that a variable, with or without subscripts, refers to.
    pub fn cell(self, expr: &Expr) -> Option<Cell> {
        match expr {
            Expr::Var(var) => Some((*var, self.row(self.model.vars[*var].scope))),
            Expr::At(var, subscripts) => self.subscripted(*var, subscripts),
            _ => None,
        }
    }

    pub fn subscripted(self, var: VarId, subscripts: &[Expr]) -> Option<Cell> {
        // Rules between neighbouring rows ask for these many times over.
        if let [subscript] = subscripts
            && let Some((scope, step)) = subscript.as_offset_index()
            && scope == self.model.vars[var].scope
        {
            let row = self.row(scope).checked_add_signed(step.try_into().ok()?)?;
            return self.run(scope).contains(&row).then_some((var, row));
        }
        let scopes = self.model.subscripted(var, subscripts.len());
        let mut row = self.row(self.model.scopes[scopes[0]].parent);
        for (&scope, subscript) in scopes.iter().zip(subscripts) {
            row = self.data.extents[scope]
                .under(row)
                .nth(self.offset(subscript)?)?;
        }
        Some((var, row))
    }

    /// Turns a position that is counted from 1 into an offset.
    pub fn offset(self, position: &Expr) -> Option<usize> {
        usize::try_from(self.value(position).ok()?)
            .ok()?
            .checked_sub(1)
    }

    pub fn text(self, expr: &'a Expr) -> Result<&'a [u8], NoValue> {
        match expr {
            Expr::Word(word) => Ok(word),
            _ => self
                .cell(expr)
                .and_then(|(var, row)| self.data.columns[var].text(row))
                .ok_or(NoValue::Missing),
        }
    }

    pub fn value(self, expr: &Expr) -> Result<Value, NoValue> {
        match expr {
            Expr::Const(value) => Ok(*value),
            Expr::Var(var) => self
                .data
                .get((*var, self.row(self.model.vars[*var].scope)))
                .ok_or(NoValue::Missing),
            Expr::At(..) => self
                .cell(expr)
                .and_then(|cell| self.data.get(cell))
                .ok_or(NoValue::Missing),
            Expr::Index(scope) => {
                Ok(self.row(*scope) as Value - self.run(*scope).start as Value + 1)
            }
            Expr::Other => Ok(self.rows[OTHER].into()),
            Expr::Char(text, position) => {
                let text = self.text(text)?;
                self.offset(position)
                    .and_then(|at| text.get(at))
                    .map(|&c| c.into())
                    .ok_or(NoValue::Missing)
            }
            Expr::Letters(text, alphabet) => Ok(alphabet.count_in(self.text(text)?) as Value),
            Expr::Word(word) => Ok(word.len() as Value),
            Expr::Same(equal, a, b) => Ok(((self.text(a)? == self.text(b)?) == *equal).into()),
            Expr::Abs(a) => self.value(a)?.checked_abs().ok_or(NoValue::Undefined),
            Expr::Prime(a) => match self.value(a) {
                Err(NoValue::Undefined) => Ok(0),
                value => value.map(|value| is_prime(value).into()),
            },
            Expr::Bin(op @ (Op::And | Op::Or), a, b) => {
                let decisive = Ok(Value::from(*op == Op::Or));
                let first = self.value(a);
                if first == decisive {
                    return first;
                }
                let second = self.value(b);
                if second == decisive {
                    second
                } else {
                    first.and(second)
                }
            }
            Expr::Bin(op, a, b) => match (self.value(a), self.value(b)) {
                (Ok(x), Ok(y)) => op.apply(x, y).ok_or(NoValue::Undefined),
                (Err(NoValue::Missing), _) | (_, Err(NoValue::Missing)) => Err(NoValue::Missing),
                _ if op.compares() => {
                    let exact = unbounded(expr, &|leaf| self.value(leaf).ok());
                    Ok(exact.is_some_and(|holds| holds.sign() == Sign::Plus).into())
                }
                _ => Err(NoValue::Undefined),
            },
        }
    }

    /// Tells whether a condition is false here, rather than true or skipped.
    pub fn breaks(self, condition: &Expr) -> bool {
        self.value(condition) == Ok(0)
    }

    /// Visits every row of the last of `loops`, each of which lies directly inside the one before.
    pub fn each<B>(
        self,
        loops: &[ScopeId],
        visit: &mut impl FnMut(Cursor<'_>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some((&scope, inner)) = loops.split_first() else {
            return visit(self);
        };
        let mut rows = *self.rows;
        for row in self.run(scope) {
            rows[scope] = row as u32;
            let cursor = Cursor {
                rows: &rows,
                ..self
            };
            if inner.is_empty() {
                visit(cursor)?
            } else {
                cursor.each(inner, visit)?
            }
        }
        ControlFlow::Continue(())
    }

    /// Returns the value of a total in the current row of its own scope. It saturates rather than
    /// overflows.
    pub fn add_up(self, total: &Total) -> Value {
        let mut sum: Value = 0;
        let loops = self
            .model
            .between(self.model.vars[total.var].scope, total.scope);
        let _ = self.each::<()>(loops, &mut |cursor| {
            sum = sum.saturating_add(match cursor.value(&total.term) {
                Ok(term) => term,
                Err(NoValue::Missing) => 0,
                Err(NoValue::Undefined) => Value::MAX,
            });
            ControlFlow::Continue(())
        });
        sum
    }
}

/// Evaluates with integers beyond 128 bits. It returns `None` if the expression divides by zero or
/// outgrows `MAX_BITS`.
pub fn unbounded(expr: &Expr, leaf: &dyn Fn(&Expr) -> Option<Value>) -> Option<BigInt> {
    let (op, a, b) = match expr {
        Expr::Const(value) => return Some((*value).into()),
        Expr::Abs(a) => return Some(unbounded(a, leaf)?.into_parts().1.into()),
        Expr::Bin(op, a, b) => (*op, unbounded(a, leaf)?, unbounded(b, leaf)?),
        _ => return leaf(expr).map(BigInt::from),
    };
    let result = match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div | Op::Mod if b.sign() == Sign::NoSign => return None,
        Op::Div | Op::Mod => {
            let remainder = (&a % &b + &b) % &b;
            if op == Op::Mod {
                remainder
            } else {
                (a - remainder) / b
            }
        }
        Op::Pow => {
            let exponent = u32::try_from(b).ok()?;
            (a.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS)
                .then(|| a.pow(exponent))?
        }
        Op::Min | Op::And => a.min(b),
        Op::Max | Op::Or => a.max(b),
        Op::Gcd => a.gcd(&b),
        Op::Le => (a <= b).into(),
        Op::Eq => (a == b).into(),
        Op::Ne => (a != b).into(),
    };
    (result.bits() <= MAX_BITS).then_some(result)
}

/// Returns the first thing that `find` finds in a row of `scope`.
pub fn first_in_rows<T>(
    model: &Model,
    data: &Data,
    scope: ScopeId,
    mut find: impl FnMut(Cursor) -> Option<T>,
) -> Option<T> {
    let start = Cursor {
        model,
        data,
        rows: &Rows::default(),
    };
    let mut visit =
        |cursor: Cursor| find(cursor).map_or(ControlFlow::Continue(()), ControlFlow::Break);
    start
        .each(&model.scopes[scope].path, &mut visit)
        .break_value()
}

/// Computes every total of an input, and stores it in the column of the total's variable.
pub fn add_totals(model: &Model, data: &mut Data) {
    for total in &model.totals {
        let mut sums = Vec::new();
        first_in_rows::<()>(model, data, model.vars[total.var].scope, |cursor| {
            sums.push(cursor.add_up(total));
            None
        });
        data.columns[total.var].truncate(0);
        sums.into_iter()
            .for_each(|sum| data.columns[total.var].push(sum));
    }
}
