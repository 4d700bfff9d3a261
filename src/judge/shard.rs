//! Splits work between machines: the same way on each, and evenly.

use serde::{Deserialize, Serialize};

/// Part `index` of `count`, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub fn new(index: usize, count: usize) -> Option<Self> {
        (1..=count)
            .contains(&index)
            .then_some(Self { index, count })
    }

    pub fn owns(self, item: usize) -> bool {
        item % self.count == self.index - 1
    }

    /// A large class is split by submission, so that each is compiled once; a few submissions by test.
    pub fn owns_run(self, submissions: usize, submission: usize, test: usize) -> bool {
        self.owns(if submissions >= self.count.saturating_mul(8) {
            submission
        } else {
            submission + test
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_run_has_one_owner_and_the_shares_are_even() {
        for (submissions, tests, count) in [(1, 100, 3), (5, 31, 4), (200, 7, 3)] {
            let mut shares = vec![0; count];
            for (submission, test) in (0..submissions).flat_map(|s| (0..tests).map(move |t| (s, t)))
            {
                let owns = |index: &usize| {
                    Shard {
                        index: index + 1,
                        count,
                    }
                    .owns_run(submissions, submission, test)
                };
                let owners: Vec<usize> = (0..count).filter(owns).collect();
                assert_eq!(owners.len(), 1);
                shares[owners[0]] += 1;
            }
            assert!(
                shares.iter().max().unwrap() - shares.iter().min().unwrap() <= 7,
                "{shares:?}"
            );
        }
    }
}
