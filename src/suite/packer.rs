//! Puts many cases into one input, both to have them answered in one run and to make tests of them.

use super::candidates::Candidates;
use crate::error::Result;
use crate::input::{Cases, Rng};

pub const CASES_PER_RUN: usize = 24;
const LARGEST_PACK: usize = 48 << 10;

pub struct Packer<'a> {
    pub cases: Cases<'a>,
    /// While every answer has this many lines, one run can answer many cases.
    lines_per_case: Option<usize>,
    /// That held at first, and then did not.
    pub has_failed: bool,
}

fn lines(answer: &[u8]) -> Vec<&[u8]> {
    answer.split_inclusive(|&c| c == b'\n').collect()
}

impl<'a> Packer<'a> {
    /// The rounds of a loop are cases if the answer to several is their answers one after another.
    /// Only the ends of the lines are compared, since they may begin with the number of the case.
    pub fn if_independent(
        cases: Cases<'a>,
        candidates: &mut Candidates,
        rng: &mut Rng,
    ) -> Result<Option<Self>> {
        let singles = cases.draw(6, rng);
        let answers = candidates.answers(&singles)?;
        let (singles, answers): (Vec<&[u8]>, Vec<Vec<u8>>) = (singles.iter().zip(answers))
            .filter_map(|(single, answer)| Some((&single[..], answer?)))
            .unzip();
        let Some((pack, count @ 2..)) = cases.pack(&singles, usize::MAX) else {
            return Ok(None);
        };
        let together = candidates.answers(&[pack])?.remove(0).unwrap_or_default();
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

    pub fn answers(
        &mut self,
        candidates: &mut Candidates,
        singles: &[Vec<u8>],
    ) -> Result<Vec<Option<Vec<u8>>>> {
        if let Some(length) = self.lines_per_case {
            if let Some(answers) = self.packed_answers(candidates, singles, length)? {
                return Ok(answers);
            }
            (self.lines_per_case, self.has_failed) = (None, true);
        }
        candidates.answers(singles)
    }

    /// Returns `None` if some pack is not answered with `length` lines for each case.
    fn packed_answers(
        &self,
        candidates: &mut Candidates,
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
        for (answer, count) in candidates.answers(&packs)?.into_iter().zip(counts) {
            let answer = answer.unwrap_or_default();
            let lines = lines(&answer);
            if lines.len() != count * length {
                return Ok(None);
            }
            answers.extend(lines.chunks(length).map(|lines| Some(lines.concat())));
        }
        Ok(Some(answers))
    }

    /// Tells whether one run answers many cases.
    pub fn is_sharing_runs(&self) -> bool {
        self.lines_per_case.is_some()
    }

    pub fn packs(&self, mut singles: &[&[u8]], most: usize, mut bytes_left: usize) -> Vec<Vec<u8>> {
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
