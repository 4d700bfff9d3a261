//! `connected(n, u, v)`: a graph in a single piece, if directions are ignored.

use std::ops::Range;

use super::graph::{BadEdge, Counts, EdgeList, GraphRun, GraphWord};
use crate::input::arithmetic::Value;
use crate::input::cut::Removal;
use crate::input::disjoint_sets::DisjointSets;
use crate::input::expr::Expr;
use crate::input::model::GraphTraits;

pub struct Connected;

impl GraphWord for Connected {
    const NAME: &'static str = "connected";
    const CPP: &'static str = r"
// Too few edges have been refused already.
void Check_connected(const Graph& graph) {
  if (!graph.vertices.Small() || graph.vertices.number > Int(graph.edges.size()) + 1) return;
  Int joins = graph.Joins();
  blamed_line = 0;
  Expect(joins + 1 >= graph.vertices.number);
}";

    fn promise(traits: &mut GraphTraits) {
        traits.connected = true;
    }

    fn bounds(counts: &Counts) -> Vec<Expr> {
        vec![counts.vertices_at_least(1), counts.enough_to_span()]
    }

    fn bad_edge(edges: &EdgeList) -> Option<BadEdge> {
        if edges.vertices > edges.count() as Value + 1 {
            return None;
        }
        let (mut sets, _) = edges.components()?;
        let apart = (1..edges.vertices as usize).find(|&v| sets.root(v) != sets.root(0))?;
        let (from, to) = (edges.graph.base, edges.graph.base + apart as Value);
        Some(BadEdge {
            index: edges.count() - 1,
            reason: format!("after this last edge, no path joins {from} and {to}"),
        })
    }

    /// Drops those edges of the stretch that the graph stays connected without.
    fn without_edges(run: &GraphRun, offsets: Range<usize>) -> Option<Removal> {
        let edges = &run.edges;
        let mut sets = DisjointSets::new(edges.len() + 1);
        let mut join = |offset: usize| {
            let [u, v] = edges[offset];
            sets.join(u as usize, v as usize).is_some()
        };
        let mut kept: Vec<_> = (0..offsets.start).chain(offsets.end..edges.len()).collect();
        kept.iter().for_each(|&offset| _ = join(offset));
        kept.extend(offsets.filter(|&offset| join(offset)));
        kept.sort_unstable();
        Some(run.keeping(kept))
    }
}
