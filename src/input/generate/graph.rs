//! Fills the rows of a loop with the edges of a graph that is built when the loop starts.

use super::edges::{Edges, build_edges};
use super::generator::{Generator, Step};
use super::style::GraphStyle;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::error::FormatPart;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;

impl Generator<'_> {
    /// Builds the graphs whose edges are the rows of the run of `scope` that has just been opened.
    pub(super) fn build_graphs(&mut self, scope: ScopeId) -> Step {
        for (index, graph) in self
            .model
            .graphs
            .iter()
            .enumerate()
            .filter(|(_, graph)| graph.scope == scope)
        {
            let (cursor, origin) = (
                self.draft.cursor(),
                FormatPart::Constraint(graph.constraint),
            );
            let rows = cursor.run(scope);
            let stated = cursor
                .value(&graph.vertices)
                .ok()
                .and_then(|n| u64::try_from(n).ok());
            let stated = stated.filter(|&n| n > 0).ok_or(origin)?;
            let vertices = stated.min(2 * rows.len() as u64) as u32;
            let mut style = self.style.graph;
            if style == GraphStyle::Multi
                && self.model.vars[graph.ends[0]].hints.arrangement.is_some()
            {
                style = GraphStyle::Random;
            }
            // Rules such as `u <= i` rule out shuffled labels, so a retry also offers them in order.
            let mut limits = graph
                .ends
                .iter()
                .flat_map(|&end| self.model.vars[end].hints.limits());
            if self.retries % 2 == 1 && limits.any(|limit| limit.expr.is_positional()) {
                style = GraphStyle::Ordered {
                    mirrored: false,
                    swapped: false,
                };
            }
            let labels = match style {
                _ if u64::from(vertices) == stated => Vec::new(),
                GraphStyle::Ordered {
                    mirrored: false, ..
                } => Vec::new(),
                GraphStyle::Ordered { .. } => (stated - u64::from(vertices)..stated).collect(),
                _ => self.rng.sample(vertices as usize, stated),
            };
            let list = build_edges(graph, style, vertices, rows.len(), self.rng);
            self.edges[index] = Edges {
                first_row: rows.start,
                list,
                vertices,
                labels,
            };
        }
        Ok(())
    }

    pub(super) fn edge_end(&mut self, index: usize, end: usize) -> Step<Value> {
        let (graph, edges) = (&self.model.graphs[index], &self.edges[index]);
        let vertex = edges.list[self.draft.rows[graph.scope] as usize - edges.first_row][end];
        let label = edges.label(graph, vertex);
        let var = graph.ends[end];
        if self
            .draft
            .domain(var)?
            .intersect(Interval::point(label))
            .is_empty()
        {
            return Err(FormatPart::Constraint(graph.constraint));
        }
        self.draft.check_allowed(var, label).map(|()| label)
    }

    pub(super) fn allows_all_labels(&mut self, var: VarId, index: usize) -> bool {
        let (graph, edges) = (&self.model.graphs[index], &self.edges[index]);
        let ends = [0, edges.vertices - 1].map(|vertex| edges.label(graph, vertex));
        self.draft
            .invariant_range(var)
            .is_ok_and(|range| ends.into_iter().all(|label| range.contains(label)))
    }

    pub(super) fn copy_edge_ends(&mut self, index: usize, end: usize) {
        let (graph, edges) = (&self.model.graphs[index], &self.edges[index]);
        let column = &mut self.draft.data.columns[graph.ends[end]];
        edges
            .list
            .iter()
            .for_each(|edge| column.push(edges.label(graph, edge[end])));
    }

    /// Swaps the ends of the edge in a row that has failed, or replaces a loop by an ordinary edge.
    pub(super) fn flip_edges(&mut self, scope: ScopeId) {
        for (_, edges) in self
            .model
            .graphs
            .iter()
            .zip(&mut self.edges)
            .filter(|(graph, _)| graph.scope == scope)
        {
            let edge = &mut edges.list[self.draft.rows[scope] as usize - edges.first_row];
            *edge = if edge[0] == edge[1] {
                [edge[0], (edge[0] + 1) % edges.vertices]
            } else {
                [edge[1], edge[0]]
            };
        }
    }
}
