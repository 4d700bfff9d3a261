//! Adds the tests that are chosen by their answers, for the problem and for each group.

use std::collections::HashSet;

use super::budget::{allowance, room};
use super::candidates::Candidates;
use super::choose::{ChoiceRequest, choose};
use super::dictionary::dictionary;
use super::enlarge::Enlarger;
use super::manifest::TestOrigin;
use super::new_test::{Family, Hashed, Method, NewTest, derivations};
use super::repeatable::stream;
use super::tools::ProblemTools;
use crate::error::Result;
use crate::problem::Plan;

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
    let room = room(plan, tests);
    for derivation in derivations(tools.problem, plan).into_iter().rev() {
        let Some(allowance) = allowance(tools, plan, &derivation, room, tests)? else {
            continue;
        };
        let (prefix, format) = (&derivation.prefix, derivation.format);
        let request = ChoiceRequest {
            format,
            dictionary: dictionary(tools),
            allowance,
            rng: stream(plan.seed, &format!("{prefix}chosen")),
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
            let family = Family {
                prefix: prefix.clone(),
                method,
            };
            add(candidates, &family, named, tests)?;
        }
    }
    Ok(())
}

/// Every input is answered on its own here, whichever way its answer was first learnt.
fn add(
    candidates: &mut Candidates,
    family: &Family,
    named: Vec<(String, Vec<u8>)>,
    tests: &mut Vec<NewTest>,
) -> Result<()> {
    let (names, inputs): (Vec<_>, Vec<_>) = named.into_iter().unzip();
    let answers = candidates.confirmed_answers(&inputs)?;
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
