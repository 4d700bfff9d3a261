//! Rations the derived tests: how many of each kind are made, and which stay within `most` and `size`.
//!
//! A spec that states neither keeps all its shapes and random tests, however many groups it has, and
//! the default limit then decides only how many tests are added to those.

use std::ops::RangeInclusive;

use super::new_test::{Derivation, Family, Method, NewTest};
use super::tools::ProblemTools;
use crate::error::{Context, Result};
use crate::problem::Plan;
use crate::text::count;

const USUAL_MOST: usize = 200;
/// A group gets only its best killers, since the whole problem's often belong to it too.
const KILLERS_OF_A_GROUP: usize = 3;
const CANDIDATES: u32 = 1000;
/// A program that starts slowly would spend most of its time on starting.
const SLOW_CANDIDATES: u32 = 300;
const MOST_CHOSEN: usize = 130;
/// A group that holds this many of the problem's chosen tests needs none of its own.
const CHOSEN_OF_A_GROUP: usize = 12;
/// The small chosen inputs may have a twelfth of the other tests' bytes, within these limits.
const CHOSEN_BYTES: RangeInclusive<usize> = 16 << 10..=256 << 10;

pub fn most_killers(derivation: &Derivation) -> usize {
    if derivation.is_group() {
        KILLERS_OF_A_GROUP
    } else {
        usize::MAX
    }
}

/// What may go into the small tests that are chosen by their answers.
pub struct Allowance {
    /// The reference answers about this many inputs.
    pub answers: usize,
    pub tests: usize,
    pub bytes: usize,
}

/// Returns `None` if there is no `room` for such tests, or no need of them.
pub fn allowance(
    tools: &ProblemTools,
    plan: &Plan,
    derivation: &Derivation,
    room: usize,
    tests: &[NewTest],
) -> Result<Option<Allowance>> {
    let mut held = 0;
    for test in tests.iter().filter(|it| it.is_made_by(Method::ChosenSmall)) {
        let input = test.input.blob.bytes().doing("read a test")?;
        held += usize::from(derivation.format.validate(&input).is_ok());
    }
    let is_slow = tools.reference_starts_slowly() || tools.validators_start_slowly();
    let usual = if is_slow { SLOW_CANDIDATES } else { CANDIDATES };
    let answers = plan.budget.candidates.unwrap_or(usual) as usize;
    let (answers, most) = match derivation.is_group() {
        false => (answers, MOST_CHOSEN),
        true if held < CHOSEN_OF_A_GROUP => (answers.div_ceil(4), CHOSEN_OF_A_GROUP),
        true => return Ok(None),
    };
    let bytes: u64 = derivation.among(tests).map(|it| it.input.blob.size()).sum();
    Ok((room > 0).then(|| Allowance {
        answers,
        tests: room.min(most),
        bytes: (bytes as usize / 12).clamp(*CHOSEN_BYTES.start(), *CHOSEN_BYTES.end()),
    }))
}

fn is_protected(plan: &Plan, family: &Family) -> bool {
    let is_limited = plan.budget.most.is_some() || plan.budget.size.is_some();
    !is_limited && matches!(family.method, Method::Shape | Method::Random)
}

/// To ask for more random tests than usual is to ask for more tests.
fn most(plan: &Plan) -> usize {
    let asked = plan.random.saturating_sub(Plan::USUAL_RANDOM) as usize;
    plan.budget
        .most
        .map_or(USUAL_MOST + asked, |most| most as usize)
}

/// Returns how many tests could stay if they were added to these.
pub fn room(plan: &Plan, tests: &[NewTest]) -> usize {
    let families = tests.iter().filter_map(|test| test.family.as_ref());
    most(plan).saturating_sub(families.filter(|it| is_protected(plan, it)).count())
}

/// Drops the derived tests that do not fit. The families take turns, so that each keeps its best.
pub fn fit(plan: &Plan, tests: &mut Vec<NewTest>, warnings: &mut Vec<String>) {
    let mut left = room(plan, tests);
    if left == 0 && plan.budget.most.is_none() {
        warnings.push(format!(
            "the edge cases and random tests fill all {} places, so no killers and no tests chosen by \
             their answers are added; raise `most` under [tests]",
            most(plan)
        ));
    }
    let mut bytes_left = plan.budget.size.map_or(u64::MAX, |size| size.0);
    let mut stays = vec![true; tests.len()];
    for index in by_worth(plan, tests) {
        stays[index] = left > 0 && tests[index].size() <= bytes_left;
        if stays[index] {
            left -= 1;
            bytes_left -= tests[index].size();
        }
    }
    let mut dropped_edges = Vec::new();
    let mut stays = stays.into_iter();
    tests.retain(|test| {
        let stays = stays.next().unwrap_or(true);
        if !stays && test.is_made_by(Method::Shape) {
            dropped_edges.push(test.name.clone());
        }
        stays
    });
    if let Some(example) = dropped_edges.last() {
        warnings.push(format!(
            "the limits under [tests] leave out {}, such as {example}",
            count(dropped_edges.len(), "edge case")
        ));
    }
}

/// Returns the tests that may be dropped, the best of each family first.
fn by_worth(plan: &Plan, tests: &[NewTest]) -> Vec<usize> {
    let mut families: Vec<(&Family, Vec<usize>)> = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        let Some(family) = test.family.as_ref().filter(|it| !is_protected(plan, it)) else {
            continue;
        };
        match families.iter_mut().find(|(known, _)| *known == family) {
            Some((_, members)) => members.push(index),
            None => families.push((family, vec![index])),
        }
    }
    let mut ranked = Vec::new();
    for (family, members) in &families {
        for (position, &index) in members.iter().enumerate() {
            // Shapes run from small to large, and both ends matter most.
            let from_the_end = members.len() - 1 - position;
            let is_shape = family.method == Method::Shape;
            let rank = if is_shape {
                position.min(from_the_end)
            } else {
                position
            };
            ranked.push((rank, !family.prefix.is_empty(), index));
        }
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, _, index)| index).collect()
}
