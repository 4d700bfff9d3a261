//! What the constraints declare: rules, totals, uses of words and string patterns.

use super::layout::BranchMask;
use super::relation::Relation;
use crate::input::arithmetic::Value;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::pattern::Automaton;

/// `Rule` is a condition that holds in every row of `scope`.
#[derive(Debug, Clone)]
pub struct Rule {
    pub expr: Expr,
    pub scope: ScopeId,
    pub origin: FormatPart,
    /// Derived rules follow from the others. They guide generation and are never checked.
    pub derived: bool,
    /// Bit k is set if the rule mentions variable k.
    pub mentions: u128,
    pub size: usize,
}

impl Rule {
    pub fn new(expr: Expr, scope: ScopeId, origin: FormatPart, derived: bool) -> Self {
        let mentions = expr.vars().iter().fold(0, |bits, var| bits | 1 << var);
        Self {
            size: expr.size(),
            expr,
            scope,
            origin,
            derived,
            mentions,
        }
    }

    /// Tells whether the rule mentions `var`, with or without subscripts.
    pub fn involves(&self, var: VarId) -> bool {
        self.mentions >> var & 1 == 1
    }

    pub fn vars(&self) -> impl Iterator<Item = VarId> + use<> {
        let rest = |bits: u128| (bits != 0).then_some(bits);
        std::iter::successors(rest(self.mentions), move |bits| rest(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as VarId)
    }
}

/// `var`, in each row of its own scope, is the sum of `term` over the rows of `scope` below it.
#[derive(Debug, Clone)]
pub struct Total {
    pub var: VarId,
    pub term: Expr,
    pub scope: ScopeId,
    pub constraint: usize,
    /// A hidden total counts the rows of an inner loop. This indexes the total that those rows use
    /// up.
    pub consumes: Option<usize>,
}

/// A statement is one use of a word, such as `distinct(x, y)`. The word's file in `words` says what
/// it means.
#[derive(Debug, Clone)]
pub struct Statement {
    pub word: &'static str,
    pub constraint: usize,
    /// These are the values that the word is about, in the order of its arguments.
    pub vars: Vec<VarId>,
    /// The word is about the rows of this scope.
    pub scope: ScopeId,
    /// The word starts afresh in each row of this scope.
    pub per: ScopeId,
    /// This argument counts something that no loop does, as the number of vertices does.
    pub size: Option<Expr>,
    /// The arguments name these branches of a `oneof`.
    pub branches: Option<BranchMask>,
    pub detail: Detail,
}

/// A detail is what the arguments of a word say beyond its names.
#[derive(Debug, Clone)]
pub enum Detail {
    None,
    /// Each opening bracket is followed by its closing one.
    Brackets(Vec<u8>),
    /// This is added to the last name, as in `disjoint(l, r - 1)`.
    Shift(Value),
    Relation(Box<Relation>),
}

impl Statement {
    pub fn relation(&self) -> Option<&Relation> {
        match &self.detail {
            Detail::Relation(relation) => Some(relation),
            _ => None,
        }
    }

    pub fn origin(&self) -> FormatPart {
        FormatPart::Constraint(self.constraint)
    }
}

/// `StringPattern` is one `chars` or `matches` constraint.
#[derive(Debug, Clone)]
pub struct StringPattern {
    pub var: VarId,
    pub automaton: Automaton,
    pub constraint: usize,
}
