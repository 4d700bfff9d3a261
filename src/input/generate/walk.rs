//! Walks the layout once, drawing each value and drawing a row again if it cannot be completed.

use super::generator::{Generator, Step, WASTE};
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::{End, LONG_RUN, MAX_CELLS, Node};

/// A row is tried this often before the row around it is given up.
const ROW_TRIES: u32 = 48;
const WASTE_PER_VALUE: usize = 16;

impl<'a> Generator<'a> {
    fn nodes(&mut self, nodes: &[Node]) -> Step {
        for node in nodes {
            match node {
                Node::Line(items) => self.nodes(items)?,
                Node::Value(var) => self.value(*var)?,
                Node::Loop(scope, body) => self.run(*scope, body)?,
                Node::OneOf(choice, branches) => {
                    let branch = self.number(*choice)?;
                    self.draft.data.choose(self.model, *choice, branch);
                    self.nodes(std::slice::from_ref(&branches[branch as usize]))?;
                }
                Node::Literal(_) | Node::Known(_) => {}
            }
        }
        Ok(())
    }

    pub(super) fn value(&mut self, id: VarId) -> Step {
        let var = &self.model.vars[id];
        self.drawn += 1;
        if !self.running_totals.is_empty() {
            self.close_totals(|total| total.order < var.order, var.scope)?;
        }
        if let Some(language) = var.language() {
            self.text(id, language)?;
        } else {
            let value = match (var.hints.edge, var.hints.arrangement) {
                (Some((graph, end)), _) => self.edge_end(graph, end)?,
                (_, Some(arrangement)) => self.arranged(id, arrangement)?,
                _ => self.number(id)?,
            };
            self.draft.data.columns[id].push(value);
            self.previous = value;
        }
        Ok(())
    }

    /// Generates all the rows of one run of a loop.
    pub(super) fn run(&mut self, id: ScopeId, body: &[Node]) -> Step {
        let scope = &self.model.scopes[id];
        if let (End::Line(_) | End::Eof, &Expr::Var(rounds)) = (&scope.end, &scope.count) {
            self.value(rounds)?;
        }
        let count = self
            .draft
            .cursor()
            .value(&scope.count)
            .ok()
            .and_then(|count| usize::try_from(count).ok());
        let room = MAX_CELLS.saturating_sub(self.drawn - self.wasted);
        let rows = self.draft.open(
            id,
            count
                .filter(|&count| count <= room)
                .ok_or(FormatPart::Layout)?,
        );
        if rows.is_empty() {
            return Ok(());
        }

        self.draft.rows[id] = rows.start as u32;
        self.start_arrangements(id)?;
        self.build_graphs(id)?;
        let plain = (rows.len() >= LONG_RUN && self.retries == 0)
            .then(|| self.model.plain_row(body))
            .flatten();
        if let Some((vars, _)) = plain.filter(|(vars, _)| vars.iter().all(|&var| self.is_bulk(var)))
        {
            return vars
                .into_iter()
                .try_for_each(|var| self.bulk(var, rows.clone()));
        }
        for row in rows {
            self.draft.rows[id] = row as u32;
            self.row_with_retries(id, body)?;
        }
        self.sort_rows(id);
        Ok(())
    }

    /// Draws the current row of a loop until it comes out right.
    fn row_with_retries(&mut self, scope: ScopeId, body: &[Node]) -> Step {
        let (retries, saved) = (self.retries, self.saved.len());
        self.saved
            .extend(self.running_totals.iter().map(|running| running.sum));
        let outcome = loop {
            let (drawn, wasted) = (self.drawn, self.wasted);
            let Err(origin) = self.row(scope, body) else {
                break Ok(());
            };
            self.drawn += 1;
            self.wasted = wasted + (self.drawn - drawn);
            self.draft
                .data
                .clear_from(self.model, scope, self.draft.rows[scope] as usize);
            self.running_totals
                .iter_mut()
                .zip(&self.saved[saved..])
                .for_each(|(running, &sum)| running.sum = sum);
            self.flip_edges(scope);
            // Discarding a tuple is progress, so it does not count as a try.
            self.retries += u32::from(!self.reject_tuples(scope));
            if self.retries - retries >= ROW_TRIES
                || self.wasted > WASTE + WASTE_PER_VALUE * (self.drawn - self.wasted)
            {
                break Err(origin);
            }
        };
        self.retries = retries;
        self.saved.truncate(saved);
        outcome
    }

    pub(super) fn row(&mut self, scope: ScopeId, body: &[Node]) -> Step {
        if self.running_totals.is_empty() {
            return self.nodes(body);
        }
        self.open_totals(scope);
        self.nodes(body)?;
        self.add_terms(scope);
        self.close_totals(|total| total.scope == scope, scope)
    }
}
