//! A parsed format: the tree of the layout, its variables and scopes, and the rules over them.
//!
//! The whole file is scope 0, with one row. Each array or `repeat` is a scope with a row per round, and
//! each variable has one cell in every row of its scope.

use std::ops::Range;

use super::error::{FormatError, Origin};
use super::expr::{Expr, Value};
use super::interval::Interval;
use super::pattern::{Automaton, Language};

pub type VarId = usize;
pub type ScopeId = usize;

pub const ROOT: ScopeId = 0;
pub const MAX_SCOPES: usize = 32;
/// Variables, hidden ones included, must fit the bits of `Rule::mentions`.
pub const MAX_VARS: usize = 128;
/// Loops at least this long are worth setting up a fast path for.
pub const LONG_RUN: usize = 32;
/// The largest magnitude of a value, after scaling a decimal.
pub const MAX_VALUE: Value = 10i128.pow(30);
/// The most numbers and characters in one input.
pub const MAX_CELLS: usize = 50_000_000;

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub body: Vec<Node>,
    pub vars: Vec<Var>,
    pub scopes: Vec<Scope>,
    pub rules: Vec<Rule>,
    pub totals: Vec<Total>,
    pub sequences: Vec<Sequence>,
    pub graphs: Vec<Graph>,
    pub spellings: Vec<Spelling>,
    pub arrangements: Vec<Arrangement>,
    /// The constraints as written.
    pub sources: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum Node {
    Line(Vec<Node>),
    Literal(Vec<u8>),
    Value(VarId),
    /// A value or index that is already known and stands again.
    Echo(Expr),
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
    pub presence: Option<Presence>,
    /// Holds every value that a valid input can have here.
    pub range: Interval,
    /// Whether it decides how long the input is.
    pub sizing: bool,
    /// What steers it while an input is built.
    pub guide: Guide,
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
pub struct Presence {
    pub choice: VarId,
    pub branches: u64,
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
    pub presence: Option<Presence>,
    pub vars: Vec<VarId>,
    pub children: Vec<ScopeId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Count,
    Line(Vec<u8>),
    Eof,
}

/// A condition that holds in every row of `scope`.
#[derive(Debug, Clone)]
pub struct Rule {
    pub expr: Expr,
    pub scope: ScopeId,
    pub origin: Origin,
    /// Derived rules follow from the others. They guide generation and are never checked.
    pub derived: bool,
    /// One bit for each variable mentioned.
    pub mentions: u128,
    pub size: usize,
}

/// `var`, in each row of its own scope, is the sum of `term` over the rows of `scope` below it.
#[derive(Debug, Clone)]
pub struct Total {
    pub var: VarId,
    pub term: Expr,
    pub scope: ScopeId,
    pub constraint: usize,
    /// For a hidden total of counts: the total of which each row counted uses up a part.
    pub serves: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Distinct,
    Sorted,
    Increasing,
    Permutation,
}

/// A property of the tuples `vars` under each row of `per`.
#[derive(Debug, Clone)]
pub struct Sequence {
    pub property: Property,
    pub vars: Vec<VarId>,
    pub scope: ScopeId,
    pub per: ScopeId,
    pub constraint: usize,
}

/// The rows of `scope` as edges. Each property holds the constraint that asks for it.
#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Expr,
    pub ends: [VarId; 2],
    pub scope: ScopeId,
    /// The label of the first vertex.
    pub base: Value,
    pub constraint: usize,
    pub tree: Option<usize>,
    pub simple: Option<usize>,
    pub connected: Option<usize>,
}

/// One `chars` or `matches` constraint.
#[derive(Debug, Clone)]
pub struct Spelling {
    pub var: VarId,
    pub automaton: Automaton,
    pub constraint: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Guide {
    /// Limits that stay the same throughout the variable's loop.
    pub steady: Vec<Limit>,
    pub varying: Vec<Limit>,
    /// Rules that are not plain limits.
    pub views: Vec<View>,
    /// The totals that it adds to.
    pub totals: Vec<usize>,
    pub arrangement: Option<usize>,
    /// The graph, and which end of an edge it is.
    pub edge: Option<(usize, usize)>,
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
    pub origin: Origin,
}

/// `var <= expr` or `var >= expr`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limit {
    pub upper: bool,
    pub expr: Expr,
    pub origin: Origin,
}

/// A rule, seen from one mention of a variable, with that mention's subscripts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct View {
    pub rule: usize,
    pub subscripts: Vec<Expr>,
}

impl Rule {
    pub fn new(expr: Expr, scope: ScopeId, origin: Origin, derived: bool) -> Self {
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

    pub fn vars(&self) -> impl Iterator<Item = VarId> + use<> {
        let rest = |bits: u128| (bits != 0).then_some(bits);
        std::iter::successors(rest(self.mentions), move |bits| rest(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as VarId)
    }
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

impl Presence {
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

impl Guide {
    pub fn limits(&self) -> impl Iterator<Item = &Limit> {
        self.steady.iter().chain(&self.varying)
    }

    /// Whether one interval, fixed for the whole loop, says all there is to say.
    pub fn is_steady(&self) -> bool {
        self.varying.is_empty() && self.views.is_empty() && self.totals.is_empty()
    }

    /// Whether each value can be drawn from that interval without regard to the others.
    pub fn is_free(&self) -> bool {
        self.is_steady() && self.arrangement.is_none() && self.edge.is_none()
    }
}

impl Model {
    pub fn depth(&self, scope: ScopeId) -> usize {
        self.scopes[scope].path.len()
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        outer == ROOT || self.scopes[inner].path.contains(&outer)
    }

    /// The loops that lead from `outer` down to `inner`, which it must enclose.
    pub fn between(&self, outer: ScopeId, inner: ScopeId) -> &[ScopeId] {
        &self.scopes[inner].path[self.depth(outer)..]
    }

    /// The loops that `count` subscripts of `var` select from.
    pub fn subscripted(&self, var: VarId, count: usize) -> &[ScopeId] {
        let path = &self.scopes[self.vars[var].scope].path;
        &path[path.len() - count..]
    }

    /// The innermost scope that `expr` needs a current row of; `None` if it needs two unrelated ones.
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

    pub fn add_var(&mut self, name: &str, span: Range<usize>, scope: ScopeId, kind: Kind) -> VarId {
        let id = self.vars.len();
        self.vars.push(Var {
            name: name.to_owned(),
            span,
            scope,
            kind,
            order: 2 * id,
            presence: None,
            range: Interval::ALL,
            sizing: false,
            guide: Guide::default(),
        });
        self.scopes[scope].vars.push(id);
        id
    }

    pub fn ranges(&self) -> Vec<Interval> {
        self.vars.iter().map(|var| var.range).collect()
    }

    /// If the body of a loop is nothing but integers: those, and whether each round is a line.
    pub fn plain_row(&self, body: &[Node]) -> Option<(Vec<VarId>, bool)> {
        let (items, is_line) = match body {
            [Node::Line(items)] => (&items[..], true),
            _ => (body, false),
        };
        let integer = |item: &Node| match *item {
            Node::Value(var) if matches!(self.vars[var].kind, Kind::Number(0)) => Some(var),
            _ => None,
        };
        items
            .iter()
            .map(integer)
            .collect::<Option<_>>()
            .map(|vars| (vars, is_line))
    }

    /// Whether `other` has a value wherever `var` has one.
    pub fn accompanies(&self, other: VarId, var: VarId) -> bool {
        let (other, var) = (&self.vars[other], &self.vars[var]);
        self.encloses(other.scope, var.scope) && {
            let way_down = self.between(other.scope, var.scope).first();
            Presence::implies(
                way_down.map_or(var.presence, |&scope| self.scopes[scope].presence),
                other.presence,
            )
        }
    }

    /// An error that points at a whole constraint, or at where the layout names `var`.
    pub fn error(&self, origin: Origin, var: Option<VarId>, message: String) -> FormatError {
        let span = match origin {
            Origin::Constraint(index) => 0..self.sources[index].len(),
            Origin::Layout => var.map_or(self.scopes[ROOT].span.clone(), |var| {
                self.vars[var].span.clone()
            }),
        };
        FormatError::new(origin, span, message)
    }

    pub fn quote(&self, origin: Origin) -> String {
        match origin {
            Origin::Constraint(index) => format!("`{}`", self.sources[index].trim()),
            Origin::Layout => "the layout".to_owned(),
        }
    }
}
