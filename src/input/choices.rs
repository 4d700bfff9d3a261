//! Random choices made straight from the generator's words, so that no library's sampling method
//! can change the test data.

use rand::Rng as _;

use super::arithmetic::Value;
use super::interval::Interval;

pub trait Choices {
    fn word(&mut self) -> u64;

    /// Draws uniformly from `0..bound`, or returns 0 if that is empty. The bias is below `bound /
    /// 2^64`.
    #[inline]
    fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    #[inline]
    fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.index(options.len())]
    }

    #[inline]
    fn uniform(&mut self, range: Interval) -> Value {
        let width = range.width() as u128;
        if width < 1 << 48 {
            return range.lo + Value::from(self.below(width as u64));
        }
        range.lo + ((u128::from(self.word()) << 64 | u128::from(self.word())) % width) as Value
    }

    /// Draws from `0..=most`, with every number of binary digits equally likely.
    fn magnitude(&mut self, most: Value) -> Value {
        let digits = self.below(u64::from(Value::BITS - most.max(0).leading_zeros()) + 1);
        self.uniform(Interval::new(
            1 << digits >> 1,
            most.min((1 << digits) - 1).max(0),
        ))
    }

    /// Draws a member whose distance from the member nearest to zero is log-uniform.
    fn log_uniform(&mut self, range: Interval) -> Value {
        let origin = range.nearest(0);
        if origin == range.hi || (origin > range.lo && self.one_in(2)) {
            origin - self.magnitude(origin - range.lo)
        } else {
            origin + self.magnitude(range.hi - origin)
        }
    }

    /// Draws a step that is usually within two, and now and then a few dozen.
    fn nudge(&mut self) -> Value {
        let reach = self.one_of(&[0, 1, 1, 2, 2, 4, 8, 32]);
        self.uniform(Interval::new(-reach, reach))
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        // Drawing a batch first leaves a run of independent swaps, whose cache misses then overlap.
        const BATCH: usize = 64;
        let mut targets = [0; BATCH];
        for start in (1..items.len()).step_by(BATCH) {
            let batch = start..items.len().min(start + BATCH);
            batch
                .clone()
                .zip(&mut targets)
                .for_each(|(i, target)| *target = self.index(i + 1));
            batch
                .zip(&targets)
                .for_each(|(i, &target)| items.swap(i, target));
        }
    }

    /// Draws `count` different numbers below `space`, in ascending order.
    fn sample(&mut self, count: usize, space: u64) -> Vec<u64> {
        let spare = space - count as u64;
        let mut drawn: Vec<_> = (0..count).map(|_| self.below(spare + 1)).collect();
        drawn.sort_unstable();
        drawn
            .iter_mut()
            .zip(0..)
            .for_each(|(number, rank)| *number += rank);
        drawn
    }
}

impl Choices for Rng {
    #[inline]
    fn word(&mut self) -> u64 {
        self.next_u64()
    }
}

pub type Rng = rand_chacha::ChaCha8Rng;
