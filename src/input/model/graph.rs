//! A graph, which gathers what all the graph words say about the same edges.

use crate::input::arithmetic::Value;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};

/// A graph takes the rows of `scope` as its edges.
#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Expr,
    pub ends: [EdgeEnd; 2],
    pub scope: ScopeId,
    /// `base` holds the label of the first vertex.
    pub base: Value,
    /// This is the first constraint that names the graph.
    pub constraint: usize,
    pub traits: GraphTraits,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EdgeEnd {
    pub label: Expr,
    /// This value of the row settles the label. There is none if the row's position does, as it
    /// does for the child in a list of parents.
    pub var: Option<VarId>,
}

/// The traits are what the words about a graph promise, each named after the word for it alone.
#[derive(Debug, Clone, Copy, Default)]
pub struct GraphTraits {
    pub connected: bool,
    /// There is no cycle, even if directions are ignored.
    pub forest: bool,
    /// There is no loop, and no two edges join the same vertices.
    pub simple: bool,
    /// There is no directed cycle.
    pub acyclic: bool,
    /// There is no loop, and no two arcs join the same vertices in the same direction.
    pub digraph: bool,
}

impl GraphTraits {
    pub fn is_tree(self) -> bool {
        self.connected && self.forest
    }

    pub fn is_directed(self) -> bool {
        self.acyclic || self.digraph
    }
}

impl EdgeEnd {
    /// Returns the variable whose values are the labels themselves, if there is one.
    pub fn column(&self) -> Option<VarId> {
        self.var.filter(|&var| self.label == Expr::Var(var))
    }
}

impl Graph {
    /// Tells which end of the edges `var` settles.
    pub fn end_of(&self, var: VarId) -> Option<usize> {
        self.ends.iter().position(|end| end.var == Some(var))
    }

    /// Tells which end the position of a row settles. Only a list of parents has such an end.
    pub fn child_end(&self) -> Option<usize> {
        self.ends.iter().position(|end| end.var.is_none())
    }
}
