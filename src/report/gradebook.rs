//! A CSV gradebook for spreadsheets: for one problem, a row per submission and a column per group; for an
//! assignment, a row per student and a column per problem.

use std::collections::HashSet;
use std::io::{self, Write};

use csv::{Terminator, WriterBuilder};

use super::cells::{self, inert};
use super::phrase;
use crate::course::{Course, Student};
use crate::judge::{Grading, SubmissionResult};
use crate::problem::GroupScore;

const COLUMNS: [&str; 10] = [
    "submission",
    "problem",
    "language",
    "verdict",
    "score",
    "max_score",
    "passed",
    "tests",
    "cpu_ms",
    "memory_kib",
];

pub fn write(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    // Without the mark, Excel reads the file in the system's code page and garbles Hangul.
    out.write_all("\u{feff}".as_bytes())?;
    let mut write_row = |cells: Vec<String>| out.write_all(&record(&cells)?);
    match &grading.course {
        Some(course) if course.assignment.is_some() => assignment(grading, course, &mut write_row),
        Some(course) => download(grading, course, &mut write_row),
        None => {
            let layout = Layout::of(grading);
            write_row(layout.headings())?;
            let mut results = grading.results.iter();
            results.try_for_each(|result| write_row(layout.row(result)))
        }
    }
}

type WriteRow<'a> = &'a mut dyn FnMut(Vec<String>) -> io::Result<()>;

fn assignment(grading: &Grading, course: &Course, write_row: WriteRow) -> io::Result<()> {
    let has_ids = course.students.iter().any(|student| student.id.is_some());
    let mut row = |name: &str, id: &str, cells: Vec<String>, files: &str| {
        let who = [inert(name)].into_iter().chain(has_ids.then(|| inert(id)));
        write_row(who.chain(cells).chain([inert(files)]).collect())
    };
    row("student", "id", cells::headings(course), "files")?;
    let notes = phrase::student_notes(grading, course);
    for (student, note) in course.students.iter().zip(notes) {
        let id = student.id.as_deref().unwrap_or_default();
        let values = cells::values(course, Some(student), &note);
        row(&student.name, id, values, &phrase::files(grading, student))?;
    }
    for file in &course.unassigned {
        if phrase::owner(course, file).is_none() {
            let note = phrase::note(grading, vec![phrase::unassigned(file)]);
            row(&file.file, "", cells::values(course, None, &note), "")?;
        }
    }
    Ok(())
}

/// One problem, with the student after each row's usual columns.
fn download(grading: &Grading, course: &Course, write_row: WriteRow) -> io::Result<()> {
    let layout = Layout::of(grading);
    let added = ["student", "id", "late"].map(String::from);
    write_row([layout.headings(), added.into()].concat())?;
    let mut row = |cells: Vec<String>, student: Option<&Student>| {
        let who = student.map(|student| {
            let id = student.id.as_deref().unwrap_or_default();
            [&student.name, id, phrase::late(student.late)].map(inert)
        });
        write_row([cells, who.unwrap_or_default().into()].concat())
    };
    for student in &course.students {
        for work in &student.work {
            let cells = match phrase::result_of(grading, work) {
                Some(result) => layout.row(result),
                None => {
                    let remark = phrase::remark(grading, work).unwrap_or_default();
                    layout.row_without_result(course, "", work.points, &remark)
                }
            };
            row(cells, Some(student))?;
        }
    }
    // A student's only file may be no program, and then it has had its row.
    let listed: HashSet<_> = grading.results.iter().map(|it| &it.submission).collect();
    let files = course.unassigned.iter();
    for file in files.filter(|file| !listed.contains(&file.file)) {
        let cells = layout.row_without_result(course, &file.file, None, &phrase::unassigned(file));
        row(cells, phrase::owner(course, file))?;
    }
    Ok(())
}

/// The columns of one problem's gradebook.
struct Layout<'a> {
    groups: &'a [GroupScore],
    has_folders: bool,
    /// Whether the report is complete, which every row says.
    extent: String,
}

impl<'a> Layout<'a> {
    fn of(grading: &'a Grading) -> Self {
        let results = || grading.results.iter();
        let groups = results().map(|it| &it.groups[..]).max_by_key(|it| it.len());
        Self {
            groups: groups.unwrap_or_default(),
            has_folders: results().any(|result| phrase::inner_file(result).is_some()),
            extent: phrase::extent(grading).unwrap_or("complete".into()),
        }
    }

    fn headings(&self) -> Vec<String> {
        let mut headings = COLUMNS.map(String::from).to_vec();
        let groups = self.groups.iter();
        headings.extend(groups.map(|group| inert(&format!("group {}", group.name))));
        headings.extend(["message".into(), "report".into()]);
        headings.extend(self.has_folders.then(|| "file".into()));
        headings
    }

    fn row(&self, result: &SubmissionResult) -> Vec<String> {
        let groups = result.grade().map_or(&[][..], |_| &result.groups);
        let message = [vec![phrase::cause(result)], result.hints.clone()].concat();
        self.cells(figures(result), groups, &message.join(". "), &result.file)
    }

    fn row_without_result(
        &self,
        course: &Course,
        file: &str,
        points: Option<f64>,
        message: &str,
    ) -> Vec<String> {
        let problem = course.problems.first();
        let figures = COLUMNS.map(|column| match column {
            "submission" => inert(file),
            "problem" => problem.map(|it| inert(&it.name)).unwrap_or_default(),
            "score" => phrase::points(points),
            "max_score" => phrase::points(problem.map(|it| it.points)),
            _ => String::new(),
        });
        self.cells(figures, &[], message, "")
    }

    fn cells(
        &self,
        figures: [String; COLUMNS.len()],
        groups: &[GroupScore],
        message: &str,
        file: &str,
    ) -> Vec<String> {
        let mut row = figures.to_vec();
        let scores = (0..self.groups.len()).map(|index| groups.get(index).map(|it| it.score));
        row.extend(scores.map(phrase::points));
        row.extend([inert(message), self.extent.clone()]);
        row.extend(self.has_folders.then(|| inert(file)));
        row
    }
}

/// Encoded apart from the output, since the CSV writer's error would hide that a pipe was closed.
fn record(cells: &[String]) -> io::Result<Vec<u8>> {
    let mut writer = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    writer.write_record(cells)?;
    writer.into_inner().map_err(|fault| fault.into_error())
}

fn figures(result: &SubmissionResult) -> [String; COLUMNS.len()] {
    let only_if = |known: bool, text: String| if known { text } else { String::new() };
    let ran = !result.tests.is_empty();
    [
        inert(&result.submission),
        inert(&result.problem),
        inert(&result.language),
        result
            .verdict
            .map(|verdict| verdict.to_string())
            .unwrap_or_default(),
        phrase::points(result.grade()),
        phrase::number(result.max_score),
        only_if(ran, result.passed().to_string()),
        only_if(ran, result.tests.len().to_string()),
        only_if(ran, format!("{:.1}", result.slowest_ms())),
        only_if(ran, result.peak_kib().to_string()),
    ]
}
