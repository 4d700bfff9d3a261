//! The teacher's page: the gradebook, each problem's grid of verdicts and plot, and every failure.

use std::io::{self, Write};

use askama::Template;

use super::alike::{self, LookAlikes};
use super::parts;
use super::plot::Plot;
use super::rates::{self, PassRate};
use super::rows::{self, Row};
use crate::course::Course;
use crate::judge::Grading;
use crate::report::phrase;
use crate::text::count;

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    title: String,
    notes: Vec<String>,
    grading: &'a Grading,
    course: &'a Course,
    has_ids: bool,
    is_assignment: bool,
    sections: Vec<Section<'a>>,
}

/// One problem.
struct Section<'a> {
    title: String,
    /// Markup, made only of numbers and fixed words.
    summary: String,
    judged: Vec<Row<'a>>,
    skipped: Vec<Row<'a>>,
    /// The students of whom nothing was graded.
    absent: Vec<String>,
    rates: Vec<PassRate<'a>>,
    doubts: Vec<String>,
    groups: Vec<LookAlikes>,
    plot: Plot,
}

pub fn write(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    let course = &*grading.as_course();
    let names = rows::student_names(course);
    let by_problem = rows::by_problem(grading, course, &names).into_iter();
    let sections: Vec<_> = by_problem
        .enumerate()
        .map(|(problem, rows)| Section::of(course, &names, problem, rows))
        .collect();
    let only_title = || sections.first().map(|section| section.title.clone());
    let page = Page {
        title: (course.assignment.clone().or_else(only_title)).unwrap_or_default(),
        notes: phrase::notes(grading),
        grading,
        course,
        has_ids: course.students.iter().any(|it| it.id.is_some()),
        is_assignment: course.assignment.is_some(),
        sections,
    };
    page.write_into(out)
}

impl<'a> Section<'a> {
    fn of(course: &Course, names: &[String], problem: usize, rows: Vec<Row<'a>>) -> Self {
        let summary = summary(&rows);
        let groups = alike::groups(&rows);
        let (skipped, judged): (Vec<_>, Vec<_>) = rows
            .into_iter()
            .partition(|row| phrase::is_skipped(row.result));
        let absent = (course.students.iter().zip(names))
            .filter(|(student, _)| student.work.get(problem).and_then(|it| it.result).is_none())
            .map(|(_, name)| name.clone());
        let rates = rates::pass_rates(&judged);
        Self {
            title: (course.problems.get(problem)).map_or("hideseek".into(), parts::title),
            summary,
            absent: absent.collect(),
            doubts: rates::doubts(&rates),
            rates,
            groups,
            plot: Plot::of(&judged),
            judged,
            skipped,
        }
    }
}

fn summary(rows: &[Row]) -> String {
    let verdicts = || rows.iter().filter_map(|row| row.result.verdict);
    let mut counts = phrase::verdict_counts(verdicts(), |verdict| parts::badge(&Some(verdict)));
    let skipped = rows
        .iter()
        .filter(|it| phrase::is_skipped(it.result))
        .count();
    let open = rows.len() - verdicts().count() - skipped;
    counts.extend((open > 0).then(|| format!("{open} without a verdict")));
    counts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
    let total = count(rows.len(), "submission");
    let Some(first) = rows.first() else {
        return total;
    };
    let limits = phrase::limits(phrase::own_limits(first.result));
    format!("{total}: {} · limits {limits}", counts.join(", "))
}
