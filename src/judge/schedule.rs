//! Grades any number of submissions on one pool of workers.

use std::sync::OnceLock;

use super::progress::{Progress, Started, start};
use super::queue::{Queue, Task};
use super::record::SubmissionResult;
use super::shard::Shard;
use super::submission::Submission;
use super::trial::Judge;
use crate::suite::Suite;

const MANY_TESTS: usize = 50;

pub fn grade(
    judge: &Judge,
    suite: &Suite,
    submissions: &[Submission],
    shard: Option<Shard>,
) -> Vec<SubmissionResult> {
    let host = judge.tools.host;
    let test_count = suite.tests.len();
    host.events.stage(
        format!("{}: grading", judge.tools.problem.id),
        submissions.len() * test_count,
    );
    let results: Vec<OnceLock<SubmissionResult>> =
        submissions.iter().map(|_| OnceLock::new()).collect();
    let queue: Queue<(usize, Progress)> = Queue::new(submissions.len(), test_count);
    let work = || {
        while let Some(task) = queue.next() {
            match task {
                Task::Build { submission: index } => {
                    let is_owned = |test| {
                        shard.is_none_or(|shard| shard.owns_run(submissions.len(), index, test))
                    };
                    let owned_tests = (0..test_count).map(is_owned).collect();
                    match start(judge, suite, &submissions[index], owned_tests) {
                        Started::Built(progress) => queue.end_build(Some((index, *progress))),
                        Started::Ended(result) => {
                            results[index].get_or_init(|| *result);
                            queue.end_build(None);
                            (0..test_count).for_each(|_| host.events.step());
                        }
                    }
                }
                Task::Test { built, test } => {
                    let (index, progress) = &*built;
                    progress.run(test);
                    host.events.step();
                    if queue.end_test(&built) {
                        results[*index].get_or_init(|| progress.conclude());
                    }
                }
            }
        }
    };
    // A run that is prepared ahead is wasted on a submission that stops early, and pays only if tests are many.
    match submissions {
        [only] if only.stop_at.is_empty() && test_count >= MANY_TESTS => {
            host.executor.with_next_run_waiting(work)
        }
        _ => host.executor.pool.on_each_worker(work),
    }
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}
