//! A parsed format: the tree of the layout, its variables and scopes, and the rules over them.
//!
//! The whole file is scope 0, with one row. Each array or `repeat` is a scope with a row per round, and
//! each variable has one cell in every row of its scope.

mod chain;
mod constraint;
mod graph;
mod hints;
mod layout;
mod relation;

use std::ops::Range;

use super::arithmetic::Value;
use super::error::{FormatError, FormatPart};
use super::expr::Expr;
use super::ids::{ROOT, ScopeId, VarId};
use super::interval::Interval;
pub use chain::{Chain, Link, Trend};
pub use constraint::Detail;
pub use constraint::Rule;
pub use constraint::Statement;
pub use constraint::StringPattern;
pub use constraint::Total;
pub use graph::{EdgeEnd, Graph, GraphTraits};
pub use hints::Arrangement;
pub use hints::Hints;
pub use hints::Limit;
pub use hints::RuleUse;
pub use layout::BranchMask;
pub use layout::End;
pub use layout::Node;
pub use layout::Scope;
pub use layout::Var;
pub use layout::VarKind;
pub use relation::{Among, Relation};
pub const MAX_SCOPES: usize = 32;
/// Variables, hidden ones included, must fit the bits of `Rule::mentions`.
pub const MAX_VARS: usize = 128;
/// Loops at least this long are worth setting up a fast path for.
pub const LONG_RUN: usize = 32;
/// `MAX_VALUE` is the largest magnitude of a value, after scaling a decimal.
pub const MAX_VALUE: Value = 10i128.pow(30);
/// `MAX_CELLS` is the most numbers and characters in one input.
pub const MAX_CELLS: usize = 50_000_000;

/// A model is everything that is known about a format once it has been parsed and solved.
#[derive(Debug, Clone, Default)]
pub struct Model {
    pub body: Vec<Node>,
    pub vars: Vec<Var>,
    pub scopes: Vec<Scope>,
    pub rules: Vec<Rule>,
    pub totals: Vec<Total>,
    pub chains: Vec<Chain>,
    pub statements: Vec<Statement>,
    pub graphs: Vec<Graph>,
    pub string_patterns: Vec<StringPattern>,
    pub arrangements: Vec<Arrangement>,
    /// These count the rounds of a `repeat until` that nothing bounds. Their ranges are our choice.
    pub unbounded_rounds: Vec<VarId>,
    /// `sources` holds the constraints as written.
    pub sources: Vec<String>,
}

impl Model {
    pub fn depth(&self, scope: ScopeId) -> usize {
        self.scopes[scope].path.len()
    }

    /// Tells whether `inner` is `outer` or lies inside it.
    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        outer == ROOT || self.scopes[inner].path.contains(&outer)
    }

    /// Returns the loops that lead from `outer` down to `inner`, which it must enclose.
    pub fn between(&self, outer: ScopeId, inner: ScopeId) -> &[ScopeId] {
        &self.scopes[inner].path[self.depth(outer)..]
    }

    /// Returns the loops that `count` subscripts of `var` select from.
    pub fn subscripted(&self, var: VarId, count: usize) -> &[ScopeId] {
        let path = &self.scopes[self.vars[var].scope].path;
        &path[path.len() - count..]
    }

    /// Returns the innermost scope that `expr` needs a current row of, or `None` if it needs two
    /// unrelated ones.
    pub fn scope_of(&self, expr: &Expr) -> Option<ScopeId> {
        let mut deepest = Some(ROOT);
        expr.walk(&mut |e| {
            let needed = match e {
                Expr::Var(var) => self.vars[*var].scope,
                Expr::Index(scope) => *scope,
                Expr::At(var, subscripts) => {
                    self.scopes[self.subscripted(*var, subscripts.len())[0]].parent
                }
                _ => return,
            };
            deepest = deepest.and_then(|known| {
                let outer = self.encloses(needed, known).then_some(known);
                outer.or(self.encloses(known, needed).then_some(needed))
            });
        });
        deepest
    }

    pub fn add_var(
        &mut self,
        name: &str,
        span: Range<usize>,
        scope: ScopeId,
        kind: VarKind,
    ) -> VarId {
        let id = self.vars.len();
        self.vars.push(Var {
            name: name.to_owned(),
            span,
            scope,
            kind,
            order: 2 * id,
            branch_mask: None,
            range: Interval::ALL,
            sizing: false,
            hints: Hints::default(),
        });
        self.scopes[scope].vars.push(id);
        id
    }

    /// If `var` settles an end of a graph's edges, returns the graph and which end it is.
    pub fn edge_end(&self, var: VarId) -> Option<(&Graph, usize)> {
        let mut graphs = self.graphs.iter();
        graphs.find_map(|graph| Some((graph, graph.end_of(var)?)))
    }

    pub fn ranges(&self) -> Vec<Interval> {
        self.vars.iter().map(|var| var.range).collect()
    }

    /// If the body of a loop holds only integers, returns their variables and whether each round is
    /// a line.
    pub fn plain_row(&self, body: &[Node]) -> Option<(Vec<VarId>, bool)> {
        let (items, is_line) = match body {
            [Node::Line(items)] => (&items[..], true),
            _ => (body, false),
        };
        let integer = |item: &Node| match *item {
            Node::Value(var) if matches!(self.vars[var].kind, VarKind::Number(0)) => Some(var),
            _ => None,
        };
        items
            .iter()
            .map(integer)
            .collect::<Option<_>>()
            .map(|vars| (vars, is_line))
    }

    /// Tells whether `other` has a value wherever `var` has one.
    pub fn accompanies(&self, other: VarId, var: VarId) -> bool {
        let (other, var) = (&self.vars[other], &self.vars[var]);
        self.encloses(other.scope, var.scope) && {
            let way_down = self.between(other.scope, var.scope).first();
            BranchMask::implies(
                way_down.map_or(var.branch_mask, |&scope| self.scopes[scope].branch_mask),
                other.branch_mask,
            )
        }
    }

    /// Tells whether `var` stands outside any `oneof`, or in all the branches that can be taken.
    pub fn is_in_every_row(&self, var: VarId) -> bool {
        self.vars[var].branch_mask.is_none_or(|mask| {
            let taken = self.vars[mask.choice].range;
            (taken.lo..=taken.hi).all(|branch| mask.includes(branch))
        })
    }

    /// Returns an error that points at a whole constraint, or at where the layout names `var`.
    pub fn error(&self, origin: FormatPart, var: Option<VarId>, message: String) -> FormatError {
        let span = match origin {
            FormatPart::Constraint(index) => 0..self.sources[index].len(),
            FormatPart::Layout => var.map_or(self.scopes[ROOT].span.clone(), |var| {
                self.vars[var].span.clone()
            }),
        };
        FormatError::new(origin, span, message)
    }

    pub fn quote(&self, origin: FormatPart) -> String {
        match origin {
            FormatPart::Constraint(index) => format!("`{}`", self.sources[index].trim()),
            FormatPart::Layout => "the layout".to_owned(),
        }
    }
}
