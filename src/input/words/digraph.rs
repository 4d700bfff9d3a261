//! `digraph(n, u, v)`: a directed graph with no loop or repeated arc. Opposite arcs may both occur.

use super::graph::{BadEdge, Counts, EdgeList, GraphWord};
use crate::input::expr::Expr;
use crate::input::model::GraphTraits;

pub struct Digraph;

impl GraphWord for Digraph {
    const NAME: &'static str = "digraph";
    const CPP: &'static str = r"
void Check_digraph(const Graph& graph) { graph.ExpectNoLoopOrRepeat(true); }";

    fn promise(traits: &mut GraphTraits) {
        traits.digraph = true;
    }

    fn bounds(counts: &Counts) -> Vec<Expr> {
        let one_way = counts.traits.acyclic || counts.ends_are_ordered;
        vec![
            counts.vertices_at_least(0),
            counts.edges_fit_pairs(!one_way),
        ]
    }

    fn bad_edge(edges: &EdgeList) -> Option<BadEdge> {
        edges.loop_or_repeat("arc", |arc| arc)
    }
}
