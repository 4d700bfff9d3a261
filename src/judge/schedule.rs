//! Grades any number of submissions on the threads of one request.

use std::sync::OnceLock;

use super::judging::Judge;
use super::progress::{Progress, Started, start};
use super::queue::{Queue, Task};
use super::record::SubmissionResult;
use super::shard::Shard;
use super::submission::Submission;
use crate::suite::Suite;

pub fn grade(
    judge: &Judge,
    suite: &Suite,
    submissions: &[Submission],
    shard: Option<Shard>,
) -> Vec<SubmissionResult> {
    let request = judge.tools.request;
    let test_count = suite.tests.len();
    request.events.stage(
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
                            (0..test_count).for_each(|_| request.events.step());
                        }
                    }
                }
                Task::Test { built, test } => {
                    let (index, progress) = &*built;
                    progress.run(test);
                    request.events.step();
                    if queue.end_test(&built) {
                        results[*index].get_or_init(|| progress.conclude());
                    }
                }
            }
        }
    };
    let workers = request.engine.workers.min(submissions.len() * test_count);
    rayon::scope(|scope| {
        (1..workers).for_each(|_| scope.spawn(|_| work()));
        work();
    });
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}
