//! A course: one student's work in detail, or a table with a row for each student.

use std::io::{self, Write};

use super::style::{headings, notes, verdict};
use super::{class, submission};
use crate::course::{Course, Student, Work};
use crate::judge::Grading;
use crate::report::phrase;
use crate::report::terminal::{BOLD, DIM, RED, indented, painted, styled, table};

pub fn write(
    grading: &Grading,
    course: &Course,
    verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_alone = course.students.len() == 1;
    for student in course.students.iter().filter(|_| verbose || is_alone) {
        details(grading, student, verbose, out)?;
    }
    let title = styled(BOLD, phrase::course_title(course));
    let mut sections = match &course.students[..] {
        [student] => vec![
            format!("{title} · {}\n", phrase::student_name(student)),
            indented(2, &table(&points_of(grading, course, student))),
        ],
        _ => {
            let rows = match course.assignment {
                Some(_) => assignment_rows(grading, course),
                None => problem_rows(grading, course),
            };
            let problems = phrase::problem_summaries(grading, course, painted);
            vec![
                format!("{title} · {}\n", phrase::course_size(course)),
                indented(2, &table(&rows)),
                table(&problems.into_iter().map(Vec::from).collect::<Vec<_>>()),
            ]
        }
    };
    let replaced = phrase::replacements(grading, course).into_iter();
    sections.extend([
        replaced.map(|line| styled(DIM, line) + "\n").collect(),
        notes([phrase::blanks(grading, course), phrase::notes(grading)].concat()),
        unassigned(course),
    ]);
    sections.retain(|section| !section.is_empty());
    write!(out, "{}", sections.join("\n"))
}

fn details(
    grading: &Grading,
    student: &Student,
    verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    for work in &student.work {
        if let Some(result) = phrase::result_of(grading, work).filter(|it| !phrase::is_skipped(it))
        {
            submission::write(result, Vec::new(), verbose, out)?;
            writeln!(out)?;
        }
    }
    Ok(())
}

/// One student's points: a row for each problem, and the total.
fn points_of(grading: &Grading, course: &Course, student: &Student) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for (work, problem) in student.work.iter().zip(&course.problems) {
        let result = phrase::result_of(grading, work);
        rows.push(vec![
            verdict(result.and_then(|result| result.verdict)),
            problem.name.clone(),
            phrase::earned(work.points, problem.points),
            result.map_or(phrase::absence(work).into(), phrase::short_name),
        ]);
    }
    let late = if student.late == Some(true) {
        "late"
    } else {
        ""
    };
    let total = styled(BOLD, phrase::total(course, student));
    rows.push(vec![
        String::new(),
        styled(BOLD, "total"),
        total,
        late.into(),
    ]);
    rows
}

fn assignment_rows(grading: &Grading, course: &Course) -> Vec<Vec<String>> {
    let has_late = phrase::knows_lateness(course);
    let problems = course.problems.iter().map(|problem| problem.name.as_str());
    let names = ["student"].into_iter().chain(problems).chain(["total"]);
    let names = names.chain(has_late.then_some("late")).chain(["files"]);
    let mut rows = vec![headings(names)];
    for student in &course.students {
        let work = || student.work.iter();
        let results = work().filter_map(|work| phrase::result_of(grading, work));
        let files: Vec<_> = results.map(phrase::short_name).collect();
        let mut row = vec![phrase::student_name(student)];
        row.extend(work().map(|work| cell(grading, work)));
        row.push(styled(BOLD, phrase::points_or_unknown(student.total)));
        row.extend(has_late.then(|| phrase::late(student.late).into()));
        row.push(styled(DIM, files.join(", ")));
        rows.push(row);
    }
    rows
}

fn cell(grading: &Grading, work: &Work) -> String {
    let result = phrase::result_of(grading, work);
    let verdict = verdict(result.and_then(|result| result.verdict));
    format!("{verdict} {}", phrase::points_or_unknown(work.points))
}

/// A class's usual table, with the student after the verdict.
fn problem_rows(grading: &Grading, course: &Course) -> Vec<Vec<String>> {
    let has_late = phrase::knows_lateness(course);
    let with_student = |mut row: Vec<String>, [name, late]: [String; 2]| {
        row.splice(1..1, [name].into_iter().chain(has_late.then_some(late)));
        row
    };
    let heading = ["student", "late"].map(|name| styled(DIM, name));
    let mut rows = vec![with_student(class::heading(), heading)];
    for student in &course.students {
        for work in &student.work {
            let row = match phrase::result_of(grading, work) {
                Some(result) => class::row(result, phrase::short_name(result)),
                None => vec![verdict(None), phrase::absence(work).into()],
            };
            let late = phrase::late(student.late).into();
            rows.push(with_student(row, [phrase::student_name(student), late]));
        }
    }
    rows
}

fn unassigned(course: &Course) -> String {
    let Some(heading) = phrase::unassigned_heading(course) else {
        return String::new();
    };
    let mut text = styled(RED.bold(), heading) + "\n";
    for file in &course.unassigned {
        let name = phrase::unassigned_name(course, file);
        text += &format!("  {name}: {}\n", file.reason);
    }
    text
}
