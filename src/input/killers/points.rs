//! Killers for points in the plane, which they move into a figure.

use super::figures::Figure;
use super::killer::{Killer, Recipe, around};
use super::runs::runs;
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::generate::{large, rounds};
use crate::input::ids::ROOT;
use crate::input::interval::INFINITY;
use crate::input::model::Model;
use crate::input::ranges::cells_of;
use crate::input::roles::{PointList, Roles};

/// In a narrower range the drawn inputs are degenerate often enough, and rounding does no harm.
const WIDE: Value = 1000;
/// A polygon of this many points has several on each side, and leaves room for many cases.
const POLYGON_POINTS: Value = 24;

/// `Points` moves the points in every row of a scope.
#[derive(Debug, Clone)]
pub struct Points {
    pub list: PointList,
    pub figure: Figure,
}

impl Recipe for Points {
    fn with_other_parameter(&self, rng: &mut Rng) -> Option<(Self, String)> {
        let (figure, words) = match self.figure {
            Figure::Ring { flatness } => {
                let flatness = around(flatness, rng);
                (Figure::Ring { flatness }, format!("flatness {flatness}"))
            }
            _ => {
                let parts = 1 + rng.magnitude(15) as usize;
                let lines = rng.index(parts + 1);
                let clusters = parts - lines;
                let words = format!("{lines} lines and {clusters} clusters");
                (Figure::Union { lines, clusters }, words)
            }
        };
        let list = self.list.clone();
        Some((Self { list, figure }, words))
    }

    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        let PointList { coordinates, radii } = &self.list;
        let first = coordinates[0][0];
        for run in runs(model, data, model.vars[first].scope) {
            let (range, rows) = (run.range(model, data, first), run.rows_with(data, first));
            let count = (rows.len() * coordinates.len()) as Value;
            let mut points = self.figure.points(count, range.hi - range.lo, rng);
            if coordinates.len() == 1 {
                rng.shuffle(&mut points);
            }
            for (&row, points) in rows.iter().zip(points.chunks(coordinates.len())) {
                for (&var, offset) in coordinates.as_flattened().iter().zip(points.as_flattened()) {
                    data.columns[var].set(row, range.lo + offset.rem_euclid(range.width()));
                }
                if matches!(self.figure, Figure::Packed { .. }) {
                    radii.iter().for_each(|&var| data.columns[var].set(row, 1));
                }
            }
        }
    }
}

/// Some faults show on one convex figure in thousands, so the points of a large input are shared
/// among many cases.
fn many_polygons(model: &Model, list: &PointList) -> Killer {
    let first = list.coordinates[0][0];
    let scope = model.vars[first].scope;
    let each = POLYGON_POINTS.min(model.scopes[scope].longest).max(1);
    let cases = |goal| rounds(model, model.scopes[scope].parent, goal);
    let points = cells_of(model, &large(model, &cases(INFINITY)), first);
    let goals = [rounds(model, scope, each), cases(points / each)].concat();
    let (list, figure) = (list.clone(), Figure::Polygon);
    Killer::large("points-many-polygons", Points { list, figure }, &goals)
}

pub fn killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let Some(list) = &roles.points else {
        return Vec::new();
    };
    let (first, in_row) = (&model.vars[list.coordinates[0][0]], list.coordinates.len());
    let points = |figure| Points {
        list: list.clone(),
        figure,
    };
    let (full, few) = (
        rounds(model, first.scope, INFINITY),
        rounds(model, first.scope, 12),
    );
    let large =
        |name: &str, figure| Killer::large(&format!("points-{name}"), points(figure), &full);
    let small = |name: &str, figure| Killer::small(&format!("points-{name}"), points(figure), &few);
    let line = |direction, noise| Figure::Line { direction, noise };
    let union = |lines, clusters| Figure::Union { lines, clusters };
    let touching = match (in_row, list.radii.is_empty()) {
        (_, false) => Figure::Packed { step: 2 },
        (1, true) => Figure::Packed { step: 1 },
        (_, true) => Figure::Joined,
    };
    // Each has a name, and says whether it is large.
    let mut figures = vec![
        ("lines", union(2, 0), true),
        ("clusters", union(0, 4), true),
        ("ring", Figure::Ring { flatness: 1 }, true),
        ("vertical", line([0, 1], 0), true),
        ("coincident", Figure::Coincident { places: 1 }, true),
        ("collinear", line([1, 1], 0), true),
        ("convex", Figure::Convex, true),
        ("lines-and-clusters", union(5, 6), true),
        ("flat-ring", Figure::Ring { flatness: 8 }, true),
        ("touching", touching, false),
        ("nearly-collinear", line([3, 2], 1), false),
        ("horizontal", line([1, 0], 0), false),
        ("repeated", Figure::Coincident { places: 3 }, false),
        ("few-lines", union(3, 0), false),
        ("few-clusters", union(0, 2), false),
    ];
    // A test of a few points has room for only one coincidence, so it takes many such tests.
    let has_few = in_row as Value * model.scopes[first.scope].longest.max(1) <= 8;
    if has_few {
        let needs_many = |figure| matches!(figure, Figure::Union { .. } | Figure::Ring { .. });
        figures.retain(|&(_, figure, _)| !needs_many(figure));
    }
    let killer = |(name, figure, is_large)| match is_large {
        true => large(name, figure),
        false => small(name, figure),
    };
    let mut killers: Vec<_> = figures.into_iter().map(killer).collect();
    if model.scopes[first.scope].parent != ROOT && !has_few {
        killers.insert(1, many_polygons(model, list));
    }
    let tests = if has_few { 20 } else { 4 };
    let scaled = |number: Value| {
        let places = if has_few || in_row > 1 {
            3 + number % 2
        } else {
            4 * number
        };
        small(&format!("scaled-{number}"), Figure::Scaled { places })
    };
    killers.extend(
        (1..=tests)
            .filter(|_| first.range.width() >= WIDE)
            .map(scaled),
    );
    killers
}
