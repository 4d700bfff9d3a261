//! Declares the values and arrays that stand on one line of a layout.

use super::item::{Item, Named};
use super::parser::Parser;
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::{BranchMask, End, Node, VarKind};

impl<'a> Parser<'a, '_> {
    pub(super) fn declare(&mut self, item: Item<'a>, scope: ScopeId) -> Result<Node, FormatError> {
        match item {
            Item::Literal(text) => Ok(Node::Literal(text)),
            Item::Name(name, span) => self.value((name, span), scope),
            Item::Array {
                items,
                count,
                index,
                span,
            } => {
                let count = self.count(&count)?;
                let inner = match self.shared_array(&items, scope, &count) {
                    Some(inner) => inner,
                    None => self.add_scope(scope, span.clone(), count, End::Count)?,
                };
                let known = self.known.len();
                self.enter(inner, index)?;
                let body: Result<Vec<_>, _> = items
                    .into_iter()
                    .map(|item| self.declare(item, inner))
                    .collect();
                let body = body?;
                self.known.truncate(known);
                let values = body
                    .iter()
                    .filter(|node| matches!(node, Node::Value(_)))
                    .count();
                let loops = body
                    .iter()
                    .filter(|node| matches!(node, Node::Loop(..)))
                    .count();
                let declared = &self.model.scopes[inner];
                if (values, loops) != (declared.vars.len(), declared.children.len()) {
                    return Err(self
                        .tokens
                        .error(span, "branches that share an array must write it alike"));
                }
                declared
                    .vars
                    .iter()
                    .try_for_each(|&var| self.refuse_spaces(var))?;
                Ok(Node::Loop(inner, body))
            }
        }
    }

    /// Returns the scope of the same array in an earlier branch of the current `oneof`, which this
    /// one joins.
    fn shared_array(&mut self, items: &[Item], parent: ScopeId, count: &Expr) -> Option<ScopeId> {
        let (Item::Name(name, _), branch) = (items.first()?, self.branch?) else {
            return None;
        };
        let &Expr::Var(var) = self.names.get(name)? else {
            return None;
        };
        let id = self.model.vars[var].scope;
        let scope = &mut self.model.scopes[id];
        let fresh =
            |p: &&mut BranchMask| p.choice == branch.choice && p.branches & branch.branches == 0;
        let alike = scope.parent == parent && scope.count == *count;
        scope
            .branch_mask
            .as_mut()
            .filter(fresh)
            .filter(|_| alike)?
            .branches |= branch.branches;
        Some(id)
    }

    fn value(&mut self, (name, span): Named<'a>, scope: ScopeId) -> Result<Node, FormatError> {
        let var = match self.names.get(name).cloned() {
            Some(known) if self.known.contains(&known) => {
                if matches!(known, Expr::Var(var) if self.model.vars[var].scope != scope) {
                    // Far more often a reused letter than a value that the file really repeats.
                    return Err(self.taken((name, span)));
                }
                return Ok(Node::Known(known));
            }
            Some(Expr::Var(var)) if self.model.vars[var].scope == scope => {
                let in_array = self.branch_mask_in(scope).is_none() && self.branch.is_some();
                match (&mut self.model.vars[var].branch_mask, self.branch) {
                    (Some(p), Some(branch)) if p.choice == branch.choice => {
                        p.branches |= branch.branches
                    }
                    (None, _) if in_array => {}
                    _ => return Err(self.taken((name, span))),
                }
                var
            }
            _ => {
                let kind = self.kinds.get(name).cloned().unwrap_or(VarKind::Number(0));
                let var = self.add_var(name, span.clone(), scope, kind)?;
                self.bind((name, span), Expr::Var(var))?;
                var
            }
        };
        self.known.push(Expr::Var(var));
        Ok(Node::Value(var))
    }

    pub(super) fn refuse_spaces(&self, var: VarId) -> Result<(), FormatError> {
        let var = &self.model.vars[var];
        if !var.language().is_some_and(|language| language.has_spaces()) {
            return Ok(());
        }
        let message = format!(
            "`{}` may hold spaces, so it must be the last thing on its line",
            var.name
        );
        Err(self
            .tokens
            .error(var.span.clone(), message)
            .help("move it, or leave the space out of its alphabet"))
    }
}
