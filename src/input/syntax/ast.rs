//! The tree of an expression as it is written.

use std::ops::Range;

use crate::input::arithmetic::{Op, Value};
use crate::input::expr::Expr;
use crate::input::ids::ScopeId;

#[derive(Debug, Clone)]
pub struct Ast<'a> {
    pub span: Range<usize>,
    pub form: Form<'a>,
}

#[derive(Debug, Clone)]
pub enum Form<'a> {
    Number(Value, i32),
    Name(&'a str),
    Quoted(&'a str),
    Subscript(Box<Ast<'a>>, Vec<Ast<'a>>),
    /// `Lowered` is a name with subscripts as a statement writes them, such as `A_{i,j}`.
    Lowered(&'a str, Vec<Ast<'a>>),
    Call(Call<'a>),
    /// `Bars` is `|x|`: the magnitude of a number, or the length of a string.
    Bars(Box<Ast<'a>>),
    Fraction(Box<Ast<'a>>, Box<Ast<'a>>),
    Sum(Box<Summation<'a>>),
    Not(Box<Ast<'a>>),
    Bin(Op, Box<Ast<'a>>, Box<Ast<'a>>),
    /// A chain has lists of operands, with a comparison between each list and the next.
    Chain(Vec<Vec<Ast<'a>>>, Vec<&'static str>),
    /// `Where` is a condition and the positions that it is about: `A_i <= 9 (1 <= i <= N)`.
    Where(Box<Ast<'a>>, Box<Ast<'a>>),
    Quantified(Box<Quantifier<'a>>),
    /// `Member` is `q in s`.
    Member(Box<Ast<'a>>, Box<Ast<'a>>),
    /// `Position` replaces a letter such as `i` once its loop is known.
    Position(Expr),
    /// `InStep` is a condition in which one letter runs through both loops of each pair.
    InStep(Box<Ast<'a>>, Vec<[ScopeId; 2]>),
}

#[derive(Debug, Clone)]
pub struct Call<'a> {
    pub name: &'a str,
    pub arguments: Vec<Ast<'a>>,
    pub per: Option<(&'a str, Range<usize>)>,
}

/// A summation is `\sum`, with the first and the last position if they are written.
#[derive(Debug, Clone)]
pub struct Summation<'a> {
    pub has_index: bool,
    pub limits: Option<[Ast<'a>; 2]>,
    pub term: Ast<'a>,
}

/// A quantifier is `all(j < i: condition)` or `any(...)`.
#[derive(Debug, Clone)]
pub struct Quantifier<'a> {
    pub all: bool,
    /// This letter stands for the position of the other row.
    pub letter: &'a str,
    /// The comparison and the index that follow the letter, if any do.
    pub range: Option<(&'static str, Ast<'a>)>,
    pub condition: Ast<'a>,
}

impl<'a> Ast<'a> {
    /// Returns the expressions directly inside this one, from left to right.
    pub fn children(&mut self) -> Vec<&mut Ast<'a>> {
        match &mut self.form {
            Form::Number(..) | Form::Name(_) | Form::Quoted(_) | Form::Position(_) => Vec::new(),
            Form::Subscript(base, list) => std::iter::once(&mut **base).chain(list).collect(),
            Form::Lowered(_, list) => list.iter_mut().collect(),
            Form::Call(call) => call.arguments.iter_mut().collect(),
            Form::Bars(a) | Form::Not(a) | Form::InStep(a, _) => vec![a],
            Form::Fraction(a, b) | Form::Bin(_, a, b) | Form::Where(a, b) | Form::Member(a, b) => {
                vec![a, b]
            }
            Form::Chain(lists, _) => lists.iter_mut().flatten().collect(),
            Form::Sum(sum) => {
                let limits = sum.limits.iter_mut().flatten();
                limits.chain([&mut sum.term]).collect()
            }
            Form::Quantified(quantifier) => {
                let index = quantifier.range.iter_mut().map(|(_, index)| index);
                index.chain([&mut quantifier.condition]).collect()
            }
        }
    }

    pub fn is_constant(&self) -> bool {
        match &self.form {
            Form::Bin(_, a, b) => a.is_constant() && b.is_constant(),
            form => matches!(form, Form::Number(..)),
        }
    }

    /// Joins two expressions by an operator.
    pub fn bin(op: Op, a: Self, b: Self) -> Self {
        Self {
            span: a.span.start.min(b.span.start)..a.span.end.max(b.span.end),
            form: Form::Bin(op, Box::new(a), Box::new(b)),
        }
    }
}
