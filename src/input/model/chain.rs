//! What the solver works out about rules that tie each row of a loop to its neighbours.

use crate::input::arithmetic::Value;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};

/// A chain holds the numbers of one loop that rules such as `r[i-1] < l[i]` tie across its rows.
#[derive(Debug, Clone)]
pub struct Chain {
    pub scope: ScopeId,
    pub vars: Vec<VarId>,
    /// These are ordered from the last variable of a row to the first.
    pub links: Vec<Link>,
    /// Under a rule such as `x[i] == x[i-1] or y[i] == y[i-1]`, a value may have to repeat.
    pub has_repeats: bool,
    pub trends: Vec<Trend>,
}

/// A link is a rule that ties a cell of `var` to a later cell. The cell lies `offset` rows from the
/// row in which the rule is checked.
#[derive(Debug, Clone)]
pub struct Link {
    pub var: VarId,
    pub offset: Value,
    pub rule: Expr,
    pub origin: FormatPart,
}

/// A trend says that each value of `var` uses up part of a range that the later rows need too.
#[derive(Debug, Clone)]
pub struct Trend {
    pub var: VarId,
    /// The leader is the variable that moves through that range. It is `var` itself, unless `var`
    /// is a distance, as `d` is in `s[i-1] + d[i-1] <= s[i]`.
    pub leader: VarId,
    /// The direction is 1 if the leader rises and -1 if it falls.
    pub direction: Value,
    /// This many values of each row may move the leader on.
    pub steps: Value,
    /// If the trend runs down the columns of a matrix, this is the least step between two lines.
    pub column_gap: Option<Value>,
    /// This is set if the range ends at another value of the row, which moves the other way.
    pub meets_another: bool,
}
