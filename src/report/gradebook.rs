//! A CSV gradebook for spreadsheets: for one problem, a row per submission and a column per group; for an
//! assignment, a row per student and a column per problem.

use std::collections::HashSet;
use std::io::{self, Write};

use csv::{Terminator, WriterBuilder};

use super::log::Defused;
use super::phrase;
use super::rows::{Rows, Scope, StudentRow, SubmissionRow};
use crate::course::cells::{self, inert};
use crate::course::{Gradebook, GradedStudent, Grades, Roster, StrayFile, Student};
use crate::judge::SubmissionResult;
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

pub fn write(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    // Without the mark, Excel reads the file in the system's code page and garbles Hangul.
    out.write_all("\u{feff}".as_bytes())?;
    let table = match rows.scope {
        Scope::Submissions => submissions(rows),
        Scope::Download => download(rows),
        Scope::Assignment => assignment(rows),
    };
    table
        .iter()
        .try_for_each(|row| out.write_all(&record(row)?))
}

/// The roster with the points in it.
pub fn onto(rows: &Rows, roster: &Roster) -> Gradebook {
    let students = rows.students.iter().map(|row| GradedStudent {
        student: row.student,
        files: row.results().map(|result| result.file.as_str()).collect(),
        note: &row.note,
    });
    let is_stray = |row: &&SubmissionRow| rows.scope == Scope::Submissions && !row.result.is_work();
    let strays = rows
        .submissions
        .iter()
        .filter(is_stray)
        .map(|row| StrayFile {
            name: &row.result.submission,
            reason: &row.cause,
        });
    roster.filled(&Grades {
        course: rows.course,
        students: students.collect(),
        strays: strays.collect(),
        extent: rows.extent.as_deref(),
    })
}

pub fn write_gradebook(gradebook: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let mut out = Defused::new(out);
    out.write_all(&gradebook.to_bytes()?)?;
    out.flush()
}

fn submissions(rows: &Rows) -> Vec<Vec<String>> {
    let layout = Layout::of(rows);
    let body = rows.submissions.iter().map(|it| layout.row(it));
    [layout.headings()].into_iter().chain(body).collect()
}

fn assignment(rows: &Rows) -> Vec<Vec<String>> {
    let row = |name: &str, id: &str, cells: Vec<String>, files: &str| {
        let who = [inert(name)]
            .into_iter()
            .chain(rows.has_ids.then(|| inert(id)));
        who.chain(cells).chain([inert(files)]).collect()
    };
    let mut table = vec![row("student", "id", cells::headings(rows.course), "files")];
    for it @ StudentRow { student, note, .. } in &rows.students {
        let id = student.id.as_deref().unwrap_or_default();
        let values = cells::values(rows.course, Some(student), note);
        let files = Vec::from_iter(it.results().map(phrase::name));
        table.push(row(&student.name, id, values, &files.join("; ")));
    }
    for it in rows.unassigned.iter().filter(|it| it.owner.is_none()) {
        let note = cells::note(vec![it.file.to_string()], rows.extent.as_deref());
        table.push(row(
            &it.file.file,
            "",
            cells::values(rows.course, None, &note),
            "",
        ));
    }
    table
}

/// One problem, with the student after each row's usual columns.
fn download(rows: &Rows) -> Vec<Vec<String>> {
    let layout = Layout::of(rows);
    let added = ["student", "id", "late"].map(String::from);
    let mut table = vec![[layout.headings(), added.into()].concat()];
    let mut add = |row: Vec<String>, student: Option<&Student>| {
        let who = student.map(|student| {
            let id = student.id.as_deref().unwrap_or_default();
            [&student.name, id, cells::late(student.late)].map(inert)
        });
        table.push([row, who.unwrap_or_default().into()].concat());
    };
    for (owner, work) in rows.work() {
        let remark = work.remark.as_deref().unwrap_or_default();
        let row = match rows.submission(work) {
            Some(submission) => layout.row(submission),
            None => layout.row_without_result("", work.points, remark),
        };
        add(row, Some(owner.student));
    }
    // A student's only file may be no program, and then it has had its row.
    let listed: HashSet<_> = rows.results().map(|it| &it.submission).collect();
    for it in &rows.unassigned {
        if !listed.contains(&it.file.file) {
            add(
                layout.row_without_result(&it.file.file, None, &it.file.to_string()),
                it.owner,
            );
        }
    }
    table
}

/// The columns of one problem's gradebook.
struct Layout<'a> {
    rows: &'a Rows<'a>,
    groups: &'a [GroupScore],
    has_folders: bool,
}

impl<'a> Layout<'a> {
    fn of(rows: &'a Rows) -> Self {
        let groups = rows.results().map(|it| &it.groups[..]);
        Self {
            rows,
            groups: groups.max_by_key(|it| it.len()).unwrap_or_default(),
            has_folders: rows.results().any(|it| phrase::inner_file(it).is_some()),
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

    fn row(&self, SubmissionRow { result, cause, .. }: &SubmissionRow) -> Vec<String> {
        let groups = result.grade().map_or(&[][..], |_| &result.groups);
        let message = [vec![cause.clone()], result.hints.clone()].concat();
        self.cells(figures(result), groups, &message.join(". "), &result.file)
    }

    fn row_without_result(&self, file: &str, points: Option<f64>, message: &str) -> Vec<String> {
        let problem = self.rows.course.problems.first();
        let figures = COLUMNS.map(|column| match column {
            "submission" => inert(file),
            "problem" => problem.map(|it| inert(&it.name)).unwrap_or_default(),
            "score" => cells::points(points),
            "max_score" => cells::points(problem.map(|it| it.points)),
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
        row.extend(scores.map(cells::points));
        let extent = self.rows.extent.as_deref().unwrap_or("complete");
        row.extend([inert(message), extent.into()]);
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
        cells::points(result.grade()),
        phrase::number(result.max_score),
        only_if(ran, result.passed().to_string()),
        only_if(ran, result.tests.len().to_string()),
        only_if(ran, format!("{:.1}", result.slowest_ms())),
        only_if(ran, result.peak_kib().to_string()),
    ]
}
