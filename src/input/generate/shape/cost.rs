//! Keeps a format whose rules are dear to meet from taking minutes over its large shapes.

use rand::SeedableRng;

use super::definition::{Need, Shape};
use crate::input::arithmetic::Value;
use crate::input::choices::Rng;
use crate::input::generate::scale::work_per_value;
use crate::input::model::Model;

/// A format that visits fewer nodes of rules than this for each value is cheap at any size.
const CHEAP: Value = 40;
/// This many visits take some ten seconds.
pub const SHAPES_WORK: Value = 180_000_000;

/// Cuts down the shapes that no longer fit into `work`, which the first ones get. The shapes that
/// are cut down to a tenth are not counted.
pub fn fit_work(model: &Model, shapes: &mut [Shape], mut work: Value) {
    let largest = shapes.iter().map(|shape| shape.cells).max().unwrap_or(0);
    if largest < work / 10_000 {
        return;
    }
    let price = work_per_value(model, &mut Rng::seed_from_u64(0));
    if price < CHEAP {
        return;
    }
    for shape in shapes.iter_mut().filter(|shape| shape.cells > largest / 4) {
        if work > 0 {
            work -= shape.cells * price;
        } else {
            shape.need = Need::NoSize;
            shape.reduce(model);
        }
    }
}
