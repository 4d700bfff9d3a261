//! Adds the tests that are chosen by their answers, for the problem and for each group.

use std::collections::HashSet;

use super::budget::allowance;
use super::candidates::Candidates;
use super::choose::{ChoiceRequest, choose};
use super::dictionary::dictionary;
use super::enlarge::Enlarger;
use super::manifest::TestOrigin;
use super::new_test::{Derived, Hashed, Method, NewTest, derivations};
use super::repeatable::stream;
use super::tools::ProblemTools;
use crate::error::Result;
use crate::problem::Plan;

/// The chosen tests stand against many families of shapes, so several share each rank.
const TESTS_OF_A_RANK: usize = 4;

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
    let mut candidates = Candidates::new(tools);
    candidates.answerer.use_batches();
    add_with(&mut candidates, plan, tests)?;
    if candidates.was_misled {
        tests.truncate(others);
        candidates = Candidates::new(tools);
        add_with(&mut candidates, plan, tests)?;
    }
    warnings.extend(candidates.warning);
    Ok(())
}

fn add_with(candidates: &mut Candidates, plan: &Plan, tests: &mut Vec<NewTest>) -> Result<()> {
    let tools = candidates.tools;
    for derivation in derivations(tools.problem, plan).into_iter().rev() {
        let Some(allowance) = allowance(tools, plan, &derivation, tests)? else {
            continue;
        };
        let (prefix, format) = (&derivation.prefix, derivation.format);
        let request = ChoiceRequest {
            format,
            dictionary: dictionary(tools),
            allowance,
            rng: stream(plan.seed, &format!("{prefix}chosen")),
            is_default: plan.budget.candidates.is_none(),
        };
        let choice = choose(candidates, request, tests)?;
        let mut enlarger = Enlarger {
            candidates,
            format,
            tests: derivation.among(tests).collect(),
        };
        let large = if derivation.is_group() {
            Vec::new()
        } else {
            enlarger.choose(&choice.explorer)?
        };
        for (method, named) in [
            (Method::ChosenSmall, choice.inputs),
            (Method::ChosenLarge, large),
        ] {
            add(candidates, prefix, method, named, tests)?;
        }
    }
    Ok(())
}

/// Every input is answered on its own here, whichever way its answer was first learnt.
fn add(
    candidates: &mut Candidates,
    prefix: &str,
    method: Method,
    named: Vec<(String, Vec<u8>)>,
    tests: &mut Vec<NewTest>,
) -> Result<()> {
    let (names, inputs): (Vec<_>, Vec<_>) = named.into_iter().unzip();
    let answers = candidates.confirmed_answers(&inputs)?;
    let mut seen: HashSet<_> = tests.iter().map(|test| test.input.hash).collect();
    let answered = names.into_iter().zip(inputs).zip(answers);
    for (position, ((name, input), answer)) in answered.enumerate() {
        let input = Hashed::new(input.into())?;
        if let Some(answer) = answer.filter(|_| seen.insert(input.hash)) {
            tests.push(NewTest {
                name: format!("{prefix}chosen-{name}"),
                origin: TestOrigin::Chosen,
                derived: Some(Derived {
                    prefix: prefix.into(),
                    method,
                    rank: position / TESTS_OF_A_RANK,
                }),
                input,
                answer: Hashed::new(answer.into())?,
            });
        }
    }
    Ok(())
}
