//! Tests numbers for primality, and finds the primes at the ends of a range.

use std::cell::Cell;
use std::hint::select_unpredictable;

use num_bigint::BigUint;

use super::arithmetic::Value;
use super::interval::{INFINITY, Interval};

/// As Miller-Rabin bases, these are proven to decide every number below 3.3 * 10^24. The least
/// composite known to pass them all lies above 10^36, far beyond any value of an input.
const SMALL_PRIMES: [u64; 20] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71,
];
/// After base 2, these decide every number of 32 bits.
const BASES_32: [u64; 2] = [7, 61];
/// After base 2, these decide every number of 64 bits.
const BASES_64: [u64; 6] = [325, 9375, 28178, 450_775, 9_780_504, 1_795_265_022];

/// Multiplying by the inverse of an odd prime maps its multiples, and nothing else, to the numbers up
/// to the second of its pair. That is far cheaper than dividing.
const DIVISIBILITY: [(u64, u64); SMALL_PRIMES.len() - 1] = {
    let mut pairs = [(0, 0); SMALL_PRIMES.len() - 1];
    let mut index = 0;
    while index < pairs.len() {
        let prime = SMALL_PRIMES[index + 1];
        pairs[index] = (inverse(prime), u64::MAX / prime);
        index += 1;
    }
    pairs
};

/// This many recent results are remembered. It is prime, so that neighbours get different places.
const REMEMBERED: usize = 251;

pub fn is_prime(n: Value) -> bool {
    thread_local! {
        static RECENT: [Cell<(Value, bool)>; REMEMBERED] =
            const { [const { Cell::new((0, false)) }; REMEMBERED] };
    }
    let small = u64::try_from(n).ok();
    if n <= SMALL_PRIMES[SMALL_PRIMES.len() - 1].into() {
        return small.is_some_and(|n| SMALL_PRIMES.contains(&n));
    }
    if small.is_some_and(has_small_factor) {
        return false;
    }
    // Placing one value asks about the ends of its range, and about the value itself, many times.
    RECENT.with(|recent| {
        let place = &recent[n as usize % REMEMBERED];
        if place.get().0 != n {
            let answer = small.map_or_else(|| is_large_prime(n.unsigned_abs()), passes_all_bases);
            place.set((n, answer));
        }
        place.get().1
    })
}

fn has_small_factor(n: u64) -> bool {
    let divides = |&(inverse, most): &(u64, u64)| n.wrapping_mul(inverse) <= most;
    n.is_multiple_of(2) || DIVISIBILITY.iter().any(divides)
}

fn passes_all_bases(n: u64) -> bool {
    let modulus = Montgomery::new(n);
    // Base 2 alone stops nearly every composite.
    modulus.passes([2])
        && match n >> 32 {
            0 => modulus.passes(BASES_32),
            _ => modulus.passes(BASES_64),
        }
}

/// Returns the number whose product with an odd `n` is 1 modulo 2^64.
const fn inverse(n: u64) -> u64 {
    // Each step of Newton's method doubles the number of right bits, starting from three.
    let mut x = n;
    while n.wrapping_mul(x) != 1 {
        x = x.wrapping_mul(2u64.wrapping_sub(n.wrapping_mul(x)));
    }
    x
}

fn is_large_prime(n: u128) -> bool {
    if SMALL_PRIMES
        .iter()
        .any(|&prime| n.is_multiple_of(prime.into()))
    {
        return false;
    }
    let twos = (n - 1).trailing_zeros() as usize;
    let (odd, minus_one) = (BigUint::from((n - 1) >> twos), BigUint::from(n - 1));
    let n = BigUint::from(n);
    SMALL_PRIMES.iter().all(|&base| {
        let first = BigUint::from(base).modpow(&odd, &n);
        first == BigUint::from(1u8)
            || std::iter::successors(Some(first), |x| Some(x * x % &n))
                .take(twos)
                .any(|x| x == minus_one)
    })
}

/// Multiplies modulo an odd `n` without dividing, by keeping each `x` as `x * 2^64 % n`. An array
/// of large primes spends nearly all of its time here.
struct Montgomery {
    n: u64,
    /// `n * inverse` is 1 modulo 2^64.
    inverse: u64,
}

impl Montgomery {
    fn new(n: u64) -> Self {
        let inverse = inverse(n);
        Self { n, inverse }
    }

    fn encode(&self, x: u64) -> u64 {
        ((u128::from(x) << 64) % u128::from(self.n)) as u64
    }

    fn times(&self, a: u64, b: u64) -> u64 {
        let product = u128::from(a) * u128::from(b);
        let multiple = u128::from((product as u64).wrapping_mul(self.inverse)) * u128::from(self.n);
        match ((product >> 64) as u64).overflowing_sub((multiple >> 64) as u64) {
            (difference, true) => difference.wrapping_add(self.n),
            (difference, false) => difference,
        }
    }

    /// Tells whether `n` is a strong probable prime to all these bases. They go in step and without
    /// branches, so that the processor can overlap their multiplications.
    fn passes<const N: usize>(&self, bases: [u64; N]) -> bool {
        let (one, twos) = (self.encode(1), (self.n - 1).trailing_zeros());
        let mut pairs = bases.map(|base| (one, self.encode(base)));
        let mut exponent = (self.n - 1) >> twos;
        while exponent > 0 {
            for (power, square) in &mut pairs {
                *power = self.times(
                    *power,
                    select_unpredictable(exponent % 2 == 1, *square, one),
                );
                *square = self.times(*square, *square);
            }
            exponent /= 2;
        }
        pairs.iter().all(|&(power, _)| {
            power == one
                || std::iter::successors(Some(power), |&x| Some(self.times(x, x)))
                    .take(twos as usize)
                    .any(|x| x == self.n - one)
        })
    }
}

/// Moves each bounded end of `range` inwards to the first number that is `prime`, or that is not.
pub fn trim_to(prime: bool, range: Interval) -> Interval {
    let Interval { mut lo, mut hi } = range;
    if prime {
        lo = lo.max(2);
    }
    let is_wrong = |end: Value| end.abs() < INFINITY && is_prime(end) != prime;
    while lo <= hi && is_wrong(lo) {
        lo += 1;
    }
    while lo < hi && is_wrong(hi) {
        hi -= 1;
    }
    Interval::new(lo, hi)
}
