//! Checks `tree`, `simple` and `connected`.

use std::collections::BTreeMap;

use super::failure::Failure;
use super::hash::{all_differ, pair_key};
use crate::input::arithmetic::Value;
use crate::input::disjoint_sets::DisjointSets;
use crate::input::eval::Cursor;
use crate::input::interval::Interval;
use crate::input::model::Graph;

/// Checks the edges of one run of a graph's loop. Labels that are out of range and wrong numbers of
/// edges are left to the rules that the graph implies.
pub fn check_graph(cursor: Cursor, graph: &Graph) -> Option<Failure> {
    let rows = cursor.run(graph.scope);
    let vertices = cursor.value(&graph.vertices).ok()?;
    let [us, vs] = graph
        .ends
        .map(|end| cursor.data.columns[end].plain(rows.clone()));
    let (us, vs) = (us?, vs?);
    let failure = |constraint, BadEdge { index, reason }| {
        let cells = graph.ends.map(|end| (end, rows.start + index));
        Failure::of(constraint, cells.to_vec(), reason)
    };
    // The search for a cycle in a tree finds loops and repeated edges too.
    if let Some(constraint) = graph.simple
        && graph.tree.is_none()
        && let Some(edge) = loop_or_repeat(us, vs)
    {
        return failure(constraint, edge);
    }
    let constraint = graph.tree.or(graph.connected)?;
    failure(constraint, cycle_or_gap(graph, vertices, us, vs)?)
}

/// `BadEdge` is the edge that a message blames, counted from 0, and what is wrong with it.
struct BadEdge {
    index: usize,
    reason: String,
}

/// Finds the first loop, or else the first edge that repeats an earlier one.
fn loop_or_repeat(us: &[i64], vs: &[i64]) -> Option<BadEdge> {
    let edges = || us.iter().zip(vs).map(|(&u, &v)| (u.min(v), u.max(v)));
    if let Some(index) = edges().position(|(u, v)| u == v) {
        let reason = "this edge is a loop".into();
        return Some(BadEdge { index, reason });
    }
    if all_differ(edges().map(|(u, v)| pair_key(u as u64, v as u64)).collect()) {
        return None;
    }
    let mut seen = BTreeMap::new();
    edges().enumerate().find_map(|(index, ends)| {
        let earlier = seen.insert(ends, index)?;
        let reason = format!("this edge repeats edge {}", earlier + 1);
        Some(BadEdge { index, reason })
    })
}

/// Finds an edge that closes a cycle in a tree. If the graph is not connected, it blames the last
/// edge.
fn cycle_or_gap(graph: &Graph, vertices: Value, us: &[i64], vs: &[i64]) -> Option<BadEdge> {
    const BATCH: usize = 128;
    let enough_edges = Interval::new(1, us.len() as Value + 1).contains(vertices);
    if !enough_edges {
        return None;
    }
    let vertex_of = |label: i64| {
        let vertex = Value::from(label) - graph.base;
        (0..vertices).contains(&vertex).then_some(vertex as usize)
    };
    let mut sets = DisjointSets::new(vertices as usize);
    let mut components = vertices;
    for (index, (&u, &v)) in us.iter().zip(vs).enumerate() {
        if index % BATCH == 0 {
            for ends in [us, vs] {
                let upcoming = ends[index..].iter().take(BATCH);
                sets.prefetch(
                    upcoming.map(|&label| label.wrapping_sub(graph.base as i64) as usize),
                );
            }
        }
        if sets.join(vertex_of(u)?, vertex_of(v)?).is_some() {
            components -= 1;
        } else if graph.tree.is_some() {
            let reason = "this edge closes a cycle".into();
            return Some(BadEdge { index, reason });
        }
    }
    if components <= 1 {
        return None;
    }
    let unreachable = (1..vertices as usize).find(|&v| sets.root(v) != sets.root(0))?;
    let (from, to) = (graph.base, graph.base + unreachable as Value);
    Some(BadEdge {
        index: us.len() - 1,
        reason: format!("after this last edge, no path joins {from} and {to}"),
    })
}
