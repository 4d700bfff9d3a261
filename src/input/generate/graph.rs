//! Trees and graphs in near-linear time: a spanning tree of the wanted shape, then a sample of the other pairs.

use super::style::GraphStyle;
use super::{Generator, Step};
use crate::input::Rng;
use crate::input::dice::Dice;
use crate::input::error::Origin;
use crate::input::expr::Value;
use crate::input::interval::Interval;
use crate::input::model::{Graph, ScopeId, VarId};

type Edge = [u32; 2];

/// The edges of the current run of a graph's loop.
#[derive(Default)]
pub struct Edges {
    first_row: usize,
    list: Vec<Edge>,
    vertices: u32,
    /// The labels in use, if there are far more vertices than ends of edges; otherwise empty.
    labels: Vec<u64>,
}

impl Edges {
    fn label(&self, graph: &Graph, vertex: u32) -> Value {
        graph.base
            + Value::from(
                self.labels
                    .get(vertex as usize)
                    .copied()
                    .unwrap_or(vertex.into()),
            )
    }
}

fn pairs(vertices: u32) -> u64 {
    u64::from(vertices) * u64::from(vertices.saturating_sub(1)) / 2
}

fn parent(style: GraphStyle, child: u32, vertices: u32, rng: &mut Rng) -> u32 {
    let spine = vertices.div_ceil(2);
    match style {
        GraphStyle::Path | GraphStyle::Ordered { .. } => child - 1,
        GraphStyle::Star => 0,
        GraphStyle::Caterpillar if child < spine => child - 1,
        GraphStyle::Caterpillar => child - spine,
        GraphStyle::Binary => (child - 1) / 2,
        GraphStyle::Deep => child - 1 - rng.below(child.min(5).into()) as u32,
        GraphStyle::Random | GraphStyle::Disconnected | GraphStyle::Multi => {
            rng.below(child.into()) as u32
        }
    }
}

/// `count` different edges, which must fit, starting with a tree of the given style if there is one.
fn simple(vertices: u32, count: usize, tree: Option<GraphStyle>, rng: &mut Rng) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(count);
    if let Some(style) = tree {
        edges.extend(
            (1..vertices)
                .take(count)
                .map(|child| [parent(style, child, vertices, rng), child]),
        );
    }
    // The unused pairs are numbered by their larger end, skipping that end's edge to its parent.
    let taken = u32::from(tree.is_some());
    let (mut child, mut before) = (1, 0);
    for code in rng.sample(count - edges.len(), pairs(vertices) - edges.len() as u64) {
        while code - before >= u64::from(child - taken) {
            before += u64::from(child - taken);
            child += 1;
        }
        let other = (code - before) as u32;
        let skips = tree.is_some() && other >= edges[child as usize - 1][0];
        edges.push([other + u32::from(skips), child]);
    }
    edges
}

/// Two parts with no edge between them, as even as the number of edges allows.
fn split(vertices: u32, count: usize, rng: &mut Rng) -> Option<Vec<Edge>> {
    let fits = |&small: &u32| small > 0 && pairs(small) + pairs(vertices - small) >= count as u64;
    let small = [vertices / 2, 1]
        .into_iter()
        .filter(|&small| small < vertices)
        .find(fits)?;
    let in_small = pairs(small).min(count as u64 / 2) as usize;
    let mut edges = simple(small, in_small, Some(GraphStyle::Random), rng);
    let large = simple(
        vertices - small,
        count - in_small,
        Some(GraphStyle::Random),
        rng,
    );
    edges.extend(large.into_iter().map(|edge| edge.map(|end| end + small)));
    Some(edges)
}

fn build(
    graph: &Graph,
    style: GraphStyle,
    vertices: u32,
    count: usize,
    rng: &mut Rng,
) -> Vec<Edge> {
    let joined = graph.tree.or(graph.connected).is_some();
    let repeats = style == GraphStyle::Multi && graph.tree.or(graph.simple).is_none();
    let different = if repeats {
        count.div_ceil(2).max(vertices as usize - 1).min(count)
    } else {
        count
    };
    let different = pairs(vertices).min(different as u64) as usize;
    let parts = (style == GraphStyle::Disconnected && !joined)
        .then(|| split(vertices, different, rng))
        .flatten();
    let tree = (joined || style != GraphStyle::Random).then_some(style);
    let mut edges = parts.unwrap_or_else(|| simple(vertices, different, tree, rng));
    if let GraphStyle::Ordered { mirrored, swapped } = style {
        for edge in &mut edges {
            *edge = edge.map(|end| if mirrored { vertices - 1 - end } else { end });
            edge.rotate_left(swapped.into());
        }
    } else {
        let mut labels: Vec<_> = (0..vertices).collect();
        rng.shuffle(&mut labels);
        for chunk in edges.chunks_mut(64) {
            let turns = rng.word();
            chunk
                .as_flattened_mut()
                .iter_mut()
                .for_each(|end| *end = labels[*end as usize]);
            for (bit, edge) in chunk.iter_mut().enumerate() {
                let turn = (turns >> bit & 1) as usize;
                *edge = [edge[turn], edge[1 - turn]];
            }
        }
    }
    // Reversed copies come first and loops next, since those still differ as ordered pairs.
    for extra in 0..count - different {
        let is_loop = if repeats {
            extra % 4 == 1
        } else {
            (different..different + vertices as usize).contains(&extra)
        };
        edges.push(match extra.checked_rem(different).filter(|_| !is_loop) {
            Some(original) => [edges[original][1], edges[original][0]],
            None => [extra as u32 % vertices; 2],
        });
    }
    if !matches!(style, GraphStyle::Ordered { .. }) {
        rng.shuffle(&mut edges);
    }
    edges
}

impl Generator<'_> {
    /// Builds the graphs whose edges are the rows of the run of `scope` that has just been opened.
    pub(super) fn lay_edges(&mut self, scope: ScopeId) -> Step {
        for (index, graph) in self
            .model
            .graphs
            .iter()
            .enumerate()
            .filter(|(_, graph)| graph.scope == scope)
        {
            let (place, origin) = (self.draft.place(), Origin::Constraint(graph.constraint));
            let rows = place.run(scope);
            let stated = place
                .value(&graph.vertices)
                .ok()
                .and_then(|n| u64::try_from(n).ok());
            let stated = stated.filter(|&n| n > 0).ok_or(origin)?;
            let vertices = stated.min(2 * rows.len() as u64) as u32;
            let mut style = self.style.graph;
            if style == GraphStyle::Multi
                && self.model.vars[graph.ends[0]].guide.arrangement.is_some()
            {
                style = GraphStyle::Random;
            }
            // Rules such as `u <= i` rule out shuffled labels, so a retry also offers them in order.
            let mut limits = graph
                .ends
                .iter()
                .flat_map(|&end| self.model.vars[end].guide.limits());
            if self.slack % 2 == 1 && limits.any(|limit| limit.expr.is_positional()) {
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
            let list = build(graph, style, vertices, rows.len(), self.rng);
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
            .meet(Interval::point(label))
            .is_empty()
        {
            return Err(Origin::Constraint(graph.constraint));
        }
        self.draft.admit(var, label).map(|()| label)
    }

    pub(super) fn admits_all_labels(&mut self, var: VarId, index: usize) -> bool {
        let (graph, edges) = (&self.model.graphs[index], &self.edges[index]);
        let ends = [0, edges.vertices - 1].map(|vertex| edges.label(graph, vertex));
        self.draft
            .steady_range(var)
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

    /// After a failed row, offers its edge the other way round, or an ordinary edge for a loop.
    pub(super) fn turn_edges(&mut self, scope: ScopeId) {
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
