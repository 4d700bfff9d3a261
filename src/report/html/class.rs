//! The teacher's page: the gradebook, each problem's grid of verdicts and plot, and every failure.

use std::io::{self, Write};

use askama::Template;

use super::alike::{self, LookAlikes};
use super::grid::{self, GridRow};
use super::parts;
use super::plot::Plot;
use super::rates::{self, PassRate};
use crate::report::phrase;
use crate::report::rows::{Rows, Scope};

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    title: String,
    rows: &'a Rows<'a>,
    has_students: bool,
    is_assignment: bool,
    sections: Vec<Section<'a>>,
}

/// One problem.
struct Section<'a> {
    title: String,
    /// Markup, made only of numbers and fixed words.
    summary: String,
    judged: Vec<GridRow<'a>>,
    skipped: Vec<GridRow<'a>>,
    /// The students of whom nothing was graded.
    absent: Vec<String>,
    rates: Vec<PassRate<'a>>,
    doubts: Vec<String>,
    groups: Vec<LookAlikes>,
    plot: Plot,
}

pub fn write(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    let names = grid::student_names(rows);
    let grids = grid::by_problem(rows, &names).into_iter().enumerate();
    let sections =
        Vec::from_iter(grids.map(|(problem, grid)| Section::of(rows, &names, problem, grid)));
    let only_title = || sections.first().map(|section| section.title.clone());
    let page = Page {
        title: (rows.course.assignment.clone().or_else(only_title)).unwrap_or_default(),
        rows,
        has_students: rows.scope != Scope::Submissions,
        is_assignment: rows.scope == Scope::Assignment,
        sections,
    };
    page.write_into(out)
}

impl<'a> Section<'a> {
    fn of(rows: &Rows, names: &[String], problem: usize, grid: Vec<GridRow<'a>>) -> Self {
        let summary = summary(&grid);
        let groups = alike::groups(&grid);
        let (skipped, judged): (Vec<_>, Vec<_>) = grid
            .into_iter()
            .partition(|row| phrase::is_skipped(row.result));
        let absent = (rows.students.iter().zip(names))
            .filter(|(student, _)| student.work.get(problem).and_then(|it| it.result).is_none())
            .map(|(_, name)| name.clone());
        let rates = rates::pass_rates(&judged);
        Self {
            title: (rows.course.problems.get(problem)).map_or("hideseek".into(), parts::title),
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

fn summary(grid: &[GridRow]) -> String {
    let results = grid.iter().map(|row| row.result);
    let counts = phrase::class_summary(results, |verdict| parts::badge(&Some(verdict)));
    match grid.first() {
        Some(first) => format!(
            "{counts} · limits {}",
            phrase::limits(first.result.own_limits())
        ),
        None => counts,
    }
}
