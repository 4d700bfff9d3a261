//! The layouts of graphs that defeat shortest-path algorithms, union-find and recursion.
//!
//! Every layout is connected. All but `Ties` have no loop or repeated edge, and no cycle if their edges
//! are read as arcs. A layout's first edges span it, so any shorter list is a tree or a forest.
//! That suits it to whatever kind of graph the constraints ask for.

use std::collections::HashSet;

use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::interval::Interval;

/// An edge leads from one vertex to another, and has a weight.
pub type Edge = (usize, usize, Value);

/// A layout starts at the first vertex and ends at the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A path of the heaviest edges takes this `percent` of the vertices, and the rest hang on its
    /// end.
    Path { percent: usize },
    /// A path of light edges has a shortcut from the start to each vertex. Each shortcut loses
    /// `stride` more against the path than the one before, so a vertex is improved again and again.
    Shortcuts { stride: Value },
    /// Many vertices in turn improve one hub, which has many edges onwards.
    Hub,
    /// Many vertices wait in a queue behind their first, heavy distances. In turn they then improve
    /// the start of a long path, which a search that prefers near vertices walks each time.
    Relays,
    /// A random tree has each edge in both directions, all of the least weight.
    Ties,
    /// A long grid has light edges across it and random ones along it.
    Grid { width: usize },
    /// Each layer is joined to all of the next, so the number of shortest paths is exponential.
    Layers { width: usize },
    /// The first vertex is joined to each other one in order.
    FanOut,
    /// Each other vertex, in reverse order, is joined to the last one.
    FanIn,
    /// A path has its labels and its edges in order.
    Chain,
}

impl Layout {
    /// Tells whether the order of the edges is the point, as it is against union-find.
    pub fn is_ordered(self) -> bool {
        matches!(
            self,
            Self::Relays | Self::FanOut | Self::FanIn | Self::Chain
        )
    }

    /// Returns the edges on `n` vertices, for a list with room for `m`. `n` must be at least 2.
    pub fn edges(self, n: usize, m: usize, weights: Interval, rng: &mut Rng) -> Vec<Edge> {
        let (light, heavy) = (weights.nearest(1), weights.hi);
        let rising =
            |at: usize| weights.lo + weights.width().min(n as Value) * at as Value / n as Value;
        match self {
            Self::Path { percent } => {
                let end = (n - 1) * percent / 100;
                (1..n).map(|v| ((v - 1).min(end), v, heavy)).collect()
            }
            Self::Shortcuts { stride } => {
                let path = (1..n).map(|v| (v - 1, v, light));
                let shortcuts = (2..n).map(|v| (0, v, v as Value * (light + stride)));
                path.chain(shortcuts.take_while(|edge| edge.2 <= heavy))
                    .collect()
            }
            Self::Hub => hub(n, m, Interval::new(light, heavy)),
            Self::Relays => relays(n, Interval::new(light, heavy)),
            Self::Ties => {
                let tree: Vec<_> = (1..n).map(|v| (rng.index(v), v, weights.lo)).collect();
                let back = tree.iter().map(|&(u, v, weight)| (v, u, weight));
                tree.iter().copied().chain(back).collect()
            }
            Self::Grid { width } => {
                let width = width.max(1);
                let mut edges: Vec<_> = (1..width.min(n)).map(|v| (v - 1, v, light)).collect();
                let any = Interval::new(light, heavy);
                edges.extend((width..n).map(|v| (v - width, v, rng.uniform(any))));
                let across = (width..n).filter(|v| v % width > 0);
                edges.extend(across.map(|v| (v - 1, v, light)));
                edges
            }
            Self::Layers { width } => {
                let width = width.max(1);
                let from = |v: usize, nth: usize| match (v - 1) / width {
                    0 => (nth == 0).then_some(0),
                    layer => Some((layer - 1) * width + 1 + (v + nth) % width),
                };
                let nth_edges = |nth| (1..n).filter_map(move |v| Some((from(v, nth)?, v, light)));
                (0..width).flat_map(nth_edges).collect()
            }
            Self::FanOut => (1..n).map(|v| (0, v, rising(v))).collect(),
            Self::FanIn => (1..n).map(|v| (n - 1 - v, n - 1, rising(v))).collect(),
            Self::Chain => (1..n).map(|v| (v - 1, v, rising(v))).collect(),
        }
    }
}

fn hub(n: usize, m: usize, weights: Interval) -> Vec<Edge> {
    let affordable = (weights.width() / 2).min(n as Value) as usize;
    let spokes = ((n - 2) / 2).min(m + 2 - n).min(affordable);
    if spokes == 0 {
        return (1..n).map(|v| (0, v, weights.lo)).collect();
    }
    let hub = spokes + 1;
    let from_start = (1..hub).map(|v| (0, v, weights.lo + v as Value));
    let onwards = (hub + 1..n).map(|v| (hub, v, weights.hi));
    let to_hub = (1..hub).map(|v| (v, hub, weights.lo + 2 * (spokes - v) as Value));
    from_start.chain(onwards).chain(to_hub).collect()
}

fn relays(n: usize, weights: Interval) -> Vec<Edge> {
    let (light, heavy) = (weights.lo, weights.hi);
    let count = (weights.width() / 2).min((n as Value - 2) / 4) as usize;
    // The vertex 1 gives every relay its true distance. Between two relays waits a far dead end.
    let (relay, path) = (|index: usize| 2 + 2 * index, 2 + 2 * count);
    let waiting = (2..path).map(|v| (0, v, heavy));
    // The offers improve towards the middle, so a queue may take the relays from either end.
    let offer = |index: usize| {
        (
            relay(index),
            path,
            light + index.abs_diff(count / 2) as Value,
        )
    };
    let mut edges = vec![(0, 1, light)];
    edges.extend(waiting);
    edges.extend((path..n).map(|v| match v == path && count > 0 {
        true => offer(0),
        false => (v - 1, v, light),
    }));
    edges.extend((1..count).map(offer));
    edges.extend((0..count).map(|index| (1, relay(index), light)));
    edges
}

/// Brings the list to exactly `m` edges. The added ones are heavy and join near vertices, so they
/// make no path much shorter.
pub fn resize(edges: &mut Vec<Edge>, n: usize, m: usize, heavy: Value) {
    if edges.len() < m {
        let used: HashSet<_> = edges.iter().map(|edge| (edge.0, edge.1)).collect();
        let pairs = (1..n).flat_map(|gap| (gap..n).map(move |v| (v - gap, v)));
        let unused = pairs.clone().filter(|pair| !used.contains(pair));
        let added = unused.chain(pairs.cycle()).take(m - edges.len());
        edges.extend(added.map(|(u, v)| (u, v, heavy)));
    }
    edges.truncate(m);
}
