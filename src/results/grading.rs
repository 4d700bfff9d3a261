//! The results of grading, joined with the students whose work they are.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::changes::Changes;
use crate::course::{Course, CourseProblem, Student, Work};
use crate::error::Exit;
use crate::judge::{Shard, SubmissionResult};
use crate::problem::Scoring;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// Interrupted, so some tests or submissions were not run.
    #[serde(default)]
    pub incomplete: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Only in a shard, so that `merge` can work out the scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring: Option<Scoring>,
    /// Whose work the results are. There is none for a plain folder of solutions to one problem.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<Course>,
    /// What `--since` found. It is about one run, so a report that is read back has none.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    /// For an assignment they come problem by problem.
    pub results: Vec<SubmissionResult>,
}

impl Grading {
    pub fn exit(&self) -> Exit {
        let least = match &self.course {
            _ if self.incomplete => Exit::Interrupted,
            Some(course) => course.exit(),
            None => Exit::Success,
        };
        self.results
            .iter()
            .map(SubmissionResult::exit)
            .fold(least, Exit::max)
    }

    /// Works out the students' points from the results.
    pub fn add_up_points(&mut self) {
        if let Some(course) = &mut self.course {
            course.add_up(|index| share(self.results.get(index)?));
        }
    }

    /// Takes each student's lateness from a roster, so that every report has it.
    pub fn set_lateness(&mut self, late: &[Option<bool>]) {
        // A plain class has nowhere to note it, and keeps its layout if there is nothing to note.
        if self.course.is_none() && late.contains(&Some(true)) {
            self.course = Some(self.as_course().into_owned());
        }
        let students = self.course.iter_mut().flat_map(|it| &mut it.students);
        for (student, late) in students.zip(late) {
            student.late = *late;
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
