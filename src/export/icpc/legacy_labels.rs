//! Finds the folder of each submission in a legacy package, where a folder names the one overall verdict.

use std::time::Duration;

use super::legacy_groups::{Group, Tree};
use super::submissions::{Candidate, Place};
use crate::engine::Source;
use crate::error::{Error, Result, own_result};
use crate::judge::{Judge, Submission, SubmissionOrigin, grade};
use crate::problem::{PARTIALLY_ACCEPTED, Scoring, Verdict};
use crate::sandbox::Limits;
use crate::suite::{ProblemTools, Suite};
use crate::units::seconds;

pub struct Labeller<'a> {
    suite: &'a Suite,
    tree: &'a Tree,
    /// Under DOMjudge's time limit, and under the whole seconds of problemtools if those differ.
    judges: Vec<Judge<'a>>,
}

impl<'a> Labeller<'a> {
    pub fn new(
        tools: &'a ProblemTools,
        suite: &'a Suite,
        tree: &'a Tree,
        limits: Limits,
    ) -> Result<Self> {
        let mut times = vec![
            limits.time,
            Duration::from_secs_f64(limits.time.as_secs_f64().ceil()),
        ];
        times.dedup();
        let judges = times
            .into_iter()
            .map(|time| Judge::new(tools, limits.with_time(time)));
        Ok(Self {
            suite,
            tree,
            judges: judges.collect::<Result<_>>()?,
        })
    }

    /// Or why it has none.
    pub fn place(&self, candidate: &Candidate) -> Result<Result<Place, String>> {
        let folder = match candidate.label.is_right() {
            true => Ok("accepted"),
            false => own_result(self.folder(&candidate.source))?.map_err(|error| error.message),
        };
        Ok(folder.map(|folder| Place {
            folder,
            ..Place::default()
        }))
    }

    fn folder(&self, source: &Source) -> Result<&'static str> {
        let verdict = |judge| (self.tree).verdict(&|group| self.verdict(judge, source, group));
        let verdicts = self
            .judges
            .iter()
            .map(verdict)
            .collect::<Result<Vec<_>>>()?;
        let is_scored = self.suite.scoring != Scoring::PassFail;
        match verdicts[..] {
            [own, other] if own != other => Err(Error::usage(format!(
                "it gets {own}, but {other} in the {} that problemtools would allow",
                seconds(self.judges[1].limits.time)
            ))),
            [Verdict::Ac, ..] if is_scored => Ok(PARTIALLY_ACCEPTED),
            [Verdict::Wa, ..] => Ok("wrong_answer"),
            [Verdict::Tle, ..] => Ok("time_limit_exceeded"),
            [Verdict::Re | Verdict::Mle, ..] => Ok("run_time_error"),
            _ => Err(Error::usage(format!(
                "it gets {}, for which it has no folder here",
                verdicts[0]
            ))),
        }
    }

    /// That of the group's first test that fails.
    fn verdict(&self, judge: &Judge, source: &Source, group: &Group) -> Result<Verdict> {
        let tests = group
            .tests
            .iter()
            .map(|&test| self.suite.tests[test].clone());
        let suite = Suite::new(tests.collect(), Scoring::PassFail)?;
        let mut submission = Submission::new(
            source.shown_name.clone(),
            SubmissionOrigin::Source(source.clone()),
        );
        submission.stop_at_first_failure();
        let result = grade(judge, &suite, &[submission], None).remove(0);
        match result.verdict {
            _ if judge.tools.request.is_cancelled() => Err(Error::interrupted()),
            Some(Verdict::Wa) if group.scores_tests && result.tests[0].award.is_some() => {
                Ok(Verdict::Ac)
            }
            Some(Verdict::Je) => Err(Error::machine(result.message)),
            Some(verdict) => Ok(verdict),
            None => Err(Error::usage(
                result.skipped.map(String::from).unwrap_or_default(),
            )),
        }
    }
}
