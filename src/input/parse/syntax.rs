//! The grammar of expressions and constraints, before any name is looked up.

use std::ops::Range;

use super::lex::{KEYWORDS, Token, Tokens};
use crate::input::arithmetic::{Op, Value};
use crate::input::error::FormatError;

const MAX_NESTING: usize = 24;
const COMPARISONS: [&str; 6] = ["<=", "<", ">=", ">", "==", "!="];

#[derive(Debug)]
pub struct Ast<'a> {
    pub span: Range<usize>,
    pub form: Form<'a>,
}

#[derive(Debug)]
pub enum Form<'a> {
    Number(Value, i32),
    Name(&'a str),
    Quoted(&'a str),
    Subscript(Box<Ast<'a>>, Vec<Ast<'a>>),
    Call(Call<'a>),
    Not(Box<Ast<'a>>),
    Bin(Op, Box<Ast<'a>>, Box<Ast<'a>>),
    /// A chain has lists of operands, with a comparison between each list and the next.
    Chain(Vec<Vec<Ast<'a>>>, Vec<&'static str>),
}

#[derive(Debug)]
pub struct Call<'a> {
    pub name: &'a str,
    pub arguments: Vec<Ast<'a>>,
    pub per: Option<(&'a str, Range<usize>)>,
}

type Parsed<'a> = Result<Ast<'a>, FormatError>;

pub fn constraint<'a>(tokens: &mut Tokens<'a>) -> Parsed<'a> {
    let ast = Parser {
        tokens,
        nesting: 0,
        in_arguments: false,
    }
    .disjunction()?;
    if tokens.peek() == Token::End {
        Ok(ast)
    } else {
        Err(tokens.expected("an operator or the end"))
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

struct Parser<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    nesting: usize,
    /// Here a comma separates arguments, and so cannot make a list of operands.
    in_arguments: bool,
}

impl<'a> Parser<'_, 'a> {
    fn finish(&self, start: usize, form: Form<'a>) -> Parsed<'a> {
        Ok(Ast {
            span: self.tokens.since(start),
            form,
        })
    }

    fn nested(&mut self, in_arguments: bool, parse: fn(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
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

    fn disjunction(&mut self) -> Parsed<'a> {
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
        let start = self.tokens.span().start;
        let mut lists = vec![self.list()?];
        let mut comparisons = Vec::new();
        while let Some(comparison) = COMPARISONS.into_iter().find(|text| self.tokens.eat(text)) {
            comparisons.push(comparison);
            lists.push(self.list()?);
        }
        if !comparisons.is_empty() {
            return self.finish(start, Form::Chain(lists, comparisons));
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

    fn sum(&mut self) -> Parsed<'a> {
        self.joined(&[("+", Op::Add), ("-", Op::Sub)], |parser| {
            parser.joined(
                &[("*", Op::Mul), ("/", Op::Div), ("%", Op::Mod)],
                Self::power,
            )
        })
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

    fn atom(&mut self) -> Parsed<'a> {
        let span = self.tokens.span();
        let form = match self.tokens.peek() {
            Token::Number(digits, exponent) => {
                self.refuse_grouping(span.clone())?;
                Form::Number(digits, exponent)
            }
            Token::Quoted(text) => Form::Quoted(text),
            Token::Name(name) if self.tokens.peek_second() == Token::Symbol("(") => {
                return self.call(name);
            }
            Token::Name(name) if !KEYWORDS.contains(&name) => Form::Name(name),
            Token::Symbol("(") => {
                self.tokens.advance();
                let inner = self.nested(false, Self::disjunction)?;
                self.tokens.expect(")")?;
                return self.finish(span.start, inner.form);
            }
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

    /// Refuses `100,000`, which would otherwise read as two numbers. Among arguments,
    /// `min(100,200)` is allowed.
    fn refuse_grouping(&self, number: Range<usize>) -> Result<(), FormatError> {
        let source = self.tokens.source;
        let mut end = number.end;
        while let Some(rest) = source[end..].strip_prefix(',') {
            if rest.bytes().take_while(u8::is_ascii_digit).count() != 3 {
                break;
            }
            end += 4;
        }
        if end == number.end || (self.in_arguments && !source[number.end..end].contains(",0")) {
            return Ok(());
        }
        let text = &source[number.start..end];
        let help = format!(
            "write `{}` or `{}`",
            text.replace(',', ""),
            text.replace(',', "_")
        );
        let message = format!("`{text}` has a comma, which separates values here");
        Err(self.tokens.error(number.start..end, message).help(help))
    }

    fn call(&mut self, name: &'a str) -> Parsed<'a> {
        let start = self.tokens.span().start;
        self.tokens.advance();
        self.tokens.advance();
        let mut arguments = vec![self.nested(true, Self::disjunction)?];
        while self.tokens.eat(",") {
            arguments.push(self.nested(true, Self::disjunction)?);
        }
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

pub const COMMA_HELP: &str = "a comma lists names that share bounds; join conditions with `and`";
