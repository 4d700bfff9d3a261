//! Tells what the values of a layout are, from their places and their limits and never from their
//! names. A format works its `Roles` out once, and every family of shapes reads them.

mod edges;
mod facts;
mod grid;
mod history;
mod points;

use super::ids::{ROOT, VarId};
use super::model::{Model, VarKind};
use super::ranges::sizes;
pub use edges::EdgeList;
pub use facts::{LONG_LOOP, bounded_by, is_distinct, is_grid_row, is_in_branch, is_integer};
pub use facts::{is_position, is_sorted, limits, vertex_count};
pub use grid::Board;
pub use history::{History, Reference};
pub use points::PointList;

/// Below this bound ordinary tests meet every kind of number by chance.
const LARGE_NUMBER: i128 = 1000;

/// A value may have several roles, since a layout seldom settles what its problem is about.
#[derive(Debug, Clone)]
pub struct Roles {
    /// These numbers stand beside the sizes and size nothing, such as a window's width.
    pub lone: Vec<VarId>,
    /// These numbers stand in loops, and are no ends of a declared graph's edges.
    pub elements: Vec<VarId>,
    /// Each is the first value of a long loop that is not a list of edges or ranges.
    pub arrays: Vec<VarId>,
    /// These large integers count and name nothing, so their divisors may matter.
    pub magnitudes: Vec<VarId>,
    /// Each pair is the two ends of a range, as in `l <= r`.
    pub ranges: Vec<[VarId; 2]>,
    /// This is the hidden variable of a `oneof` in a long loop.
    pub queries: Option<VarId>,
    pub history: Option<History>,
    pub edges: Option<EdgeList>,
    /// This indexes the first graph that a word declares to be a tree or a forest.
    pub tree: Option<usize>,
    /// These values of queries name vertices of that tree.
    pub visits: Vec<VarId>,
    pub board: Option<Board>,
    pub points: Option<PointList>,
    /// These are the long strings that are no rows of a grid, the longest first.
    pub strings: Vec<VarId>,
}

impl Roles {
    pub fn of(model: &Model) -> Self {
        let those = |test: &dyn Fn(VarId) -> bool| -> Vec<VarId> {
            (0..model.vars.len()).filter(|&var| test(var)).collect()
        };
        let pairs = facts::pairs(model);
        let tree = model.graphs.iter().position(|graph| graph.traits.forest);
        let visits = tree.map_or(Vec::new(), |at| edges::visits(model, &model.graphs[at]));
        let is_range = |&pair: &[VarId; 2]| facts::is_range(model, pair) && !is_edge(model, pair);
        let mut strings = those(&|var| is_long_string(model, var));
        strings.sort_by_key(|&var| -model.vars[var].range.hi);
        let mut scopes = (0..model.scopes.len()).rev();
        Self {
            lone: those(&|var| is_lone(model, var)),
            elements: those(&|var| is_element(model, var)),
            arrays: arrays(model, &pairs),
            magnitudes: those(&|var| is_magnitude(model, &pairs, var)),
            ranges: pairs.iter().copied().filter(is_range).collect(),
            queries: those(&|var| is_query_kind(model, var)).first().copied(),
            history: scopes.clone().find_map(|scope| History::of(model, scope)),
            edges: (pairs.iter().filter(|pair| !visits.contains(&pair[0])))
                .find_map(|&pair| EdgeList::of(model, pair)),
            tree,
            visits,
            board: Board::of(model),
            points: scopes.find_map(|scope| points::points_in(model, scope)),
            strings,
        }
    }
}

fn is_lone(model: &Model, id: VarId) -> bool {
    let var = &model.vars[id];
    let is_beside_sizes =
        var.scope == ROOT || sizes(model).any(|size| model.vars[size].scope == var.scope);
    var.is_number() && !var.sizing && is_beside_sizes && var.range.width() > 1
}

fn is_element(model: &Model, id: VarId) -> bool {
    let var = &model.vars[id];
    var.is_number() && !var.sizing && var.scope != ROOT && model.edge_end(id).is_none()
}

fn is_query_kind(model: &Model, id: VarId) -> bool {
    let var = &model.vars[id];
    matches!(var.kind, VarKind::Choice) && model.scopes[var.scope].longest >= LONG_LOOP
}

fn is_long_string(model: &Model, id: VarId) -> bool {
    let var = &model.vars[id];
    let letters = var.language().into_iter().flat_map(|it| &it.letters);
    letters.filter(|&&letter| letter != b' ').count() > 1
        && var.range.hi >= LONG_LOOP
        && !is_grid_row(model, id)
}

/// Tells whether a word says that a pair is an edge, or its loop of `n - 1` rounds does.
fn is_edge(model: &Model, pair: [VarId; 2]) -> bool {
    let count = &model.scopes[model.vars[pair[0]].scope].count;
    model.edge_end(pair[0]).is_some()
        || vertex_count(model, pair).is_some_and(|n| count.mentions(n) && count.size() > 1)
}

fn is_magnitude(model: &Model, pairs: &[[VarId; 2]], var: VarId) -> bool {
    let mut edges = (pairs.iter()).filter(|&&pair| vertex_count(model, pair).is_some());
    let is_on_edge = edges.any(|pair| model.vars[pair[0]].scope == model.vars[var].scope);
    // A value that bounds others, as the number of vertices does, is a size in all but name.
    let bounds_a_list = (0..model.vars.len()).any(|at| bounded_by(model, at) == Some(var));
    is_integer(model, var)
        && model.vars[var].range.hi >= LARGE_NUMBER
        && model.vars[var].branch_mask.is_none()
        && !is_position(model, var)
        && !is_on_edge
        && !bounds_a_list
}

fn arrays(model: &Model, pairs: &[[VarId; 2]]) -> Vec<VarId> {
    let is_paired = |scope| {
        pairs.iter().any(|&pair| {
            model.vars[pair[0]].scope == scope
                && (facts::is_range(model, pair) || vertex_count(model, pair).is_some())
        })
    };
    let is_plain = |&var: &VarId| {
        let is_parent = model.edge_end(var).is_some();
        is_integer(model, var) && model.vars[var].branch_mask.is_none() && !is_parent
    };
    let loops = model.scopes.iter().enumerate().skip(1);
    loops
        .filter(|(_, scope)| scope.longest >= LONG_LOOP && scope.children.is_empty())
        .filter(|&(id, scope)| !is_paired(id) && !facts::holds_table_rows(model, scope.parent))
        .filter_map(|(_, scope)| scope.vars.iter().copied().find(is_plain))
        .collect()
}
