//! Finds the sizes that no test reaches with varied contents.

use std::collections::BTreeSet;

use super::edit::{cells, plain_numbers, values};
use crate::input::bounds::Extreme;
use crate::input::check::accept;
use crate::input::data::Data;
use crate::input::model::Model;

/// Returns the upper bounds of sizes, such as `n = 200000`, of which no varied input has even half.
/// The search ends when all are reached, so the largest inputs should come first.
pub fn unreached_sizes(
    model: &Model,
    extremes: &[Extreme],
    inputs: impl Iterator<Item = impl AsRef<[u8]>>,
) -> Vec<String> {
    let is_size = |extreme: &&Extreme| extreme.upper && model.vars[extreme.var].sizing;
    let mut left: Vec<&Extreme> = extremes.iter().filter(is_size).collect();
    for input in inputs {
        if left.is_empty() {
            break;
        }
        if let Ok(data) = accept(model, input.as_ref())
            && is_varied(model, &data)
        {
            left.retain(|size| values(&data, size.var).iter().all(|it| 2 * it < size.value));
        }
    }
    let describe = |size: &Extreme| format!("{} = {}", model.vars[size.var].label(), size.value);
    left.into_iter().map(describe).collect()
}

/// An input is varied unless it has room for variety and its numbers and letters use none of it.
fn is_varied(model: &Model, data: &Data) -> bool {
    let arrays = plain_numbers(model).map(|var| {
        let list = cells(data, var).filter_map(|cell| data.get(cell));
        variety(list, model.vars[var].range.width())
    });
    let texts = model.vars.iter().enumerate().filter_map(|(var, declared)| {
        let strings = cells(data, var).filter_map(move |(_, row)| data.columns[var].text(row));
        let letters = strings.flatten().map(|&letter| letter.into());
        Some(variety(letters, declared.language()?.letters.len() as i128))
    });
    let judged: Vec<bool> = arrays.chain(texts).flatten().collect();
    judged.is_empty() || judged.contains(&true)
}

/// Tells whether a list has three different values, or all that it can have. A list that is too
/// short to tell gives `None`.
fn variety(list: impl Iterator<Item = i128>, possible: i128) -> Option<bool> {
    const SHORTEST: usize = 8;
    let (mut seen, mut length) = (BTreeSet::new(), 0);
    for value in list {
        seen.insert(value);
        length += 1;
        if possible > 1 && seen.len() as i128 >= possible.min(3) && length >= SHORTEST {
            return Some(true);
        }
    }
    (possible > 1 && length >= SHORTEST).then_some(false)
}
