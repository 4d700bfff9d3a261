//! Changes one thing about a shape, for the climb towards a slow input.

use std::sync::Arc;

use super::arrays::{Arrays, Pattern, arrays};
use super::keys::{GCC_BUCKETS, Strided};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::generate::Shape;
use crate::input::model::Model;

/// `constants` are the numbers in the program, one of which may be the size of its own hash table.
pub fn varied(model: &Model, shape: &Shape, constants: &[Value], rng: &mut Rng) -> Shape {
    let mut shape = shape.clone();
    let other = shape
        .rewrite
        .as_ref()
        .and_then(|rewrite| rewrite.varied(rng));
    let vars = arrays(model);
    match (other.filter(|_| !rng.one_in(3)), vars.first()) {
        (Some((rewrite, words)), _) => {
            (shape.rewrite, shape.variation) = (Some(rewrite), Some(words))
        }
        (None, Some(&var)) if rng.one_in(2) => {
            let width = model.vars[var].range.width();
            let count = model.scopes[model.vars[var].scope].longest;
            let own: Vec<Value> = constants
                .iter()
                .copied()
                .filter(|it| (2..width / 2).contains(it))
                .collect();
            let stride = match rng.below(4) {
                0 | 1 if !own.is_empty() => rng.one_of(&own),
                0 | 2 => 1 << rng.below(u64::from(width.max(2).ilog2())),
                _ => rng.one_of(&GCC_BUCKETS),
            };
            let periods = [
                count,
                (width / stride).clamp(1, count.max(1)),
                1 + rng.magnitude(count),
            ];
            let period = rng.one_of(&periods);
            let pattern = Pattern::Strided(Strided { stride, period });
            shape.rewrite = Some(Arc::new(Arrays { vars, pattern }));
            shape.variation = Some(format!("stride {stride} and period {period}"));
        }
        _ => shape.restyle(model, rng),
    }
    shape
}
