//! Joins the shards of `grade`, test by test.

use std::collections::HashMap;
use std::mem;

use super::parts::{Part, agree, best, by_item, known, refusal, unclaimed};
use crate::course::Course;
use crate::error::Result;
use crate::judge::{Skip, SubmissionResult, TestResult};
use crate::problem::Scoring;
use crate::results::grading::Grading;

pub fn join(shards: Vec<Part<Grading>>) -> Result<Grading> {
    agree(&shards, "the problem", |it| {
        it.results.first().map(|result| &result.problem)
    })?;
    agree(&shards, "the submissions", |it| {
        Some(
            it.results
                .iter()
                .map(|it| &it.submission)
                .collect::<Vec<_>>(),
        )
    })?;
    agree(&shards, "the students and problems", |it| {
        Some(it.course.clone().map(without_points))
    })?;
    agree(&shards, "the scoring", |it| it.scoring.as_ref())?;
    let courses = shards.iter().filter_map(|shard| shard.body.course.as_ref());
    for problem in 0..courses.map(|it| it.problems.len()).max().unwrap_or(0) {
        agree(&shards, "the scoring", |it| {
            it.course.as_ref()?.problems.get(problem)?.scoring.as_ref()
        })?;
    }
    let incomplete = shards.iter().any(|shard| shard.body.incomplete);
    let file = shards.first().map_or("", |shard| shard.file);
    let scorings = scorings(&shards).ok_or_else(|| {
        refusal(&format!(
            "{file} has no `scoring`; give `merge` the shards as they were written"
        ))
    })?;
    let course = shards.first().and_then(|shard| shard.body.course.clone());
    let problems = problem_of_each_result(course.as_ref());
    let mut results = Vec::new();
    for (index, versions) in by_item(shards, |grading| grading.results).enumerate() {
        let problem = problems.get(&index).copied().unwrap_or(0);
        let scoring = scorings.get(problem).and_then(Option::as_ref);
        results.extend(submission(versions, scoring.unwrap_or(&Scoring::PassFail))?);
    }
    let left_out = |result: &&SubmissionResult| {
        result.is_elsewhere() || result.tests.iter().any(TestResult::is_elsewhere)
    };
    match results.iter().find(left_out) {
        Some(result) if !incomplete => {
            Err(unclaimed(file, &format!("all of {}", result.submission)))
        }
        _ => {
            let mut grading = Grading {
                incomplete,
                shard: None,
                scoring: None,
                course: course.map(without_points),
                changes: None,
                results,
            };
            grading.add_up_points();
            Ok(grading)
        }
    }
}

/// What the shards of a course have in common.
fn without_points(mut course: Course) -> Course {
    course.add_up(|_| None);
    for problem in &mut course.problems {
        problem.scoring = None;
    }
    course
}

/// How each problem is scored. That is unknown for one that no shard could run.
fn scorings(shards: &[Part<Grading>]) -> Option<Vec<Option<Scoring>>> {
    if let Some(scoring) = shards.iter().find_map(|it| it.body.scoring.clone()) {
        return Some(vec![Some(scoring)]);
    }
    let courses = || shards.iter().filter_map(|it| it.body.course.as_ref());
    let of_problem = |index: usize| courses().find_map(|it| it.problems[index].scoring.clone());
    Some(
        (0..courses().next()?.problems.len())
            .map(of_problem)
            .collect(),
    )
}

fn problem_of_each_result(course: Option<&Course>) -> HashMap<usize, usize> {
    let students = course.iter().flat_map(|course| &course.students);
    students
        .flat_map(|student| student.work.iter().enumerate())
        .filter_map(|(problem, work)| Some((work.result?, problem)))
        .collect()
}

fn submission(
    versions: Vec<Part<SubmissionResult>>,
    scoring: &Scoring,
) -> Result<Option<SubmissionResult>> {
    let Some(isolation) = versions.iter().map(|it| it.body.isolation).min() else {
        return Ok(None);
    };
    let name = versions.first().map_or("", |it| &it.body.submission);
    agree(&versions, &format!("the contents of {name}"), |it| {
        known(&it.submission_hash)
    })?;
    agree(&versions, "the tests", |it| known(&it.suite_hash))?;
    agree(&versions, "the limits", |it| Some(it.own_limits()))?;

    let (tested, untested): (Vec<_>, Vec<_>) = versions
        .into_iter()
        .partition(|it| !it.body.tests.is_empty());
    // Only a shard that ran the submission is sure to know its language, and so its allowance.
    agree(&tested, "the limits", |it| Some(it.limits))?;
    agree(&tested, "the tests", |it| {
        Some(it.tests.iter().map(|test| &test.name).collect::<Vec<_>>())
    })?;
    let joined = match best(untested, |it| {
        (it.verdict, it.unrunnable, !it.is_elsewhere())
    }) {
        Some(stopped) if stopped.verdict.is_some() || stopped.unrunnable || tested.is_empty() => {
            Some(stopped)
        }
        other => tests(tested, other.and_then(|it| it.skipped), scoring),
    };
    Ok(joined.map(|result| SubmissionResult {
        isolation,
        ..result
    }))
}

/// `why_not_run` comes from a shard that ran none of its share, as after an interrupt.
fn tests(
    mut versions: Vec<Part<SubmissionResult>>,
    why_not_run: Option<Skip>,
    scoring: &Scoring,
) -> Option<SubmissionResult> {
    let lists = versions
        .iter_mut()
        .map(|it| Part {
            file: it.file,
            body: mem::take(&mut it.body.tests),
        })
        .collect();
    let mut result = versions.pop()?.body;
    let rank = |test: &TestResult| (test.verdict, !test.is_elsewhere());
    result.tests = by_item(lists, |tests| tests)
        .filter_map(|versions| best(versions, rank))
        .collect();
    if why_not_run.is_some() {
        for test in result.tests.iter_mut().filter(|test| test.is_elsewhere()) {
            test.skipped.clone_from(&why_not_run);
        }
    }
    result.conclude(scoring);
    Some(result)
}
