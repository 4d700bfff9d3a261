//! Joins the results of grading with the students whose work they are.

use std::borrow::Cow;

use super::record::{Grading, SubmissionResult};
use super::shard::ELSEWHERE;
use crate::course::{Course, CourseProblem, Student, Work};
use crate::error::Error;

impl Grading {
    /// Works out the students' points from the results.
    pub fn add_up_points(&mut self) {
        if let Some(course) = &mut self.course {
            course.add_up(|index| share(self.results.get(index)?));
        }
    }

    /// Its course. In a plain class, each submission stands for a student of that name.
    pub fn as_course(&self) -> Cow<'_, Course> {
        if let Some(course) = &self.course {
            return Cow::Borrowed(course);
        }
        let problem = self.results.first().map(|first| CourseProblem {
            name: first.problem.clone(),
            title: first.title.clone(),
            points: first.max_score,
            scoring: None,
        });
        let student = |(index, result): (usize, &SubmissionResult)| Student {
            name: result.submission.clone(),
            id: None,
            late: None,
            work: vec![Work {
                result: Some(index),
                points: result.grade(),
                replaced: Vec::new(),
            }],
            total: result.grade(),
        };
        let results = self.results.iter().enumerate();
        Cow::Owned(Course {
            problems: problem.into_iter().collect(),
            students: results
                .filter(|(_, it)| it.is_work())
                .map(student)
                .collect(),
            ..Course::default()
        })
    }
}

impl SubmissionResult {
    /// Why a test that might earn more is still to be run, if one is.
    pub fn why_unfinished(&self) -> Option<&str> {
        let interrupted = Error::interrupted().message;
        let mut reasons = self.tests.iter().filter_map(|test| test.skipped.as_deref());
        reasons.find(|reason| *reason == ELSEWHERE || *reason == interrupted)
    }

    /// Whether it is somebody's work, and not a stray file in a class's folder.
    pub fn is_work(&self) -> bool {
        self.verdict.is_some() || self.unrunnable || !self.language.is_empty()
    }
}

/// The part of its full score that a submission has earned, if that may stand as a grade.
fn share(result: &SubmissionResult) -> Option<f64> {
    let grade = result
        .grade()
        .filter(|_| result.why_unfinished().is_none())?;
    let is_accepted = result.passed() == result.tests.len() && !result.tests.is_empty();
    Some(if result.max_score > 0.0 {
        grade / result.max_score
    } else {
        f64::from(is_accepted)
    })
}
