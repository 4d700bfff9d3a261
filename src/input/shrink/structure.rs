//! Drops elements, rows, cases, characters and vertices, by lowering the size that counts them.

use std::ops::Range;

use super::Shrinker;
use super::rebuild::Cut;
use crate::input::data::Cell;
use crate::input::eval::Place;
use crate::input::expr::{Expr, Value};
use crate::input::forest::Forest;
use crate::input::model::{Graph, VarId};
use crate::input::solve::sizes;

impl Shrinker<'_> {
    /// Cuts ever shorter stretches out of everything that has a size. All sizes take their turn at one
    /// length before the next, so that none is picked at while another is still huge.
    pub(super) fn drop_elements(&mut self) {
        let model = self.model;
        let vars: Vec<_> = (0..model.vars.len())
            .filter(|&var| model.vars[var].is_text() || sizes(model).any(|s| s == var))
            .collect();
        let mut parts = 1;
        loop {
            let mut finer = false;
            for &var in &vars {
                let mut row = 0;
                self.idle = 0;
                while row < self.data.columns[var].len() && self.is_active() {
                    finer |= self.cut_up((var, row), parts);
                    row += 1;
                }
            }
            if !finer || self.stopped {
                return;
            }
            parts *= 2;
        }
    }

    /// The value of a size, and how much of it could go.
    fn spare(&self, cell: Cell) -> Option<(usize, usize)> {
        let size = self.data.get(cell)?;
        let spare = size - self.model.vars[cell.0].range.lo.max(0);
        usize::try_from(size)
            .ok()
            .zip(usize::try_from(spare).ok().filter(|&spare| spare > 0))
    }

    /// Tries without each of about `parts` stretches, cutting finer whenever that helps. Returns whether
    /// there are shorter stretches still to try.
    fn cut_up(&mut self, cell: Cell, parts: usize) -> bool {
        let mut parts = parts;
        loop {
            let Some((size, spare)) = self.spare(cell) else {
                return false;
            };
            let length = size.div_ceil(parts).min(spare);
            let (mut end, mut progress) = (size, false);
            while end > 0 && self.is_active() {
                let Some((_, spare)) = self.spare(cell) else {
                    return false;
                };
                let start = end.saturating_sub(length.min(spare));
                progress |= self.cut(cell, start..end);
                end = start.min(self.spare(cell).map_or(0, |(size, _)| size));
            }
            if !progress || length == 1 || !self.is_active() {
                return length > 1 && self.is_active();
            }
            parts = parts.max(2);
        }
    }

    fn cut(&mut self, cell @ (var, row): Cell, offsets: Range<usize>) -> bool {
        let model = self.model;
        let cut = |renumber| Cut {
            var: Some(var),
            row,
            offsets: offsets.clone(),
            renumber,
            listed: None,
        };
        let on_vertices = |graph: &&Graph| {
            graph.vertices == Expr::Var(var)
                && model.scopes[graph.scope].parent == model.vars[var].scope
        };
        if let Some(graph) = model.graphs.iter().find(on_vertices) {
            let joined = graph.tree.or(graph.connected).is_some();
            return self.remove_vertices(graph, cut(true), true)
                || (!joined && self.remove_vertices(graph, cut(true), false));
        }
        if let Some(graph) = model
            .graphs
            .iter()
            .find(|g| g.connected.is_some() && model.scopes[g.scope].count == Expr::Var(var))
        {
            return self.remove_spare_edges(graph, cell, offsets);
        }
        let limits_values =
            |other: VarId| model.vars[other].guide.limits().any(|limit| limit.upper);
        self.attempt(&cut(true), |_| {})
            || ((0..model.vars.len()).any(limits_values) && self.attempt(&cut(false), |_| {}))
    }

    /// The edges under a row of the graph's parent scope, with vertices counted from 0.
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
    fn remove_vertices(&mut self, graph: &Graph, mut cut: Cut, contract: bool) -> bool {
        let (rows, edges) = self.edges(graph, cut.row);
        let mut labels: Vec<_> = edges.iter().flatten().copied().collect();
        labels.sort_unstable();
        labels.dedup();
        let ends: Vec<_> = edges
            .iter()
            .map(|edge| edge.map(|end| labels.partition_point(|&l| l < end)))
            .collect();
        let gone = cut.offsets.start as Value..cut.offsets.end as Value;
        let renumbered = |label: Value| {
            if label < gone.start {
                label
            } else {
                label - (gone.end - gone.start)
            }
        };
        // For the root of each set: the new label of the one surviving vertex in it.
        let mut survivor: Vec<_> = labels
            .iter()
            .map(|&l| (!gone.contains(&l)).then(|| renumbered(l)))
            .collect();
        let mut forest = Forest::new(labels.len());
        for &[u, v] in ends.iter().filter(|_| contract) {
            let (a, b) = (survivor[forest.root(u)], survivor[forest.root(v)]);
            if let Some(root) = (a.is_none() || b.is_none())
                .then(|| forest.join(u, v))
                .flatten()
            {
                survivor[root] = a.or(b);
            }
        }
        let mut seen = std::collections::BTreeSet::new();
        let mut kept = Vec::new();
        for (offset, &[u, v]) in ends.iter().enumerate() {
            let (Some(a), Some(b)) = (survivor[forest.root(u)], survivor[forest.root(v)]) else {
                continue;
            };
            if (a != b || u == v) && (graph.simple.is_none() || seen.insert((a.min(b), a.max(b)))) {
                kept.push((offset, [a, b]));
            }
        }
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

    /// The cell that states the number of edges, if one does.
    fn count_cell(&self, graph: &Graph, parent_row: usize) -> Option<Cell> {
        let scope = &self.model.scopes[graph.scope];
        let rows = self.data.rows_at(self.model, scope.parent, parent_row);
        Place {
            model: self.model,
            data: &self.data,
            rows: &rows,
        }
        .cell(&scope.count)
    }

    /// Drops those edges of a stretch that the graph stays connected without.
    fn remove_spare_edges(
        &mut self,
        graph: &Graph,
        (var, row): Cell,
        offsets: Range<usize>,
    ) -> bool {
        if self.model.vars[var].scope != self.model.scopes[graph.scope].parent {
            return false;
        }
        let (_, edges) = self.edges(graph, row);
        let mut forest = Forest::new(edges.len() + 1);
        let mut join = |offset: usize| {
            forest
                .join(edges[offset][0] as usize, edges[offset][1] as usize)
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
