//! Derives the time limit of a package that gives none, from its own submissions.

use std::time::Duration;

use super::{Entrant, Judge, grade};
use crate::blob::Hasher;
use crate::error::{Context, Error, Result};
use crate::problem::Verdict;
use crate::sandbox::Limits;
use crate::suite::{Jury, Suite};
use crate::units::{measured, seconds};

/// The limit under which the submissions are timed.
const PROVISIONAL: Duration = Duration::from_secs(30);

/// The problem's limits, with the time derived if need be. It is cached, so that a class graded in
/// several sittings gets the same limit.
pub fn derive_time_limit(jury: &Jury) -> Result<Limits> {
    let problem = jury.problem;
    let Some(rule) = problem.time_rule else { return Ok(problem.limits) };
    let suite = &Suite::open(jury)?;
    let bounding = problem.submissions.iter().filter(|submission| submission.bounds_time);
    let entrants: Vec<Entrant> =
        bounding.map(|it| Entrant { stop_at: vec![Verdict::Tle], ..Entrant::labelled(it) }).collect();
    let mut key = Hasher::default();
    // A run that a lower memory or output limit cut short says nothing about the time under the usual ones.
    let judge = Judge::new(jury, problem.limits.with_time(PROVISIONAL))?;
    key.add("slowest run").add(judge.suite_hash(suite)).add(problem.limits.memory.0.to_le_bytes());
    for source in entrants.iter().filter_map(|entrant| entrant.source(jury).ok()) {
        key.add(source.hash().as_bytes()).add([jury.host.locate(&source.language).is_ok().into()]);
    }
    let entry = jury.host.cache.get_or_put(key.finish(), |folder| {
        let grading = grade(&judge, suite, &entrants, None);
        if grading.incomplete {
            return Err(Error::interrupted());
        }
        let tests = grading.results.iter().flat_map(|result| &result.tests);
        if let Some(test) = tests.clone().find(|test| test.verdict == Some(Verdict::Je)) {
            return Err(Error::judge(format!("{}: {}", test.name, test.message)));
        }
        let finished = tests.filter(|test| test.verdict.is_some_and(|verdict| verdict != Verdict::Tle));
        let slowest = finished.map(|test| test.cpu_ms).reduce(f64::max).ok_or_else(|| {
            Error::usage(format!("{} gives no time limit, and no accepted submission runs here to derive one from; pass --time", problem.id))
        })?;
        std::fs::write(folder.join("milliseconds"), slowest.to_string()).writing(folder)
    })?;
    let recorded =
        std::fs::read_to_string(entry.path.join("milliseconds")).doing("read the derived time limit")?;
    let slowest =
        Duration::from_secs_f64(recorded.parse::<f64>().doing("read the derived time limit")? / 1000.0);
    let limit = rounded_up(slowest.mul_f64(rule.factor), rule.step);
    jury.host.events.warn(format!(
        "{} gives no time limit; using {}, from a slowest run of {} × {} (--time sets another)",
        problem.id,
        seconds(limit),
        measured(slowest),
        rule.factor
    ));
    Ok(problem.limits.with_time(limit))
}

fn rounded_up(time: Duration, step: Duration) -> Duration {
    step * time.as_micros().div_ceil(step.as_micros().max(1)).max(1) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_least_positive_multiple_of_the_step() {
        let rounded =
            |ms, step| rounded_up(Duration::from_millis(ms), Duration::from_millis(step)).as_millis();
        assert_eq!(
            [rounded(0, 1000), rounded(1000, 1000), rounded(1001, 1000), rounded(620, 250)],
            [1000, 1000, 2000, 750]
        );
    }
}
