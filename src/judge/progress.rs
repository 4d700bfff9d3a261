//! One submission from its build to its result.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::blank::blank;
use super::hints;
use super::judged::Judged;
use super::judging::Judge;
use super::record::{SubmissionResult, TestResult};
use super::retry::RetryPolicy;
use super::skip::Skip;
use super::submission::{Submission, SubmissionOrigin};
use super::trial::CompiledSubmission;
use crate::engine::{Language, Source};
use crate::error::{Error, Exit, Result};
use crate::problem::Verdict;
use crate::sources::Likeness;
use crate::suite::Suite;
use crate::transcode;

/// After this many timeouts that have held, later ones that cannot change the score are taken as they come.
const CONFIRMATIONS: usize = 2;
/// Each dialogue costs a run, so only this many failed tests get theirs.
const DIALOGUES: usize = 5;
/// A test that takes longer than this is not being looked up, but run.
const LONGEST_LOOK_UP: Duration = Duration::from_secs(1);

pub enum Started<'a> {
    Built(Box<Progress<'a>>),
    /// It has no tests to run here.
    Ended(Box<SubmissionResult>),
}

/// A submission whose tests are being run, on any number of workers.
pub struct Progress<'a> {
    judge: &'a Judge<'a>,
    suite: &'a Suite,
    submission: &'a Submission,
    compiled: CompiledSubmission,
    /// The result, but for the tests.
    heading: SubmissionResult,
    /// For each test, whether it belongs to this shard.
    owned_tests: Vec<bool>,
    state: Mutex<State>,
    test_ended: Condvar,
}

#[derive(Default)]
struct State {
    /// How many tests have been judged or passed over.
    ended: usize,
    results: BTreeMap<usize, TestResult>,
    failures: Vec<Failure>,
    confirmed_timeouts: Vec<usize>,
    /// The earliest test that has failed so far, which the hints are about.
    first_failure: Option<(usize, Judged)>,
}

#[derive(Clone, Copy)]
struct Failure {
    test: usize,
    verdict: Verdict,
    earns_nothing: bool,
}

/// Reads and builds a submission.
pub fn start<'a>(
    judge: &'a Judge<'a>,
    suite: &'a Suite,
    submission: &'a Submission,
    owned_tests: Vec<bool>,
) -> Started<'a> {
    let mut result = blank(judge, suite, submission);
    let mut build = || -> Result<Option<Result<CompiledSubmission, String>>> {
        if judge.tools.request.is_cancelled() {
            return Err(Error::interrupted());
        }
        let source = submission.source(judge.tools)?;
        describe(&mut result, judge, &source);
        owned_tests
            .contains(&true)
            .then(|| judge.build(&source))
            .transpose()
    };
    match build() {
        Ok(Some(Ok(compiled))) => {
            // It may have been built under another standard than the first that was tried.
            name_language(&mut result, &compiled.program.language);
            let state = Mutex::default();
            return Started::Built(Box::new(Progress {
                judge,
                suite,
                submission,
                compiled,
                heading: result,
                owned_tests,
                state,
                test_ended: Condvar::new(),
            }));
        }
        Ok(Some(Err(message))) => {
            (result.verdict, result.message) = (Some(Verdict::Ce), message);
            let source = submission.source(judge.tools).ok();
            result
                .hints
                .extend(source.and_then(|it| hints::about_driver(judge.tools.problem, &it)));
        }
        Ok(None) => result.skipped = Some(Skip::Elsewhere),
        Err(error) if error.exit == Exit::Judge => result.fail(error.message),
        Err(error) => {
            result.unrunnable =
                !error.is_interrupt() && !matches!(submission.origin, SubmissionOrigin::Stray(_));
            result.skipped = Some(error.into());
            if result.unrunnable {
                result.withhold_score();
            }
        }
    }
    drop_hints_unless_rejected(&mut result);
    Started::Ended(Box::new(result))
}

fn describe(result: &mut SubmissionResult, judge: &Judge, source: &Source) {
    name_language(result, &source.language);
    let limits = judge.limits_for(source);
    result.base_limits = (limits != judge.limits && !source.debug).then_some(result.limits);
    result.limits = limits.into();
    result.submission_hash = source.hash().to_string();
    result.likeness = Likeness::of(source);
    result.file = source
        .path
        .as_deref()
        .map(|path| path.to_string_lossy().into())
        .unwrap_or_default();
    if source.has_foreign_text {
        result.hints.push(
            judge
                .tools
                .encoding()
                .hint(&format!("the source of {}", result.submission)),
        );
    }
}

fn name_language(result: &mut SubmissionResult, language: &Language) {
    (result.language, result.language_name) = (language.id.clone(), language.name.clone());
}

fn drop_hints_unless_rejected(result: &mut SubmissionResult) {
    if result.verdict.is_none_or(|verdict| verdict == Verdict::Ac) {
        result.hints.clear();
    }
}

impl Progress<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn may_stop(&self) -> bool {
        !self.submission.stop_at.is_empty() || self.submission.only_for_score
    }

    /// The first earlier test whose failure makes this one needless.
    fn stopped_by(&self, failures: &[Failure], test: usize) -> Option<usize> {
        let Submission {
            stop_at,
            only_for_score,
            ..
        } = self.submission;
        if !self.may_stop() {
            return None;
        }
        let scoring = &self.suite.scoring;
        let stops = |failure: &&Failure| {
            let costs_nothing = || failure.earns_nothing && scoring.overshadows(failure.test, test);
            if !stop_at.contains(&failure.verdict) {
                return *only_for_score && costs_nothing();
            }
            // A test that can still earn its share is run, whoever asks to stop.
            failure.verdict == Verdict::Je || !scoring.credits_single_tests() || costs_nothing()
        };
        failures
            .iter()
            .filter(|failure| failure.test < test)
            .filter(stops)
            .map(|failure| failure.test)
            .min()
    }

    /// Judges a test, unless it is needless or belongs elsewhere.
    pub fn run(&self, index: usize) {
        // While every run is reused, tests go in order. Else a worker would overtake a stored failure,
        // and start a needless run that was never made.
        let (reused, needed) = self.judge.tools.request.runs();
        if self.may_stop() && reused > 0 && reused == needed {
            let is_early = |state: &mut State| state.ended < index;
            drop((self.test_ended).wait_timeout_while(self.state(), LONGEST_LOOK_UP, is_early));
        }
        self.run_if_needed(index);
        self.state().ended += 1;
        self.test_ended.notify_all();
    }

    fn run_if_needed(&self, index: usize) {
        let is_stopped = self.stopped_by(&self.state().failures, index).is_some();
        if is_stopped || !self.owned_tests[index] || self.judge.tools.request.is_cancelled() {
            return;
        }
        let test = &self.suite.tests[index];
        let retry = WhileItCounts {
            progress: self,
            test: index,
        };
        let compiled = &self.compiled;
        let judged = match self.judge.test(compiled, &compiled.limits, test, &retry) {
            Err(error) if error.is_interrupt() => return,
            judged => judged.unwrap_or_else(Judged::from),
        };
        let is_said =
            |text: &&String| judged.judge_message.contains(*text) || judged.message.contains(*text);
        let found = self
            .submission
            .sought
            .iter()
            .filter(is_said)
            .cloned()
            .collect();
        let failure = (judged.verdict != Verdict::Ac).then(|| judged.clone());
        let result = TestResult {
            found,
            ..judged.record(test)
        };
        let mut state = self.state();
        state.failures.extend(Failure::of(index, &result));
        state.results.insert(index, result);
        if let Some(judged) = failure
            && state
                .first_failure
                .as_ref()
                .is_none_or(|(first, _)| index < *first)
        {
            state.first_failure = Some((index, judged));
        }
    }

    /// The result, once no test is running any more.
    pub fn conclude(&self) -> SubmissionResult {
        let mut finished = std::mem::take(&mut self.state().results);
        let (mut result, mut failures) = (self.heading.clone(), Vec::new());
        for (index, test) in self.suite.tests.iter().enumerate() {
            let skipped = |reason| TestResult {
                skipped: Some(reason),
                ..TestResult::of(test)
            };
            // A needless test that happened to finish is dropped, so that the report is the same at any -j.
            let test_result = match (self.owned_tests[index], self.stopped_by(&failures, index)) {
                (false, _) => skipped(Skip::Elsewhere),
                (true, Some(earlier)) => {
                    skipped(Skip::StoppedAfter(self.suite.tests[earlier].name.clone()))
                }
                (true, None) => finished
                    .remove(&index)
                    .unwrap_or_else(|| skipped(Skip::Interrupted)),
            };
            failures.extend(Failure::of(index, &test_result));
            result.tests.push(test_result);
        }
        self.add_dialogues(&mut result.tests);
        result.conclude(&self.suite.scoring);
        result.hints.extend(self.encoding_hint(&failures));
        result.hints.extend(self.setup_hint(&result));
        drop_hints_unless_rejected(&mut result);
        result
    }

    fn add_dialogues(&self, results: &mut [TestResult]) {
        let failed = (self.suite.tests.iter().zip(results)).filter(|(_, result)| result.failed());
        for (test, result) in failed.take(DIALOGUES) {
            let compiled = &self.compiled;
            result.dialogue =
                (self.judge).dialogue(compiled, &compiled.limits, test, &result.message);
            // Its next timeout would take as long again, and most likely tell the same.
            if result.verdict == Some(Verdict::Tle) {
                break;
            }
        }
    }

    /// Names a flag that might turn the first failure into a pass.
    fn setup_hint(&self, result: &SubmissionResult) -> Option<String> {
        let (index, judged) = self.state().first_failure.take()?;
        let tools = self.judge.tools;
        // A program that has passed a test does use the standard streams.
        let about_files = || {
            let source = (result.passed() == 0).then(|| self.submission.source(tools))?;
            let source = source.ok()?;
            let is_silent = judged
                .run
                .as_ref()
                .is_some_and(|run| run.stdout.size() == 0);
            hints::about_files(tools.problem, &source, &judged)
                .or_else(|| hints::about_driver(tools.problem, &source).filter(|_| is_silent))
        };
        about_files()
            .or_else(|| hints::about_checker(tools.problem, &self.suite.tests[index], &judged))
    }

    /// Names a file that is not UTF-8 and took part in a failure.
    fn encoding_hint(&self, failures: &[Failure]) -> Option<String> {
        // Each look reads a whole test, so only the first failures get one.
        const LOOKED_AT: usize = 3;
        let tools = self.judge.tools;
        if tools.problem.has_foreign_spec && !failures.is_empty() {
            return Some(tools.encoding().hint("the spec"));
        }
        failures.iter().take(LOOKED_AT).find_map(|failure| {
            let test = &self.suite.tests[failure.test];
            let files = [("input", &test.input), ("answer", &test.answer)];
            let (part, _) = files
                .into_iter()
                .find(|(_, blob)| transcode::is_utf8(blob).is_ok_and(|is| !is))?;
            Some(
                tools
                    .encoding()
                    .hint(&format!("the {part} of test {}", test.name)),
            )
        })
    }
}

impl Failure {
    fn of(test: usize, result: &TestResult) -> Option<Self> {
        let verdict = result.verdict.filter(|_| result.failed())?;
        Some(Self {
            test,
            verdict,
            earns_nothing: result.award.is_none(),
        })
    }
}

/// Makes sure of a timeout for as long as it can change the verdict or the score.
struct WhileItCounts<'a> {
    progress: &'a Progress<'a>,
    test: usize,
}

impl RetryPolicy for WhileItCounts<'_> {
    fn timeout_matters(&self) -> bool {
        let Self { progress, test } = *self;
        let state = progress.state();
        let costs_as_much = |&&earlier: &&usize| {
            earlier < test && progress.suite.scoring.overshadows(earlier, test)
        };
        progress.stopped_by(&state.failures, test).is_none()
            && state
                .confirmed_timeouts
                .iter()
                .filter(costs_as_much)
                .count()
                < CONFIRMATIONS
    }

    fn timeout_confirmed(&self) {
        self.progress.state().confirmed_timeouts.push(self.test);
    }

    fn expects_timeout(&self) -> bool {
        self.progress.submission.expects_timeout
    }
}
