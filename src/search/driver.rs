//! Takes `stress` through its phases: one that looks for a failure, and one that makes it small.

use std::time::Duration;

use super::budget::SearchBudget;
use super::climb::Climb;
use super::generate::generate;
use super::inputs::Inputs;
use super::record::{Findings, Stress};
use super::refine::refine;
use super::sources::InputOptions;
use super::target::Target;
use crate::error::{Error, Result};
use crate::judge::{CompiledSubmission, Judge};

pub struct StressOptions<'a> {
    pub inputs: InputOptions<'a>,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
}

/// Runs fresh inputs until one breaks the submission.
pub fn stress(
    judge: &Judge,
    compiled: &CompiledSubmission,
    options: &StressOptions,
) -> Result<Stress> {
    let (target, inputs) = (
        Target::new(judge, compiled),
        Inputs::new(judge, options.inputs)?,
    );
    drive(target, options, "searching", |budget| {
        generate(target, inputs, budget)
    })
}

/// Looks for the input on which the submission takes longest.
pub fn slowest(
    judge: &Judge,
    compiled: &CompiledSubmission,
    options: &StressOptions,
) -> Result<Stress> {
    let target = Target::new(judge, compiled);
    let climb = Climb::new(target, options.inputs)?;
    drive(target, options, "climbing", |budget| climb.run(&budget))
}

fn drive<'a>(
    target: Target<'a>,
    options: &StressOptions,
    stage: &str,
    first_phase: impl FnOnce(SearchBudget<'a>) -> Result<Findings>,
) -> Result<Stress> {
    let request = target.judge.tools.request;
    request
        .events
        .stage(stage, options.runs.unwrap_or(0) as usize);
    let found = first_phase(SearchBudget::new(target.judge, options.time, options.runs))?;
    if found.runs == 0 && found.is_exhausted {
        return Err(Error::usage(
            "no valid input could be made; `hideseek gen` tells why",
        ));
    }
    request.events.stage("shrinking", 0);
    // The slowest input is reported at the size at which it was found, also if it timed out.
    let patience = match found.slowest {
        Some(_) => Duration::ZERO,
        None => options.shrink_time,
    };
    let counterexample = (found.failure)
        .map(|failure| refine(target, failure, patience, &found.generated))
        .transpose()?;
    Ok(Stress {
        runs: found.runs,
        seed: options.inputs.seed,
        exhausted: found.is_exhausted && counterexample.is_none(),
        incomplete: request.is_cancelled(),
        tried: found.tried,
        counterexample,
        slowest: found.slowest,
    })
}
