//! Resolves names, numbers, arithmetic and subscripts.

use std::collections::BTreeMap;
use std::ops::Range;

use super::term::{Scaled, Term, aligned, is_constant, shifted};
use super::vocabulary::nearest;
use crate::input::arithmetic::Op;
use crate::input::error::{FormatError, FormatPart, HUGE_HELP};
use crate::input::eval::unbounded;
use crate::input::expr::Expr;
use crate::input::ids::ScopeId;
use crate::input::model::Model;
use crate::input::syntax::{Ast, Call, Form, unquote};

/// This maps each name to its `Expr::Var` or `Expr::Index`.
pub type Names<'a> = BTreeMap<&'a str, Expr>;

const MAX_PLACES: u32 = 36;
pub struct Resolver<'m, 'a> {
    pub model: &'m mut Model,
    pub names: &'m Names<'a>,
    pub origin: FormatPart,
    /// These are the names of the words, which stand alone and cannot be part of an expression.
    pub words: &'m [&'static str],
}

impl Resolver<'_, '_> {
    pub fn error(&self, span: &Range<usize>, message: impl Into<String>) -> FormatError {
        FormatError::new(self.origin, span.clone(), message)
    }

    pub fn lookup(&self, name: &str, span: &Range<usize>) -> Result<Expr, FormatError> {
        self.names.get(name).cloned().ok_or_else(|| {
            let otherwise = match self.origin {
                FormatPart::Layout => "a count can use only names that come before it".to_owned(),
                FormatPart::Constraint(_) => {
                    format!(
                        "the layout names {}",
                        self.names.keys().copied().collect::<Vec<_>>().join(", ")
                    )
                }
            };
            let letters: Vec<_> = name.matches(|_| true).collect();
            let is_value = |letter: &&str| matches!(self.names.get(*letter), Some(Expr::Var(_)));
            let help = if letters.iter().all(is_value) {
                format!("write a product as `{}`", letters.join("*"))
            } else {
                nearest(name, self.names.keys().copied()).unwrap_or(otherwise)
            };
            self.error(span, format!("unknown name `{name}`"))
                .help(help)
        })
    }

    /// Returns the scope that `per` names, which must enclose `inner`.
    pub fn per(&self, call: &Call, inner: ScopeId) -> Result<Option<ScopeId>, FormatError> {
        let Some((name, span)) = &call.per else {
            return Ok(None);
        };
        let scope = self.scope(&self.lookup(name, span)?, span)?;
        if !self.model.encloses(scope, inner) {
            let error = self.error(
                span,
                format!("`{name}` is not in a block around these values"),
            );
            return Err(error.help("after `per`, name a value or an index of an enclosing block"));
        }
        Ok(Some(scope))
    }

    pub fn scope(&self, expr: &Expr, span: &Range<usize>) -> Result<ScopeId, FormatError> {
        self.model.scope_of(expr).ok_or_else(|| {
            let help = "say which elements meet: name an index, as in `a[n as i]`, and write `a[i] <= b[i]`";
            self.error(span, "this relates values from two separate loops").help(help)
        })
    }

    pub fn truth(&mut self, ast: &Ast) -> Result<Expr, FormatError> {
        match self.term(ast)? {
            Term::Truth(expr) => Ok(expr),
            _ => Err(self
                .error(&ast.span, "this is not a condition")
                .help("compare it, as in `1 <= n <= 100`")),
        }
    }

    pub fn integer(&mut self, ast: &Ast) -> Result<Expr, FormatError> {
        match self.number(ast)? {
            (expr, 0) => Ok(expr),
            _ => Err(self.error(&ast.span, "this must be an integer, not a decimal")),
        }
    }

    pub(super) fn number(&mut self, ast: &Ast) -> Result<Scaled, FormatError> {
        match self.term(ast)? {
            Term::Number(number) => Ok(number),
            Term::Truth(_) => Err(self.error(&ast.span, "this is a condition, not a number")),
            _ => Err(self
                .error(&ast.span, "this is text, not a number")
                .help("its length is `len(...)`")),
        }
    }

    pub(super) fn text(&mut self, ast: &Ast) -> Result<Expr, FormatError> {
        match self.term(ast)? {
            Term::Text(expr @ (Expr::Var(_) | Expr::At(..))) => Ok(expr),
            _ => {
                let help = "declare a string with `chars(s, \"a-z\")` or `matches(s, \"[a-z]+\")`";
                Err(self
                    .error(&ast.span, "this is not a string of the input")
                    .help(help))
            }
        }
    }

    pub(super) fn term(&mut self, ast: &Ast) -> Result<Term, FormatError> {
        let term = match &ast.form {
            &Form::Number(mut digits, mut exponent) => {
                while exponent < 0 && digits % 10 == 0 {
                    (digits, exponent) = (digits / 10, exponent + 1);
                }
                let value = shifted(Expr::Const(digits), exponent.max(0).unsigned_abs());
                Term::Number((value, exponent.min(0).unsigned_abs()))
            }
            Form::Name(name) => self.typed(self.lookup(name, &ast.span)?),
            Form::Quoted(text) => Term::Text(Expr::Word(unquote(text))),
            Form::Subscript(base, subscripts) => self.subscript(base, subscripts)?,
            Form::Call(call) => self.call(call, &ast.span)?,
            Form::Position(expr) => self.typed(expr.clone()),
            Form::Bars(inner) => Term::Number(match self.term(inner)? {
                Term::Number((expr, places)) => (Expr::Abs(Box::new(expr)), places),
                _ => (self.text(inner)?, 0),
            }),
            Form::Fraction(a, b) => Term::Number(self.arithmetic(Op::Div, a, b)?),
            Form::Sum(summation) => self.summation(summation, &ast.span)?,
            Form::Where(condition, positions) => Term::Truth(self.only_at(condition, positions)?),
            Form::InStep(condition, pairs) => Term::Truth(self.in_step(condition, pairs)?),
            Form::Lowered(..) => {
                return Err(self.error(&ast.span, "write this subscript in `[...]`"));
            }
            Form::Quantified(_) | Form::Member(..) => {
                let error = self.error(&ast.span, "this cannot be part of a larger expression");
                return Err(error.help(
                    "`all`, `any` and `in` stand alone, or once among conditions that `or` joins",
                ));
            }
            Form::Not(inner) => Term::Truth(self.truth(inner)?.negated()),
            Form::Bin(op @ (Op::And | Op::Or), a, b) => {
                Term::Truth(Expr::bin(*op, self.truth(a)?, self.truth(b)?))
            }
            Form::Bin(op, a, b) => Term::Number(self.arithmetic(*op, a, b)?),
            Form::Chain(lists, comparisons) => {
                Term::Truth(self.chain(lists, comparisons, &ast.span)?)
            }
        };
        if let Term::Number((expr, places)) = &term {
            if *places > MAX_PLACES {
                return Err(self.error(
                    &ast.span,
                    format!("this has more than {MAX_PLACES} decimal places"),
                ));
            }
            if is_constant(expr) && unbounded(expr, &|_| None).is_none() {
                return Err(self
                    .error(&ast.span, "this number overflows")
                    .help(HUGE_HELP));
            }
        }
        Ok(term)
    }

    fn typed(&self, expr: Expr) -> Term {
        match expr {
            Expr::Var(var) | Expr::At(var, _) if self.model.vars[var].is_text() => Term::Text(expr),
            Expr::Var(var) | Expr::At(var, _) => {
                Term::Number((expr, self.model.vars[var].places()))
            }
            _ => Term::Number((expr, 0)),
        }
    }

    fn arithmetic(&mut self, op: Op, a: &Ast, b: &Ast) -> Result<Scaled, FormatError> {
        let (left, right) = (self.number(a)?, self.number(b)?);
        Ok(match (op, &right) {
            (Op::Div | Op::Mod, (Expr::Const(0), _)) => {
                return Err(self.error(&b.span, "this divides by zero"));
            }
            (Op::Mul, _) => (Expr::bin(op, left.0, right.0), left.1 + right.1),
            (Op::Pow, &(Expr::Const(by @ -1000..0), 0)) if left == (Expr::Const(10), 0) => {
                (Expr::Const(1), by.unsigned_abs() as u32)
            }
            (Op::Pow, &(Expr::Const(..0), _)) => {
                return Err(self
                    .error(&b.span, "an exponent cannot be negative")
                    .help("only a power of ten, such as `10^-6`, may have one"));
            }
            (Op::Pow, (_, 0)) if left.1 == 0 => (Expr::bin(op, left.0, right.0), 0),
            (Op::Pow, &(Expr::Const(by @ ..=36), 0)) => {
                (Expr::bin(op, left.0, right.0), left.1 * by as u32)
            }
            (Op::Pow, _) => {
                return Err(self.error(
                    &b.span,
                    "an exponent is an integer, and a constant for a decimal base",
                ));
            }
            _ => {
                let (left, right, places) = aligned(left, right);
                (
                    Expr::bin(op, left, right),
                    if op == Op::Div { 0 } else { places },
                )
            }
        })
    }

    fn subscript(&mut self, base: &Ast, subscripts: &[Ast]) -> Result<Term, FormatError> {
        let (Term::Number((Expr::Var(var), _)) | Term::Text(Expr::Var(var))) = self.term(base)?
        else {
            return Err(self.error(
                &base.span,
                "only the name of a repeated value takes a subscript",
            ));
        };
        let mut positions = subscripts
            .iter()
            .map(|ast| self.integer(ast))
            .collect::<Result<Vec<_>, _>>()?;
        let (depth, is_text) = (
            self.model.depth(self.model.vars[var].scope),
            self.model.vars[var].is_text(),
        );
        // For a string, `g[i]` is a row of a grid and `g[i][j]` a character of that row.
        let letter = positions.pop_if(|_| is_text && (subscripts.len() > 1 || depth == 0));
        if positions.len() > depth {
            let name = &self.model.vars[var].name;
            let message = format!("`{name}` has more subscripts here than loops around it");
            return Err(self.error(&base.span, message));
        }
        let mut own = self
            .model
            .subscripted(var, positions.len())
            .iter()
            .zip(&positions);
        let current = own.all(|(&scope, position)| *position == Expr::Index(scope));
        let cell = if current {
            Expr::Var(var)
        } else {
            Expr::At(var, positions)
        };
        Ok(match letter {
            Some(position) => Term::Letter(Expr::Char(Box::new(cell), Box::new(position))),
            None => self.typed(cell),
        })
    }
}
