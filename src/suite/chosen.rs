//! Adds the tests that are chosen by their answers, for the problem and for each group.

use std::collections::HashSet;

use super::budget::room;
use super::candidates::Oracle;
use super::choose::{Request, choose};
use super::dictionary::dictionary;
use super::enlarge::Enlarger;
use super::manifest::TestOrigin;
use super::new_test::{Derivation, Family, Hashed, Method, NewTest, derivations};
use super::repeatable::stream;
use super::tools::ProblemTools;
use crate::error::Result;
use crate::problem::Plan;

const CANDIDATES: u32 = 1000;
/// A program that starts slowly would spend most of its time on starting.
const SLOW_CANDIDATES: u32 = 300;
const MOST_CHOSEN: usize = 130;
/// A group that holds this many of the problem's chosen tests needs none of its own.
const ENOUGH_FOR_A_GROUP: usize = 12;
/// The small inputs may have a twelfth of the other tests' bytes, within these limits.
const BYTES: std::ops::RangeInclusive<usize> = 16 << 10..=256 << 10;

pub fn add_chosen(
    tools: &ProblemTools,
    plan: &Plan,
    tests: &mut Vec<NewTest>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let problem = tools.problem;
    if plan.budget.candidates == Some(0)
        || problem.reference.is_none()
        || problem.interactor.is_some()
    {
        return Ok(());
    }
    let others = tests.len();
    let mut oracle = Oracle::new(tools, tools.reference_batcher());
    add_with(&mut oracle, plan, tests)?;
    if oracle.was_misled {
        tests.truncate(others);
        oracle = Oracle::new(tools, None);
        add_with(&mut oracle, plan, tests)?;
    }
    warnings.extend(oracle.fault);
    Ok(())
}

fn add_with(oracle: &mut Oracle, plan: &Plan, tests: &mut Vec<NewTest>) -> Result<()> {
    let tools = oracle.tools;
    let is_slow = tools.reference_starts_slowly() || tools.validators_start_slowly();
    let usual = if is_slow { SLOW_CANDIDATES } else { CANDIDATES };
    let candidates = plan.budget.candidates.unwrap_or(usual) as usize;
    let (problem, room) = (tools.problem, room(plan, tests));
    for Derivation { prefix, format } in derivations(problem, plan).into_iter().rev() {
        let is_group = !prefix.is_empty();
        let is_held = |test: &&NewTest| {
            test.family
                .as_ref()
                .is_some_and(|it| it.method == Method::ChosenSmall)
                && test
                    .input
                    .blob
                    .bytes()
                    .is_ok_and(|it| format.validate(&it).is_ok())
        };
        if room == 0 || (is_group && tests.iter().filter(is_held).count() >= ENOUGH_FOR_A_GROUP) {
            continue;
        }
        let is_own = |test: &&NewTest| test.family.as_ref().is_some_and(|it| it.prefix == prefix);
        let own: Vec<&NewTest> = tests.iter().filter(is_own).collect();
        let bytes: u64 = own.iter().map(|test| test.input.blob.size()).sum();
        let request = Request {
            format,
            dictionary: dictionary(tools),
            candidates: if is_group {
                candidates.div_ceil(4)
            } else {
                candidates
            },
            most_tests: room.min(if is_group {
                ENOUGH_FOR_A_GROUP
            } else {
                MOST_CHOSEN
            }),
            most_bytes: (bytes as usize / 12).clamp(*BYTES.start(), *BYTES.end()),
            rng: stream(plan.seed, &format!("{prefix}chosen")),
        };
        let choice = choose(oracle, request, tests)?;
        let mut enlarger = Enlarger {
            oracle,
            format,
            tests: own,
        };
        let large = if is_group {
            Vec::new()
        } else {
            enlarger.choose(&choice.explorer)?
        };
        for (method, named) in [
            (Method::ChosenSmall, choice.inputs),
            (Method::ChosenLarge, large),
        ] {
            let family = Family {
                prefix: prefix.clone(),
                method,
            };
            add(oracle, &family, named, tests)?;
        }
    }
    Ok(())
}

/// Every input is answered on its own here, whichever way its answer was first learnt.
fn add(
    oracle: &mut Oracle,
    family: &Family,
    named: Vec<(String, Vec<u8>)>,
    tests: &mut Vec<NewTest>,
) -> Result<()> {
    let (names, inputs): (Vec<_>, Vec<_>) = named.into_iter().unzip();
    oracle.has_given_up = false;
    let answers = oracle.confirmed_answers(&inputs)?;
    let mut seen: HashSet<_> = tests.iter().map(|test| test.input.hash).collect();
    for ((name, input), answer) in names.into_iter().zip(inputs).zip(answers) {
        let input = Hashed::new(input.into())?;
        if let Some(answer) = answer.filter(|_| seen.insert(input.hash)) {
            tests.push(NewTest {
                name: format!("{}chosen-{name}", family.prefix),
                origin: TestOrigin::Chosen,
                family: Some(family.clone()),
                input,
                answer: Hashed::new(answer.into())?,
            });
        }
    }
    Ok(())
}
