//! Chooses a few inputs that between them close every hole.

use crate::error::{Context, Result};
use crate::judge::{CompiledSubmission, Judge, Retry};
use crate::parallel;
use crate::search::target::{Target, Tested};

/// Greedily picks the input that closes the most holes, until none is open.
pub fn killing_inputs(
    judge: &Judge,
    holes: &[&(CompiledSubmission, Tested)],
) -> Result<Vec<Vec<u8>>> {
    /// How many inputs are tried on all open holes before the best is taken.
    const CHOICES: usize = 6;
    judge.tools.request.events.stage("choosing inputs", 0);
    let closes = |input: usize, hole: usize| -> Result<bool> {
        if input == hole {
            return Ok(true);
        }
        let target = Target::new(judge, &holes[hole].0).lenient();
        let tested = target.test(holes[input].1.test.clone(), &Retry::Never)?;
        Ok(tested.has_failed() && target.fails_again(&tested)?)
    };
    let (mut open, mut chosen): (Vec<usize>, _) = ((0..holes.len()).collect(), Vec::new());
    while !open.is_empty() {
        let left_open = |&input: &usize| -> Result<(Vec<usize>, usize)> {
            let left = parallel::map(&open, |&hole| {
                closes(input, hole).map(|closed| (!closed).then_some(hole))
            })?;
            Ok((left.into_iter().flatten().collect(), input))
        };
        let choices: Vec<_> = open
            .iter()
            .step_by(open.len().div_ceil(CHOICES))
            .map(left_open)
            .collect::<Result<_>>()?;
        let Some((left, input)) = choices.into_iter().min_by_key(|(left, _)| left.len()) else {
            break;
        };
        let input = &holes[input].1.test.input;
        chosen.push(input.slice(0, u64::MAX).doing("read an input")?);
        open = left;
    }
    Ok(chosen)
}
