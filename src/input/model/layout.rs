//! What a layout declares: the tree of its lines and loops, its variables and its scopes.

use std::ops::Range;

use super::hints::Hints;
use crate::input::arithmetic::Value;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::pattern::Language;

/// A node is one element of the layout. Reading, writing and generating all walk this tree.
#[derive(Debug, Clone)]
pub enum Node {
    Line(Vec<Node>),
    Literal(Vec<u8>),
    Value(VarId),
    /// The file repeats a value or an index that is already known.
    Known(Expr),
    Loop(ScopeId, Vec<Node>),
    /// A `oneof` has a hidden variable that records the branch taken, and a line for each branch.
    OneOf(VarId, Vec<Node>),
}

/// A variable is a name in the layout, or a hidden value such as a total. It has a cell in every
/// row of its scope.
#[derive(Debug, Clone)]
pub struct Var {
    pub name: String,
    /// These bytes of the layout name the variable.
    pub span: Range<usize>,
    pub scope: ScopeId,
    pub kind: VarKind,
    /// Variables become known in this order. A total ranks just after the last value that it adds
    /// up.
    pub order: usize,
    pub branch_mask: Option<BranchMask>,
    /// Every value that a valid input can have here lies in this range.
    pub range: Interval,
    /// A sizing variable, such as `n` in `a[n]`, decides how long the input is.
    pub sizing: bool,
    /// The generator follows these hints when it chooses a value.
    pub hints: Hints,
}

impl Var {
    pub fn language(&self) -> Option<&Language> {
        match &self.kind {
            VarKind::Text(language) => Some(language),
            _ => None,
        }
    }

    pub fn is_text(&self) -> bool {
        self.language().is_some()
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, VarKind::Number(_))
    }

    pub fn places(&self) -> u32 {
        match self.kind {
            VarKind::Number(places) | VarKind::Total(places) => places,
            _ => 0,
        }
    }

    /// Names the variable's numeric value, which for a string is its length.
    pub fn label(&self) -> String {
        if self.is_text() {
            format!("len({})", self.name)
        } else {
            self.name.clone()
        }
    }
}

#[derive(Debug, Clone)]
pub enum VarKind {
    /// A number has this many decimal places, and none if it is an integer.
    Number(u32),
    Text(Box<Language>),
    /// `Rounds` is the number of rounds of a `repeat until`, which the file does not state.
    Rounds,
    Choice,
    Total(u32),
}

/// A branch mask has a bit for each branch of a `oneof` in which a value or an array stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BranchMask {
    pub choice: VarId,
    pub branches: u64,
}

impl BranchMask {
    /// Tells whether something present at `inner` is always accompanied by something present at
    /// `outer`.
    pub fn implies(inner: Option<Self>, outer: Option<Self>) -> bool {
        outer.is_none_or(|o| {
            inner.is_some_and(|i| i.choice == o.choice && i.branches & !o.branches == 0)
        })
    }

    pub fn includes(self, branch: Value) -> bool {
        (0..64).contains(&branch) && self.branches >> branch & 1 == 1
    }
}

/// A scope is the whole file, an array or a `repeat`. It has a row for each round.
#[derive(Debug, Clone)]
pub struct Scope {
    /// The path lists the loops from the outermost to this one. It is empty for the root.
    pub path: Vec<ScopeId>,
    pub parent: ScopeId,
    pub span: Range<usize>,
    pub count: Expr,
    /// `longest` holds an upper bound on `count`.
    pub longest: Value,
    pub end: End,
    pub branch_mask: Option<BranchMask>,
    pub vars: Vec<VarId>,
    pub children: Vec<ScopeId>,
}

/// A loop ends after a stated count, at a closing line, or at the end of the file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Count,
    Line(Vec<u8>),
    Eof,
}
