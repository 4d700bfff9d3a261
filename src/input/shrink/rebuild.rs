//! Copies an edited input along its layout, mending what the edit left inconsistent: loops and
//! strings get the sizes that their counts now ask for, and values move back within their limits.

use crate::input::arithmetic::{Op, Value};
use crate::input::cut::{CopiedRun, Cut};
use crate::input::data::{Data, Rows};
use crate::input::draft::Draft;
use crate::input::eval::{Cursor, add_totals};
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::model::{End, MAX_CELLS, Model, Node};
use crate::input::words;

/// Copies `old` without the elements of `cut`. It returns `None` if some value cannot be mended.
pub fn rebuild(model: &Model, old: &Data, cut: &Cut) -> Option<Data> {
    copy(model, old, cut, false)
}

/// Works like `rebuild`, but leaves a number that cannot be mended as it is.
pub fn rebuild_loosely(model: &Model, old: &Data, cut: &Cut) -> Option<Data> {
    copy(model, old, cut, true)
}

fn copy(model: &Model, old: &Data, cut: &Cut, loose: bool) -> Option<Data> {
    let positions = (0..model.vars.len())
        .map(|var| cut.renumber && is_position(model, var, cut))
        .collect();
    let mut copier = Copier {
        old,
        old_rows: Rows::default(),
        draft: Draft::new(model),
        cut,
        positions,
        shortened: false,
        loose,
    };
    copier.nodes(&model.body)?;
    copier.mend(ROOT, 0..1, &[0]);
    let mut data = copier.draft.data;
    restate_totals(model, &mut data);
    Some(data)
}

fn is_position(model: &Model, id: VarId, cut: &Cut) -> bool {
    let (var, Some(size)) = (&model.vars[id], cut.var) else {
        return false;
    };
    let by_size = |expr: &Expr| {
        expr.mentions(size)
            || expr.any(
                |e| matches!(*e, Expr::Index(scope) if model.scopes[scope].count.mentions(size)),
            )
    };
    let relabelled = var.hints.built_by.is_some() && cut.listed.is_some();
    var.is_number()
        && !var.sizing
        && !relabelled
        && var
            .hints
            .limits()
            .any(|limit| limit.upper && by_size(&limit.expr))
}

/// Where the file states a total, as in `sum(k) == m`, brings the statement up to date.
fn restate_totals(model: &Model, data: &mut Data) {
    add_totals(model, data);
    for rule in &model.rules {
        let Expr::Bin(Op::Eq, a, b) = &rule.expr else {
            continue;
        };
        let (&Expr::Var(a), &Expr::Var(b)) = (&**a, &**b) else {
            continue;
        };
        let (stated, total) = (a.min(b), a.max(b));
        let counts = model
            .scopes
            .iter()
            .any(|scope| scope.count.mentions(stated));
        let alike =
            model.vars[stated].is_number() && model.vars[stated].scope == model.vars[total].scope;
        if alike && !counts && model.totals.iter().any(|known| known.var == total) {
            for row in 0..data.columns[stated].len() {
                if let (Some(_), Some(sum)) = (data.get((stated, row)), data.get((total, row))) {
                    data.columns[stated].set(row, sum);
                }
            }
        }
    }
}

/// Returns the offsets that remain when `len` elements become `count`. Extra ones repeat the last.
fn kept(len: usize, count: usize, from: usize) -> impl Iterator<Item = usize> {
    let (dropped, from) = (len.saturating_sub(count), from.min(count));
    (0..count).map(move |offset| {
        if offset < from {
            offset
        } else {
            offset + dropped
        }
        .min(len.saturating_sub(1))
    })
}

struct Copier<'a> {
    old: &'a Data,
    old_rows: Rows,
    draft: Draft<'a>,
    cut: &'a Cut,
    /// This says for each variable whether its values are renumbered.
    positions: Vec<bool>,
    /// `shortened` tells whether the latest value of the cut size is one that was lowered.
    shortened: bool,
    loose: bool,
}

impl Copier<'_> {
    fn old_cursor(&self) -> Cursor<'_> {
        Cursor {
            model: self.draft.model,
            data: self.old,
            rows: &self.old_rows,
        }
    }

    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Line(items) => self.nodes(items)?,
                Node::Value(var) => self.value(*var)?,
                Node::Loop(scope, body) => self.run(*scope, body)?,
                Node::OneOf(choice, branches) => {
                    let branch = self.old_cursor().value(&Expr::Var(*choice)).ok()?;
                    self.draft.data.choose(self.draft.model, *choice, branch);
                    self.nodes(std::slice::from_ref(&branches[branch as usize]))?;
                }
                Node::Literal(_) | Node::Known(_) => {}
            }
        }
        Some(())
    }

    fn value(&mut self, id: VarId) -> Option<()> {
        let var = &self.draft.model.vars[id];
        let row = self.old_rows[var.scope] as usize;
        let mut want = self.old.get((id, row))?;
        if self.cut.var == Some(id) {
            self.shortened = row == self.cut.row;
            want -= if self.shortened {
                self.cut.offsets.len() as Value
            } else {
                0
            };
        } else if self.positions[id] && self.shortened {
            let first = var.range.lo.min(1) + self.cut.offsets.start as Value;
            want -= (want - first + 1).clamp(0, self.cut.offsets.len() as Value);
        }
        // An input from elsewhere may have more rounds than any that is generated.
        if want > var.range.hi && self.draft.model.unbounded_rounds.contains(&id) {
            self.draft.data.columns[id].push(want);
            return Some(());
        }
        let allowed = self.draft.mended(id, want);
        let unmended = (self.loose && var.is_number()).then(|| var.range.nearest(want));
        let value = allowed.ok().or(unmended)?;
        let column = &mut self.draft.data.columns[id];
        match self.old.columns[id].text(row) {
            Some(text) => {
                let offsets = kept(text.len(), value as usize, self.cut.offsets.start);
                column.push_text(
                    &offsets
                        .map(|at| text.get(at).copied())
                        .collect::<Option<Vec<_>>>()?,
                );
            }
            None => column.push(value),
        }
        Some(())
    }

    fn run(&mut self, id: ScopeId, body: &[Node]) -> Option<()> {
        let scope = &self.draft.model.scopes[id];
        if let (End::Line(_) | End::Eof, &Expr::Var(rounds)) = (&scope.end, &scope.count) {
            self.value(rounds)?;
        }
        let old = self.old_cursor().run(id);
        let count = usize::try_from(self.draft.cursor().value(&scope.count).ok()?).ok()?;
        if count > 2 * old.len() + 64
            || (old.is_empty() && count > 0)
            || self.draft.data.extents[id].len > MAX_CELLS
        {
            return None;
        }
        let listed = self
            .cut
            .listed
            .as_ref()
            .filter(|(at, row, _)| (*at, *row) == (id, self.old_cursor().row(scope.parent)));
        let offsets: Vec<_> = match listed {
            Some((_, _, list)) => Some(list.clone()).filter(|list| list.len() == count)?,
            None => kept(
                old.len(),
                count,
                self.first_dropped(id, old.len().saturating_sub(count)),
            )
            .collect(),
        };
        let rows = self.draft.open(id, count);
        for (row, &offset) in rows.clone().zip(&offsets) {
            (self.draft.rows[id], self.old_rows[id]) = (row as u32, (old.start + offset) as u32);
            self.nodes(body)?;
        }
        let old_rows: Vec<_> = offsets.iter().map(|offset| old.start + offset).collect();
        self.mend(id, rows, &old_rows);
        Some(())
    }

    /// Lets each word about the rows of a scope make itself true again.
    fn mend(&mut self, id: ScopeId, rows: std::ops::Range<usize>, old_rows: &[usize]) {
        let statements = self.draft.model.statements.iter();
        let mut run = CopiedRun {
            draft: &mut self.draft,
            old: self.old,
            rows,
            old_rows,
        };
        for statement in statements.filter(|statement| statement.scope == id) {
            words::of(statement).mend(statement, &mut run);
        }
    }

    /// Returns the offset of the first row to drop. A loop of `2*n` rows loses two for each element
    /// cut, and one of `n-1` rows starts at the second element.
    fn first_dropped(&self, id: ScopeId, dropped: usize) -> usize {
        let per_element = (dropped / self.cut.offsets.len().max(1)).max(1);
        let is_short = matches!(self.draft.model.scopes[id].count, Expr::Bin(Op::Sub, ..));
        (self.cut.offsets.start * per_element).saturating_sub(is_short.into())
    }
}
