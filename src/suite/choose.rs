//! Chooses small inputs by their answers. Where a file holds several cases, it packs them.

use super::budget::Allowance;
use super::candidates::Candidates;
use super::manifest::TestOrigin;
use super::new_test::NewTest;
use super::packer::{CASES_PER_RUN, Packer};
use super::slow_reference::check_affordable;
use crate::error::{Context, Result};
use crate::input::{Dictionary, Explorer, Format, LONGEST_CANDIDATE, Rng};

/// The first round only draws, and shows which answers are common.
const FIRST_ROUND: usize = 64;
/// Each later round builds on those before it. The size is fixed, so that `-j` changes nothing.
const ROUND: usize = 24;
/// Cases cost no run each, so this many are answered for each candidate of the budget.
const CASES_PER_CANDIDATE: usize = 5;
/// Beside the packs, this many cases are tests on their own, which are easier to debug with.
const SINGLE_CASES: usize = 12;

pub struct ChoiceRequest<'a> {
    pub format: &'a Format,
    pub dictionary: Dictionary,
    pub allowance: Allowance,
    pub rng: Rng,
    /// The spec does not say how many candidates it wants, so nobody has agreed to their cost.
    pub is_default: bool,
}

pub struct Choice {
    pub explorer: Explorer,
    /// Each input comes with the end of its name, and the most telling comes first.
    pub inputs: Vec<(String, Vec<u8>)>,
}

pub fn choose(
    candidates: &mut Candidates,
    mut request: ChoiceRequest,
    tests: &[NewTest],
) -> Result<Choice> {
    let mut packer = match request.format.cases() {
        Some(cases) => Packer::if_independent(cases, candidates, &mut request.rng)?,
        None => None,
    };
    let is_packing = packer.as_ref().is_some_and(Packer::is_sharing_runs);
    let mut left = request.allowance.answers * if is_packing { CASES_PER_CANDIDATE } else { 1 };
    let mut explorer = match &packer {
        Some(packer) => packer.cases.explorer(request.dictionary, left, request.rng),
        None => request
            .format
            .explorer(request.dictionary, left, request.rng),
    };
    // To pin a case or add a generator must not change the chosen tests, so those are not looked at.
    let known = tests
        .iter()
        .filter(|test| test.derived.is_some() || test.origin == TestOrigin::Sample);
    for test in known.filter(|test| test.input.blob.size() <= LONGEST_CANDIDATE as u64) {
        let input = test.input.blob.bytes().doing("read a test")?;
        if packer.as_ref().is_none_or(|it| it.cases.holds_one(&input)) {
            explorer.add_test(&input, &test.answer.blob.bytes().doing("read a test")?);
        }
    }

    let mut round = FIRST_ROUND;
    while left > 0 && !candidates.has_given_up {
        let inputs = explorer.propose(round.min(left));
        // A domain that does not fill the first round costs little, whatever the reference.
        if request.is_default && inputs.len() == FIRST_ROUND && round == FIRST_ROUND {
            let runs = left / if is_packing { CASES_PER_RUN } else { 1 };
            check_affordable(candidates.tools, tests, runs)?;
        }
        let answers = match &mut packer {
            Some(packer) => packer.answers(candidates, &inputs)?,
            None => candidates.answers(&inputs)?,
        };
        explorer.record(&answers);
        if inputs.is_empty() {
            break;
        }
        let is_packing = packer.as_ref().is_some_and(Packer::is_sharing_runs);
        round = if is_packing { 4 * CASES_PER_RUN } else { ROUND };
        let is_unpacked = packer.as_ref().is_some_and(|it| it.has_failed);
        left =
            left.saturating_sub(inputs.len() * if is_unpacked { CASES_PER_CANDIDATE } else { 1 });
    }

    let mut inputs = Vec::new();
    let mut singles = request.allowance.tests;
    if let Some(packer) = &packer {
        singles = SINGLE_CASES.min(request.allowance.tests / 2);
        let packs = packer.packs(
            &explorer.balanced(),
            request.allowance.tests - singles,
            request.allowance.bytes,
        );
        inputs.extend((1..).map(|number| format!("pack-{number}")).zip(packs));
    }
    let mut bytes = 0;
    let best = explorer.best(singles).into_iter().take_while(|input| {
        bytes += input.len();
        bytes <= request.allowance.bytes
    });
    inputs.extend(
        (1..)
            .map(|number: u32| number.to_string())
            .zip(best.map(<[u8]>::to_vec)),
    );
    Ok(Choice { explorer, inputs })
}
