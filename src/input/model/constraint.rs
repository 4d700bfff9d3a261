//! What the constraints declare: rules, totals, sequences, graphs and string patterns.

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Distinct,
    Sorted,
    Increasing,
    Permutation,
}

/// `Sequence` is a property of the tuples `vars` under each row of `per`.
#[derive(Debug, Clone)]
pub struct Sequence {
    pub property: Property,
    pub vars: Vec<VarId>,
    pub scope: ScopeId,
    pub per: ScopeId,
    pub constraint: usize,
}

/// A graph takes the rows of `scope` as its edges. Each property that it must have holds the index
/// of the constraint that asks for it.
#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Expr,
    pub ends: [VarId; 2],
    pub scope: ScopeId,
    /// `base` holds the label of the first vertex.
    pub base: Value,
    pub constraint: usize,
    pub tree: Option<usize>,
    pub simple: Option<usize>,
    pub connected: Option<usize>,
}

/// `StringPattern` is one `chars` or `matches` constraint.
#[derive(Debug, Clone)]
pub struct StringPattern {
    pub var: VarId,
    pub automaton: Automaton,
    pub constraint: usize,
}
