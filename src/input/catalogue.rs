//! The one list of a format's shapes, each with its family, its rank and its cost. Nothing is
//! rationed here: a suite spends its budget on the list, and a search goes through all of it.

use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;

use super::arithmetic::Value;
use super::bounds::Extreme;
use super::check::accept;
use super::choices::Rng;
use super::draw::GraphStyle;
use super::generate::{Family, Shape, shapes, sized, work_per_value};
use super::killers::{aim_queries, killers};
use super::model::Model;
use super::ranges::cells;
use super::roles::Roles;

/// A format that visits fewer nodes of rules than this for each value is cheap at any size.
const CHEAP: u64 = 40;
/// With fewer cells than this, any format is cheap.
const FEW_CELLS: u64 = 18_000;
/// The family of trees is tried at this size before it is listed.
const TRIAL_SIZE: Value = 24;

/// Lists the shapes by rank, so that the families take turns.
pub fn catalogue(model: &Model, roles: &Roles, extremes: &[Extreme]) -> Vec<Shape> {
    let mut list = killers(model, roles);
    for shape in shapes(model, roles, extremes) {
        let is_twin = |other: &Shape| {
            (&other.target_ranges, &other.style) == (&shape.target_ranges, &shape.style)
        };
        if !list.iter().any(|other| !other.is_killer && is_twin(other)) {
            list.push(shape);
        }
    }
    drop_forced_trees(model, roles, &mut list);
    aim_queries(roles, &mut list);
    set_ranks(&mut list);
    set_work(model, &mut list);
    list.sort_by_key(|shape| (shape.rank, shape.family));
    make_names_unique(&mut list);
    list
}

/// Drops the trees that the rules forbid, or bend into one that is listed already. In a subtask of
/// paths, a star would be one more path.
fn drop_forced_trees(model: &Model, roles: &Roles, list: &mut Vec<Shape>) {
    let trial = sized(model, TRIAL_SIZE);
    let is_tried = |shape: &Shape| shape.family == Family::Trees && shape.is_large();
    let Some(tree) = roles
        .tree
        .filter(|_| cells(model, &trial) <= FEW_CELLS.into())
    else {
        return;
    };
    let edges_of = |shape: &Shape| {
        let mut small = shape.clone();
        small.target_ranges = trial.ranges.clone();
        let input = small.make(model, &mut Rng::seed_from_u64(0)).ok()?;
        let data = accept(model, &input).ok()?;
        let ends = model.graphs[tree].ends.iter().filter_map(|end| end.var);
        let columns = ends.map(|var| &data.columns[var]);
        let labels = columns.flat_map(|column| (0..column.len()).map(|row| column.get(row)));
        Some(labels.collect::<Vec<_>>())
    };
    let mut tried: Vec<_> = list.iter().filter(|shape| is_tried(shape)).collect();
    // Rules most often force a path in order, which should then go by its own name.
    tried.sort_by_key(|shape| !matches!(shape.style.graph, GraphStyle::Ordered { .. }));
    let mut seen = BTreeSet::new();
    tried.retain(|shape| edges_of(shape).is_some_and(|edges| seen.insert(edges)));
    let kept: Vec<String> = tried.iter().map(|shape| shape.name.clone()).collect();
    list.retain(|shape| !is_tried(shape) || kept.contains(&shape.name));
}

/// Small shapes cost next to nothing, so they take turns among themselves at an even pace.
fn set_ranks(list: &mut [Shape]) {
    let mut counts = BTreeMap::new();
    for shape in list {
        let count = counts.entry((shape.family, shape.is_large())).or_insert(0);
        *count += 1;
        let most = if shape.is_large() { usize::MAX } else { 1 };
        shape.rank = (*count * shape.family.pace().min(most)).saturating_sub(1);
    }
}

fn set_work(model: &Model, list: &mut [Shape]) {
    if list.iter().any(|shape| shape.cells >= FEW_CELLS) {
        let price = work_per_value(model, &mut Rng::seed_from_u64(0)) as u64;
        for shape in list.iter_mut().filter(|_| price >= CHEAP) {
            shape.work = shape.cells.saturating_mul(price);
        }
    }
}

fn make_names_unique(list: &mut [Shape]) {
    let mut taken = BTreeSet::new();
    for shape in list {
        let numbered = (2..).map(|number| format!("{}-{number}", shape.name));
        let mut names = [shape.name.clone()].into_iter().chain(numbered);
        let name = names.find(|name| taken.insert(name.to_lowercase()));
        shape.name = name.unwrap_or_default();
    }
}
