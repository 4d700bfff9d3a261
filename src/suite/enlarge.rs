//! Chooses inputs of full size by their answers: the largest answer, and each kind of answer that
//! the large tests lack.

use rayon::prelude::*;

use super::candidates::Candidates;
use super::manifest::TestOrigin;
use super::new_test::NewTest;
use crate::error::{Context, Result};
use crate::input::{Explorer, Format, LONGEST_CANDIDATE, LargeInput, largest_number};
use crate::parallel;

/// So many large inputs are tried at once. It is fixed, so that `-j` changes nothing.
const ROUND: usize = 2;
const USUAL_LARGE_TEST: &str = "edge-max-random";
const MOST_TRIES: usize = 24;
const MOST_KINDS: usize = 2;
/// Each kind of answer is tried with this many small inputs.
const PATTERNS: usize = 2;

pub struct Enlarger<'a, 'o> {
    pub candidates: &'a mut Candidates<'o>,
    pub format: &'a Format,
    /// These are the tests derived from `format`.
    pub tests: Vec<&'a NewTest>,
}

impl Enlarger<'_, '_> {
    /// Returns each input with the end of its name.
    pub fn choose(&mut self, explorer: &Explorer) -> Result<Vec<(String, Vec<u8>)>> {
        let mut chosen = Vec::new();
        chosen.extend(self.climb()?.map(|input| ("largest".to_owned(), input)));
        let names = (1..).map(|number| format!("large-{number}"));
        chosen.extend(names.zip(self.missing_kinds(explorer)?));
        Ok(chosen)
    }

    /// Each search may try a quarter as many bytes as the tests have.
    fn tries(&self, size: usize) -> usize {
        let total: u64 = self.tests.iter().map(|test| test.input.blob.size()).sum();
        (total as usize / 4 / size.max(1)).clamp(ROUND, MOST_TRIES)
    }

    /// Sets one variable after another to its extremes, and keeps what makes the answer larger.
    fn climb(&mut self) -> Result<Option<Vec<u8>>> {
        let height = |test: &&NewTest| test.answer.blob.bytes().map(|it| largest_number(&it));
        let heights = parallel::map(&self.tests, height).doing("read a test")?;
        let by_height = |&index: &usize| (heights[index], self.tests[index].input.blob.size());
        let Some(start) = (0..heights.len()).max_by_key(by_height) else {
            return Ok(None);
        };
        let Some(first_height) = heights[start] else {
            return Ok(None);
        };
        let mut best = self.tests[start]
            .input
            .blob
            .slice(0, u64::MAX)
            .doing("read a test")?;
        let (mut height, mut left, mut next) = (first_height, self.tries(best.len()), 0);
        while left > 0
            && let Some(large) = self.format.large_input(&best)
            && next < large.variants()
        {
            let indices = (next..next + ROUND).into_par_iter();
            let variants: Vec<_> = indices.filter_map(|index| large.variant(index)).collect();
            next += ROUND;
            left = left.saturating_sub(variants.len());
            for (answer, variant) in self
                .candidates
                .answers(&variants)?
                .into_iter()
                .zip(variants)
            {
                if let Some(higher) = answer
                    .as_deref()
                    .and_then(largest_number)
                    .filter(|&it| it > height)
                {
                    (best, height) = (variant, higher);
                }
            }
        }
        // An answer modulo a prime gains a little by chance, which tests nothing.
        Ok((height - first_height > first_height / 16).then_some(best))
    }

    /// Spreads small inputs over a large one, for the kinds of answer that no large random test has.
    fn missing_kinds(&mut self, explorer: &Explorer) -> Result<Vec<Vec<u8>>> {
        let is_frame = |test: &&NewTest| test.name.ends_with(USUAL_LARGE_TEST);
        let is_random = |test: &&NewTest| test.origin == TestOrigin::Random || is_frame(test);
        let random: Vec<_> = self.tests.iter().copied().filter(is_random).collect();
        let frame = random.iter().copied().find(is_frame);
        let Some(frame) = frame.filter(|test| test.input.blob.size() > LONGEST_CANDIDATE as u64)
        else {
            return Ok(Vec::new());
        };
        let mut present = Vec::new();
        for test in random
            .iter()
            .filter(|it| 4 * it.input.blob.size() >= frame.input.blob.size())
        {
            present.push(explorer.kind_of(&test.answer.blob.slice(0, 256).doing("read a test")?));
        }
        let frame = frame.input.blob.bytes().doing("read a test")?;
        let Some(large) = self.format.large_input(&frame) else {
            return Ok(Vec::new());
        };
        let mut kinds = explorer.kinds();
        kinds.retain(|(kind, _)| !present.contains(kind));
        let (mut chosen, mut left) = (Vec::new(), self.tries(frame.len()));
        // The commonest kinds come first: the rarest are often those that only tiny inputs have.
        for (kind, mut small) in kinds.into_iter().rev().take(MOST_KINDS) {
            small.sort_by_cached_key(|input| std::cmp::Reverse(variety(input)));
            let patterns = &small[..small.len().min(PATTERNS)];
            for way in 0..LargeInput::SPREADINGS {
                if left == 0 {
                    break;
                }
                let spread = |small: &&[u8]| large.with_values_of(small, way);
                let inputs: Vec<_> = patterns.par_iter().filter_map(spread).collect();
                left = left.saturating_sub(patterns.len());
                let mut answered = self.candidates.answers(&inputs)?.into_iter().zip(inputs);
                let has_kind = |answer: &Vec<u8>| explorer.kind_of(answer) == *kind;
                if let Some((_, input)) = answered.find(|it| it.0.as_ref().is_some_and(has_kind)) {
                    chosen.push(input);
                    break;
                }
            }
        }
        Ok(chosen)
    }
}

/// Counts the different tokens and bytes of a small input. A varied one makes a harder large one.
fn variety(input: &[u8]) -> usize {
    let tokens: std::collections::BTreeSet<_> = input.split(u8::is_ascii_whitespace).collect();
    let bytes: std::collections::BTreeSet<_> = input.iter().collect();
    tokens.len() + bytes.len()
}
