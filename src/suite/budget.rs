//! Keeps the derived tests within `most` and `size`.
//!
//! A spec that states neither keeps all its shapes and random tests, however many groups it has, and
//! the default limit then decides only how many tests are added to those.

use super::new_test::{Family, Method, NewTest};
use crate::problem::Plan;
use crate::text::count;

const USUAL_MOST: usize = 200;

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
        if !stays
            && test
                .family
                .as_ref()
                .is_some_and(|it| it.method == Method::Shape)
        {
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
