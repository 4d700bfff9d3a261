//! One problem with its judge and its tests, and the grading of a class on it.

use std::sync::Arc;

use super::arguments::Arguments;
use crate::cli::output;
use crate::cli::solve::read_input;
use crate::course::{Class, ClassEntry, CourseProblem};
use crate::error::{Error, Exit, Result};
use crate::judge::{self, Judge, Shard, Submission};
use crate::problem::{Problem, Scoring, Test, Verdict};
use crate::results::Grading;
use crate::sandbox::Isolation;
use crate::suite::{ProblemTools, Suite};
use crate::{search, verify};

pub struct Prepared<'a> {
    tools: &'a ProblemTools<'a>,
    /// An error is the judge's fault, and gives everybody JE.
    judging: Result<(Judge<'a>, Suite)>,
}

impl<'a> Prepared<'a> {
    /// With `always_reports`, a fault of the judge is no error here: a pipeline that reads the report
    /// should find JE there, and not nothing.
    pub fn new(
        tools: &'a ProblemTools,
        arguments: &Arguments,
        always_reports: bool,
    ) -> Result<Self> {
        let judging = match open(tools, arguments) {
            Err(error) if error.exit == Exit::Judge && always_reports => {
                output::complain(&error);
                Err(error)
            }
            judging => Ok(judging?),
        };
        Ok(Self { tools, judging })
    }

    /// Its column in the gradebook. Without `points`, it is worth its own full score.
    pub fn column(&self, name: String, points: Option<f64>) -> CourseProblem {
        let scoring = self.judging.as_ref().ok().map(|(_, suite)| &suite.scoring);
        let tally = scoring.unwrap_or(&Scoring::PassFail).tally(&[]);
        CourseProblem {
            name,
            title: self.tools.problem.title.clone(),
            points: points.unwrap_or(tally.map_or(0.0, |tally| tally.max_score)),
            scoring: None,
        }
    }

    /// Grades what the class handed in for its problem of this index.
    pub fn grade(&self, arguments: &Arguments, class: &Class, problem: usize) -> Result<Grading> {
        let real_paths = Arc::new(class.real_paths.clone());
        let submission = |entry| Submission {
            entries: Arc::clone(&real_paths),
            ..submission(entry, arguments)
        };
        let submissions: Vec<_> = class.entries(problem).map(submission).collect();
        let mut grading = match &self.judging {
            Ok((judge, suite)) => run(judge, suite, &submissions, arguments)?,
            Err(error) => {
                let isolation = self.tools.request.isolation();
                let isolation = isolation.unwrap_or(Isolation::Partial);
                Grading {
                    incomplete: self.tools.request.is_cancelled(),
                    results: judge::grade_nothing(
                        self.tools.problem,
                        isolation,
                        &submissions,
                        error,
                    ),
                    ..Grading::default()
                }
            }
        };
        for (entry, result) in class.entries(problem).zip(&mut grading.results) {
            for (path, shown) in &entry.shown_files {
                result.show_path_as(&path.to_string_lossy(), shown);
            }
            if let Some(shown) = &entry.shown_path {
                result.show_path_as(&entry.path.to_string_lossy(), shown);
            }
        }
        Ok(grading)
    }
}

/// Each machine would derive a limit of its own.
pub fn refuse_derived_limit(problem: &Problem, shard: Option<Shard>) -> Result<()> {
    match problem.time_rule.and(shard) {
        Some(_) => Err(Error::usage(format!(
            "{} gives no time limit, so shards could disagree on it; pass --time",
            problem.id
        ))),
        None => Ok(()),
    }
}

fn submission(entry: &ClassEntry, arguments: &Arguments) -> Submission {
    let mut submission = entry.submission(arguments.lang.as_deref());
    if arguments.debug {
        // A program that never ends would use up the long safety limit on every test.
        (submission.debug, submission.stop_at) = (true, vec![Verdict::Tle]);
    }
    if arguments.fail_fast {
        submission.stop_at_first_failure();
    }
    submission
}

fn open<'a>(tools: &'a ProblemTools, arguments: &Arguments) -> Result<(Judge<'a>, Suite)> {
    let replayed = arguments
        .input
        .as_ref()
        .map(|file| read_input(tools, file))
        .transpose()?;
    tools.request.cancel_on_signals()?;
    tools.request.isolation()?;
    let limits = judge::derive_time_limit(tools)?;
    let judge = Judge::new(tools, limits)?;
    let suite = match (replayed, &arguments.test) {
        (Some(input), _) => {
            let answer = tools
                .has_answers()?
                .then(|| tools.answer(&input))
                .transpose()?;
            let test = Test {
                name: "input".into(),
                sample: true,
                ..search::test_of(&judge, input, answer)
            };
            Suite::new(vec![test], Scoring::PassFail)?
        }
        (None, Some(name)) => Suite::open_only(tools, name)?,
        (None, None) => Suite::open(tools)?,
    };
    verify::warn_of_a_lax_checker(tools, &suite.tests);
    if arguments.fail_fast && suite.scoring.credits_single_tests() {
        let warning = "--fail-fast skips no test that can still earn its share of the score";
        tools.request.events.warn(warning);
    }
    Ok((judge, suite))
}

fn run(
    judge: &Judge,
    suite: &Suite,
    submissions: &[Submission],
    arguments: &Arguments,
) -> Result<Grading> {
    let shard = arguments.shard;
    let results = judge::grade(judge, suite, submissions, shard);
    let mut grading = Grading {
        incomplete: judge.tools.request.is_cancelled(),
        shard,
        scoring: shard.map(|_| suite.scoring.clone()),
        results,
        ..Grading::default()
    };
    // A crash or a timeout needs no answer, but without one nothing may be called accepted.
    let is_unanswered = suite.tests.iter().any(|test| test.is_unanswered);
    if is_unanswered
        && grading
            .results
            .iter()
            .any(|result| result.exit() == Exit::Success)
    {
        judge
            .tools
            .reference()
            .map_err(|error| error.within("it runs to its end, but to judge its output"))?;
    }
    if let ([submission], [result]) = (submissions, &mut grading.results[..])
        && arguments.is_single()
        && shard.is_none()
    {
        judge::add_findings(judge, suite, submission, result);
    }
    Ok(grading)
}
