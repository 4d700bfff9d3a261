//! Orders the candidates by what each adds to those before it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::answer::fingerprint;
use super::pool::Pool;

/// A feature is worth its weight at first, and this many times less with each test that has it.
const DECAY: u64 = 3;
const TRAIT: u64 = 81;
/// A candidate that gains less than a third instance of one trait adds nothing.
const LEAST_GAIN: u64 = TRAIT / DECAY / DECAY;
const BORDER: u64 = 4 * TRAIT;
/// Each kind of answer, each extreme and each near miss of equal sums is wanted several times over,
/// before anything else.
const ESSENTIAL: u64 = 1000 * TRAIT;

/// Returns at most `most` candidates that are no tests yet, the most telling first.
pub fn select(pool: &Pool, most: usize) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let mut number = |(feature, weight): (u64, u64)| {
        let next = numbers.len();
        (*numbers.entry(feature).or_insert(next), weight)
    };
    let features: Vec<Vec<(usize, u64)>> = (0..pool.candidates.len())
        .map(|index| features(pool, index).into_iter().map(&mut number).collect())
        .collect();
    let mut divisors = vec![1u64; numbers.len()];
    let cover = |divisors: &mut [u64], index: usize| {
        for &(feature, _) in &features[index] {
            divisors[feature] = divisors[feature].saturating_mul(DECAY);
        }
    };
    let rank = |divisors: &[u64], index: usize| {
        let gains = features[index]
            .iter()
            .map(|&(it, weight)| weight / divisors[it]);
        let size = pool.candidates[index].input.len();
        (gains.sum::<u64>(), Reverse(size), Reverse(index))
    };
    let (tests, others): (Vec<usize>, Vec<usize>) =
        (0..features.len()).partition(|&index| pool.candidates[index].is_test);
    tests
        .into_iter()
        .for_each(|index| cover(&mut divisors, index));
    let mut queue: BinaryHeap<_> = others.iter().map(|&index| rank(&divisors, index)).collect();
    let mut chosen = Vec::new();
    // Gains only fall, so a candidate whose stored gain is still right is the best one.
    while let Some(stored @ (gain, _, Reverse(index))) = queue.pop() {
        if chosen.len() == most || gain < LEAST_GAIN {
            break;
        }
        let current = rank(&divisors, index);
        if current == stored {
            cover(&mut divisors, index);
            chosen.push(index);
        } else {
            queue.push(current);
        }
    }
    chosen
}

/// Returns the fingerprint and the weight of everything that a candidate would cover.
fn features(pool: &Pool, index: usize) -> Vec<(u64, u64)> {
    let candidate = &pool.candidates[index];
    let (kind, misses) = (candidate.kind, candidate.misses);
    let mut found = vec![(fingerprint(("kind", kind, misses)), ESSENTIAL)];
    for (name, extreme) in [("least", pool.least), ("greatest", pool.greatest)] {
        if extreme.is_some_and(|extreme| pool.candidates[extreme].number == candidate.number) {
            found.push((fingerprint(name), ESSENTIAL));
        }
    }
    found.extend(
        candidate
            .shift
            .map(|it| (fingerprint((it, kind)), ESSENTIAL)),
    );
    let borders = candidate.borders.iter();
    found.extend(borders.map(|&border| (border, BORDER)));
    let is_at_border = misses.is_some() || !candidate.borders.is_empty();
    for &fact in &candidate.traits {
        found.push((fingerprint((fact, kind)), TRAIT));
        if is_at_border {
            found.push((fingerprint((fact, kind, "at a border")), TRAIT));
        }
    }
    found
}

/// Returns all candidates so that the kinds of answer take turns, each with its `best` ones first.
/// A kind that runs out starts again, a few times, so that the mix stays balanced.
pub fn balanced(pool: &Pool, best: &[usize]) -> Vec<usize> {
    const MOST_REPEATS: usize = 8;
    let mut is_best = vec![false; pool.candidates.len()];
    best.iter().for_each(|&index| is_best[index] = true);
    let queues: Vec<Vec<usize>> = (pool.kinds.iter().enumerate())
        .map(|(kind, it)| {
            let first = best
                .iter()
                .filter(|&&index| pool.candidates[index].kind == kind);
            let rest = it.members.iter().filter(|&&index| !is_best[index]);
            first.chain(rest).copied().collect()
        })
        .collect();
    let longest = queues.iter().map(Vec::len).max().unwrap_or(0);
    let turn = |round: usize| {
        let open = queues
            .iter()
            .filter(move |queue| round < queue.len() * MOST_REPEATS);
        open.map(move |queue| queue[round % queue.len()])
    };
    (0..longest).flat_map(turn).collect()
}
