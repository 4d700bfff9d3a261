//! What a layout declares: the tree of its lines and loops, its variables and its scopes.

use std::ops::Range;

use super::hints::Hints;
use crate::input::arithmetic::Value;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::pattern::Language;

#[derive(Debug, Clone)]
pub enum Node {
    Line(Vec<Node>),
    Literal(Vec<u8>),
    Value(VarId),
    /// A value or index that is already known and stands again.
    Known(Expr),
    Loop(ScopeId, Vec<Node>),
    /// The hidden variable that holds the branch taken, and the branches.
    OneOf(VarId, Vec<Node>),
}

#[derive(Debug, Clone)]
pub struct Var {
    pub name: String,
    /// Where the layout names it.
    pub span: Range<usize>,
    pub scope: ScopeId,
    pub kind: Kind,
    /// Rank in the file; a total ranks just after the last value that it adds up.
    pub order: usize,
    pub branch_mask: Option<BranchMask>,
    /// Holds every value that a valid input can have here.
    pub range: Interval,
    /// Whether it decides how long the input is.
    pub sizing: bool,
    /// What steers it while an input is built.
    pub hints: Hints,
}

impl Var {
    pub fn language(&self) -> Option<&Language> {
        match &self.kind {
            Kind::Text(language) => Some(language),
            _ => None,
        }
    }

    pub fn is_text(&self) -> bool {
        self.language().is_some()
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number(_))
    }

    pub fn places(&self) -> u32 {
        match self.kind {
            Kind::Number(places) | Kind::Total(places) => places,
            _ => 0,
        }
    }

    /// What to call its numeric value.
    pub fn label(&self) -> String {
        if self.is_text() {
            format!("len({})", self.name)
        } else {
            self.name.clone()
        }
    }
}

#[derive(Debug, Clone)]
pub enum Kind {
    /// With this many decimal places.
    Number(u32),
    Text(Box<Language>),
    /// The number of rounds of a `repeat until`, which the file does not state.
    Rounds,
    Choice,
    Total(u32),
}

/// The branches of a `oneof` in which something stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BranchMask {
    pub choice: VarId,
    pub branches: u64,
}

impl BranchMask {
    /// Whether something present at `inner` is always accompanied by something present at `outer`.
    pub fn implies(inner: Option<Self>, outer: Option<Self>) -> bool {
        outer.is_none_or(|o| {
            inner.is_some_and(|i| i.choice == o.choice && i.branches & !o.branches == 0)
        })
    }

    pub fn includes(self, branch: Value) -> bool {
        (0..64).contains(&branch) && self.branches >> branch & 1 == 1
    }
}

#[derive(Debug, Clone)]
pub struct Scope {
    /// The loops from the outermost to this one; empty for the root.
    pub path: Vec<ScopeId>,
    pub parent: ScopeId,
    pub span: Range<usize>,
    pub count: Expr,
    /// An upper bound on `count`.
    pub longest: Value,
    pub end: End,
    pub branch_mask: Option<BranchMask>,
    pub vars: Vec<VarId>,
    pub children: Vec<ScopeId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Count,
    Line(Vec<u8>),
    Eof,
}
