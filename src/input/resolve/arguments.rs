//! Looks up and checks the arguments that are given to a word.

use std::ops::Range;

use super::resolver::Resolver;
use super::rules::add_rules;
use super::word_call::WordCall;
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::model::{Detail, Model, Statement, VarKind};
use crate::input::syntax::Form;

/// The arguments of a word, once the layout has given the names their meaning.
pub struct Arguments<'c> {
    word: &'static str,
    pub call: WordCall<'c>,
    resolver: Resolver<'c, 'c>,
}

impl<'c> Arguments<'c> {
    pub fn new(word: &'static str, call: WordCall<'c>, resolver: Resolver<'c, 'c>) -> Self {
        Self {
            word,
            call,
            resolver,
        }
    }

    pub fn model(&mut self) -> &mut Model {
        self.resolver.model
    }

    /// Returns the values of the input that these arguments name.
    pub fn values(&self, positions: Range<usize>) -> Result<Vec<VarId>, FormatError> {
        let mut vars = Vec::new();
        for position in positions {
            let ast = &self.call.call.arguments[position];
            let found = match ast.form {
                Form::Name(name) => Some(self.resolver.lookup(name, &ast.span)?),
                _ => None,
            };
            let is_value =
                |var: VarId| !matches!(self.resolver.model.vars[var].kind, VarKind::Rounds);
            match found {
                Some(Expr::Var(var)) if vars.contains(&var) => {
                    return Err(self.call.error_at(position, "this name is given twice"));
                }
                Some(Expr::Var(var)) if is_value(var) => vars.push(var),
                _ => {
                    let message = "expected the bare name of a value of the input";
                    return Err(self.call.error_at(position, message));
                }
            }
        }
        Ok(vars)
    }

    /// Returns an argument as an integer expression, with the innermost scope that it needs.
    pub fn integer(&mut self, position: usize) -> Result<(Expr, ScopeId), FormatError> {
        let ast = &self.call.call.arguments[position];
        let expr = self.resolver.integer(ast)?;
        let scope = self.resolver.scope(&expr, &ast.span)?;
        Ok((expr, scope))
    }

    /// Returns the one loop that holds all of `vars`.
    pub fn common_loop(&self, vars: &[VarId]) -> Result<ScopeId, FormatError> {
        let model = &self.resolver.model;
        let scope = model.vars[vars[0]].scope;
        if vars.iter().any(|&var| model.vars[var].scope != scope) {
            let error = self
                .call
                .error("these names are not in the same array or `repeat`");
            return Err(error.help("several names make a tuple, so they must stand side by side"));
        }
        if scope == ROOT {
            let error = self
                .call
                .error("this needs values in an array or a `repeat`");
            return Err(error.help("compare single values directly, as in `a != b` or `a <= b`"));
        }
        Ok(scope)
    }

    /// Returns the scope that `per` names, or else the one around the loop `scope`.
    pub fn per(&self, scope: ScopeId) -> Result<ScopeId, FormatError> {
        let named = self.resolver.per(self.call.call, scope)?;
        if named == Some(scope) {
            let error = self
                .call
                .error("this restarts at every value, so it says nothing");
            return Err(error.help("after `per`, name a value of an enclosing block"));
        }
        Ok(named.unwrap_or(self.resolver.model.scopes[scope].parent))
    }

    /// Tells whether `var` is an integer outside any `oneof`.
    pub fn is_plain_integer(&self, var: VarId) -> bool {
        let var = &self.resolver.model.vars[var];
        matches!(var.kind, VarKind::Number(0)) && var.branch_mask.is_none()
    }

    /// Adds a condition as if it had been written in place of the word.
    pub fn add_rule(&mut self, condition: Expr) -> Result<(), FormatError> {
        add_rules(&mut self.resolver, condition, &self.call.whole.span)
    }

    pub fn statement(&self, vars: Vec<VarId>, scope: ScopeId, per: ScopeId) -> Statement {
        Statement {
            word: self.word,
            constraint: self.call.constraint,
            vars,
            scope,
            per,
            size: None,
            branches: None,
            detail: Detail::None,
        }
    }
}
