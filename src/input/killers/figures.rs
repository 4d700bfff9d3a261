//! The figures that points can make: the degenerate positions that random points never have.

use std::collections::BTreeSet;

use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::interval::Interval;

pub type Point = [Value; 2];

/// Figures multiply two lengths, so those that reach further than this are drawn this large.
const LONGEST_SIDE: Value = 1 << 62;
/// A fraction of a length is counted in this many parts.
const WHOLE: Value = 1 << 40;

#[derive(Debug, Clone, Copy)]
pub enum Figure {
    /// The points lie on a line in this `direction`. Each is then moved up by at most `noise`,
    /// which floating point cannot tell from nothing.
    Line { direction: Point, noise: Value },
    /// The points share this many `places`.
    Coincident { places: Value },
    /// Each point lies `step` from its neighbours in a square, so circles may be tangent.
    Packed { step: Value },
    /// Each point but the first comes twice, so that segments or rectangles share a corner.
    Joined,
    /// The points lie on a parabola, so as many as the range allows are on their hull.
    Convex,
    /// The points lie around an ellipse that is this many times as wide as it is high.
    Ring { flatness: Value },
    /// The points lie around a convex polygon with bulging sides. Its corners, its bulge and its size
    /// are drawn anew each time.
    Polygon,
    /// The points lie on lines at random angles, and in tight clusters that begin in the corners.
    Union { lines: usize, clusters: usize },
    /// Most points take one of a few `places` on a line, and the others stand beside them. This
    /// tiny figure is then slanted and scaled up to the bounds.
    Scaled { places: Value },
}

impl Figure {
    /// Returns `count` points whose coordinates lie from 0 to `side`, if the figure fits.
    pub fn points(self, count: Value, side: Value, rng: &mut Rng) -> Vec<Point> {
        let all = 0..count;
        match self {
            Self::Line { direction, noise } => {
                let steps = (side - noise) / direction[0].max(direction[1]).max(1);
                let point = |at| {
                    let along = at * (steps / (count - 1).max(1)).max(1) % (steps + 1);
                    let [x, y] = direction.map(|step| step * along);
                    [x, y + rng.uniform(Interval::new(0, noise))]
                };
                all.map(point).collect()
            }
            Self::Coincident { places } => {
                all.map(|at| [side / 2 + at % places, side / 2]).collect()
            }
            Self::Joined => all.map(|at| [(at + 1) / 2; 2]).collect(),
            Self::Packed { step } => {
                let across = count.isqrt() + 1;
                all.map(|at| [at % across * step, at / across * step])
                    .collect()
            }
            Self::Convex => {
                let reach = side.isqrt().min(count / 2);
                let point = |at: Value| {
                    let (x, lift) = (at % (2 * reach + 1), at / (2 * reach + 1));
                    [x, (x - reach).pow(2) + lift]
                };
                all.map(point).collect()
            }
            Self::Ring { flatness } => {
                let radius = side.min(LONGEST_SIDE) / 2;
                let point = |_| {
                    let x = rng.uniform(Interval::new(-radius, radius));
                    let y = (radius * radius - x * x).isqrt() * rng.one_of(&[-1, 1]);
                    let [x, y] = rng.one_of(&[[x, y], [y, x]]);
                    [radius + x, radius + y / flatness]
                };
                all.map(point).collect()
            }
            Self::Polygon => any_polygon(count, side.min(LONGEST_SIDE), rng),
            Self::Union { lines, clusters } => union(lines, clusters, count, side, rng),
            Self::Scaled { places } => scaled(places, count, side.min(LONGEST_SIDE), rng),
        }
    }
}

fn any_polygon(count: Value, side: Value, rng: &mut Rng) -> Vec<Point> {
    let (corners, flatness) = (rng.one_of(&[2, 3, 4, 4, 5, 6]), 1 << rng.below(16));
    // Rounding gives a small figure ties, and points in line.
    let side = match rng.one_in(4) {
        true => (count + rng.magnitude(side)).min(side),
        false => side,
    };
    let margin = side / (4 * flatness + 2) + 1;
    let corners = around_square(corners, (side - 2 * margin).max(1), rng);
    let point = |tries| {
        // A tiny polygon has too few places for points that must differ.
        if tries >= 8 * count {
            return [0; 2].map(|_| rng.uniform(Interval::new(0, side)));
        }
        let at = rng.index(corners.len());
        let [from, to] = [at, (at + 1) % corners.len()].map(|at| corners[at]);
        let outwards = [to[1] - from[1], from[0] - to[0]];
        let along = rng.uniform(Interval::new(0, WHOLE));
        let bulge = along * (WHOLE - along) / WHOLE;
        [0, 1].map(|axis| {
            let shift = (to[axis] - from[axis]) * along + outwards[axis] * bulge / flatness;
            margin + from[axis] + shift / WHOLE
        })
    };
    let mut seen = BTreeSet::new();
    let distinct = (0..16 * count).map(point).filter(|&it| seen.insert(it));
    let points = Vec::from_iter(distinct.take(count as usize));
    points.into_iter().cycle().take(count as usize).collect()
}

/// Returns points that go once around the border of a square, each in its own share of the way.
fn around_square(count: Value, side: Value, rng: &mut Rng) -> Vec<Point> {
    let way = Interval::new(0, 4 * side - 1);
    let start = rng.uniform(way);
    let point = |at| {
        let gone = start + (at * way.width() + rng.uniform(way)) / count;
        let along = gone % side;
        let on_each_side = [
            [along, 0],
            [side, along],
            [side - along, side],
            [0, side - along],
        ];
        on_each_side[(gone / side % 4) as usize]
    };
    (0..count).map(point).collect()
}

fn union(lines: usize, clusters: usize, count: Value, side: Value, rng: &mut Rng) -> Vec<Point> {
    let each = count / (lines + clusters) as Value + 1;
    let mut parts: Vec<Vec<Point>> = Vec::new();
    for index in 0..lines {
        // The first two lines cross in a point of both.
        let shift = if index < 2 { 0 } else { side / 8 };
        let middle = [0; 2].map(|_| side / 2 + rng.uniform(Interval::new(-shift, shift)));
        let room = (side / 2 - shift) / (each / 2 + 1);
        let long = rng.uniform(Interval::new(room / 2, room)).max(1);
        let short = rng.uniform(Interval::new(-long, long));
        let step = if index % 2 == 0 {
            [long, short]
        } else {
            [short, long]
        };
        let point = |at| [0, 1].map(|axis| middle[axis] + (at - each / 2) * step[axis]);
        parts.push((0..each).map(point).collect());
    }
    let across = each.isqrt() + 1;
    let far = (side - across + 1).max(0);
    for index in 0..clusters {
        let corner = [[far, far], [0, 0], [0, far], [far, 0]].get(index).copied();
        let [x, y] = corner.unwrap_or_else(|| [0; 2].map(|_| rng.uniform(Interval::new(0, far))));
        parts.push(
            (0..each)
                .map(|at| [x + at % across, y + at / across])
                .collect(),
        );
    }
    let mut points = parts.concat();
    // A crossing counts once, since the points may have to differ.
    points.sort_unstable();
    points.dedup();
    rng.shuffle(&mut points);
    points.into_iter().cycle().take(count as usize).collect()
}

fn scaled(places: Value, count: Value, side: Value, rng: &mut Rng) -> Vec<Point> {
    let along = awkward_step((side / (places + 2)).max(1), rng);
    let margin = (side - along[1] * (places - 1)) / 2;
    let reach = 1 + rng.magnitude(margin - 1);
    let beside = [rng.uniform(Interval::new(-reach, 0)), reach];
    let is_mirrored = rng.one_in(2);
    let point = |_| {
        let (at, off) = (
            rng.uniform(Interval::new(0, places - 1)),
            rng.one_of(&[0, 0, 0, 0, -1, 1]),
        );
        let [x, y] = [0, 1].map(|axis| margin + at * along[axis] + off * beside[axis]);
        [if is_mirrored { side - x } else { x }, y]
    };
    (0..count).map(point).collect()
}

/// Returns a step of at most `longest` whose slope a double holds as badly as it can: just above 1,
/// and halfway between two doubles.
fn awkward_step(longest: Value, rng: &mut Rng) -> Point {
    const TRIES: usize = 32;
    let step = |_| {
        let rise = rng.uniform(Interval::new(longest / 2, longest)).max(1);
        [rise - rng.uniform(Interval::new(0, rise / 16)), rise]
    };
    let from_halfway = |&[run, rise]: &Point| (2 * ((rise << 52) % run) - run).abs() * 1000 / run;
    (0..TRIES)
        .map(step)
        .min_by_key(from_halfway)
        .unwrap_or([1, 1])
}
