//! Reads the edges of a graph from an input, and finds loops, repeats, cycles and gaps among them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::input::arithmetic::Value;
use crate::input::disjoint_sets::DisjointSets;
use crate::input::eval::Cursor;
use crate::input::model::{EdgeEnd, Graph};
use crate::input::words::hash::{all_differ, pair_key};

/// `BadEdge` is the edge that a message blames, counted from 0, and what is wrong with it.
pub struct BadEdge {
    pub index: usize,
    pub reason: String,
}

/// An edge list holds the labels at both ends of the edges in one run of a graph's loop.
pub struct EdgeList<'a> {
    pub graph: &'a Graph,
    pub vertices: Value,
    ends: [Cow<'a, [i64]>; 2],
}

/// Returns the labels at one end of the edges in the cursor's run of the graph's loop.
pub fn labels<'a>(graph: &Graph, end: &EdgeEnd, cursor: Cursor<'a>) -> Option<Cow<'a, [i64]>> {
    if let Some(var) = end.column() {
        let column = &cursor.data.columns[var];
        return column.plain(cursor.run(graph.scope)).map(Cow::Borrowed);
    }
    let mut labels = Vec::new();
    let outcome = cursor.each(&[graph.scope], &mut |cursor| {
        match cursor.value(&end.label).map(i64::try_from) {
            Ok(Ok(label)) => labels.push(label),
            _ => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    });
    outcome.is_continue().then_some(Cow::Owned(labels))
}

impl<'a> EdgeList<'a> {
    /// Returns `None` only if some label is so far out that it breaks the bounds on labels.
    pub(super) fn read(graph: &'a Graph, cursor: Cursor<'a>) -> Option<Self> {
        let [from, to] = graph.ends.each_ref().map(|end| labels(graph, end, cursor));
        Some(Self {
            graph,
            vertices: cursor.value(&graph.vertices).ok()?,
            ends: [from?, to?],
        })
    }

    pub fn count(&self) -> usize {
        self.ends[0].len()
    }

    pub fn iter(&self) -> impl Iterator<Item = [i64; 2]> + Clone {
        let pairs = self.ends[0].iter().zip(self.ends[1].iter());
        pairs.map(|(&from, &to)| [from, to])
    }

    /// Finds the first loop, or else the first edge whose `key` is that of an earlier one. Messages
    /// call an edge a `noun`.
    pub fn loop_or_repeat(&self, noun: &str, key: fn([i64; 2]) -> [i64; 2]) -> Option<BadEdge> {
        if let Some(index) = self.iter().position(|[u, v]| u == v) {
            let reason = format!("this {noun} is a loop");
            return Some(BadEdge { index, reason });
        }
        let keys = self.iter().map(key);
        if all_differ(
            keys.clone()
                .map(|[u, v]| pair_key(u as u64, v as u64))
                .collect(),
        ) {
            return None;
        }
        let mut seen = BTreeMap::new();
        keys.enumerate().find_map(|(index, key)| {
            let earlier = seen.insert(key, index)?;
            let reason = format!("this {noun} repeats {noun} {}", earlier + 1);
            Some(BadEdge { index, reason })
        })
    }

    /// Numbers the vertices from 0, and returns their count with the edges between them. If there
    /// are far more vertices than edges, those without an edge are left out.
    pub fn numbered(&self) -> Option<(usize, Vec<[u32; 2]>)> {
        if self.vertices > 2 * self.count() as Value + 1 {
            let mut labels: Vec<_> = self.iter().flatten().collect();
            labels.sort_unstable();
            labels.dedup();
            let rank = |label| labels.partition_point(|&other| other < label) as u32;
            return Some((
                labels.len(),
                self.iter().map(|edge| edge.map(rank)).collect(),
            ));
        }
        let vertex = |label: i64| {
            let vertex = Value::from(label) - self.graph.base;
            (0..self.vertices)
                .contains(&vertex)
                .then_some(vertex as u32)
        };
        let mut edges = Vec::with_capacity(self.count());
        for [u, v] in self.iter() {
            edges.push([vertex(u)?, vertex(v)?]);
        }
        Some((usize::try_from(self.vertices).ok()?, edges))
    }

    /// Joins the ends of every edge. Returns the sets of `numbered` vertices, and the first edge
    /// that closes a cycle.
    pub fn components(&self) -> Option<(DisjointSets, Option<BadEdge>)> {
        const BATCH: usize = 128;
        let (vertices, edges) = self.numbered()?;
        let (mut sets, mut closing) = (DisjointSets::new(vertices), None);
        for (index, &[u, v]) in edges.iter().enumerate() {
            if index % BATCH == 0 {
                let upcoming = edges[index..].iter().take(BATCH).flatten();
                sets.prefetch(upcoming.map(|&vertex| vertex as usize));
            }
            if sets.join(u as usize, v as usize).is_none() {
                closing.get_or_insert(index);
            }
        }
        let reason = "this edge closes a cycle".into();
        Some((sets, closing.map(|index| BadEdge { index, reason })))
    }
}
