//! Makes random work come out the same with any number of workers.

use rand::SeedableRng;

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
