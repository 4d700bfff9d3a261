//! Resolves calls of functions such as `min`, `len` and `sum`.

use std::ops::Range;

use super::resolver::Resolver;
use super::term::{Scaled, Term, aligned};
use super::vocabulary::{FUNCTIONS, nearest};
use crate::input::arithmetic::Op;
use crate::input::error::{FormatError, FormatPart};
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId};
use crate::input::model::{Model, Total, VarKind};
use crate::input::pattern::Alphabet;
use crate::input::syntax::{Ast, Call, Form, MAX_NAMES, Summation, unquote};

impl Resolver<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, span: &Range<usize>) -> Result<Term, FormatError> {
        if let Some((_, span)) = call
            .per
            .as_ref()
            .filter(|_| matches!(call.name, "min" | "max" | "gcd" | "abs" | "len" | "prime"))
        {
            return Err(self.error(span, format!("`{}` does not take `per`", call.name)));
        }
        let usage = match (call.name, &call.arguments[..]) {
            ("min" | "max", [first, rest @ ..]) if (1..64).contains(&rest.len()) => {
                let op = if call.name == "min" { Op::Min } else { Op::Max };
                let mut result = self.number(first)?;
                for argument in rest {
                    let (a, b, places) = aligned(result, self.number(argument)?);
                    result = (Expr::bin(op, a, b), places);
                }
                return Ok(Term::Number(result));
            }
            ("gcd", [first, rest @ ..]) if (1..64).contains(&rest.len()) => {
                let mut result = self.integer(first)?;
                for argument in rest {
                    result = Expr::bin(Op::Gcd, result, self.integer(argument)?);
                }
                return Ok(Term::Number((result, 0)));
            }
            ("prime", arguments) => {
                let mut all = Expr::Const(1);
                for argument in arguments {
                    let is_prime = Expr::Prime(Box::new(self.integer(argument)?));
                    all = Expr::bin(Op::And, all, is_prime);
                }
                return Ok(Term::Truth(all));
            }
            ("abs", [argument]) => {
                let (expr, places) = self.number(argument)?;
                return Ok(Term::Number((Expr::Abs(Box::new(expr)), places)));
            }
            ("len", [argument]) => return Ok(Term::Number((self.text(argument)?, 0))),
            ("sum", [argument]) => {
                let term = self.number(argument)?;
                return self.total_per(term, call, span);
            }
            ("count", [condition]) => {
                let term = self.truth(condition)?;
                return self.total_per((term, 0), call, span);
            }
            (
                "count",
                [
                    text,
                    Ast {
                        form: Form::Quoted(letters),
                        span: at,
                    },
                ],
            ) => {
                let alphabet =
                    Alphabet::parse(&unquote(letters)).map_err(|why| self.error(at, why))?;
                let term = Expr::Letters(Box::new(self.text(text)?), alphabet);
                return self.total_per((term, 0), call, span);
            }
            ("min" | "max", _) => {
                "`min(n, m)`; a bound on a name already holds for each of its values"
            }
            ("gcd", _) => "`gcd(a, b)`; it takes two or more numbers, not a whole array",
            ("abs", _) => "`abs(x - y)`",
            ("len", _) => "`len(s)`",
            ("sum", _) => "`sum(n)` or `sum(a per n)`",
            ("count", _) => "`count(a > 0)` or `count(s, \"#\")`",
            (name, _) if self.words.contains(&name) => {
                return Err(self.error(
                    span,
                    format!("`{name}` must stand on its own, or be joined by `and`"),
                ));
            }
            (name, _) => {
                let help = nearest(
                    name,
                    FUNCTIONS.into_iter().chain(self.words.iter().copied()),
                )
                .unwrap_or_else(|| {
                    "a rule that the language lacks needs a `validator` program".into()
                });
                return Err(self
                    .error(span, format!("unknown function `{name}`"))
                    .help(help));
            }
        };
        Err(self
            .error(span, format!("wrong arguments for `{}`", call.name))
            .help(format!("write {usage}")))
    }

    /// Resolves `\sum`. With an index it adds up one run of the innermost loop, and without one the
    /// whole input.
    pub(super) fn summation(
        &mut self,
        sum: &Summation,
        span: &Range<usize>,
    ) -> Result<Term, FormatError> {
        let term = self.number(&sum.term)?;
        let scope = self.scope(&term.0, span)?;
        if let Some([first, last]) = &sum.limits {
            let limits = [self.integer(first)?, self.integer(last)?];
            if limits != [Expr::Const(1), self.model.scopes[scope].count.clone()] {
                let error = self.error(span, "this sum does not run through one whole loop");
                return Err(error
                    .help("its limits must be 1 and the loop's count, as the layout writes it"));
            }
        }
        let per = if sum.has_index {
            self.model.scopes[scope].parent
        } else {
            ROOT
        };
        self.total(term, per, span)
    }

    fn total_per(
        &mut self,
        term: Scaled,
        call: &Call,
        span: &Range<usize>,
    ) -> Result<Term, FormatError> {
        let per = self.per(call, self.scope(&term.0, span)?)?;
        self.total(term, per.unwrap_or(ROOT), span)
    }

    /// Returns the hidden variable that holds the sum of a term, and declares it if it is new.
    fn total(
        &mut self,
        (term, places): Scaled,
        per: ScopeId,
        span: &Range<usize>,
    ) -> Result<Term, FormatError> {
        if term.any(|e| *e == Expr::Other) {
            return Err(self.error(span, "a total cannot use the index of `all` or `any`"));
        }
        let FormatPart::Constraint(constraint) = self.origin else {
            return Err(self.error(span, "a count in the layout cannot use a total"));
        };
        let scope = self.scope(&term, span)?;
        let model = &mut *self.model;
        let same = |total: &&Total| total.term == term && model.vars[total.var].scope == per;
        if let Some(total) = model.totals.iter().find(same) {
            return Ok(Term::Number((Expr::Var(total.var), places)));
        }
        if model.vars.len() >= MAX_NAMES {
            return Err(self.error(
                span,
                format!("there are more than {MAX_NAMES} names and totals"),
            ));
        }
        let order = order_after_terms(model, &term, per, scope);
        let name = model.sources[constraint][span.clone()].to_owned();
        let var = model.add_var(
            &name,
            model.scopes[scope].span.clone(),
            per,
            VarKind::Total(places),
        );
        model.vars[var].order = order;
        model.totals.push(Total {
            var,
            term,
            scope,
            constraint,
            consumes: None,
        });
        Ok(Term::Number((Expr::Var(var), places)))
    }
}

/// Ranks a total just after the last value of the loops that it adds up. Values have even ranks, so
/// an odd one falls between two of them.
fn order_after_terms(model: &Model, term: &Expr, per: ScopeId, scope: ScopeId) -> usize {
    let outermost = model.between(per, scope).first();
    let in_loop = model
        .vars
        .iter()
        .filter(|var| outermost.is_some_and(|&top| model.encloses(top, var.scope)));
    let in_term = term.vars().into_iter().map(|var| &model.vars[var]);
    let last = in_loop.chain(in_term).map(|var| var.order).max();
    last.unwrap_or(0) | 1
}
