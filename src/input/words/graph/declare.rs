//! Reads the arguments of a graph word, and works out the labels and counts that they imply.

use crate::input::arithmetic::{Op, Value};
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::interval::INFINITY;
use crate::input::model::{EdgeEnd, Graph, GraphTraits, Model, Statement};
use crate::input::ranges::{Estimate, simplified_at_most};
use crate::input::resolve::Arguments;

const MAX_LABEL: Value = 10i128.pow(18);

/// Adds a word's promise to the graph on these edges, and declares the graph if it is new.
pub fn parse(
    arguments: &mut Arguments,
    promise: fn(&mut GraphTraits),
) -> Result<Statement, FormatError> {
    let call = arguments.call;
    if call.count() != 3 || call.has_per() {
        return Err(call.misused("n, u, v"));
    }
    let (vertices, needed) = arguments.integer(0)?;
    let (ends, scope) = ends(arguments)?;
    let vars: Vec<_> = ends.iter().filter_map(|end| end.var).collect();
    let model = arguments.model();
    let per = model.scopes[scope].parent;
    let is_earlier =
        |&var: &VarId| vars.iter().all(|&end| var < end) && model.vars[var].branch_mask.is_none();
    if !model.encloses(needed, per) || !vertices.vars().iter().all(is_earlier) {
        return Err(call.error_at(0, "the number of vertices must come before the edges"));
    }
    let shares = |graph: &Graph| vars.iter().any(|&var| graph.end_of(var).is_some());
    let index = model.graphs.iter().position(shares).unwrap_or_else(|| {
        model.graphs.push(Graph {
            vertices: vertices.clone(),
            ends: ends.clone(),
            scope,
            base: 1,
            constraint: call.constraint,
            traits: GraphTraits::default(),
        });
        model.graphs.len() - 1
    });
    // Reversing every edge changes the truth of no graph word, so the ends may come in either order.
    let graph = &mut model.graphs[index];
    if graph.vertices != vertices || !ends.iter().all(|end| graph.ends.contains(end)) {
        return Err(call.error("these names already belong to a different graph"));
    }
    promise(&mut graph.traits);
    let lists_root = graph.child_end().is_some() && model.scopes[scope].count == vertices;
    if graph.traits.forest && lists_root {
        let error = call.error("a parent for every vertex always makes a cycle");
        return Err(error.help("if the parent 0 marks a root, count it as a vertex: `0 <= p <= n` and `tree(n+1, i, p)`"));
    }
    Ok(Statement {
        size: Some(vertices),
        ..arguments.statement(vars, scope, per)
    })
}

/// Returns the two ends of an edge, and the loop whose rows are the edges.
fn ends(arguments: &mut Arguments) -> Result<([EdgeEnd; 2], ScopeId), FormatError> {
    let call = arguments.call;
    let ((first, scope), (second, other)) = (arguments.integer(1)?, arguments.integer(2)?);
    if scope != other || scope == ROOT {
        let error = call.error("both ends of an edge must come from the rows of one loop");
        return Err(error.help(
            "name two values, as in `tree(n, u, v)`, or with `p[n-1 as i]` write `tree(n, i+1, p)`",
        ));
    }
    let used = [first.vars(), second.vars()].concat();
    let model = arguments.model();
    let is_unusual = |&var: &VarId| {
        let var = &model.vars[var];
        var.branch_mask.is_some() || (var.scope == scope && !var.is_number())
    };
    if used.iter().any(is_unusual) {
        return Err(call.error("the ends of an edge must be integers, outside any `oneof`"));
    }
    let ends = [first, second].map(|label| {
        let in_row =
            |&var: &VarId| model.vars[var].scope == scope && label.any(|e| *e == Expr::Var(var));
        let var = label.vars().into_iter().filter(in_row).max();
        EdgeEnd { label, var }
    });
    if ends.iter().any(|end| {
        end.label
            .any(|e| matches!(e, Expr::At(..) | Expr::Char(..)))
    }) {
        return Err(call.error("the end of an edge cannot have a subscript"));
    }
    match (ends[0].var, ends[1].var) {
        (None, None) => Err(call.error("neither end of these edges is a value of the input")),
        (a, b) if a == b => Err(call.error_at(2, "this name is given twice")),
        _ => Ok((ends, scope)),
    }
}

/// Works out the first label of the statement's graph, and returns the bounds on its labels. Only
/// the first constraint about a graph does so.
pub fn settle_labels(statement: &Statement, model: &mut Model) -> Vec<Expr> {
    let is_own = |graph: &Graph| {
        graph.constraint == statement.constraint && graph.end_of(statement.vars[0]).is_some()
    };
    let Some(index) = model.graphs.iter().position(is_own) else {
        return Vec::new();
    };
    let (estimate, graph) = (Estimate::new(model), &model.graphs[index]);
    let mut least = graph.ends.each_ref().map(|end| {
        let least = match end.column() {
            Some(var) => model.vars[var].range.lo,
            None => estimate.span(&end.label).lo,
        };
        Some(least).filter(|&least| least > -INFINITY / 2)
    });
    // Children may start anywhere, so the parents have the first say.
    if graph.child_end() == Some(0) {
        least.reverse();
    }
    // Under `v < u` the first label is the lower bound of v.
    let base = least[0].unwrap_or(1).min(least[1].unwrap_or(INFINITY));
    let last = graph.vertices.clone().plus(base - 1);
    let bounds = graph.ends.iter().flat_map(|end| {
        [
            Expr::Const(base).at_most(end.label.clone()),
            end.label.clone().at_most(last.clone()),
        ]
    });
    // The checks hold labels in 64 bits. A bare name is refused beforehand if it could need more.
    let computed = graph.ends.iter().filter(|end| end.column().is_none());
    let may_overflow = base < -MAX_LABEL || estimate.span(&last).hi > MAX_LABEL;
    let fit = computed
        .filter(|_| may_overflow)
        .map(|end| Expr::Abs(Box::new(end.label.clone())).at_most(Expr::Const(MAX_LABEL)));
    let bounds = bounds.chain(fit).collect();
    model.graphs[index].base = base;
    bounds
}

/// Tells whether a rule such as `u < v` lets arcs run one way only.
pub fn ends_are_ordered(graph: &Graph, model: &Model) -> bool {
    let [u, v] = graph.ends.each_ref().map(|end| &end.label);
    model.rules.iter().any(|rule| {
        [(u, v), (v, u)].into_iter().any(|(low, high)| {
            (0..=1).any(|gap| rule.expr == low.clone().plus(gap).at_most(high.clone()))
        })
    })
}

/// The counts of a graph's vertices and edges, for stating bounds on them.
pub struct Counts {
    pub vertices: Expr,
    pub edges: Expr,
    pub traits: GraphTraits,
    pub ends_are_ordered: bool,
}

impl Counts {
    pub(super) fn of(graph: &Graph, model: &Model) -> Self {
        Self {
            vertices: graph.vertices.clone(),
            edges: model.scopes[graph.scope].count.clone(),
            traits: graph.traits,
            ends_are_ordered: ends_are_ordered(graph, model),
        }
    }

    pub fn vertices_at_least(&self, least: Value) -> Expr {
        Expr::Const(least).at_most(self.vertices.clone())
    }

    /// Says that there are enough edges to join all the vertices.
    pub fn enough_to_span(&self) -> Expr {
        at_most(self.vertices.clone().plus(-1), self.edges.clone())
    }

    pub fn fewer_edges_than_vertices(&self) -> Expr {
        at_most(self.edges.clone(), self.vertices.clone().plus(-1))
    }

    /// Says that each pair of vertices has at most one edge or, if `both_ways`, one each way.
    pub fn edges_fit_pairs(&self, both_ways: bool) -> Expr {
        let n = &self.vertices;
        let arcs = Expr::bin(Op::Mul, n.clone(), n.clone().plus(-1));
        let room = Expr::bin(Op::Div, arcs, Expr::Const(if both_ways { 1 } else { 2 }));
        self.edges.clone().at_most(room)
    }
}

fn at_most(a: Expr, b: Expr) -> Expr {
    simplified_at_most(&a, &b).unwrap_or(a.at_most(b))
}
