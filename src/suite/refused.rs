//! Moves the edge cases that a validator refuses to the nearest inputs that it accepts.

use super::recipe::{Attempt, Recipe, Way};
use super::repeatable::stream;
use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::parallel;

/// The validators run about this often for all edge cases together, or less if they start slowly.
const RUNS: u64 = 6000;
const SLOW_RUNS: u64 = 800;
/// Each this many bytes of an input cost as much as a run.
const BYTES_OF_A_RUN: u64 = 16 << 10;
/// A shape that leaves something to chance is also drawn again, at this many distances.
const REDRAWS: u32 = 4;

/// All searches widen by one step at a time, so what an easy one saves goes to the hard ones.
pub fn move_to_valid(
    tools: &ProblemTools,
    seed: u64,
    recipes: &[Recipe],
    attempts: &mut [Attempt],
) -> Result<()> {
    let mut left = if tools.validators_start_slowly() {
        SLOW_RUNS
    } else {
        RUNS
    };
    for distance in 1.. {
        let refused: Vec<(usize, &Blob)> = (attempts.iter().enumerate())
            .filter_map(|(index, attempt)| match attempt {
                Attempt::Refused(input, _) => Some((index, input)),
                _ => None,
            })
            .collect();
        if refused.is_empty() || left == 0 {
            break;
        }
        let searches = parallel::map(refused, |(index, input)| {
            let recipe = &recipes[index];
            let found = search(tools, seed, recipe, input, distance);
            found
                .map(|it| (index, it))
                .map_err(|error| error.within(&recipe.name))
        })?;
        for (index, (valid, cost)) in searches {
            left = left.saturating_sub(cost);
            if let Some(valid) = valid {
                attempts[index] = Attempt::Valid(valid.spilled().doing("keep a test")?);
            }
        }
    }
    Ok(())
}

/// Returns a valid input at this distance if there is one, and what the search cost in runs.
fn search(
    tools: &ProblemTools,
    seed: u64,
    recipe: &Recipe,
    refused: &Blob,
    distance: u32,
) -> Result<(Option<Blob>, u64)> {
    if tools.request.is_cancelled() {
        return Err(Error::interrupted());
    }
    let Way::Edge(format, shape) = &recipe.way else {
        return Ok((None, 1));
    };
    let refused = refused.bytes().doing("read a test")?;
    let mut inputs = format.nearby(&refused, distance);
    if distance <= REDRAWS {
        let mut rng = stream(seed, &format!("{}-again-{distance}", recipe.name));
        inputs.extend(
            format
                .edge(shape, &mut rng)
                .ok()
                .filter(|it| it[..] != refused[..]),
        );
    }
    let price = 1 + refused.len() as u64 / BYTES_OF_A_RUN;
    let mut cost = 0;
    for input in inputs.into_iter().map(Blob::from) {
        cost += price;
        if tools.validators_complaint(&input)?.is_none() {
            return Ok((Some(input), cost));
        }
    }
    Ok((None, cost.max(price)))
}
