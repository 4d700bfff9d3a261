//! Grades any number of submissions on one pool of workers.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::record::{Grading, SubmissionResult, TestResult};
use super::shard::{ELSEWHERE, Shard};
use super::submission::{Submission, SubmissionOrigin};
use super::trial::{CompiledSubmission, Judge, RetryPolicy};
use crate::error::{Error, Exit};
use crate::problem::{Problem, Scoring, Verdict};
use crate::sandbox::{Isolation, Limits};
use crate::suite::Suite;
use crate::transcode;

const INTERRUPTED: &str = "interrupted";
/// After this many timeouts that held up alone, later ones that cannot change the score are taken as they come.
const CONFIRMATIONS: usize = 2;

/// Calls `work` on `0..count` in parallel. Unlike a parallel iterator it starts them in order, so that
/// little is wasted when an early one settles the matter.
pub fn each_in_order(judge: &Judge, count: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    rayon::broadcast(|_| {
        while let Some(index) = Some(next.fetch_add(1, Relaxed))
            .filter(|&index| index < count && !judge.tools.host.is_cancelled())
        {
            work(index);
        }
    });
}

/// A submission's state while it is graded.
struct Progress {
    /// The result so far, and the program unless that is all there is to say.
    built: OnceLock<(SubmissionResult, Option<CompiledSubmission>)>,
    done: Mutex<Vec<(usize, TestResult)>>,
    /// The first test that stops it.
    cutoff: AtomicUsize,
    timeouts: Mutex<Vec<usize>>,
}

pub fn grade(
    judge: &Judge,
    suite: &Suite,
    submissions: &[Submission],
    shard: Option<Shard>,
) -> Grading {
    let (tests, events) = (&suite.tests, &judge.tools.host.events);
    let owned = |submission, test| {
        shard.is_none_or(|shard| shard.owns_run(submissions.len(), submission, test))
    };
    let fresh = |_| Progress {
        built: OnceLock::new(),
        done: Mutex::default(),
        cutoff: usize::MAX.into(),
        timeouts: Mutex::default(),
    };
    let progress: Vec<Progress> = submissions.iter().map(fresh).collect();
    let built = |index: usize| {
        progress[index].built.get_or_init(|| {
            build(
                judge,
                suite,
                &submissions[index],
                (0..tests.len()).any(|test| owned(index, test)),
            )
        })
    };

    // Each submission's slot starts by building a later one, so that workers seldom wait for a compiler.
    let ahead = rayon::current_num_threads().min(submissions.len());
    let slot = tests.len() + 1;
    events.stage(
        format!("{}: grading", judge.tools.problem.id),
        submissions.len() * tests.len(),
    );
    each_in_order(judge, ahead + submissions.len() * slot, |step| {
        let Some(step) = step.checked_sub(ahead) else {
            built(step);
            return;
        };
        let (index, Some(test)) = (step / slot, (step % slot).checked_sub(1)) else {
            if step / slot + ahead < submissions.len() {
                built(step / slot + ahead);
            }
            return;
        };
        let state = &progress[index];
        if let Some(compiled) = built(index)
            .1
            .as_ref()
            .filter(|_| owned(index, test) && test < state.cutoff.load(Relaxed))
            .filter(|_| {
                !submissions[index].only_for_score
                    || settled_by(
                        &state.done.lock().unwrap_or_else(PoisonError::into_inner),
                        &suite.scoring,
                        test,
                    )
                    .is_none()
            })
        {
            let retry = Timeout {
                state,
                scoring: &suite.scoring,
                test,
            };
            if let Ok(judged) = judge.test(compiled, &compiled.limits, &tests[test], &retry) {
                if submissions[index].stop_at.contains(&judged.verdict) {
                    state.cutoff.fetch_min(test, Relaxed);
                }
                let holds = |text: &&String| {
                    judged.judge_message.contains(*text) || judged.message.contains(*text)
                };
                let found = submissions[index]
                    .sought
                    .iter()
                    .filter(holds)
                    .cloned()
                    .collect();
                let record = TestResult {
                    found,
                    ..judged.record(&tests[test])
                };
                state
                    .done
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((test, record));
            }
        }
        events.step();
    });

    let conclude = |(index, state): (usize, Progress)| {
        let unbuilt = || {
            (
                SubmissionResult {
                    skipped: Some(INTERRUPTED.into()),
                    ..blank(judge, suite, &submissions[index])
                },
                None,
            )
        };
        let (mut result, compiled) = state.built.into_inner().unwrap_or_else(unbuilt);
        if compiled.is_some() {
            let cutoff = state.cutoff.into_inner();
            let skip = |test: usize| match () {
                () if !owned(index, test) => ELSEWHERE.into(),
                () if test > cutoff => format!("stopped after {}", tests[cutoff].name),
                () => INTERRUPTED.into(),
            };
            let mut done = state
                .done
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner);
            done.sort_by_key(|(test, _)| *test);
            // Tests past the cutoff that happened to finish are dropped, so the report is the same at any -j.
            let mut done = done
                .into_iter()
                .take_while(|(test, _)| *test <= cutoff)
                .peekable();
            let unrun = |test: usize| TestResult {
                skipped: Some(skip(test)),
                ..TestResult::of(&tests[test])
            };
            result.tests = (0..tests.len())
                .map(|test| {
                    done.next_if(|it| it.0 == test)
                        .map_or_else(|| unrun(test), |it| it.1)
                })
                .collect();
            if submissions[index].only_for_score {
                leave_out_settled(&mut result.tests, suite);
            }
            result.conclude(&suite.scoring);
        }
        result
            .hints
            .retain(|_| result.verdict.is_some_and(|verdict| verdict != Verdict::Ac));
        result.hints.extend(encoding_hint(judge, suite, &result));
        result
    };
    let results = progress.into_iter().enumerate().map(conclude).collect();
    Grading {
        incomplete: judge.tools.host.is_cancelled(),
        shard,
        scoring: shard.map(|_| suite.scoring.clone()),
        results,
    }
}

/// An earlier test whose failure has cost all that `test` could earn.
fn settled_by(done: &[(usize, TestResult)], scoring: &Scoring, test: usize) -> Option<usize> {
    let settles = |(earlier, result): &&(usize, TestResult)| {
        *earlier < test
            && result.failed()
            && result.award.is_none()
            && scoring.overshadows(*earlier, test)
    };
    done.iter().find(settles).map(|(earlier, _)| *earlier)
}

/// Such tests may or may not have run already. They are dropped, so that the report is the same at any -j.
fn leave_out_settled(results: &mut [TestResult], suite: &Suite) {
    let mut failures = Vec::new();
    for (index, result) in results.iter_mut().enumerate() {
        if let Some(earlier) = settled_by(&failures, &suite.scoring, index) {
            let skipped = Some(format!("stopped after {}", suite.tests[earlier].name));
            *result = TestResult {
                skipped,
                ..TestResult::of(&suite.tests[index])
            };
        } else if result.failed() {
            failures.push((index, result.clone()));
        }
    }
}

/// Names a file of a failed test that is not UTF-8.
fn encoding_hint(judge: &Judge, suite: &Suite, result: &SubmissionResult) -> Option<String> {
    // Each look reads a whole test, so only the first failures get one.
    const LOOKED_AT: usize = 3;
    if judge.tools.problem.has_foreign_spec && result.first_failure().is_some() {
        return Some(judge.tools.encoding().hint("the spec"));
    }
    let failed = suite
        .tests
        .iter()
        .zip(&result.tests)
        .filter(|(_, result)| result.failed());
    failed.take(LOOKED_AT).find_map(|(test, _)| {
        let files = [("input", &test.input), ("answer", &test.answer)];
        let (part, _) = files
            .into_iter()
            .find(|(_, blob)| transcode::is_utf8(blob).is_ok_and(|is| !is))?;
        Some(
            judge
                .tools
                .encoding()
                .hint(&format!("the {part} of test {}", test.name)),
        )
    })
}

struct Timeout<'a> {
    state: &'a Progress,
    scoring: &'a Scoring,
    test: usize,
}

impl RetryPolicy for Timeout<'_> {
    fn matters(&self) -> bool {
        let timeouts = self
            .state
            .timeouts
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let telling = timeouts.iter().filter(|&&earlier| {
            earlier < self.test && self.scoring.overshadows(earlier, self.test)
        });
        self.test < self.state.cutoff.load(Relaxed) && telling.count() < CONFIRMATIONS
    }

    fn confirmed(&self) {
        self.state
            .timeouts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(self.test);
    }
}

fn unjudged(
    problem: &Problem,
    limits: Limits,
    isolation: Isolation,
    submission: &Submission,
) -> SubmissionResult {
    SubmissionResult {
        problem: problem.id.clone(),
        title: problem.title.clone(),
        submission: submission.name.clone(),
        file: String::new(),
        language: String::new(),
        language_name: String::new(),
        isolation,
        limits: limits.into(),
        base_limits: None,
        suite_hash: String::new(),
        submission_hash: String::new(),
        verdict: None,
        skipped: None,
        unrunnable: false,
        message: String::new(),
        hints: Vec::new(),
        score: Some(0.0),
        max_score: 100.0,
        groups: Vec::new(),
        tests: Vec::new(),
    }
}

fn blank(judge: &Judge, suite: &Suite, submission: &Submission) -> SubmissionResult {
    let isolation = judge
        .tools
        .host
        .sandbox
        .isolation()
        .unwrap_or(Isolation::Off);
    let mut result = SubmissionResult {
        suite_hash: judge.suite_hash(suite),
        ..unjudged(judge.tools.problem, judge.limits, isolation, submission)
    };
    if let Ok(tally) = suite.scoring.tally(&[]) {
        (result.max_score, result.groups) = (tally.max_score, tally.groups);
    }
    result
}

/// JE for everybody, when the judge failed before any could be run.
pub fn grade_nothing(
    problem: &Problem,
    isolation: Isolation,
    submissions: &[Submission],
    error: &Error,
) -> Grading {
    let fail = |submission| SubmissionResult {
        verdict: Some(Verdict::Je),
        message: error.message.clone(),
        score: None,
        ..unjudged(problem, problem.limits, isolation, submission)
    };
    Grading {
        results: submissions.iter().map(fail).collect(),
        ..Grading::default()
    }
}

fn build(
    judge: &Judge,
    suite: &Suite,
    submission: &Submission,
    wanted: bool,
) -> (SubmissionResult, Option<CompiledSubmission>) {
    let mut result = blank(judge, suite, submission);
    let built = submission.source(judge.tools).and_then(|source| {
        let limits = judge.limits_for(&source);
        result.file = source
            .path
            .as_deref()
            .map(|path| path.to_string_lossy().into())
            .unwrap_or_default();
        result.hints.extend(source.has_foreign_text.then(|| {
            judge
                .tools
                .encoding()
                .hint(&format!("the source of {}", submission.name))
        }));
        (result.language, result.language_name) =
            (source.language.id.clone(), source.language.name.clone());
        result.base_limits = (limits != judge.limits).then_some(result.limits);
        (result.limits, result.submission_hash) = (limits.into(), source.hash().to_string());
        wanted.then(|| judge.build(&source)).transpose()
    });
    match built {
        Ok(Some(Ok(compiled))) => {
            // It may have been built under another standard than the first that was tried.
            let language = &compiled.program.language;
            (result.language, result.language_name) = (language.id.clone(), language.name.clone());
            return (result, Some(compiled));
        }
        Ok(Some(Err(message))) => (result.verdict, result.message) = (Some(Verdict::Ce), message),
        Ok(None) => result.skipped = Some(ELSEWHERE.into()),
        Err(error) if error.exit == Exit::Judge => result.fail(error.message),
        Err(error) => {
            result.unrunnable =
                !error.is_interrupt() && !matches!(submission.origin, SubmissionOrigin::Stray(_));
            result.skipped = Some(error.message);
            if result.unrunnable {
                result.withhold_score();
            }
        }
    }
    (result, None)
}
