//! Checks `tree`, `simple` and `connected`.

use std::collections::BTreeMap;

use super::failure::Failure;
use super::hash::{all_differ, pair_key};
use crate::input::arithmetic::Value;
use crate::input::disjoint_sets::DisjointSets;
use crate::input::eval::Cursor;
use crate::input::interval::Interval;
use crate::input::model::Graph;

/// Labels out of range and wrong numbers of edges are left to the rules that the graph implies.
pub fn check_graph(cursor: Cursor, graph: &Graph) -> Option<Failure> {
    const BATCH: usize = 128;
    let rows = cursor.run(graph.scope);
    let vertices = cursor.value(&graph.vertices).ok()?;
    let [us, vs] = graph
        .ends
        .map(|end| cursor.data.columns[end].plain(rows.clone()));
    let (us, vs) = (us?, vs?);
    let edges = || us.iter().zip(vs).map(|(&u, &v)| (u.min(v), u.max(v)));
    let failure = |constraint, edge: usize, reason: String| {
        Failure::of(
            constraint,
            graph.ends.map(|end| (end, rows.start + edge)).to_vec(),
            reason,
        )
    };
    if let Some(constraint) = graph.simple.filter(|_| graph.tree.is_none()) {
        if let Some(edge) = edges().position(|(u, v)| u == v) {
            return failure(constraint, edge, "this edge is a loop".into());
        }
        if !all_differ(edges().map(|(u, v)| pair_key(u as u64, v as u64)).collect()) {
            let mut seen = BTreeMap::new();
            let repeat = edges()
                .enumerate()
                .find_map(|(edge, ends)| Some((edge, seen.insert(ends, edge)?)));
            if let Some((edge, earlier)) = repeat {
                return failure(
                    constraint,
                    edge,
                    format!("this edge repeats edge {}", earlier + 1),
                );
            }
        }
    }
    let constraint = graph.tree.or(graph.connected)?;
    let labels = Interval::new(0, vertices.saturating_sub(1));
    if !Interval::new(1, rows.len() as Value + 1).contains(vertices) {
        return None;
    }
    let vertex = |label: i64| Some(Value::from(label) - graph.base).filter(|&v| labels.contains(v));
    let mut sets = DisjointSets::new(vertices as usize);
    let mut parts = vertices;
    for (edge, (&u, &v)) in us.iter().zip(vs).enumerate() {
        if edge % BATCH == 0 {
            for ends in [us, vs] {
                sets.prefetch(
                    ends[edge..]
                        .iter()
                        .take(BATCH)
                        .map(|&label| label.wrapping_sub(graph.base as i64) as usize),
                );
            }
        }
        if sets
            .join(vertex(u)? as usize, vertex(v)? as usize)
            .is_some()
        {
            parts -= 1;
        } else if graph.tree.is_some() {
            return failure(constraint, edge, "this edge closes a cycle".into());
        }
    }
    let apart = (1..vertices as usize)
        .take_while(|_| parts > 1)
        .find(|&v| sets.root(v) != sets.root(0))?;
    let (from, to) = (graph.base, graph.base + apart as Value);
    failure(
        constraint,
        rows.len() - 1,
        format!("after this last edge, no path joins {from} and {to}"),
    )
}
