//! What makes parallel, random work come out the same with any number of workers.

use rand::SeedableRng;
use rayon::prelude::*;

use crate::error::Result;
use crate::hash::Hasher;
use crate::input::Rng;

/// A random stream that depends on nothing but the seed and a name.
pub fn stream(seed: u64, name: &str) -> Rng {
    Rng::from_seed(
        *Hasher::default()
            .add(seed.to_le_bytes())
            .add(name)
            .finish()
            .as_bytes(),
    )
}

/// The results in order, or the first error in order. Work after an error is not started.
pub fn in_order<T: Send>(work: impl IndexedParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let done = std::sync::Mutex::new(Vec::new());
    let keep = |index, value| {
        done.lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner)
            .push((index, value))
    };
    let failure = work
        .enumerate()
        .with_max_len(1)
        .find_map_first(|(index, result)| result.map(|value| keep(index, value)).err());
    let mut done = done
        .into_inner()
        .unwrap_or_else(std::sync::PoisonError::into_inner);
    done.sort_by_key(|(index, _)| *index);
    failure.map_or_else(
        || Ok(done.into_iter().map(|(_, value)| value).collect()),
        Err,
    )
}
