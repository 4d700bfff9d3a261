//! `tree(n, u, v)`: the rows are the edges of a tree on `n` vertices.

use super::graph::{BadEdge, Counts, EdgeList, GraphWord};
use crate::input::expr::Expr;
use crate::input::model::GraphTraits;

pub struct Tree;

impl GraphWord for Tree {
    const NAME: &'static str = "tree";
    const CPP: &'static str = r"
// The number of edges has been checked, so only a cycle can leave a gap.
void Check_tree(const Graph& graph) { Expect(graph.Joins() == graph.edges.size()); }";

    fn promise(traits: &mut GraphTraits) {
        traits.connected = true;
        traits.forest = true;
        traits.simple = true;
    }

    fn bounds(counts: &Counts) -> Vec<Expr> {
        vec![
            counts.vertices_at_least(1),
            counts.enough_to_span(),
            counts.fewer_edges_than_vertices(),
        ]
    }

    fn bad_edge(edges: &EdgeList) -> Option<BadEdge> {
        // With the one number of edges that the bounds allow, only a cycle can leave a gap.
        edges.components()?.1
    }
}
