//! Removes vertices and edges in ways that keep a tree a tree and a connected graph connected.

use std::collections::BTreeMap;
use std::ops::Range;

use super::check::EdgeList;
use crate::input::arithmetic::Value;
use crate::input::cut::{Cut, Removal};
use crate::input::data::{Cell, Data};
use crate::input::disjoint_sets::DisjointSets;
use crate::input::eval::Cursor;
use crate::input::ids::VarId;
use crate::input::model::{Graph, Model};

/// An edge that is kept has its old offset and its new ends.
type KeptEdge = (usize, [Value; 2]);

/// A graph run is one run of a graph's loop in a valid input.
pub struct GraphRun<'a> {
    graph: &'a Graph,
    data: &'a Data,
    parent_row: usize,
    /// This cell states the number of edges, if one does.
    count: Option<Cell>,
    /// Vertices are counted from 0 here.
    pub edges: Vec<[Value; 2]>,
}

impl<'a> GraphRun<'a> {
    pub(super) fn read(
        graph: &'a Graph,
        model: &Model,
        data: &'a Data,
        parent_row: usize,
    ) -> Option<Self> {
        let scope = &model.scopes[graph.scope];
        let rows = &data.rows_at(model, scope.parent, parent_row);
        let cursor = Cursor { model, data, rows };
        let vertex = |label| Value::from(label) - graph.base;
        let list = EdgeList::read(graph, cursor)?;
        let edges = list.iter().map(|edge| edge.map(vertex)).collect();
        Some(Self {
            graph,
            data,
            parent_row,
            count: cursor.cell(&scope.count),
            edges,
        })
    }

    /// Returns the removal that keeps the edges at these offsets as they are.
    pub fn keeping(&self, kept: Vec<usize>) -> Removal {
        Removal {
            changes: Vec::from_iter(self.count.map(|cell| (cell, kept.len() as Value))),
            cut: Cut {
                listed: Some((self.graph.scope, self.parent_row, kept)),
                ..Cut::default()
            },
        }
    }

    /// Proposes to merge each of these vertices into a neighbour, and then to delete it with its
    /// edges. `size` and `offsets` count the vertices after the `extra` first ones.
    pub(super) fn without_vertices(
        &self,
        size: VarId,
        extra: usize,
        offsets: Range<usize>,
    ) -> Vec<Removal> {
        let removed = offsets.start + extra..offsets.end + extra;
        let removal = |removed: &Range<usize>, kept| {
            self.removal(size, removed.start - extra..removed.end - extra, kept)
        };
        if let Some(child) = self.graph.child_end() {
            let removed = self.children_among(child, removed);
            let kept = (!removed.is_empty()).then(|| self.lifted(child, &removed));
            return Vec::from_iter(kept.map(|kept| removal(&removed, kept)));
        }
        let ways: &[bool] = if self.graph.traits.connected {
            &[true]
        } else {
            &[true, false]
        };
        let kept = |&contract| edges_without(self.graph, &self.edges, &removed, contract);
        ways.iter()
            .map(|way| removal(&removed, kept(way)))
            .collect()
    }

    fn removal(&self, size: VarId, offsets: Range<usize>, kept: Vec<KeptEdge>) -> Removal {
        let mut removal = self.keeping(kept.iter().map(|&(offset, _)| offset).collect());
        removal.changes.retain(|&((var, _), _)| var != size);
        let first_row = self.data.extents[self.graph.scope]
            .under(self.parent_row)
            .start;
        for (offset, edge) in kept {
            for (index, end) in self.graph.ends.iter().enumerate() {
                // A value moves as far as its label does, which is right for `u` and for `u + 1`.
                let step = edge[index] - self.edges[offset][index];
                let cell = end.var.map(|var| (var, first_row + offset));
                let change = cell.and_then(|cell| Some((cell, self.data.get(cell)? + step)));
                removal.changes.extend(change);
            }
        }
        removal.cut = Cut {
            var: Some(size),
            row: self.parent_row,
            offsets,
            renumber: true,
            ..removal.cut
        };
        removal
    }

    /// Leaves out a root at either end of `vertices`, since the layout gives a root no row to drop.
    fn children_among(&self, child: usize, vertices: Range<usize>) -> Range<usize> {
        let is_root = |vertex: usize| self.edges.iter().all(|edge| edge[child] != vertex as Value);
        let start = vertices.start + usize::from(is_root(vertices.start));
        let end = vertices.end - usize::from(start < vertices.end && is_root(vertices.end - 1));
        start..end
    }

    /// Lists the rows of the children that remain, each hung on its nearest remaining ancestor.
    fn lifted(&self, child: usize, removed: &Range<usize>) -> Vec<KeptEdge> {
        let gone = removed.start as Value..removed.end as Value;
        let rows_gone = self.edges.iter().filter(|edge| gone.contains(&edge[child]));
        let mut above: BTreeMap<_, _> = rows_gone
            .map(|edge| (edge[child], edge[1 - child]))
            .collect();
        let mut kept = Vec::new();
        for (offset, mut edge) in self.edges.iter().copied().enumerate() {
            if gone.contains(&edge[child]) {
                continue;
            }
            // Taking each link out while climbing ends the climb on a cycle too.
            let mut climbed = Vec::new();
            while let Some(next) = above.remove(&edge[1 - child]) {
                climbed.push(std::mem::replace(&mut edge[1 - child], next));
            }
            above.extend(climbed.into_iter().map(|vertex| (vertex, edge[1 - child])));
            kept.push((offset, edge.map(|vertex| renumbered(vertex, &gone))));
        }
        kept
    }
}

/// Returns the number that a vertex has once those of `gone` are removed.
fn renumbered(vertex: Value, gone: &Range<Value>) -> Value {
    if vertex < gone.start {
        vertex
    } else {
        vertex - (gone.end - gone.start)
    }
}

/// Lists the edges that are left when the `removed` vertices go, each with its old offset and its
/// new ends. With `contract`, a removed vertex hands its edges to a neighbour.
fn edges_without(
    graph: &Graph,
    edges: &[[Value; 2]],
    removed: &Range<usize>,
    contract: bool,
) -> Vec<KeptEdge> {
    let mut labels: Vec<_> = edges.iter().flatten().copied().collect();
    labels.sort_unstable();
    labels.dedup();
    let ends: Vec<_> = edges
        .iter()
        .map(|edge| edge.map(|end| labels.partition_point(|&l| l < end)))
        .collect();
    let gone = removed.start as Value..removed.end as Value;
    // The root of each set maps to the new label of the one vertex in it that survives.
    let mut survivor: Vec<_> = labels
        .iter()
        .map(|&l| (!gone.contains(&l)).then(|| renumbered(l, &gone)))
        .collect();
    let mut sets = DisjointSets::new(labels.len());
    for &[u, v] in ends.iter().filter(|_| contract) {
        let (a, b) = (survivor[sets.root(u)], survivor[sets.root(v)]);
        if let Some(root) = (a.is_none() || b.is_none())
            .then(|| sets.join(u, v))
            .flatten()
        {
            survivor[root] = a.or(b);
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    let mut kept = Vec::new();
    for (offset, &[u, v]) in ends.iter().enumerate() {
        let (Some(a), Some(b)) = (survivor[sets.root(u)], survivor[sets.root(v)]) else {
            continue;
        };
        let was_contracted = a == b && u != v;
        if was_contracted {
            continue;
        }
        let is_allowed = if graph.traits.simple {
            seen.insert((a.min(b), a.max(b)))
        } else {
            !graph.traits.digraph || seen.insert((a, b))
        };
        if is_allowed {
            kept.push((offset, [a, b]));
        }
    }
    kept
}
