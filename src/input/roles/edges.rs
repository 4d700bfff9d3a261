//! Recognises a list of edges, with or without a graph word, and the queries about a tree.

use super::facts::{self, LONG_LOOP};
use crate::input::ids::VarId;
use crate::input::model::{Graph, Model};

/// `EdgeList` names the variables of a graph.
#[derive(Debug, Clone)]
pub struct EdgeList {
    /// If one end must have the lower label, it comes first and `is_rising` is set.
    pub ends: [VarId; 2],
    pub is_rising: bool,
    pub vertex_count: VarId,
    pub weight: Option<VarId>,
    /// These single vertices, such as the `s` and `t` of a route, become the first and the last.
    pub terminals: Vec<VarId>,
}

impl EdgeList {
    pub(super) fn of(model: &Model, pair: [VarId; 2]) -> Option<Self> {
        let vertex_count = facts::vertex_count(model, pair)?;
        let scope = &model.scopes[model.vars[pair[0]].scope];
        let is_falling = facts::limits(model, pair[0], pair[1], true);
        let is_rising = is_falling || facts::is_range(model, pair);
        // Ends that may be equal, in order, and in an array or among other queries are a range.
        let may_be_equal = model.vars[pair[0]].range == model.vars[pair[1]].range;
        let is_query = model.vars[pair[0]].branch_mask.is_some();
        let is_range = is_rising && may_be_equal && (is_query || model.vars[vertex_count].sizing);
        if is_range || scope.longest < LONG_LOOP || !scope.children.is_empty() {
            return None;
        }
        let is_weight = |&var: &VarId| {
            model.vars[var].is_number()
                && model.accompanies(var, pair[0])
                && facts::bounded_by(model, var) != Some(vertex_count)
        };
        let is_vertex = |&var: &VarId| {
            let mut limits = model.vars[var].hints.limits();
            facts::is_integer(model, var)
                && limits.any(|limit| limit.upper && limit.expr.vars() == [vertex_count])
        };
        let singles = model.scopes[scope.parent].vars.iter().copied();
        Some(Self {
            ends: if is_falling { [pair[1], pair[0]] } else { pair },
            is_rising,
            vertex_count,
            weight: scope.vars.iter().copied().find(is_weight),
            terminals: singles.filter(is_vertex).collect(),
        })
    }
}

/// Lists the values of other loops that name a vertex of `tree`.
pub(super) fn visits(model: &Model, tree: &Graph) -> Vec<VarId> {
    let outer = model.scopes[tree.scope].parent;
    let is_visit = |&var: &VarId| {
        let scope = model.vars[var].scope;
        let is_elsewhere = scope != tree.scope && scope != outer && model.encloses(outer, scope);
        // An array with a value for each vertex holds no queries.
        let is_per_vertex = |n| model.scopes[scope].count.mentions(n);
        is_elsewhere
            && facts::bounded_by(model, var)
                .is_some_and(|n| tree.vertices.mentions(n) && !is_per_vertex(n))
    };
    (0..model.vars.len()).filter(is_visit).collect()
}
