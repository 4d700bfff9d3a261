//! Chooses a few inputs that between them close every hole.

use rayon::prelude::*;

use crate::error::{Context, Result};
use crate::judge::{CompiledSubmission, Judge, Retry};
use crate::problem::Verdict;
use crate::search::shrink::{Failure, lenient, repeats};

/// Greedily picks the input that closes the most holes, until none is open.
pub fn killing_inputs(
    judge: &Judge,
    holes: &[&(CompiledSubmission, Failure)],
) -> Result<Vec<Vec<u8>>> {
    /// How many inputs are tried on all open holes before the best is taken.
    const CHOICES: usize = 6;
    judge.tools.host.events.stage("choosing inputs", 0);
    let closes = |input: usize, hole: usize| -> Result<bool> {
        if input == hole {
            return Ok(true);
        }
        let (compiled, test) = (&holes[hole].0, holes[input].1.test.clone());
        let limits = lenient(compiled.limits);
        let judged = judge.test(compiled, &limits, &test, &Retry::Never)?;
        Ok(judged.verdict != Verdict::Ac
            && repeats(judge, compiled, &limits, &Failure { test, judged })?)
    };
    let (mut open, mut chosen): (Vec<usize>, _) = ((0..holes.len()).collect(), Vec::new());
    while !open.is_empty() {
        let left_open = |&input: &usize| -> Result<(Vec<usize>, usize)> {
            let left = open.par_iter().filter_map(|&hole| {
                closes(input, hole)
                    .map(|closed| (!closed).then_some(hole))
                    .transpose()
            });
            Ok((left.collect::<Result<_>>()?, input))
        };
        let choices: Vec<_> = open
            .iter()
            .step_by(open.len().div_ceil(CHOICES))
            .map(left_open)
            .collect::<Result<_>>()?;
        let Some((left, input)) = choices.into_iter().min_by_key(|(left, _)| left.len()) else {
            break;
        };
        chosen.push(
            holes[input]
                .1
                .test
                .input
                .slice(0, u64::MAX)
                .doing("read an input")?,
        );
        open = left;
    }
    Ok(chosen)
}
