//! What the solver works out about each variable, so that the generator can choose its values.

use crate::input::arithmetic::Value;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};

#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// Limits that stay the same throughout the variable's loop.
    pub invariant: Vec<Limit>,
    pub varying: Vec<Limit>,
    /// Rules that are not plain limits.
    pub rule_uses: Vec<RuleUse>,
    /// The totals that it adds to.
    pub totals: Vec<usize>,
    pub arrangement: Option<usize>,
    /// The graph, and which end of an edge it is.
    pub edge: Option<(usize, usize)>,
}

impl Hints {
    pub fn limits(&self) -> impl Iterator<Item = &Limit> {
        self.invariant.iter().chain(&self.varying)
    }

    /// Whether one interval, fixed for the whole loop, says all there is to say.
    pub fn is_invariant(&self) -> bool {
        self.varying.is_empty() && self.rule_uses.is_empty() && self.totals.is_empty()
    }

    /// Whether each value can be drawn from that interval without regard to the others.
    pub fn is_free(&self) -> bool {
        self.is_invariant() && self.arrangement.is_none() && self.edge.is_none()
    }
}

/// How the tuples `vars` are laid out under each row of `per`. It merges the sequence words about them.
#[derive(Debug, Clone)]
pub struct Arrangement {
    pub vars: Vec<VarId>,
    pub scope: ScopeId,
    pub per: ScopeId,
    pub distinct: bool,
    /// 1 for ascending, -1 for descending.
    pub direction: Option<Value>,
    pub origin: FormatPart,
}

/// `var <= expr` or `var >= expr`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limit {
    pub upper: bool,
    pub expr: Expr,
    pub origin: FormatPart,
}

/// A rule, seen from one mention of a variable, with that mention's subscripts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleUse {
    pub rule: usize,
    pub subscripts: Vec<Expr>,
}
