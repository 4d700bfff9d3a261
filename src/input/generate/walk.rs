//! Walks the layout once, drawing each value and drawing a row again if it cannot be completed.

use crate::input::arithmetic::Value;
use crate::input::draw::{Generator, Step, WASTE};
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::model::{End, LONG_RUN, MAX_CELLS, Node};
use crate::input::words::{self, Builder};

/// A row is tried this often before the row around it is given up.
const ROW_TRIES: u32 = 48;
const WASTE_PER_VALUE: usize = 16;

/// `Builders` has an entry for each statement of the model, which is empty if its word builds nothing.
type Builders<'a> = [Option<Box<dyn Builder<'a> + 'a>>];

impl<'a> Generator<'a> {
    /// Draws a whole input.
    pub(super) fn walk(&mut self) -> Step {
        let model = self.model;
        let mut builders: Vec<_> = words::stated(model)
            .map(|(word, statement)| word.builder(statement, model))
            .collect();
        self.row(ROOT, &model.body, &mut builders)
    }

    fn builder_of<'b>(
        &self,
        var: VarId,
        builders: &'b mut Builders<'a>,
    ) -> Option<&'b mut (dyn Builder<'a> + 'a)> {
        builders[self.model.vars[var].hints.built_by?].as_deref_mut()
    }

    /// Calls `visit` on the builder of each statement about the rows of `scope`.
    fn tell_builders(
        &mut self,
        scope: ScopeId,
        builders: &mut Builders<'a>,
        visit: impl Fn(&mut dyn Builder<'a>, &mut Self) -> Step,
    ) -> Step {
        for (statement, builder) in self.model.statements.iter().zip(builders) {
            if let Some(builder) = builder.as_deref_mut().filter(|_| statement.scope == scope) {
                visit(builder, self)?;
            }
        }
        Ok(())
    }

    fn nodes(&mut self, nodes: &[Node], builders: &mut Builders<'a>) -> Step {
        for node in nodes {
            match node {
                Node::Line(items) => self.nodes(items, builders)?,
                Node::Value(var) => self.value(*var, builders)?,
                Node::Loop(scope, body) => self.run(*scope, body, builders)?,
                Node::OneOf(choice, branches) => {
                    let branch = self.next_number(*choice, builders)?;
                    self.draft.data.choose(self.model, *choice, branch);
                    self.nodes(std::slice::from_ref(&branches[branch as usize]), builders)?;
                }
                Node::Literal(_) | Node::Known(_) => {}
            }
        }
        Ok(())
    }

    fn value(&mut self, id: VarId, builders: &mut Builders<'a>) -> Step {
        let var = &self.model.vars[id];
        self.drawn += 1;
        if !self.running_totals.is_empty() {
            self.close_totals(|total| total.order < var.order, var.scope)?;
        }
        if let Some(language) = var.language() {
            match self.builder_of(id, builders) {
                Some(builder) => builder.text(self, id, language)?,
                None => self.text(id, language)?,
            }
        } else {
            let value = self.next_number(id, builders)?;
            self.draft.data.columns[id].push(value);
            self.previous = value;
        }
        Ok(())
    }

    fn next_number(&mut self, var: VarId, builders: &mut Builders<'a>) -> Step<Value> {
        match self.builder_of(var, builders) {
            Some(builder) => builder.number(self, var),
            None => self.ordinary_number(var),
        }
    }

    /// Generates all the rows of one run of a loop.
    fn run(&mut self, id: ScopeId, body: &[Node], builders: &mut Builders<'a>) -> Step {
        let scope = &self.model.scopes[id];
        if let (End::Line(_) | End::Eof, &Expr::Var(rounds)) = (&scope.end, &scope.count) {
            self.value(rounds, builders)?;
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
        self.tell_builders(id, builders, |builder, this| builder.start(this))?;
        let plain = (rows.len() >= LONG_RUN && self.retries == 0)
            .then(|| self.model.plain_row(body))
            .flatten();
        if let Some((vars, _)) = plain.filter(|(vars, _)| self.can_fill(vars, builders)) {
            for var in vars {
                match self.builder_of(var, builders) {
                    Some(builder) => {
                        self.drawn += rows.len();
                        builder.fill(self, var);
                    }
                    None => self.bulk(var, rows.clone())?,
                }
            }
            return Ok(());
        }
        for row in rows {
            self.draft.rows[id] = row as u32;
            self.row_with_retries(id, body, builders)?;
        }
        self.sort_rows(id);
        Ok(())
    }

    /// Tells whether the columns of `vars` can be filled one after another, without any checks.
    fn can_fill(&mut self, vars: &[VarId], builders: &mut Builders<'a>) -> bool {
        vars.iter().all(|&var| {
            let builder = self.builder_of(var, builders);
            self.is_bulk(var) && builder.is_none_or(|builder| builder.can_fill(self, var))
        })
    }

    /// Draws the current row of a loop until it comes out right.
    fn row_with_retries(
        &mut self,
        scope: ScopeId,
        body: &[Node],
        builders: &mut Builders<'a>,
    ) -> Step {
        let (retries, saved) = (self.retries, self.saved.len());
        self.saved
            .extend(self.running_totals.iter().map(|running| running.sum));
        let outcome = loop {
            let (drawn, wasted) = (self.drawn, self.wasted);
            let finished = self.row(scope, body, builders).and_then(|()| {
                self.tell_builders(scope, builders, |builder, this| builder.finish_row(this))
            });
            let Err(origin) = finished else {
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
            self.tell_builders(scope, builders, |builder, this| {
                builder.retry(this);
                Ok(())
            })?;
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

    fn row(&mut self, scope: ScopeId, body: &[Node], builders: &mut Builders<'a>) -> Step {
        if self.running_totals.is_empty() {
            return self.nodes(body, builders);
        }
        self.open_totals(scope);
        self.nodes(body, builders)?;
        self.add_terms(scope);
        self.close_totals(|total| total.scope == scope, scope)
    }
}
