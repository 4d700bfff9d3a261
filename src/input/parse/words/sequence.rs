//! The words about sequences: `distinct`, `sorted`, `increasing` and `permutation`.

use super::arguments::{common_loop, is_plain_integer, values};
use super::clause::Clause;
use super::rules::add_rules;
use crate::input::arithmetic::Op;
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::{Property, Sequence};
use crate::input::parse::resolve::Resolver;
use crate::input::parse::syntax::Call;

/// Adds a property of the tuples that the arguments name.
pub fn sequence(
    resolver: &mut Resolver,
    clause: &Clause,
    call: &Call,
    property: Property,
) -> Result<(), FormatError> {
    let span = &clause.ast.span;
    let vars = values(resolver, &call.arguments)?;
    let scope = common_loop(resolver.model, clause, &vars)?;
    let per = resolver
        .per(call, scope)?
        .unwrap_or(resolver.model.scopes[scope].parent);
    if per == scope {
        let error = clause.error(span, "this restarts at every value, so it says nothing");
        return Err(error.help("after `per`, name a value of an enclosing block"));
    }
    if property == Property::Permutation {
        add_permutation_bounds(resolver, clause, &vars, per, scope)?;
    }
    resolver.model.sequences.push(Sequence {
        property,
        vars,
        scope,
        per,
        constraint: clause.constraint,
    });
    Ok(())
}

/// Bounds the values of a permutation by 1 and, if it is known beforehand, by their number.
fn add_permutation_bounds(
    resolver: &mut Resolver,
    clause: &Clause,
    vars: &[VarId],
    per: ScopeId,
    scope: ScopeId,
) -> Result<(), FormatError> {
    let span = &clause.ast.span;
    let model = &*resolver.model;
    if vars.len() > 1 || !is_plain_integer(model, vars[0]) {
        return Err(clause.error(
            span,
            "`permutation` takes one integer name, outside any `oneof`",
        ));
    }
    let counts = model
        .between(per, scope)
        .iter()
        .map(|&scope| model.scopes[scope].count.clone());
    let length = counts.fold(Expr::Const(1), |product, count| {
        Expr::bin(Op::Mul, product, count)
    });
    let fixed = model
        .scope_of(&length)
        .is_some_and(|needed| model.encloses(needed, per));
    add_rules(resolver, Expr::Const(1).at_most(Expr::Var(vars[0])), span)?;
    if fixed {
        add_rules(resolver, Expr::Var(vars[0]).at_most(length), span)?;
    }
    Ok(())
}
