//! Removes vertices and edges in ways that keep a tree a tree and a connected graph connected.

use std::ops::Range;

use super::rebuild::Cut;
use super::shrinker::Shrinker;
use crate::input::arithmetic::Value;
use crate::input::data::Cell;
use crate::input::disjoint_sets::DisjointSets;
use crate::input::eval::Cursor;
use crate::input::model::Graph;

impl Shrinker<'_> {
    /// Returns the edges under a row of the graph's parent scope, with vertices counted from 0.
    fn edges(&self, graph: &Graph, parent_row: usize) -> (Range<usize>, Vec<[Value; 2]>) {
        let rows = self.data.extents[graph.scope].under(parent_row);
        let vertex = |end, row| self.data.get((end, row)).unwrap_or(graph.base) - graph.base;
        (
            rows.clone(),
            rows.map(|row| graph.ends.map(|end| vertex(end, row)))
                .collect(),
        )
    }

    /// Merges each vertex of the cut into a neighbour, or else deletes it with its edges.
    pub(super) fn remove_vertices(&mut self, graph: &Graph, mut cut: Cut, contract: bool) -> bool {
        let (rows, edges) = self.edges(graph, cut.row);
        let kept = edges_without(graph, &edges, &cut.offsets, contract);
        cut.listed = Some((
            graph.scope,
            cut.row,
            kept.iter().map(|&(offset, _)| offset).collect(),
        ));
        let count = self
            .count_cell(graph, cut.row)
            .filter(|&(var, _)| Some(var) != cut.var);
        self.attempt(&cut, |data| {
            count
                .into_iter()
                .for_each(|(var, row)| data.columns[var].set(row, kept.len() as Value));
            for (offset, edge) in &kept {
                for (&var, end) in graph.ends.iter().zip(edge) {
                    data.columns[var].set(rows.start + offset, graph.base + end);
                }
            }
        })
    }

    /// Returns the cell that states the number of edges, if one does.
    fn count_cell(&self, graph: &Graph, parent_row: usize) -> Option<Cell> {
        let scope = &self.model.scopes[graph.scope];
        let rows = self.data.rows_at(self.model, scope.parent, parent_row);
        Cursor {
            model: self.model,
            data: &self.data,
            rows: &rows,
        }
        .cell(&scope.count)
    }

    /// Drops those edges of a stretch that the graph stays connected without.
    pub(super) fn remove_spare_edges(
        &mut self,
        graph: &Graph,
        (var, row): Cell,
        offsets: Range<usize>,
    ) -> bool {
        if self.model.vars[var].scope != self.model.scopes[graph.scope].parent {
            return false;
        }
        let (_, edges) = self.edges(graph, row);
        let mut sets = DisjointSets::new(edges.len() + 1);
        let mut join = |offset: usize| {
            sets.join(edges[offset][0] as usize, edges[offset][1] as usize)
                .is_some()
        };
        let mut kept: Vec<_> = (0..offsets.start).chain(offsets.end..edges.len()).collect();
        kept.iter().for_each(|&offset| _ = join(offset));
        kept.extend(offsets.filter(|&offset| join(offset)));
        kept.sort_unstable();
        let count = kept.len() as Value;
        self.attempt(
            &Cut {
                listed: Some((graph.scope, row, kept)),
                ..Cut::default()
            },
            |data| {
                data.columns[var].set(row, count);
            },
        )
    }
}

/// Lists the edges that are left when the `removed` vertices go, each with its old offset and its
/// new ends. With `contract`, a removed vertex hands its edges to a neighbour.
fn edges_without(
    graph: &Graph,
    edges: &[[Value; 2]],
    removed: &Range<usize>,
    contract: bool,
) -> Vec<(usize, [Value; 2])> {
    let mut labels: Vec<_> = edges.iter().flatten().copied().collect();
    labels.sort_unstable();
    labels.dedup();
    let ends: Vec<_> = edges
        .iter()
        .map(|edge| edge.map(|end| labels.partition_point(|&l| l < end)))
        .collect();
    let gone = removed.start as Value..removed.end as Value;
    let renumbered = |label: Value| {
        if label < gone.start {
            label
        } else {
            label - (gone.end - gone.start)
        }
    };
    // The root of each set maps to the new label of the one vertex in it that survives.
    let mut survivor: Vec<_> = labels
        .iter()
        .map(|&l| (!gone.contains(&l)).then(|| renumbered(l)))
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
        let is_allowed = graph.simple.is_none() || seen.insert((a.min(b), a.max(b)));
        if is_allowed {
            kept.push((offset, [a, b]));
        }
    }
    kept
}
