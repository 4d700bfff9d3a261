//! A rule that holds each row against the rows of a loop: `all`, `any` and `in`.

use crate::input::arithmetic::Value;
use crate::input::expr::Expr;
use crate::input::ids::ScopeId;

/// A relation says that each row has a match among the rows of `searched`, or that none has.
/// `all(j < i: c)` says that no earlier row makes `c` false.
#[derive(Debug, Clone)]
pub struct Relation {
    pub needs_match: bool,
    pub searched: ScopeId,
    pub among: Among,
    /// `Expr::Other` in the condition is a position in `searched`.
    pub condition: Expr,
    /// A match is a row at which the condition has this truth value.
    pub wanted: bool,
    /// The relation applies only to rows in which this is false.
    pub unless: Expr,
}

impl Relation {
    /// Returns the condition that is true of a match.
    pub fn matching(&self) -> Expr {
        match self.wanted {
            true => self.condition.clone(),
            false => self.condition.clone().negated(),
        }
    }
}

/// `Among` says which rows are searched, by where they stand: before the row, at it, or after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Among {
    pub earlier: bool,
    pub itself: bool,
    pub later: bool,
}

impl Among {
    pub const EVERY: Self = Self::written("<=>");
    pub const EARLIER: Self = Self::written("<");
    pub const OTHERS: Self = Self::written("!=");

    /// Reads the comparison in `j < i`.
    pub const fn written(comparison: &str) -> Self {
        let (earlier, itself, later) = match comparison.as_bytes() {
            b"<" => (true, false, false),
            b"<=" => (true, true, false),
            b">" => (false, false, true),
            b">=" => (false, true, true),
            b"!=" => (true, false, true),
            _ => (true, true, true),
        };
        Self {
            earlier,
            itself,
            later,
        }
    }

    pub fn includes(self, other: Value, own: Value) -> bool {
        (self.earlier && other < own)
            || (self.itself && other == own)
            || (self.later && other > own)
    }
}
