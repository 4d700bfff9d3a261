//! Resolved expressions. Everything is an integer here: decimals are scaled, a string stands for
//! its length, and a condition is 0 or 1.

use super::arithmetic::{Op, Value};
use super::ids::{ScopeId, VarId};
use super::pattern::Alphabet;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expr {
    Const(Value),
    /// `Var` is the value in the current row of its scope.
    Var(VarId),
    /// `Index` is the position of the current row within its loop, from 1.
    Index(ScopeId),
    /// `Other` is the position of the row that `all`, `any` or `in` is looking at.
    Other,
    /// `At` is the value at these positions of the innermost loops that hold it.
    At(VarId, Vec<Expr>),
    /// `Char` is the code of a string's character at a position.
    Char(Box<Expr>, Box<Expr>),
    /// `Letters` counts the characters of a string that lie in an alphabet.
    Letters(Box<Expr>, Alphabet),
    /// A quoted word occurs only as an operand of `Same`.
    Word(Vec<u8>),
    /// `Same` tells whether two strings are equal (`true`) or differ (`false`).
    Same(bool, Box<Expr>, Box<Expr>),
    Abs(Box<Expr>),
    /// `Prime` tells whether a number is prime.
    Prime(Box<Expr>),
    Bin(Op, Box<Expr>, Box<Expr>),
}

impl Expr {
    /// Builds `a op b`, folding constants.
    pub fn bin(op: Op, a: Expr, b: Expr) -> Expr {
        match (op, &a, &b) {
            (_, &Expr::Const(x), &Expr::Const(y)) => {
                if let Some(value) = op.apply(x, y) {
                    return Expr::Const(value);
                }
            }
            (Op::Add | Op::Sub | Op::Or, _, Expr::Const(0)) => return a,
            (Op::Mul | Op::Div | Op::And, _, Expr::Const(1)) => return a,
            (Op::Add | Op::Or, Expr::Const(0), _) | (Op::Mul | Op::And, Expr::Const(1), _) => {
                return b;
            }
            _ => {}
        }
        Expr::Bin(op, Box::new(a), Box::new(b))
    }

    pub fn plus(self, step: Value) -> Expr {
        Expr::bin(Op::Add, self, Expr::Const(step))
    }

    pub fn times(self, factor: Value) -> Expr {
        Expr::bin(Op::Mul, self, Expr::Const(factor))
    }

    pub fn at_most(self, other: Expr) -> Expr {
        Expr::bin(Op::Le, self, other)
    }

    pub fn or(self, other: Expr) -> Expr {
        Expr::bin(Op::Or, self, other)
    }

    /// Returns the opposite of a condition.
    pub fn negated(self) -> Expr {
        match self {
            Expr::Bin(Op::Le, a, b) => b.plus(1).at_most(*a),
            Expr::Bin(Op::Eq, a, b) => Expr::Bin(Op::Ne, a, b),
            Expr::Bin(Op::Ne, a, b) => Expr::Bin(Op::Eq, a, b),
            Expr::Bin(Op::And, a, b) => a.negated().or(b.negated()),
            Expr::Bin(Op::Or, a, b) => Expr::bin(Op::And, a.negated(), b.negated()),
            Expr::Same(equal, a, b) => Expr::Same(!equal, a, b),
            other => Expr::bin(Op::Eq, other, Expr::Const(0)),
        }
    }

    /// Calls `visit` on this expression and on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Expr::Const(_) | Expr::Var(_) | Expr::Index(_) | Expr::Other | Expr::Word(_) => {}
            Expr::At(_, subscripts) => subscripts.iter().for_each(|e| e.walk(visit)),
            Expr::Letters(a, _) | Expr::Abs(a) | Expr::Prime(a) => a.walk(visit),
            Expr::Char(a, b) | Expr::Same(_, a, b) | Expr::Bin(_, a, b) => {
                a.walk(visit);
                b.walk(visit);
            }
        }
    }

    /// Returns a copy in which each outermost part that `change` knows is replaced.
    pub fn replaced(&self, change: &impl Fn(&Expr) -> Option<Expr>) -> Expr {
        let inner = |e: &Expr| Box::new(e.replaced(change));
        change(self).unwrap_or_else(|| match self {
            Expr::At(var, subscripts) => Expr::At(
                *var,
                subscripts.iter().map(|e| e.replaced(change)).collect(),
            ),
            Expr::Char(a, b) => Expr::Char(inner(a), inner(b)),
            Expr::Letters(a, alphabet) => Expr::Letters(inner(a), *alphabet),
            Expr::Same(equal, a, b) => Expr::Same(*equal, inner(a), inner(b)),
            Expr::Abs(a) => Expr::Abs(inner(a)),
            Expr::Prime(a) => Expr::Prime(inner(a)),
            Expr::Bin(op, a, b) => Expr::bin(*op, a.replaced(change), b.replaced(change)),
            leaf => leaf.clone(),
        })
    }

    /// Returns the operands that a run of `op` joins, from left to right.
    pub fn operands_of(&self, op: Op) -> Vec<&Expr> {
        match self {
            Expr::Bin(own, a, b) if *own == op => [a.operands_of(op), b.operands_of(op)].concat(),
            _ => vec![self],
        }
    }

    pub fn any(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |e| found |= test(e));
        found
    }

    pub fn mentions(&self, var: VarId) -> bool {
        self.any(|e| matches!(e, Expr::Var(v) | Expr::At(v, _) if *v == var))
    }

    /// Tells whether the result hangs on where a row stands, rather than on its values alone.
    pub fn is_positional(&self) -> bool {
        self.any(|e| matches!(e, Expr::Index(_) | Expr::At(..)))
    }

    /// Returns the variables mentioned, each once, in order of appearance.
    pub fn vars(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        self.walk(&mut |e| match e {
            Expr::Var(v) | Expr::At(v, _) if !vars.contains(v) => vars.push(*v),
            _ => {}
        });
        vars
    }

    pub fn size(&self) -> usize {
        let mut nodes = 0;
        self.walk(&mut |_| nodes += 1);
        nodes
    }

    /// Returns the loop and the step of a subscript such as `j` or `j - 1`.
    pub fn as_offset_index(&self) -> Option<(ScopeId, Value)> {
        match self {
            Expr::Index(scope) => Some((*scope, 0)),
            Expr::Bin(op @ (Op::Add | Op::Sub), a, b) => match (&**a, &**b) {
                (&Expr::Index(scope), &Expr::Const(step)) => Some((scope, op.apply(0, step)?)),
                _ => None,
            },
            _ => None,
        }
    }
}
