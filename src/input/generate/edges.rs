//! Builds the edges of a graph in near-linear time: a spanning tree of the wanted style, then a
//! sample of the other pairs of vertices.

use super::style::GraphStyle;
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::model::Graph;

type Edge = [u32; 2];

/// `Edges` holds the edges of the current run of a graph's loop.
#[derive(Default)]
pub struct Edges {
    pub(super) first_row: usize,
    pub(super) list: Vec<Edge>,
    pub(super) vertices: u32,
    /// `labels` holds the labels in use, if there are far more vertices than ends of edges, or else
    /// is empty.
    pub(super) labels: Vec<u64>,
}

impl Edges {
    pub(super) fn label(&self, graph: &Graph, vertex: u32) -> Value {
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

/// Chooses the earlier vertex that `child` hangs on in a tree of this style.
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

/// Makes `count` different edges, which must fit. They start with a tree of the given style if
/// there is one.
fn simple_edges(vertices: u32, count: usize, tree: Option<GraphStyle>, rng: &mut Rng) -> Vec<Edge> {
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

/// Makes two components with no edge between them, as even as the number of edges allows.
fn disconnected_edges(vertices: u32, count: usize, rng: &mut Rng) -> Option<Vec<Edge>> {
    let fits = |&small: &u32| small > 0 && pairs(small) + pairs(vertices - small) >= count as u64;
    let small = [vertices / 2, 1]
        .into_iter()
        .filter(|&small| small < vertices)
        .find(fits)?;
    let in_small = pairs(small).min(count as u64 / 2) as usize;
    let mut edges = simple_edges(small, in_small, Some(GraphStyle::Random), rng);
    let large = simple_edges(
        vertices - small,
        count - in_small,
        Some(GraphStyle::Random),
        rng,
    );
    edges.extend(large.into_iter().map(|edge| edge.map(|end| end + small)));
    Some(edges)
}

/// Makes exactly `count` edges in a style. It adds loops and repeats if the style asks for them or
/// if different edges run out.
pub fn build_edges(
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
        .then(|| disconnected_edges(vertices, different, rng))
        .flatten();
    let tree = (joined || style != GraphStyle::Random).then_some(style);
    let mut edges = parts.unwrap_or_else(|| simple_edges(vertices, different, tree, rng));
    if let GraphStyle::Ordered { mirrored, swapped } = style {
        for edge in &mut edges {
            *edge = edge.map(|end| if mirrored { vertices - 1 - end } else { end });
            edge.rotate_left(swapped.into());
        }
    } else {
        shuffle_labels(&mut edges, vertices, rng);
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

/// Renames the vertices at random, and swaps the ends of about half of the edges.
fn shuffle_labels(edges: &mut [Edge], vertices: u32, rng: &mut Rng) {
    let mut labels: Vec<_> = (0..vertices).collect();
    rng.shuffle(&mut labels);
    for chunk in edges.chunks_mut(64) {
        let swap_bits = rng.word();
        for end in chunk.as_flattened_mut() {
            *end = labels[*end as usize];
        }
        for (bit, edge) in chunk.iter_mut().enumerate() {
            let first = (swap_bits >> bit & 1) as usize;
            *edge = [edge[first], edge[1 - first]];
        }
    }
}
