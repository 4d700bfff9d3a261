//! Tests numbers for primality, and finds the primes at the ends of a range.

use num_bigint::BigUint;

use super::arithmetic::Value;
use super::interval::{INFINITY, Interval};

/// As Miller-Rabin bases, these are proven to decide every number below 3.3 * 10^24. The least
/// composite known to pass them all lies above 10^36, far beyond any value of an input.
const SMALL_PRIMES: [u64; 20] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71,
];
/// These bases decide every number of 32 bits.
const BASES_32: [u64; 3] = [2, 7, 61];
/// These bases decide every number of 64 bits.
const BASES_64: [u64; 7] = [2, 325, 9375, 28178, 450_775, 9_780_504, 1_795_265_022];

pub fn is_prime(n: Value) -> bool {
    if n < 2 {
        return false;
    }
    let Ok(n) = u64::try_from(n) else {
        return is_large_prime(n.unsigned_abs());
    };
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| n % prime == 0) {
        return n == factor;
    }
    let bases: &[u64] = if n >> 32 == 0 { &BASES_32 } else { &BASES_64 };
    let modulus = Montgomery::new(n);
    bases.iter().all(|&base| modulus.passes(base))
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
        // Each step of Newton's method doubles the number of right bits, starting from three.
        let step = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(n.wrapping_mul(x)));
        let inverse = (0..5).fold(n, step);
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

    /// Tells whether `n` is a strong probable prime to this base.
    fn passes(&self, base: u64) -> bool {
        let (one, twos) = (self.encode(1), (self.n - 1).trailing_zeros());
        let (mut power, mut square, mut exponent) = (one, self.encode(base), (self.n - 1) >> twos);
        while exponent > 0 {
            if exponent % 2 == 1 {
                power = self.times(power, square);
            }
            square = self.times(square, square);
            exponent /= 2;
        }
        power == one
            || std::iter::successors(Some(power), |&x| Some(self.times(x, x)))
                .take(twos as usize)
                .any(|x| x == self.n - one)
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
