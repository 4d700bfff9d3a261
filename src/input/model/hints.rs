//! What the solver works out about each variable, so that the generator can choose its values.

use crate::input::arithmetic::Value;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};

/// Hints are the rules about one variable, sorted by how the generator can use them.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// These limits stay the same throughout the variable's loop, so they are evaluated once.
    pub invariant: Vec<Limit>,
    pub varying: Vec<Limit>,
    /// These rules cannot be solved for the variable, so each candidate value is tested against
    /// them.
    pub rule_uses: Vec<RuleUse>,
    /// These index the totals that the variable adds to.
    pub totals: Vec<usize>,
    pub arrangement: Option<usize>,
    /// This indexes the statement whose word chooses the values.
    pub built_by: Option<usize>,
}

impl Hints {
    pub fn limits(&self) -> impl Iterator<Item = &Limit> {
        self.invariant.iter().chain(&self.varying)
    }

    /// Tells whether a single interval, fixed for the whole loop, is all that the rules ask of the
    /// variable.
    pub fn is_invariant(&self) -> bool {
        self.varying.is_empty() && self.rule_uses.is_empty() && self.totals.is_empty()
    }

    /// Tells whether each value can be drawn from a fixed interval, without regard to the other
    /// values.
    pub fn is_free(&self) -> bool {
        self.is_invariant() && self.arrangement.is_none() && self.built_by.is_none()
    }
}

/// An arrangement says whether the tuples `vars` under each row of `per` are distinct or ordered.
/// It merges all the sequence words about them.
#[derive(Debug, Clone)]
pub struct Arrangement {
    pub vars: Vec<VarId>,
    pub scope: ScopeId,
    pub per: ScopeId,
    pub distinct: bool,
    /// The direction is 1 for ascending order and -1 for descending order.
    pub direction: Option<Value>,
    pub origin: FormatPart,
}

/// A limit says `var <= expr` if it is `upper`, and otherwise `var >= expr`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limit {
    pub upper: bool,
    pub expr: Expr,
    pub origin: FormatPart,
}

/// A rule use is one mention of a variable in a rule, with the subscripts of that mention.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleUse {
    pub rule: usize,
    pub subscripts: Vec<Expr>,
}
