//! Killers for single numbers and lists of them: the values at which arithmetic goes wrong or slow.

use std::collections::BTreeSet;
use std::iter::successors;

use super::killer::{Killer, Recipe};
use super::runs::{fill_in_order, runs};
use crate::input::arithmetic::Value;
use crate::input::choices::Rng;
use crate::input::data::Data;
use crate::input::generate::rounds;
use crate::input::ids::{ROOT, VarId};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::primes::is_prime;
use crate::input::roles::{self, LONG_LOOP, Roles};

/// Each of these is the least composite that passes Miller-Rabin for a common set of bases.
const STRONG_PSEUDOPRIMES: [Value; 12] = [
    2047,
    1_373_653,
    9_080_191,
    25_326_001,
    3_215_031_751,
    4_759_123_141,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    3_825_123_056_546_413_051,
    318_665_857_834_031_151_167_461,
    3_317_044_064_679_887_385_961_981,
];

#[derive(Debug, Clone, Copy)]
pub enum Class {
    Prime,
    PrimeSquare,
    /// A semiprime here is the product of two neighbouring primes.
    Semiprime,
    StrongPseudoprime,
    /// A Carmichael number passes Fermat's test for every base that is coprime to it.
    Carmichael,
    HighlyComposite,
    Fibonacci,
    /// The number lies this many steps from a square.
    NearSquare(Value),
    Exactly(Value),
}

impl Class {
    /// Returns up to `count` members of `range`, from the largest down.
    fn largest(self, range: Interval, count: usize) -> Vec<Value> {
        let hi = range.hi.max(1);
        let primes = |from: Value| (2..=from).rev().filter(|&n| is_prime(n));
        let members: Box<dyn Iterator<Item = Value>> = match self {
            Self::Prime => Box::new(primes(hi)),
            Self::PrimeSquare => Box::new(primes(hi.isqrt()).map(|p| p * p)),
            Self::Semiprime => {
                let root = hi.isqrt();
                Box::new(primes(root).zip(primes(root).skip(1)).map(|(p, q)| p * q))
            }
            Self::StrongPseudoprime => Box::new(STRONG_PSEUDOPRIMES.into_iter().rev()),
            Self::Carmichael => Box::new(carmichael_numbers(hi)),
            Self::HighlyComposite => Box::new([most_divisors(hi)].into_iter()),
            Self::Fibonacci => {
                let pairs = successors(Some((1, 2)), |&(a, b)| (a <= hi).then_some((b, a + b)));
                Box::new(Vec::from_iter(pairs.map(|pair| pair.0)).into_iter().rev())
            }
            Self::NearSquare(step) => Box::new(
                (1..=hi.isqrt() + 1)
                    .rev()
                    .map(move |root| root * root + step),
            ),
            Self::Exactly(value) => Box::new([value].into_iter()),
        };
        let within = members.skip_while(|&n| n > range.hi);
        within.take_while(|&n| n >= range.lo).take(count).collect()
    }
}

/// Lists Chernick's numbers from about `hi` down, and then the least Carmichael number of all. Their
/// three prime factors are large, so a random base is coprime to them.
fn carmichael_numbers(hi: Value) -> impl Iterator<Item = Value> {
    let factors = |k: Value| [6 * k + 1, 12 * k + 1, 18 * k + 1];
    let fits = |k| factors(k).iter().product::<Value>() <= hi;
    let bits = (0..32).rev().map(|bit| 1 << bit);
    let largest = bits.fold(0, |k, bit| if fits(k + bit) { k + bit } else { k });
    let candidates = (1..=largest).rev().map(factors);
    candidates
        .filter(|factors| factors.iter().all(|&factor| is_prime(factor)))
        .map(|factors| factors.iter().product())
        .chain([561])
}

/// Returns the number with the most divisors up to `hi`, or up to 2^64 if that is lower.
fn most_divisors(hi: Value) -> Value {
    /// Returns the most divisors that a multiple of `n` by `primes` has, and that multiple. A larger
    /// prime never needs a higher exponent.
    fn best(n: Value, divisors: u64, primes: &[Value], exponent: u64, hi: Value) -> (u64, Value) {
        let Some((&prime, larger)) = primes.split_first() else {
            return (divisors, n);
        };
        successors(Some(n * prime), |multiple| Some(multiple * prime))
            .take_while(|&multiple| multiple <= hi)
            .zip(1..=exponent)
            .map(|(multiple, power)| best(multiple, divisors * (power + 1), larger, power, hi))
            .fold((divisors, n), Ord::max)
    }
    let primes: Vec<_> = (2..60).filter(|&n| is_prime(n)).collect();
    best(1, 1, &primes, 64, hi.min(1 << 64)).1
}

/// `Numbers` fills each of `vars` with the `each` largest members of each class, over and over.
#[derive(Debug, Clone)]
pub struct Numbers {
    /// Each variable starts one member further on, so that those in a row differ.
    pub vars: Vec<VarId>,
    pub classes: Vec<Class>,
    pub each: usize,
}

impl Recipe for Numbers {
    fn apply(&self, model: &Model, data: &mut Data, _: &mut Rng) {
        for (index, &var) in self.vars.iter().enumerate() {
            let largest = |class: &Class| class.largest(model.vars[var].range, self.each);
            let mut members: Vec<_> = self.classes.iter().flat_map(largest).collect();
            let mut seen = BTreeSet::new();
            members.retain(|&member| seen.insert(member));
            // Where values may not repeat, the rows that are left keep those that they have.
            let most = if roles::is_distinct(model, var) {
                members.len()
            } else {
                usize::MAX
            };
            let mut members = members.into_iter().cycle().skip(index);
            for run in runs(model, data, model.vars[var].scope) {
                let rows = run.rows_with(data, var);
                let mut values: Vec<_> = members.by_ref().take(most.min(rows.len())).collect();
                let others = rows[values.len()..].iter();
                values.extend(others.filter_map(|&row| data.get((var, row))));
                fill_in_order(model, data, var, &rows, values);
            }
        }
    }
}

/// Lists the classes that have a member in `range`, with their names.
fn classes(range: Interval) -> Vec<(String, Class)> {
    let named = [
        ("large-prime", Class::Prime),
        ("prime-square", Class::PrimeSquare),
        ("square-minus-1", Class::NearSquare(-1)),
        ("highly-composite", Class::HighlyComposite),
        ("strong-pseudoprime", Class::StrongPseudoprime),
        ("carmichael", Class::Carmichael),
        ("semiprime", Class::Semiprime),
        ("square", Class::NearSquare(0)),
        ("square-plus-1", Class::NearSquare(1)),
        ("fibonacci", Class::Fibonacci),
        ("minus-two-to-31", Class::Exactly(-(1 << 31))),
    ];
    let mut classes = Vec::from(named.map(|(name, class)| (name.to_owned(), class)));
    for (suffix, step) in [("-plus-1", 1), ("", 0), ("-minus-1", -1)] {
        for bits in [31, 32, 53] {
            let class = Class::Exactly((1 << bits) + step);
            classes.push((format!("two-to-{bits}{suffix}"), class));
        }
    }
    classes.retain(|(_, class)| !class.largest(range, 1).is_empty());
    classes
}

/// Lists one small killer for each class, for values that an input has once.
fn single_killers(model: &Model, mut vars: Vec<VarId>) -> Vec<Killer> {
    // The first variable gets the largest member, so `l <= r` must be taken from its end.
    if vars
        .windows(2)
        .any(|pair| roles::limits(model, pair[0], pair[1], false))
    {
        vars.reverse();
    }
    let ranges = vars.iter().map(|&var| model.vars[var].range);
    let killer = |(name, class): (String, Class)| {
        let numbers = Numbers {
            vars: vars.clone(),
            classes: vec![class],
            each: vars.len(),
        };
        Killer::small(&name, numbers, &[])
    };
    let classes = classes(ranges.fold(Interval::EMPTY, Interval::hull));
    classes.into_iter().map(killer).collect()
}

/// Lists a small killer with every class in it, and large ones with the slowest classes.
fn list_killers(model: &Model, vars: &[VarId]) -> Vec<Killer> {
    let (range, scope) = (model.vars[vars[0]].range, model.vars[vars[0]].scope);
    let numbers = |classes, each| Numbers {
        vars: vars.to_vec(),
        classes,
        each,
    };
    let all: Vec<_> = classes(range).into_iter().map(|named| named.1).collect();
    let each = (model.scopes[scope].longest as usize / all.len().max(1)).clamp(1, 10);
    let few = rounds(model, scope, (all.len() * each) as Value);
    let mut killers = vec![Killer::small("hard-numbers", numbers(all, each), &few)];
    // Numbers that may be negative are not there to be factored, and the large lists repeat values.
    if range.lo >= 0
        && !roles::is_distinct(model, vars[0])
        && model.scopes[scope].children.is_empty()
    {
        let full = rounds(model, scope, INFINITY);
        let slowest = [
            ("large-primes", Class::Prime),
            ("many-divisors", Class::HighlyComposite),
            ("semiprimes", Class::Semiprime),
        ];
        let each = LONG_LOOP as usize;
        let killer = |(name, class)| Killer::large(name, numbers(vec![class], each), &full);
        killers.extend(slowest.map(killer));
    }
    killers
}

pub fn killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let large = roles.magnitudes.iter().copied();
    let (singles, listed): (Vec<_>, Vec<_>) = large.partition(|&var| model.vars[var].scope == ROOT);
    let mut killers = Vec::new();
    if !listed.is_empty() {
        killers.extend(list_killers(model, &listed));
    }
    if !singles.is_empty() {
        killers.extend(single_killers(model, singles));
    }
    killers
}
