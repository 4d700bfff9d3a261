//! Builds the edges of a graph in near-linear time: a spanning tree of the wanted style, then a
//! sample of the other pairs of vertices.

use crate::input::choices::{Choices, Rng};
use crate::input::draw::{ChildOrder, GraphStyle, TreeShape};
use crate::input::model::GraphTraits;

pub type Edge = [u32; 2];

fn pairs(vertices: u32) -> u64 {
    u64::from(vertices) * u64::from(vertices.saturating_sub(1)) / 2
}

/// Chooses the earlier vertex that each one hangs on in a tree of this style.
pub fn parents(style: GraphStyle, vertices: u32, rng: &mut Rng) -> Vec<u32> {
    let reach = match style {
        GraphStyle::Tree(shape) => return shape.parents(vertices),
        GraphStyle::Ordered { .. } => return TreeShape::PATH.parents(vertices),
        GraphStyle::Deep => 5,
        GraphStyle::Random | GraphStyle::Disconnected | GraphStyle::Multi => vertices,
    };
    let parent = |child: u32| child - 1 - rng.below(child.min(reach).into()) as u32;
    [0].into_iter().chain((1..vertices).map(parent)).collect()
}

/// Tells whether the labels and the edges stay in the order in which they were built.
pub fn keeps_order(style: GraphStyle) -> bool {
    match style {
        GraphStyle::Tree(shape) => shape.order != ChildOrder::Shuffled,
        other => matches!(other, GraphStyle::Ordered { .. }),
    }
}

/// Makes `count` different edges, which must fit. They start with a tree of the given style if
/// there is one.
fn simple_edges(vertices: u32, count: usize, tree: Option<GraphStyle>, rng: &mut Rng) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(count);
    if let Some(style) = tree {
        let hung = parents(style, vertices, rng).into_iter().zip(0..).skip(1);
        edges.extend(hung.take(count).map(|(parent, child)| [parent, child]));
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

/// Makes `count` edges between different pairs, each from its lower vertex to its higher one.
fn different_edges(
    traits: GraphTraits,
    style: GraphStyle,
    vertices: u32,
    count: usize,
    rng: &mut Rng,
) -> Vec<Edge> {
    let is_scattered = matches!(style, GraphStyle::Random | GraphStyle::Disconnected);
    if traits.forest && !traits.connected && is_scattered {
        let mut edges = simple_edges(vertices, vertices as usize - 1, Some(style), rng);
        rng.shuffle(&mut edges);
        edges.truncate(count);
        // Too many edges make no forest, which the validator then says.
        edges.resize(count, [0, 0]);
        return edges;
    }
    let parts = (style == GraphStyle::Disconnected && !traits.connected)
        .then(|| disconnected_edges(vertices, count, rng))
        .flatten();
    let tree = (traits.connected || style != GraphStyle::Random).then_some(style);
    parts.unwrap_or_else(|| simple_edges(vertices, count, tree, rng))
}

/// Reverses arcs at random, which makes cycles. A styled tree keeps pointing away from its root, and
/// a path is closed into one long cycle if an arc is to spare.
fn turn_arcs(arcs: &mut [Edge], style: GraphStyle, vertices: u32, rng: &mut Rng) {
    let is_styled = !matches!(style, GraphStyle::Random | GraphStyle::Disconnected);
    let in_tree = if is_styled { vertices as usize - 1 } else { 0 };
    let others = arcs.get_mut(in_tree..).unwrap_or_default();
    let closing = others.iter().position(|&arc| arc == [0, vertices - 1]);
    others
        .iter_mut()
        .for_each(|arc| arc.rotate_left(rng.index(2)));
    if style == GraphStyle::Tree(TreeShape::PATH) && !others.is_empty() {
        others[closing.unwrap_or(0)] = [vertices - 1, 0];
    }
}

/// Makes exactly `count` edges in a style. It adds loops and repeats if the style asks for them or
/// if different edges run out.
pub fn build_edges(
    traits: GraphTraits,
    style: GraphStyle,
    vertices: u32,
    count: usize,
    rng: &mut Rng,
) -> Vec<Edge> {
    let repeats = style == GraphStyle::Multi && !traits.simple && !traits.digraph;
    let two_way = traits.digraph && !traits.simple && !traits.acyclic;
    let copies = match style {
        GraphStyle::Multi if repeats || two_way => count / 2,
        GraphStyle::Random if two_way => count / 8,
        _ => 0,
    };
    let spanning = if two_way && !traits.connected {
        0
    } else {
        vertices as usize - 1
    };
    let different = (count - copies).max(spanning).min(count);
    let different = pairs(vertices).min(different as u64) as usize;
    let mut edges = different_edges(traits, style, vertices, different, rng);
    // A path with one edge to spare becomes a ring.
    if style == GraphStyle::Tree(TreeShape::PATH) && vertices > 2 && different == vertices as usize
    {
        edges[different - 1] = [0, vertices - 1];
    }
    if let GraphStyle::Ordered { mirrored, swapped } = style {
        for edge in &mut edges {
            *edge = edge.map(|end| if mirrored { vertices - 1 - end } else { end });
            edge.rotate_left(swapped.into());
        }
    } else {
        if two_way {
            turn_arcs(&mut edges, style, vertices, rng);
        }
        if !keeps_order(style) {
            shuffle_labels(&mut edges, vertices, !traits.is_directed(), rng);
        }
    }
    // Reversed copies come first and loops next, since those still differ as ordered pairs.
    for extra in 0..count - different {
        let is_loop = if traits.is_directed() {
            false
        } else if repeats {
            extra % 4 == 1
        } else {
            (different..different + vertices as usize).contains(&extra)
        };
        edges.push(match extra.checked_rem(different).filter(|_| !is_loop) {
            Some(original) if traits.acyclic => edges[original],
            Some(original) => [edges[original][1], edges[original][0]],
            None => [extra as u32 % vertices; 2],
        });
    }
    if !keeps_order(style) {
        rng.shuffle(&mut edges);
    }
    edges
}

/// Renames the vertices at random. With `swap`, it also swaps the ends of about half of the edges.
fn shuffle_labels(edges: &mut [Edge], vertices: u32, swap: bool, rng: &mut Rng) {
    let mut labels: Vec<_> = (0..vertices).collect();
    rng.shuffle(&mut labels);
    for chunk in edges.chunks_mut(64) {
        let swap_bits = if swap { rng.word() } else { 0 };
        for end in chunk.as_flattened_mut() {
            *end = labels[*end as usize];
        }
        for (bit, edge) in chunk.iter_mut().enumerate() {
            let first = (swap_bits >> bit & 1) as usize;
            *edge = [edge[first], edge[1 - first]];
        }
    }
}
