//! The values that one name takes in the samples.

use super::sample::integer;

/// The values of one run of a loop, with the single values that were read before them.
pub struct Run<'a, T> {
    pub values: Vec<T>,
    pub slots: &'a [Option<i64>],
}

pub type Words<'a> = [Run<'a, &'a str>];
pub type Integers<'a> = [Run<'a, i64>];

impl<T> Run<'_, T> {
    pub fn slot(&self, slot: usize) -> Option<i64> {
        self.slots.get(slot).copied().flatten()
    }
}

pub fn all<'a, T: Copy>(runs: &'a [Run<T>]) -> impl Iterator<Item = T> + Clone + 'a {
    runs.iter().flat_map(|run| run.values.iter().copied())
}

pub fn integers<'a>(runs: &Words<'a>) -> Option<Vec<Run<'a, i64>>> {
    let convert = |run: &Run<'a, &str>| {
        Some(Run {
            values: run
                .values
                .iter()
                .map(|word| integer(word))
                .collect::<Option<_>>()?,
            slots: run.slots,
        })
    };
    runs.iter().map(convert).collect()
}
