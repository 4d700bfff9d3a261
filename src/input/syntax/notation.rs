//! The forms that come from mathematics: bars, fractions, sums, lowered subscripts, membership and
//! quantifiers.

use super::ast::{Ast, Form, Quantifier, Summation};
use super::lex::Token;
use super::parser::{COMPARISONS, Parsed, Parser};
use crate::input::arithmetic::Op;
use crate::input::error::FormatError;

impl<'a> Parser<'_, 'a> {
    /// Parses what stands between the next token and `closing`.
    pub(super) fn enclosed(&mut self, closing: &str) -> Parsed<'a> {
        let start = self.tokens.span().start;
        self.tokens.advance();
        let inner = self.nested(false, Self::qualified)?;
        self.tokens.expect(closing)?;
        self.finish(start, inner.form)
    }

    pub(super) fn bars(&mut self) -> Parsed<'a> {
        let start = self.tokens.span().start;
        self.tokens.advance();
        let inner = self.nested(false, Self::sum)?;
        self.tokens.expect("|")?;
        self.finish(start, Form::Bars(Box::new(inner)))
    }

    pub(super) fn floor(&mut self) -> Parsed<'a> {
        let inner = self.enclosed("⌋")?;
        let one = Ast {
            span: inner.span.clone(),
            form: Form::Number(1, 0),
        };
        Ok(Ast::bin(Op::Div, inner, one))
    }

    pub(super) fn fraction(&mut self) -> Parsed<'a> {
        let start = self.tokens.span().start;
        self.tokens.advance();
        let mut half = || match self.tokens.peek() {
            Token::Symbol("{") => self.enclosed("}").map(Box::new),
            _ => Err(self.tokens.expected("`{`").help("write `\\frac{a}{b}`")),
        };
        let form = Form::Fraction(half()?, half()?);
        self.finish(start, form)
    }

    /// Parses `\sum a_i`, `\sum_i a_i` or `\sum_{i=1}^{n} a_i`.
    pub(super) fn summation(&mut self) -> Parsed<'a> {
        let start = self.tokens.span().start;
        self.tokens.advance();
        let has_index = matches!(self.tokens.peek(), Token::Name(name) if name.starts_with('_'));
        let mut limits = None;
        if self.tokens.eat("_") {
            limits = self
                .limits_of_sum()
                .map_err(|error| error.help("write `\\sum_{i=1}^{n} a_i`, or `sum(a per n)`"))?;
        } else if has_index {
            self.tokens.advance();
        }
        let term = self.nested(self.in_arguments, Self::product)?;
        let summation = Summation {
            has_index,
            limits,
            term,
        };
        self.finish(start, Form::Sum(Box::new(summation)))
    }

    fn limits_of_sum(&mut self) -> Result<Option<[Ast<'a>; 2]>, FormatError> {
        self.tokens.expect("{")?;
        self.tokens.name()?;
        if self.tokens.eat("}") {
            return Ok(None);
        }
        self.tokens.expect("==")?;
        let first = self.nested(false, Self::sum)?;
        self.tokens.expect("}")?;
        self.tokens.expect("^")?;
        Ok(Some([first, self.nested(false, Self::atom)?]))
    }

    /// Parses a name that is followed by `_`.
    pub(super) fn lowered(&mut self, name: &'a str) -> Parsed<'a> {
        let start = self.tokens.span().start;
        self.tokens.advance();
        self.tokens.advance();
        let subscripts = if self.tokens.eat("{") {
            let list = self.separated(Self::sum)?;
            self.tokens.expect("}")?;
            list
        } else {
            vec![self.nested(true, Self::atom)?]
        };
        self.finish(start, Form::Lowered(name, subscripts))
    }

    /// Parses what follows `in`: the name of an array, a set `{1, 2}` or a range `[1, n]`.
    pub(super) fn membership(&mut self, items: Vec<Ast<'a>>) -> Parsed<'a> {
        let start = items[0].span.start;
        let is_negated = self.tokens.eat("not");
        self.tokens.expect("in")?;
        let is_set = self.tokens.eat("{");
        let options = if is_set || self.tokens.eat("[") {
            let options = self.separated(Self::sum)?;
            if !is_set && options.len() != 2 {
                let error = self
                    .tokens
                    .error(self.tokens.since(start), "a range has two ends");
                return Err(error.help("write a set as `x in {1, 2, 3}`"));
            }
            self.tokens.expect(if is_set { "}" } else { "]" })?;
            options
        } else {
            vec![self.nested(true, Self::atom)?]
        };
        let span = self.tokens.since(start);
        let ast = |form| Ast {
            span: span.clone(),
            form,
        };
        let chain = |operands: &[&Ast<'a>], comparison| {
            let lists = operands.iter().map(|&ast| vec![ast.clone()]).collect();
            ast(Form::Chain(lists, vec![comparison; operands.len() - 1]))
        };
        let test = |item: &Ast<'a>| match (is_set, &options[..]) {
            (false, [array]) => ast(Form::Member(item.clone().into(), array.clone().into())),
            (false, [low, high]) => chain(&[low, item, high], "<="),
            _ => joined(
                Op::Or,
                options.iter().map(|o| chain(&[item, o], "==")).collect(),
            ),
        };
        let tests = items.iter().map(test).map(|test| match is_negated {
            true => ast(Form::Not(Box::new(test))),
            false => test,
        });
        Ok(joined(Op::And, tests.collect()))
    }

    pub(super) fn quantifier(&mut self, all: bool) -> Parsed<'a> {
        let start = self.tokens.span().start;
        self.tokens.advance();
        self.tokens.advance();
        let help = |error: FormatError| {
            error.help("write `all(j < i: a[j] != a[i])`, `any(j != i: ...)` or `any(j: ...)`")
        };
        let (letter, _) = self.tokens.name().map_err(help)?;
        let mut range = None;
        let mut comparisons = COMPARISONS.into_iter().filter(|&text| text != "==");
        if let Some(comparison) = comparisons.find(|text| self.tokens.eat(text)) {
            let (index, span) = self.tokens.name().map_err(help)?;
            let form = Form::Name(index);
            range = Some((comparison, Ast { span, form }));
        }
        self.tokens.expect(":").map_err(help)?;
        let condition = self.nested(false, Self::disjunction)?;
        self.tokens.expect(")")?;
        let quantifier = Quantifier {
            all,
            letter,
            range,
            condition,
        };
        self.finish(start, Form::Quantified(Box::new(quantifier)))
    }
}

/// Joins one or more parts into a balanced tree, so that a long list stays shallow.
fn joined(op: Op, mut parts: Vec<Ast>) -> Ast {
    if parts.len() == 1 {
        return parts.swap_remove(0);
    }
    let second = parts.split_off(parts.len() / 2);
    Ast::bin(op, joined(op, parts), joined(op, second))
}
