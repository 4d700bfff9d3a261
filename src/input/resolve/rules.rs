//! Adds a condition to the model, as one rule for each part that `and` joins.

use std::ops::Range;

use super::resolver::Resolver;
use crate::input::arithmetic::Op;
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::model::Rule;
use crate::input::syntax::MAX_RULES_SIZE;

pub fn add_rules(
    resolver: &mut Resolver,
    expr: Expr,
    span: &Range<usize>,
) -> Result<(), FormatError> {
    match expr {
        Expr::Bin(Op::And, a, b) => [a, b]
            .into_iter()
            .try_for_each(|part| add_rules(resolver, *part, span)),
        _ if resolver
            .model
            .rules
            .iter()
            .map(|rule| rule.size)
            .sum::<usize>()
            > MAX_RULES_SIZE =>
        {
            Err(resolver.error(
                span,
                format!("the constraints expand to more than {MAX_RULES_SIZE} terms"),
            ))
        }
        _ => {
            let scope = resolver.scope(&expr, span)?;
            resolver
                .model
                .rules
                .push(Rule::new(expr, scope, resolver.origin, false));
            Ok(())
        }
    }
}
