//! Lists the inputs around one that a validator has refused, the nearest first.

use super::edit::{fill, finish, plain_numbers, values};
use crate::input::arithmetic::Value;
use crate::input::check::accept;
use crate::input::ids::VarId;
use crate::input::model::Model;

/// Only this many variables are shifted on their own.
const MOST_SHIFTED: usize = 4;

/// Returns the valid inputs in which all values, or those of one variable, lie `distance` away from
/// where they lie in `input`. A size moves only by a little.
pub fn nearby(model: &Model, input: &[u8], distance: u32) -> Vec<Vec<u8>> {
    let Ok(data) = accept(model, input) else {
        return Vec::new();
    };
    let plain: Vec<VarId> = plain_numbers(model).collect();
    let is_size = |&var: &VarId| model.vars[var].sizing && model.vars[var].is_number();
    let sizes = (0..model.vars.len())
        .filter(is_size)
        .filter(|_| distance <= 3);
    let singles = plain.iter().copied().take(MOST_SHIFTED).chain(sizes);
    let groups = std::iter::once(plain.clone()).chain(singles.map(|var| vec![var]));
    let mut found = Vec::new();
    for vars in groups {
        for shift in [-Value::from(distance), Value::from(distance)] {
            let mut shifted = data.clone();
            for &var in &vars {
                let (old, range) = (values(&data, var), model.vars[var].range);
                fill(&mut shifted, var, |at| range.nearest(old[at] + shift));
            }
            let new = finish(model, &shifted).map(|(new, _)| new);
            found.extend(new.filter(|new| new != input && !found.contains(new)));
        }
    }
    found
}
