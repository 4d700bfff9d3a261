//! Finds how far some numbers can move together towards their simplest values.

use std::ops::Range;

use super::shrinker::{MAX_NEAR_STEPS, Outcome, Shrinker};
use crate::input::arithmetic::Value;
use crate::input::cut::Cut;
use crate::input::data::Cell;

/// A path leads from the values that some cells had towards their simplest ones, in equal steps.
struct Path<'a> {
    cells: &'a [Cell],
    /// A cell moves by its weight in each step. The weights repeat if there are more cells.
    weights: &'a [Value],
    origins: Vec<Value>,
}

impl Shrinker<'_> {
    /// Moves each cell towards its simplest value, by its weight times the largest step that still
    /// fails.
    pub(super) fn shift(&mut self, cells: &[Cell], weights: &[Value]) {
        let origins = cells.iter().map(|&cell| self.data.get(cell)).collect();
        let Some(origins) = origins else { return };
        let path = Path {
            cells,
            weights,
            origins,
        };
        let most = (cells.iter().zip(&path.origins).zip(weights.iter().cycle()))
            .map(|((cell, origin), weight)| ((self.simplest(cell.0) - origin).abs(), weight))
            .filter(|&(way, _)| way > 0)
            .map(|(way, weight)| way / weight)
            .min()
            .unwrap_or(0);
        // Bisection is wasted on a value that is already at a threshold, so a few steps go first.
        let (mut done, mut too_far) = (0, most + 1);
        for step in [most, most - 1, most / 2, 1, 2] {
            if done == 0 && 0 < step && step <= most {
                let (taken, outcome) = self.step_near(&path, step, 1..most + 1);
                if outcome == Outcome::Kept {
                    done = taken;
                } else if step == most {
                    too_far = most;
                }
            }
        }
        while done > 0 && too_far - done > 1 && self.is_active() {
            let middle = done + (too_far - done) / 2;
            match self.step_near(&path, middle, done + 1..too_far) {
                (taken, Outcome::Kept) => done = taken,
                (taken, _) => too_far = taken,
            }
        }
    }

    /// Takes `step`, or the nearest of `steps` that gives a valid input, and tells which it took.
    fn step_near(&mut self, path: &Path, step: Value, steps: Range<Value>) -> (Value, Outcome) {
        let outcome = self.step(path, step);
        if outcome != Outcome::Invalid {
            return (step, outcome);
        }
        let reach = (step - steps.start).max(steps.end - 1 - step);
        let near = (1..=reach)
            .flat_map(|distance| [step + distance, step - distance])
            .filter(|other| steps.contains(other));
        for other in near.take(self.near_steps) {
            let outcome = self.step(path, other);
            if matches!(outcome, Outcome::Kept | Outcome::Passes) {
                self.near_steps = MAX_NEAR_STEPS;
                return (other, outcome);
            }
        }
        if steps.end - steps.start - 1 > self.near_steps as Value {
            self.near_steps = (self.near_steps / 2).max(4);
            self.blocked = true;
        }
        // Every step may be invalid only because another value has to move as well.
        let has_others = self.free_cells().nth(1).is_some();
        self.blocked |= has_others;
        (step, Outcome::Invalid)
    }

    fn step(&mut self, path: &Path, step: Value) -> Outcome {
        let model = self.model;
        let moves = (path.cells.iter().zip(&path.origins)).zip(path.weights.iter().cycle());
        self.attempt(&Cut::default(), |data| {
            for ((&(var, row), origin), weight) in moves {
                let way = model.vars[var].range.nearest(0) - origin;
                // An earlier step may have resized the input.
                if data.get((var, row)).is_some() {
                    data.columns[var].set(row, origin + way.signum() * weight * step);
                }
            }
        })
    }
}
