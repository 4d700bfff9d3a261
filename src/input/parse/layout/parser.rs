//! The state of the layout parser, which tracks the names and scopes declared so far.

use std::collections::BTreeMap;
use std::ops::Range;

use super::item::{MAX_DEPTH, Named, too_deep};
use crate::input::error::{FormatError, FormatPart};
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::INFINITY;
use crate::input::model::{BranchMask, End, MAX_SCOPES, Model, Scope, VarKind};
use crate::input::resolve::{Names, Resolver};
use crate::input::syntax::{self, MAX_NAMES, Tokens};

pub struct Parser<'a, 'k> {
    pub(super) tokens: Tokens<'a>,
    pub(super) kinds: &'k BTreeMap<&'k str, VarKind>,
    pub(super) model: Model,
    pub(super) names: Names<'a>,
    /// These values and indices are sure to have been read at this point.
    pub(super) known: Vec<Expr>,
    pub(super) branch: Option<BranchMask>,
    /// `ended` tells whether a `repeat until eof` has taken the rest of the file.
    pub(super) ended: bool,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn count(&mut self, ast: &syntax::Ast) -> Result<Expr, FormatError> {
        let mut resolver = Resolver {
            model: &mut self.model,
            names: &self.names,
            origin: FormatPart::Layout,
            words: &[],
        };
        let count = resolver.integer(ast)?;
        if count.any(|e| matches!(e, Expr::At(..) | Expr::Char(..)))
            || count.any(|e| matches!(e, Expr::Var(_) | Expr::Index(_)) && !self.known.contains(e))
        {
            let error = self.tokens.error(
                ast.span.clone(),
                "this count has no single value at this point",
            );
            return Err(error.help("use values that come earlier, in this block or one around it"));
        }
        Ok(count)
    }

    pub(super) fn enter(
        &mut self,
        scope: ScopeId,
        index: Option<Named<'a>>,
    ) -> Result<(), FormatError> {
        self.known.push(Expr::Index(scope));
        index.map_or(Ok(()), |name| self.bind(name, Expr::Index(scope)))
    }

    pub(super) fn bind(&mut self, name: Named<'a>, meaning: Expr) -> Result<(), FormatError> {
        match self.names.insert(name.0, meaning.clone()) {
            Some(earlier) if earlier != meaning => Err(self.taken(name)),
            _ => Ok(()),
        }
    }

    pub(super) fn taken(&self, (name, span): Named) -> FormatError {
        let error = self.tokens.error(
            span,
            format!("`{name}` already names something in another scope"),
        );
        error.help(format!("give this one its own name, such as `{name}2`"))
    }

    /// Returns the current branch if `scope` holds its `oneof`. Only what stands directly in a
    /// branch is optional, and the elements of an array there are not.
    pub(super) fn branch_mask_in(&self, scope: ScopeId) -> Option<BranchMask> {
        self.branch
            .filter(|branch| self.model.vars[branch.choice].scope == scope)
    }

    pub(super) fn add_var(
        &mut self,
        name: &str,
        span: Range<usize>,
        scope: ScopeId,
        kind: VarKind,
    ) -> Result<VarId, FormatError> {
        if self.model.vars.len() == MAX_NAMES {
            return Err(self
                .tokens
                .error(span, format!("the layout has more than {MAX_NAMES} names")));
        }
        let var = self.model.add_var(name, span, scope, kind);
        self.model.vars[var].branch_mask = self.branch_mask_in(scope);
        Ok(var)
    }

    pub(super) fn add_scope(
        &mut self,
        parent: ScopeId,
        span: Range<usize>,
        count: Expr,
        end: End,
    ) -> Result<ScopeId, FormatError> {
        let id = self.model.scopes.len();
        if self.model.depth(parent) == MAX_DEPTH {
            return Err(too_deep(&self.tokens, span));
        }
        if id == MAX_SCOPES {
            let message = format!(
                "the layout has more than {} loops and arrays",
                MAX_SCOPES - 1
            );
            return Err(self.tokens.error(span, message));
        }
        let path = [&self.model.scopes[parent].path[..], &[id]].concat();
        let (branch_mask, vars, children) = (self.branch_mask_in(parent), Vec::new(), Vec::new());
        self.model.scopes.push(Scope {
            path,
            parent,
            span,
            count,
            longest: INFINITY,
            end,
            branch_mask,
            vars,
            children,
        });
        self.model.scopes[parent].children.push(id);
        Ok(id)
    }
}
