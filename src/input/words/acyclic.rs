//! `acyclic(n, u, v)`: a directed graph with no cycle. An arc may repeat, unless `digraph` holds too.

use super::graph::{BadEdge, Counts, EdgeList, GraphWord};
use crate::input::expr::Expr;
use crate::input::model::GraphTraits;

pub struct Acyclic;

impl GraphWord for Acyclic {
    const NAME: &'static str = "acyclic";
    const CPP: &'static str = r"
// Takes away vertices that no arc enters, for as long as there are any. Only a cycle leaves some.
void Check_acyclic(const Graph& graph) {
  std::vector<std::vector<size_t>> targets(graph.touched);
  std::vector<size_t> entering(graph.touched), taken;
  for (Graph::Edge arc : graph.edges) targets[arc.first].push_back(arc.second), entering[arc.second]++;
  for (size_t v = 0; v < graph.touched; v++)
    if (!entering[v]) taken.push_back(v);
  for (size_t at = 0; at < taken.size(); at++)
    for (size_t v : targets[taken[at]])
      if (!--entering[v]) taken.push_back(v);
  blamed_line = 0;
  Expect(taken.size() == graph.touched);
}";

    fn promise(traits: &mut GraphTraits) {
        traits.acyclic = true;
    }

    fn bounds(counts: &Counts) -> Vec<Expr> {
        let no_arcs = counts.edges.clone().at_most(Expr::Const(0));
        vec![
            counts.vertices_at_least(0),
            no_arcs.or(counts.vertices_at_least(2)),
        ]
    }

    fn bad_edge(edges: &EdgeList) -> Option<BadEdge> {
        let (vertices, arcs) = edges.numbered()?;
        if !has_cycle(vertices, &arcs) {
            return None;
        }
        let indices: Vec<_> = (0..arcs.len()).collect();
        let index = indices.partition_point(|&last| !has_cycle(vertices, &arcs[..=last]));
        let reason = "this arc closes a cycle".into();
        Some(BadEdge { index, reason })
    }
}

/// Takes away vertices that no arc enters, for as long as there are any. Only a cycle leaves arcs.
fn has_cycle(vertices: usize, arcs: &[[u32; 2]]) -> bool {
    // The arcs that leave a vertex form a linked list, from its latest arc back to its first.
    let mut latest = vec![None; vertices];
    let mut earlier = Vec::with_capacity(arcs.len());
    let mut entering = vec![0u32; vertices];
    for (&[from, to], index) in arcs.iter().zip(0u32..) {
        earlier.push(latest[from as usize].replace(index));
        entering[to as usize] += 1;
    }
    let mut free: Vec<_> = (0..vertices).filter(|&v| entering[v] == 0).collect();
    let mut left = arcs.len();
    while let Some(vertex) = free.pop() {
        for arc in std::iter::successors(latest[vertex], |&arc| earlier[arc as usize]) {
            let to = arcs[arc as usize][1] as usize;
            left -= 1;
            entering[to] -= 1;
            if entering[to] == 0 {
                free.push(to);
            }
        }
    }
    left > 0
}
