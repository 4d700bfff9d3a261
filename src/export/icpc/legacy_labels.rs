//! Finds the folder of each submission in a legacy package, where a folder names the one overall verdict.

use std::time::Duration;

use super::legacy_groups::Tree;
use super::submissions::{Candidate, Place};
use crate::engine::{Source, Syntax};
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
    pub fn place(&self, candidate: &mut Candidate) -> Result<Result<Place, String>> {
        if let Err(reason) = name_the_main_file(&mut candidate.source) {
            return Ok(Err(reason));
        }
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
        let verdict = |judge| {
            (self.tree)
                .verdict(&|group| self.verdict(judge, source, &group.tests, group.scores_tests))
        };
        let verdicts = self
            .judges
            .iter()
            .map(verdict)
            .collect::<Result<Vec<_>>>()?;
        let is_scored = self.suite.scoring != Scoring::PassFail;
        let all = Vec::from_iter(0..self.suite.tests.len());
        match verdicts[..] {
            [own, other] if own != other => Err(Error::usage(format!(
                "it gets {own}, but {other} in the {} that problemtools would allow",
                seconds(self.judges[1].limits.time)
            ))),
            [Verdict::Ac, ..]
                if is_scored
                    && self.verdict(&self.judges[0], source, &all, false)? != Verdict::Ac =>
            {
                Ok(PARTIALLY_ACCEPTED)
            }
            [Verdict::Wa, ..] => Ok("wrong_answer"),
            [Verdict::Tle, ..] => Ok("time_limit_exceeded"),
            [Verdict::Re | Verdict::Mle, ..] => Ok("run_time_error"),
            _ => Err(Error::usage(format!(
                "it gets {}, which no folder for wrong solutions stands for",
                verdicts[0]
            ))),
        }
    }

    /// That of the first test that fails. If the tests are `scored`, a part of the score is no failure.
    fn verdict(
        &self,
        judge: &Judge,
        source: &Source,
        tests: &[usize],
        scored: bool,
    ) -> Result<Verdict> {
        let tests = tests.iter().map(|&test| self.suite.tests[test].clone());
        let suite = Suite::new(tests.collect(), Scoring::PassFail)?;
        let mut submission = Submission::new(
            source.shown_name.clone(),
            SubmissionOrigin::Source(source.clone()),
        );
        submission.stop_at_first_failure();
        let result = grade(judge, &suite, &[submission], None).remove(0);
        match result.verdict {
            _ if judge.tools.request.is_cancelled() => Err(Error::interrupted()),
            Some(Verdict::Wa) if scored && result.tests[0].award.is_some() => Ok(Verdict::Ac),
            Some(Verdict::Je) => Err(Error::machine(result.message)),
            Some(verdict) => Ok(verdict),
            None => Err(Error::usage(
                result.skipped.map(String::from).unwrap_or_default(),
            )),
        }
    }
}

/// A legacy package cannot say which of a submission's files is started, so judges take the one called `main`.
fn name_the_main_file(source: &mut Source) -> Result<(), String> {
    let is_java = source.language.syntax == Some(Syntax::Java);
    let is_linked = source
        .language
        .compile
        .iter()
        .any(|word| word == "{sources}");
    let stem = source.main.file_stem().unwrap_or_default();
    if source.sources().len() == 1 || stem.eq_ignore_ascii_case("main") || (is_linked && !is_java) {
        return Ok(());
    }
    let main = source
        .main
        .with_file_name("main")
        .with_extension(source.main.extension().unwrap_or_default());
    if is_java || source.files.contains_key(&main) {
        return Err(format!(
            "a judge would not know to start its {}",
            source.main.display()
        ));
    }
    let text = source.files.remove(&source.main).unwrap_or_default();
    source.files.insert(main.clone(), text);
    source.main = main;
    Ok(())
}
