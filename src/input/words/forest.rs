//! `forest(n, u, v)`: an undirected graph with no cycle, in any number of pieces.

use super::graph::{BadEdge, Counts, EdgeList, GraphWord};
use crate::input::arithmetic::Op;
use crate::input::expr::Expr;
use crate::input::model::GraphTraits;

pub struct Forest;

impl GraphWord for Forest {
    const NAME: &'static str = "forest";
    const CPP: &'static str = r"
void Check_forest(const Graph& graph) { Expect(graph.Joins() == graph.edges.size()); }";

    fn promise(traits: &mut GraphTraits) {
        traits.forest = true;
        traits.simple = true;
    }

    fn bounds(counts: &Counts) -> Vec<Expr> {
        let most = Expr::bin(Op::Max, counts.vertices.clone().plus(-1), Expr::Const(0));
        vec![
            counts.vertices_at_least(0),
            counts.edges.clone().at_most(most),
        ]
    }

    fn bad_edge(edges: &EdgeList) -> Option<BadEdge> {
        edges.components()?.1
    }
}
