//! `simple(n, u, v)`: an undirected graph without loops or parallel edges.

use super::graph::{BadEdge, Counts, EdgeList, GraphWord};
use crate::input::expr::Expr;
use crate::input::model::GraphTraits;

pub struct Simple;

impl GraphWord for Simple {
    const NAME: &'static str = "simple";
    const CPP: &'static str = r"
void Check_simple(const Graph& graph) { graph.ExpectNoLoopOrRepeat(false); }";

    fn promise(traits: &mut GraphTraits) {
        traits.simple = true;
    }

    fn bounds(counts: &Counts) -> Vec<Expr> {
        vec![counts.vertices_at_least(0), counts.edges_fit_pairs(false)]
    }

    fn bad_edge(edges: &EdgeList) -> Option<BadEdge> {
        // The search for a cycle finds loops and repeated edges too.
        if edges.graph.traits.forest {
            return None;
        }
        edges.loop_or_repeat("edge", |[u, v]| [u.min(v), u.max(v)])
    }
}
