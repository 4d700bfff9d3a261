//! Reads an earlier report, and finds the grades that differ from it.

use std::collections::{HashMap, VecDeque};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::changes::{ChangeStatus, Changes, OldAndNew, ProblemChange, StudentChange};
use super::grading::Grading;
use super::merge::merge;
use super::record::Results;
use crate::course::{Course, Student, cells};
use crate::error::{Error, Result};

/// The grades of an earlier run.
pub struct Earlier {
    file: String,
    incomplete: bool,
    course: Course,
    pub results: Results,
}

impl Earlier {
    pub fn parse(file: String, text: String) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            kind: String,
            shard: Option<IgnoredAny>,
        }
        let no_grades = |kind: &str| {
            Error::usage(format!(
                "{file} is a report of `{kind}` and holds no grades; give --since the JSON report of `grade`"
            ))
        };
        // What is no report at all is left to `merge`, which says why.
        match serde_json::from_str(&text) {
            Ok(Header { kind, .. }) if kind != "grade" => return Err(no_grades(&kind)),
            Ok(Header { shard: Some(_), .. }) => {
                return Err(Error::usage(format!(
                    "{file} is only a shard; join the shards with `hideseek merge --report FILE.json`, and give --since that file"
                )));
            }
            _ => {}
        }
        let Results::Grade(grading) = merge(vec![(file.clone(), text)])? else {
            return Err(no_grades("verify"));
        };
        Ok(Self {
            file,
            incomplete: grading.incomplete,
            course: grading.as_course().into_owned(),
            results: Results::Grade(grading),
        })
    }

    /// Refuses a report on other work. An assignment may have gained or lost problems, but keeps its
    /// title, since two assignments often name their problems alike.
    pub fn check(&self, assignment: Option<&str>, problems: Vec<&str>) -> Result<()> {
        let old = problem_names(&self.course);
        let old_assignment = self.course.assignment.as_deref();
        let shares_a_problem = problems.iter().any(|name| old.contains(name));
        if shares_a_problem && old_assignment == assignment {
            return Ok(());
        }
        let subject = |assignment: Option<&str>, problems: &[&str]| match assignment {
            Some(title) => format!("the assignment `{title}` ({})", problems.join(", ")),
            None if problems.is_empty() => "no problem".into(),
            None => format!("the problem `{}`", problems.join(", ")),
        };
        let if_renamed = if shares_a_problem && old_assignment.and(assignment).is_some() {
            ", or if it was only renamed, set its old `title` in assignment.toml"
        } else {
            ""
        };
        Err(Error::usage(format!(
            "{} is a report on {}, not on {}; give --since a report on the same work{if_renamed}",
            self.file,
            subject(old_assignment, &old),
            subject(assignment, &problems),
        )))
    }

    /// [`Self::check`] for results that are already there.
    pub fn check_results(&self, results: &Results) -> Result<()> {
        let Results::Grade(grading) = results else {
            return Err(Error::usage(
                "the results of `verify` hold no grades; leave out --since",
            ));
        };
        let course = grading.as_course();
        self.check(course.assignment.as_deref(), problem_names(&course))
    }

    pub fn compare(&self, grading: &Grading) -> Changes {
        let (old, new) = (&self.course, &*grading.as_course());
        let partners = partners(&old.students, &new.students);
        let mut is_gone = vec![true; old.students.len()];
        let mut students = Vec::new();
        for (student, partner) in new.students.iter().zip(partners) {
            let Some(partner) = partner else {
                students.push(change(student, ChangeStatus::New, None, student.total));
                continue;
            };
            is_gone[partner] = false;
            let before = &old.students[partner];
            let change = StudentChange {
                problems: changed_problems((old, before), (new, student)),
                ..change(student, ChangeStatus::Changed, before.total, student.total)
            };
            if !change.problems.is_empty() || differ(change.total) {
                students.push(change);
            }
        }
        let gone = old.students.iter().zip(is_gone).filter(|(_, gone)| *gone);
        students.extend(gone.map(|(it, _)| change(it, ChangeStatus::Gone, it.total, None)));
        Changes {
            since: self.file.clone(),
            was_incomplete: self.incomplete,
            new_problems: problems_only_in(new, old),
            gone_problems: problems_only_in(old, new),
            students,
        }
    }
}

fn change(
    student: &Student,
    status: ChangeStatus,
    old: Option<f64>,
    new: Option<f64>,
) -> StudentChange {
    StudentChange {
        name: student.name.clone(),
        id: student.id.clone(),
        status,
        problems: Vec::new(),
        total: OldAndNew { old, new },
    }
}

/// Compares them as a gradebook shows them, so that a fraction's last bit is no change.
fn differ(points: OldAndNew) -> bool {
    cells::points(points.old) != cells::points(points.new)
}

fn problem_names(course: &Course) -> Vec<&str> {
    course.problems.iter().map(|it| it.name.as_str()).collect()
}

fn column(course: &Course, name: &str) -> Option<usize> {
    course.problems.iter().position(|it| it.name == name)
}

fn problems_only_in(course: &Course, other: &Course) -> Vec<String> {
    let names = course.problems.iter().map(|problem| problem.name.clone());
    names.filter(|name| column(other, name).is_none()).collect()
}

fn changed_problems(
    (old_course, before): (&Course, &Student),
    (new_course, now): (&Course, &Student),
) -> Vec<ProblemChange> {
    let problems = new_course.problems.iter().zip(&now.work);
    let compared = problems.filter_map(|(problem, work)| {
        let old = before.work.get(column(old_course, &problem.name)?)?.points;
        Some(ProblemChange {
            name: problem.name.clone(),
            points: OldAndNew {
                old,
                new: work.points,
            },
        })
    });
    compared.filter(|change| differ(change.points)).collect()
}

/// For each new student, the index of the same student among the old.
fn partners(old: &[Student], new: &[Student]) -> Vec<Option<usize>> {
    #[derive(PartialEq, Eq, Hash)]
    enum Key<'a> {
        Id(&'a str),
        Name(&'a str),
    }
    fn key(student: &Student) -> Key<'_> {
        let id = student.id.as_deref();
        id.map_or(Key::Name(&student.name), Key::Id)
    }
    let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::new();
    for (index, student) in old.iter().enumerate() {
        waiting.entry(key(student)).or_default().push_back(index);
    }
    let take = |student| waiting.get_mut(&key(student))?.pop_front();
    let mut partners: Vec<_> = new.iter().map(take).collect();

    // Where only one of the reports knows an id, the name decides, unless it could mean several students.
    let mut namesakes: HashMap<&str, (Vec<usize>, Vec<usize>)> = HashMap::new();
    for index in waiting.into_values().flatten() {
        namesakes.entry(&old[index].name).or_default().0.push(index);
    }
    for index in (0..new.len()).filter(|&index| partners[index].is_none()) {
        namesakes.entry(&new[index].name).or_default().1.push(index);
    }
    for (before, now) in namesakes.into_values() {
        if let (&[before], &[now]) = (&before[..], &now[..])
            && (old[before].id.is_none() || new[now].id.is_none())
        {
            partners[now] = Some(before);
        }
    }
    partners
}
