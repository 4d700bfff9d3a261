//! Parses conditions and arithmetic, from the loosest operator to the tightest.

use super::ast::{Ast, Call, Form};
use super::chain::{COMMA_HELP, chains};
use super::lex::{KEYWORDS, Token, Tokens};
use super::spelling::FRACTION;
use crate::input::arithmetic::Op;
use crate::input::error::{FormatError, FormatPart};

const MAX_NESTING: usize = 24;
pub(super) const COMPARISONS: [&str; 6] = ["<=", "<", ">=", ">", "==", "!="];

pub(super) type Parsed<'a> = Result<Ast<'a>, FormatError>;

pub fn constraint<'a>(tokens: &mut Tokens<'a>) -> Parsed<'a> {
    let ast = Parser {
        tokens,
        nesting: 0,
        in_arguments: false,
    }
    .qualified()?;
    let error = tokens.expected("an operator or the end");
    match tokens.peek() {
        Token::End => Ok(ast),
        Token::Name(_) => Err(error.help(
            "a constraint is a formula, not a sentence; a name is an integer unless `chars`, `matches` or `decimals` says otherwise",
        )),
        Token::Symbol("|") => Err(error.help("write `or` for a choice, and `b % a == 0` for a divisor")),
        _ => Err(error),
    }
}

pub fn arithmetic<'a>(tokens: &mut Tokens<'a>) -> Parsed<'a> {
    Parser {
        tokens,
        nesting: 0,
        in_arguments: false,
    }
    .sum()
}

pub(super) struct Parser<'t, 'a> {
    pub(super) tokens: &'t mut Tokens<'a>,
    nesting: usize,
    /// Here a comma separates arguments, and so cannot make a list of operands.
    pub(super) in_arguments: bool,
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn finish(&self, start: usize, form: Form<'a>) -> Parsed<'a> {
        Ok(Ast {
            span: self.tokens.since(start),
            form,
        })
    }

    pub(super) fn nested(
        &mut self,
        in_arguments: bool,
        parse: fn(&mut Self) -> Parsed<'a>,
    ) -> Parsed<'a> {
        if self.nesting == MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} deep");
            return Err(self.tokens.error(self.tokens.span(), message));
        }
        let outer = std::mem::replace(&mut self.in_arguments, in_arguments);
        self.nesting += 1;
        let ast = parse(self);
        self.nesting -= 1;
        self.in_arguments = outer;
        ast
    }

    fn joined(
        &mut self,
        operators: &[(&str, Op)],
        operand: fn(&mut Self) -> Parsed<'a>,
    ) -> Parsed<'a> {
        const MOST: usize = 64;
        let start = self.tokens.span().start;
        let mut left = operand(self)?;
        for _ in 0..MOST {
            let Some(&(_, op)) = operators.iter().find(|(text, _)| self.tokens.eat(text)) else {
                return Ok(left);
            };
            let right = operand(self)?;
            left = self.finish(start, Form::Bin(op, Box::new(left), Box::new(right)))?;
        }
        Err(self
            .tokens
            .error(left.span, format!("this joins more than {MOST} operands")))
    }

    /// Parses conditions that `;` joins, each of which may end in a range such as `(1 <= i <= N)`.
    pub(super) fn qualified(&mut self) -> Parsed<'a> {
        self.joined(&[(";", Op::And), (",", Op::And)], |parser| {
            let start = parser.tokens.span().start;
            let condition = parser.disjunction()?;
            if !parser.tokens.opens_comparison() {
                return Ok(condition);
            }
            let range = parser.enclosed(")")?;
            match condition.form {
                // A statement introduces a value as `N (1 <= N <= 9)`.
                Form::Name(_) | Form::Lowered(..) => Ok(range),
                _ => parser.finish(start, Form::Where(Box::new(condition), Box::new(range))),
            }
        })
    }

    /// Parses one or more items with commas between them.
    pub(super) fn separated(
        &mut self,
        item: fn(&mut Self) -> Parsed<'a>,
    ) -> Result<Vec<Ast<'a>>, FormatError> {
        let mut items = vec![self.nested(true, item)?];
        while self.tokens.eat(",") {
            items.push(self.nested(true, item)?);
        }
        Ok(items)
    }

    pub(super) fn disjunction(&mut self) -> Parsed<'a> {
        self.joined(&[("or", Op::Or)], |parser| {
            parser.joined(&[("and", Op::And)], Self::negation)
        })
    }

    fn negation(&mut self) -> Parsed<'a> {
        let start = self.tokens.span().start;
        if !self.tokens.eat("not") {
            return self.chain();
        }
        let inner = self.nested(self.in_arguments, Self::negation)?;
        self.finish(start, Form::Not(Box::new(inner)))
    }

    fn chain(&mut self) -> Parsed<'a> {
        let first = self.list()?;
        if let (Token::Name("in"), _) | (Token::Name("not"), Token::Name("in")) =
            (self.tokens.peek(), self.tokens.peek_second())
        {
            return self.membership(first);
        }
        let mut lists = vec![first];
        let mut comparisons = Vec::new();
        while let Some(comparison) = COMPARISONS.into_iter().find(|text| self.tokens.eat(text)) {
            comparisons.push(comparison);
            lists.push(self.list()?);
        }
        if !comparisons.is_empty() {
            return Ok(chains(self.tokens.source, lists, comparisons));
        }
        match <[Ast; 1]>::try_from(lists.swap_remove(0)) {
            Ok([only]) => Ok(only),
            Err(_) => Err(self
                .tokens
                .expected("a comparison after this list")
                .help(COMMA_HELP)),
        }
    }

    fn list(&mut self) -> Result<Vec<Ast<'a>>, FormatError> {
        let mut list = vec![self.sum()?];
        while !self.in_arguments && self.tokens.eat(",") {
            list.push(self.sum()?);
        }
        Ok(list)
    }

    pub(super) fn sum(&mut self) -> Parsed<'a> {
        self.joined(&[("+", Op::Add), ("-", Op::Sub)], Self::product)
    }

    pub(super) fn product(&mut self) -> Parsed<'a> {
        let operators = [("*", Op::Mul), ("/", Op::Div), ("%", Op::Mod)];
        self.joined(&operators, Self::side_by_side)
    }

    /// Parses a product that is written without a sign, such as `2N` or `N(N-1)`.
    fn side_by_side(&mut self) -> Parsed<'a> {
        let is_divisor = matches!(self.tokens.previous(), Token::Symbol("/" | "%"));
        let first = self.power()?;
        let follows_value = matches!(
            self.tokens.previous(),
            Token::Number(..) | Token::Symbol(")" | "}")
        );
        let is_factor = match self.tokens.peek() {
            Token::Symbol("(") => !self.tokens.opens_comparison(),
            Token::Name(name) => follows_value && is_symbolic(name),
            _ => false,
        };
        if !is_factor || self.tokens.origin == FormatPart::Layout {
            return Ok(first);
        }
        if is_divisor {
            let error = self.tokens.error(
                self.tokens.span(),
                "this may or may not belong to the divisor",
            );
            return Err(error.help("write `a / (2*n)` or `a / 2 * n`"));
        }
        let rest = self.nested(self.in_arguments, Self::side_by_side)?;
        Ok(Ast::bin(Op::Mul, first, rest))
    }

    fn power(&mut self) -> Parsed<'a> {
        let span = self.tokens.span();
        let (op, left) = if self.tokens.eat("-") {
            (
                Op::Sub,
                Ast {
                    span: span.clone(),
                    form: Form::Number(0, 0),
                },
            )
        } else {
            let base = self.subscripted()?;
            if !self.tokens.eat("^") {
                return Ok(base);
            }
            (Op::Pow, base)
        };
        let right = self.nested(self.in_arguments, Self::power)?;
        self.finish(span.start, Form::Bin(op, Box::new(left), Box::new(right)))
    }

    fn subscripted(&mut self) -> Parsed<'a> {
        let base = self.atom()?;
        let mut subscripts = Vec::new();
        while self.tokens.eat("[") {
            subscripts.push(self.nested(false, Self::sum)?);
            self.tokens.expect("]")?;
        }
        if subscripts.is_empty() {
            return Ok(base);
        }
        self.finish(base.span.start, Form::Subscript(Box::new(base), subscripts))
    }

    pub(super) fn atom(&mut self) -> Parsed<'a> {
        let span = self.tokens.span();
        let form = match self.tokens.peek() {
            Token::Number(digits, exponent) => Form::Number(digits, exponent),
            Token::Quoted(text) => Form::Quoted(text),
            Token::Name(name) if self.tokens.peek_second() == Token::Name("_") => {
                return self.lowered(name);
            }
            Token::Name(name)
                if self.tokens.peek_second() == Token::Symbol("(") && !is_symbolic(name) =>
            {
                return match name {
                    "all" | "any" => self.quantifier(name == "all"),
                    _ => self.call(name),
                };
            }
            Token::Name(name) if !KEYWORDS.contains(&name) => Form::Name(name),
            Token::Symbol("(") => return self.enclosed(")"),
            Token::Symbol("{") if self.tokens.origin != FormatPart::Layout => {
                return self.enclosed("}");
            }
            Token::Symbol("|") => return self.bars(),
            Token::Symbol("⌊") => return self.floor(),
            Token::Symbol("∑") => return self.summation(),
            Token::Symbol(FRACTION) => return self.fraction(),
            Token::Symbol("*") => {
                return Err(self
                    .tokens
                    .expected("a number or a name")
                    .help("write a power as `10^9`"));
            }
            _ => return Err(self.tokens.expected("a number or a name")),
        };
        self.tokens.advance();
        Ok(Ast { span, form })
    }

    fn call(&mut self, name: &'a str) -> Parsed<'a> {
        let start = self.tokens.span().start;
        self.tokens.advance();
        self.tokens.advance();
        let arguments = self.separated(Self::disjunction)?;
        let per = if self.tokens.eat("per") {
            Some(self.tokens.name()?)
        } else {
            None
        };
        self.tokens.expect(")")?;
        self.finish(
            start,
            Form::Call(Call {
                name,
                arguments,
                per,
            }),
        )
    }
}

/// Tells whether a name is one letter, with or without a subscript. No function has such a name.
fn is_symbolic(name: &str) -> bool {
    name.split('_').next().is_some_and(|base| base.len() == 1)
}
