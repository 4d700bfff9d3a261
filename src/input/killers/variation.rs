//! Changes one parameter of a shape, for the climb towards a slow input.

use std::sync::Arc;

use super::arrays::{Arrays, Pattern};
use super::keys::{GCC_BUCKETS, Strided};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::draw::{GraphStyle, MAX, Style, TreeShape};
use crate::input::generate::Shape;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::Model;
use crate::input::ranges::sizes;
use crate::input::roles::Roles;

/// `constants` are the numbers in the program, one of which may be the size of its own hash table.
pub fn varied(
    model: &Model,
    roles: &Roles,
    shape: &Shape,
    constants: &[Value],
    rng: &mut Rng,
) -> Shape {
    let mut shape = shape.clone();
    let other = shape.rewrite.as_ref().and_then(|it| it.varied(rng));
    // A killer's layout overwrites the tree of the style.
    let has_tree = !model.graphs.is_empty() && !shape.is_killer;
    let words = if sizes(model).next().is_some() && rng.one_in(8) {
        shape.draw_sizes(model, roles, rng);
        "other sizes".into()
    } else if has_tree && !rng.one_in(3) {
        let tree = match shape.style.graph {
            GraphStyle::Tree(tree) => tree.varied(rng),
            _ => TreeShape::random(rng),
        };
        shape.style.graph = GraphStyle::Tree(tree);
        tree.describe()
    } else if let Some((rewrite, words)) = other.filter(|_| !rng.one_in(3)) {
        shape.rewrite = Some(rewrite);
        words
    } else if !roles.arrays.is_empty() && rng.one_in(2) {
        let keys = any_stride(model, roles.arrays[0], constants, rng);
        let (vars, pattern) = (roles.arrays.clone(), Pattern::Strided(keys));
        shape.rewrite = Some(Arc::new(Arrays { vars, pattern }));
        shape.is_killer = true;
        format!("stride {} and period {}", keys.stride, keys.period)
    } else {
        restyle(model, &mut shape, rng)
    };
    shape.variation = Some(words);
    shape
}

fn any_stride(model: &Model, var: VarId, constants: &[Value], rng: &mut Rng) -> Strided {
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
    Strided { stride, period }
}

/// Gives one variable that is no size another style or a narrower range, or changes the look of
/// graphs and strings. It returns words for the change.
fn restyle(model: &Model, shape: &mut Shape, rng: &mut Rng) -> String {
    let other = Style::random(model, &[MAX], rng);
    let free: Vec<VarId> = (0..model.vars.len())
        .filter(|&var| !model.vars[var].sizing)
        .collect();
    let Some(&var) = free.get(rng.index(free.len())).filter(|_| !rng.one_in(4)) else {
        (shape.style.graph, shape.style.text) = (other.graph, other.text);
        return "another look".into();
    };
    let (name, range) = (model.vars[var].label(), model.vars[var].range);
    shape.style.value_styles[var] = other.value_styles[var];
    if !model.vars[var].is_number() || rng.one_in(2) {
        return format!("other values of `{name}`");
    }
    let width = rng.magnitude(range.width());
    let origin = rng.one_of(&[range.nearest(0), range.hi]);
    let narrow = Interval::new(origin - width, origin + width).intersect(range);
    shape.target_ranges[var] = narrow;
    format!("`{name}` from {} to {}", narrow.lo, narrow.hi)
}
