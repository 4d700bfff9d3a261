//! Notices, before the candidates are answered, that the reference is slow even on tiny inputs.
//!
//! Time differs from machine to machine, so it must never decide which tests are made. It only
//! decides whether to ask the setter for a smaller `candidates`, which is a count and holds everywhere.

use std::time::Duration;

use super::new_test::NewTest;
use super::tools::ProblemTools;
use crate::error::{Error, Result};
use crate::input::LONGEST_CANDIDATE;
use crate::units::measured;

/// The candidates may take this much CPU time unasked.
const PATIENCE: Duration = Duration::from_secs(100);
/// The suggested number of candidates takes about this long.
const SUGGESTED: Duration = Duration::from_secs(20);
/// The median of this many of the smallest tests stands for a candidate.
const PROBES: usize = 3;

/// Stops a command that writes the data, if this many runs would take too long. Any other is only
/// warned, since it has to arrive at the same tests as a faster machine.
pub fn check_affordable(tools: &ProblemTools, tests: &[NewTest], runs: usize) -> Result<()> {
    let derived = tests.iter().filter(|test| test.derived.is_some());
    let mut inputs = Vec::from_iter(derived.map(|test| &test.input.blob));
    inputs.retain(|input| input.size() <= LONGEST_CANDIDATE as u64);
    inputs.sort_by_key(|input| input.size());
    let times = inputs.iter().take(PROBES).map(|it| tools.answer_time(it));
    let mut times = times.collect::<Result<Vec<_>>>()?;
    times.sort();
    let each = times.get(times.len() / 2).copied().unwrap_or_default();
    let total = each.mul_f64(runs as f64);
    if total <= PATIENCE {
        return Ok(());
    }
    let message = format!(
        "the reference takes {} even on tiny inputs, so choosing tests by their answers would take {:.0} s; \
         set `candidates = {}` under [tests], or a larger number to wait for it",
        measured(each),
        total.as_secs_f64(),
        SUGGESTED.div_duration_f64(each) as u32 / 10 * 10,
    );
    if tools.is_writing_data {
        return Err(Error::usage(message));
    }
    let warning = format!("{}: {message}", tools.problem.id);
    tools.request.events.warn(warning);
    Ok(())
}
