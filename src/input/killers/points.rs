//! Killers for points in the plane: the degenerate positions that random points never have.

use super::killer::{Killer, Recipe};
use super::runs::runs;
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::roles;

#[derive(Debug, Clone, Copy)]
pub enum Position {
    /// The points lie on a line in this `direction`, in random order. Each is then moved up by at
    /// most `noise`, which floating point cannot tell from nothing.
    Line { direction: [Value; 2], noise: Value },
    /// The points share this many `places`.
    Coincident { places: Value },
    /// Points are neighbours, circles are tangent, and segments or rectangles share a corner.
    Touching,
    /// The points lie on a parabola, so as many as the range allows are on their hull.
    Convex,
}

/// `Points` moves the points in every row of a scope.
#[derive(Debug, Clone)]
pub struct Points {
    pub coordinates: Vec<[VarId; 2]>,
    pub radii: Vec<VarId>,
    pub position: Position,
}

impl Points {
    /// Returns `count` points whose coordinates lie from 0 to `side`.
    fn offsets(&self, count: Value, side: Value, rng: &mut Rng) -> Vec<[Value; 2]> {
        let place = |at: Value| match self.position {
            Position::Line { direction, noise } => {
                let steps = (side - noise) / direction[0].max(direction[1]).max(1);
                let along = at * (steps / (count - 1).max(1)).max(1) % (steps + 1);
                let [x, y] = direction.map(|step| step * along);
                [x, y + rng.uniform(Interval::new(0, noise))]
            }
            Position::Coincident { places } => [side / 2 + at % places.max(1), side / 2],
            Position::Touching if self.coordinates.len() > 1 && self.radii.is_empty() => {
                [(at + 1) / 2; 2]
            }
            Position::Touching => {
                let (across, step) = (count.isqrt() + 1, if self.radii.is_empty() { 1 } else { 2 });
                [at % across * step, at / across * step]
            }
            Position::Convex => {
                let reach = side.isqrt().min(count / 2);
                let (x, lift) = (at % (2 * reach + 1), at / (2 * reach + 1));
                [x, (x - reach).pow(2) + lift]
            }
        };
        let mut points: Vec<_> = (0..count).map(place).collect();
        if self.coordinates.len() == 1 {
            rng.shuffle(&mut points);
        }
        points
    }
}

impl Recipe for Points {
    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        let first = self.coordinates[0][0];
        for run in runs(model, data, model.vars[first].scope) {
            let (range, rows) = (run.range(model, data, first), run.rows_with(data, first));
            let count = (rows.len() * self.coordinates.len()) as Value;
            let points = self.offsets(count, range.hi - range.lo, rng);
            for (&row, points) in rows.iter().zip(points.chunks(self.coordinates.len())) {
                let vars = self.coordinates.as_flattened();
                for (&var, offset) in vars.iter().zip(points.as_flattened()) {
                    data.columns[var].set(row, range.lo + offset % range.width());
                }
                if matches!(self.position, Position::Touching) {
                    self.radii
                        .iter()
                        .for_each(|&var| data.columns[var].set(row, 1));
                }
            }
        }
    }
}

/// Finds the points in a row of `scope`: neighbouring numbers with the same range, and no order
/// between them. A positive number after a point may be a radius.
fn points_in(model: &Model, scope: ScopeId) -> Option<Points> {
    let is_plain = |var: VarId| {
        let var = &model.vars[var];
        var.is_number() && !var.sizing && var.range.width() >= 8
    };
    let is_point = |x: VarId, y: VarId| {
        let [a, b] = [x, y].map(|var| &model.vars[var]);
        is_plain(x)
            && is_plain(y)
            && (a.range, a.branch_mask) == (b.range, b.branch_mask)
            && !roles::limits(model, x, y, true)
            && !roles::limits(model, x, y, false)
            && roles::vertex_count(model, [x, y]).is_none()
    };
    let (mut coordinates, mut radii) = (Vec::new(), Vec::new());
    let mut rest = &model.scopes[scope].vars[..];
    while let [var, after @ ..] = rest {
        let first: Option<&[VarId; 2]> = coordinates.first();
        let is_with_first = first.is_none_or(|&[x, _]| model.accompanies(*var, x));
        rest = match after {
            [next, after @ ..] if is_with_first && is_point(*var, *next) => {
                coordinates.push([*var, *next]);
                after
            }
            _ => {
                let is_radius =
                    is_with_first && is_plain(*var) && model.vars[*var].range.nearest(-1) >= 0;
                radii.extend((is_radius && radii.len() < coordinates.len()).then_some(*var));
                after
            }
        };
    }
    // One pair of numbers alone is rarely a point, and has no other to be in line with.
    let most = coordinates.len() as Value * model.scopes[scope].longest.max(1);
    (most > 1 && (coordinates.len() > 1 || model.scopes[scope].children.is_empty())).then_some(
        Points {
            coordinates,
            radii,
            position: Position::Touching,
        },
    )
}

pub fn killers(model: &Model) -> Vec<Killer> {
    let mut scopes = (0..model.scopes.len()).rev();
    let Some((scope, points)) = scopes.find_map(|at| Some((at, points_in(model, at)?))) else {
        return Vec::new();
    };
    let at = |position| Points {
        position,
        ..points.clone()
    };
    let line = |direction, noise| at(Position::Line { direction, noise });
    let (full, few) = (
        roles::rounds(model, scope, INFINITY),
        roles::rounds(model, scope, 12),
    );
    vec![
        Killer::large("points-collinear", line([1, 1], 0), &full),
        Killer::large("points-vertical", line([0, 1], 0), &full),
        Killer::small("points-touching", at(Position::Touching), &few),
        Killer::large(
            "points-coincident",
            at(Position::Coincident { places: 1 }),
            &full,
        ),
        Killer::large("points-convex", at(Position::Convex), &full),
        Killer::small("points-nearly-collinear", line([3, 2], 1), &few),
        Killer::small("points-horizontal", line([1, 0], 0), &few),
        Killer::small(
            "points-repeated",
            at(Position::Coincident { places: 3 }),
            &few,
        ),
    ]
}
