//! Looks up and checks the names that are given to a constraint word.

use super::clause::Clause;
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::model::{Kind, Model};
use crate::input::parse::resolve::Resolver;
use crate::input::parse::syntax::{Ast, Form};

/// Returns the values of the input that these arguments name.
pub fn values(resolver: &Resolver, arguments: &[Ast]) -> Result<Vec<VarId>, FormatError> {
    let mut vars = Vec::new();
    for ast in arguments {
        let found = if let Form::Name(name) = ast.form {
            Some(resolver.lookup(name, &ast.span)?)
        } else {
            None
        };
        match found {
            Some(Expr::Var(var)) if vars.contains(&var) => {
                return Err(resolver.error(&ast.span, "this name is given twice"));
            }
            Some(Expr::Var(var)) if !matches!(resolver.model.vars[var].kind, Kind::Rounds) => {
                vars.push(var)
            }
            _ => {
                return Err(
                    resolver.error(&ast.span, "expected the bare name of a value of the input")
                );
            }
        }
    }
    Ok(vars)
}

/// Returns the one loop that holds all of `vars`.
pub fn common_loop(model: &Model, clause: &Clause, vars: &[VarId]) -> Result<ScopeId, FormatError> {
    let scope = model.vars[vars[0]].scope;
    if vars.iter().any(|&var| model.vars[var].scope != scope) {
        let error = clause.error(
            &clause.ast.span,
            "these names are not in the same array or `repeat`",
        );
        return Err(error.help("several names make a tuple, so they must stand side by side"));
    }
    if scope == ROOT {
        let error = clause.error(
            &clause.ast.span,
            "this needs values in an array or a `repeat`",
        );
        return Err(error.help("compare single values directly, as in `a != b` or `a <= b`"));
    }
    Ok(scope)
}

pub fn is_plain_integer(model: &Model, var: VarId) -> bool {
    matches!(model.vars[var].kind, Kind::Number(0)) && model.vars[var].branch_mask.is_none()
}
