//! Aims the queries about a tree at its far ends and its deep vertices. Random vertices lie much
//! nearer to each other and to the root.

use std::sync::Arc;

use super::killer::{Recipe, around};
use super::runs::{Run, runs};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::eval::Cursor;
use crate::input::generate::{Family, Shape};
use crate::input::ids::VarId;
use crate::input::model::{Graph, Model};
use crate::input::roles::{self, Roles};
use crate::input::words::edge_labels;

/// One query in this many stays random, so that wrong answers elsewhere still show.
const UNAIMED_EVERY: u64 = 4;

#[derive(Debug, Clone)]
struct Aim {
    tree: usize,
    visits: Vec<VarId>,
    /// A vertex is drawn from this share of the vertices that lie nearest to its end.
    percent: usize,
    /// The vertices of a query are all deep, and otherwise lie at opposite ends in turn.
    is_one_sided: bool,
}

/// Gives each shape of the family of trees an aim, if the layout has queries about the tree.
pub fn aim_queries(roles: &Roles, shapes: &mut [Shape]) {
    let Some(tree) = roles.tree.filter(|_| !roles.visits.is_empty()) else {
        return;
    };
    let large_trees = shapes
        .iter_mut()
        .filter(|it| it.family == Family::Trees && it.is_large());
    for (index, shape) in large_trees.enumerate() {
        shape.rewrite = Some(Arc::new(Aim {
            tree,
            visits: roles.visits.clone(),
            percent: 5,
            is_one_sided: index % 5 == 4,
        }));
    }
}

impl Recipe for Aim {
    fn with_other_parameter(&self, rng: &mut Rng) -> Option<(Self, String)> {
        let aim = Self {
            percent: around(self.percent as Value, rng).min(100) as usize,
            is_one_sided: rng.one_in(3),
            ..self.clone()
        };
        let ends = if aim.is_one_sided {
            "deep end"
        } else {
            "far ends"
        };
        let words = format!("queries within {}% of the {ends}", aim.percent);
        Some((aim, words))
    }

    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        let tree = &model.graphs[self.tree];
        let outer = model.scopes[tree.scope].parent;
        let same_loop = |&a: &VarId, &b: &VarId| model.vars[a].scope == model.vars[b].scope;
        for run in runs(model, data, tree.scope) {
            let Some(ends) = self.ends(model, data, tree, &run) else {
                continue;
            };
            for vars in self.visits.chunk_by(same_loop) {
                let scope = model.vars[vars[0]].scope;
                let is_rising = vars
                    .windows(2)
                    .any(|it| roles::limits(model, it[0], it[1], false));
                for row in data.rows_under(model, outer, run.context[outer] as usize, scope) {
                    if !rng.one_in(UNAIMED_EVERY) {
                        self.aim_row(data, vars, row, &ends, is_rising, rng);
                    }
                }
            }
        }
    }
}

impl Aim {
    /// Returns the labels at the end of the tree that is deepest under its first vertex, and those
    /// at the other end.
    fn ends(&self, model: &Model, data: &Data, tree: &Graph, run: &Run) -> Option<[Vec<Value>; 2]> {
        let rows = &run.context;
        let cursor = Cursor { model, data, rows };
        let [from, to] = tree
            .ends
            .each_ref()
            .map(|end| edge_labels(tree, end, cursor));
        let (from, to) = (from?, to?);
        let mut labels = [&from[..], &to[..]].concat();
        labels.sort_unstable();
        labels.dedup();
        // The labels of a tree have no gaps, which spares the search.
        let is_dense = labels[labels.len() - 1] - labels[0] + 1 == labels.len() as i64;
        let index = |label: &i64| match is_dense {
            true => (label - labels[0]) as usize,
            false => labels.partition_point(|other| other < label),
        };
        let mut neighbours = vec![Vec::new(); labels.len()];
        for (u, v) in from.iter().map(index).zip(to.iter().map(index)) {
            neighbours[u].push(v);
            neighbours[v].push(u);
        }
        let by_depth = by_distance(&neighbours, 0);
        let from_deepest = by_distance(&neighbours, by_depth[by_depth.len() - 1]);
        let near = (by_depth.len() * self.percent).div_ceil(100);
        // In a path whose first vertex is near the middle, both ends are deep.
        let deep = match self.is_one_sided {
            true => by_depth,
            false => by_distance(&neighbours, from_deepest[from_deepest.len() - 1]),
        };
        Some([deep, from_deepest].map(|order| {
            let farthest = order.into_iter().rev().take(near);
            farthest.map(|vertex| labels[vertex].into()).collect()
        }))
    }

    fn aim_row(
        &self,
        data: &mut Data,
        vars: &[VarId],
        row: usize,
        ends: &[Vec<Value>; 2],
        is_rising: bool,
        rng: &mut Rng,
    ) {
        // A third value is more often a distance or a count than a vertex.
        let mut present = vars
            .iter()
            .copied()
            .filter(|&var| data.get((var, row)).is_some());
        let (first, second) = (present.next(), present.next());
        let mut labels = [0, usize::from(!self.is_one_sided)].map(|end| rng.one_of(&ends[end]));
        let is_swapped = if is_rising {
            labels[0] > labels[1]
        } else {
            rng.one_in(2)
        };
        if second.is_some() && is_swapped {
            labels.reverse();
        }
        if labels[0] != labels[1] {
            for (var, label) in first.into_iter().chain(second).zip(labels) {
                data.columns[var].set(row, label);
            }
        }
    }
}

/// Lists the vertices that `start` reaches, the nearest first.
fn by_distance(neighbours: &[Vec<usize>], start: usize) -> Vec<usize> {
    let (mut order, mut is_seen) = (vec![start], vec![false; neighbours.len()]);
    is_seen[start] = true;
    let mut next = 0;
    while let Some(&vertex) = order.get(next) {
        next += 1;
        for &other in &neighbours[vertex] {
            if !is_seen[other] {
                is_seen[other] = true;
                order.push(other);
            }
        }
    }
    order
}
