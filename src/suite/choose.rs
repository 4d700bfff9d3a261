//! Chooses small inputs by their answers. Where a file holds several cases, it packs them.

use super::candidates::Oracle;
use super::manifest::TestOrigin;
use super::new_test::NewTest;
use crate::error::{Context, Result};
use crate::input::{Cases, Dictionary, Explorer, Format, LONGEST_CANDIDATE, Rng};

/// The first round only draws, and shows which answers are common.
const FIRST_ROUND: usize = 64;
/// Each later round builds on those before it. The size is fixed, so that `-j` changes nothing.
const ROUND: usize = 24;
/// Cases cost no run each, so this many are answered for each candidate of the budget.
const CASES_PER_CANDIDATE: usize = 5;
const CASES_PER_RUN: usize = 24;
/// Beside the packs, this many cases are tests on their own, which are easier to debug with.
const SINGLE_CASES: usize = 12;
const LARGEST_PACK: usize = 48 << 10;

pub struct Request<'a> {
    pub format: &'a Format,
    pub dictionary: Dictionary,
    /// The reference answers about this many inputs.
    pub candidates: usize,
    pub most_tests: usize,
    pub most_bytes: usize,
    pub rng: Rng,
}

pub struct Choice {
    pub explorer: Explorer,
    /// Each input comes with the end of its name, and the most telling comes first.
    pub inputs: Vec<(String, Vec<u8>)>,
}

pub fn choose(oracle: &mut Oracle, mut request: Request, tests: &[NewTest]) -> Result<Choice> {
    let mut packer = match request.format.cases() {
        Some(cases) => Packer::if_independent(cases, oracle, &mut request.rng)?,
        None => None,
    };
    let is_packing = packer
        .as_ref()
        .is_some_and(|it| it.lines_per_case.is_some());
    let mut left = request.candidates * if is_packing { CASES_PER_CANDIDATE } else { 1 };
    let mut explorer = match &packer {
        Some(packer) => packer.cases.explorer(request.dictionary, left, request.rng),
        None => request
            .format
            .explorer(request.dictionary, left, request.rng),
    };
    // To pin a case or add a generator must not change the chosen tests, so those are not looked at.
    let tests = tests
        .iter()
        .filter(|test| test.family.is_some() || test.origin == TestOrigin::Sample);
    for test in tests.filter(|test| test.input.blob.size() <= LONGEST_CANDIDATE as u64) {
        let input = test.input.blob.bytes().doing("read a test")?;
        if packer.as_ref().is_none_or(|it| it.cases.holds_one(&input)) {
            explorer.add_test(&input, &test.answer.blob.bytes().doing("read a test")?);
        }
    }

    let mut round = FIRST_ROUND;
    while left > 0 && !oracle.has_given_up {
        let inputs = explorer.propose(round.min(left));
        let answers = match &mut packer {
            Some(packer) => packer.answers(oracle, &inputs)?,
            None => oracle.answers(&inputs)?,
        };
        explorer.record(&answers);
        if inputs.is_empty() {
            break;
        }
        let is_packing = packer
            .as_ref()
            .is_some_and(|it| it.lines_per_case.is_some());
        round = if is_packing { 4 * CASES_PER_RUN } else { ROUND };
        let is_unpacked = packer.as_ref().is_some_and(|it| it.has_failed);
        left =
            left.saturating_sub(inputs.len() * if is_unpacked { CASES_PER_CANDIDATE } else { 1 });
    }

    let mut inputs = Vec::new();
    let mut singles = request.most_tests;
    if let Some(packer) = &packer {
        singles = SINGLE_CASES.min(request.most_tests / 2);
        let packs = packer.packs(
            &explorer.balanced(),
            request.most_tests - singles,
            request.most_bytes,
        );
        inputs.extend((1..).map(|number| format!("pack-{number}")).zip(packs));
    }
    let mut bytes = 0;
    let best = explorer.best(singles).into_iter().take_while(|input| {
        bytes += input.len();
        bytes <= request.most_bytes
    });
    inputs.extend(
        (1..)
            .map(|number: u32| number.to_string())
            .zip(best.map(<[u8]>::to_vec)),
    );
    Ok(Choice { explorer, inputs })
}

/// Puts many cases into one input.
struct Packer<'a> {
    cases: Cases<'a>,
    /// While every answer has this many lines, one run can answer many cases.
    lines_per_case: Option<usize>,
    /// That held at first, and then did not.
    has_failed: bool,
}

fn lines(answer: &[u8]) -> Vec<&[u8]> {
    answer.split_inclusive(|&c| c == b'\n').collect()
}

impl<'a> Packer<'a> {
    /// The rounds of a loop are cases if the answer to several is their answers one after another.
    /// Only the ends of the lines are compared, since they may begin with the number of the case.
    fn if_independent(
        cases: Cases<'a>,
        oracle: &mut Oracle,
        rng: &mut Rng,
    ) -> Result<Option<Self>> {
        let singles = cases.draw(6, rng);
        let answers = oracle.answers(&singles)?;
        let (singles, answers): (Vec<&[u8]>, Vec<Vec<u8>>) = (singles.iter().zip(answers))
            .filter_map(|(single, answer)| Some((&single[..], answer?)))
            .unzip();
        let Some((pack, count @ 2..)) = cases.pack(&singles, usize::MAX) else {
            return Ok(None);
        };
        let together = oracle.answers(&[pack])?.remove(0).unwrap_or_default();
        let ends = |answer: &[u8]| -> Vec<Vec<u8>> {
            let last = |line: &[u8]| {
                line.trim_ascii()
                    .rsplit(|&c| c == b' ')
                    .next()
                    .map(<[u8]>::to_vec)
            };
            lines(answer)
                .into_iter()
                .filter_map(last)
                .filter(|end| !end.is_empty())
                .collect()
        };
        let apart: Vec<_> = answers[..count]
            .iter()
            .flat_map(|answer| ends(answer))
            .collect();
        let length = lines(&answers[0]).len();
        let is_regular = length > 0 && answers.iter().all(|answer| lines(answer).len() == length);
        Ok(
            (!apart.is_empty() && apart == ends(&together)).then_some(Self {
                cases,
                lines_per_case: is_regular.then_some(length),
                has_failed: false,
            }),
        )
    }

    fn answers(
        &mut self,
        oracle: &mut Oracle,
        singles: &[Vec<u8>],
    ) -> Result<Vec<Option<Vec<u8>>>> {
        if let Some(length) = self.lines_per_case {
            if let Some(answers) = self.packed_answers(oracle, singles, length)? {
                return Ok(answers);
            }
            (self.lines_per_case, self.has_failed) = (None, true);
        }
        oracle.answers(singles)
    }

    /// Returns `None` if some pack is not answered with `length` lines for each case.
    fn packed_answers(
        &self,
        oracle: &mut Oracle,
        singles: &[Vec<u8>],
        length: usize,
    ) -> Result<Option<Vec<Option<Vec<u8>>>>> {
        let singles: Vec<&[u8]> = singles.iter().map(Vec::as_slice).collect();
        let (mut rest, mut packs, mut counts) = (&singles[..], Vec::new(), Vec::new());
        while !rest.is_empty() {
            let next = &rest[..rest.len().min(CASES_PER_RUN)];
            let Some((pack, count)) = self.cases.pack(next, usize::MAX) else {
                return Ok(None);
            };
            packs.push(pack);
            counts.push(count);
            rest = &rest[count..];
        }
        let mut answers = Vec::new();
        for (answer, count) in oracle.answers(&packs)?.into_iter().zip(counts) {
            let answer = answer.unwrap_or_default();
            let lines = lines(&answer);
            if lines.len() != count * length {
                return Ok(None);
            }
            answers.extend(lines.chunks(length).map(|lines| Some(lines.concat())));
        }
        Ok(Some(answers))
    }

    fn packs(&self, mut singles: &[&[u8]], most: usize, mut bytes_left: usize) -> Vec<Vec<u8>> {
        let mut packs = Vec::new();
        while packs.len() < most
            && let Some((pack, count)) = self.cases.pack(singles, bytes_left.min(LARGEST_PACK))
        {
            bytes_left = bytes_left.saturating_sub(pack.len());
            packs.push(pack);
            singles = &singles[count..];
        }
        packs
    }
}
