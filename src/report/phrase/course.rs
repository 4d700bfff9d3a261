//! The wording for a course as a whole: its problems, and the files that were not graded.

use super::quantities::{limits, number, score};
use super::students::{NOT_HANDED_IN, owner, remark, result_of, student_name};
use super::submissions::{is_elsewhere, own_limits, problem, summary, verdict_counts};
use crate::course::{Course, CourseProblem, Student, Unassigned, Work};
use crate::judge::Grading;
use crate::problem::Verdict;
use crate::text::count;

/// The assignment's title, or else the only problem's.
pub fn course_title(course: &Course) -> String {
    let of_problem = || course.problems.first().map(problem_title);
    let title = course.assignment.clone().or_else(of_problem);
    title.unwrap_or_default()
}

pub fn problem_title(it: &CourseProblem) -> String {
    problem(&it.name, &it.title)
}

pub fn full_points(course: &Course) -> f64 {
    course.problems.iter().map(|problem| problem.points).sum()
}

fn worth(points: f64) -> String {
    let plural = if points == 1.0 { "" } else { "s" };
    format!("{} point{plural}", number(points))
}

/// `60 students · 100 points`.
pub fn course_size(course: &Course) -> String {
    let students = count(course.students.len(), "student");
    format!("{students} · {}", worth(full_points(course)))
}

/// `35/40`, or `no score`.
pub fn earned(points: Option<f64>, full: f64) -> String {
    points.map_or("no score".into(), |points| score(points, full))
}

/// One line on a piece of work: `WA · earned 35/40 · 7 of 8 passed · ...`, or why it has no points.
pub fn outcome(grading: &Grading, problem: &CourseProblem, work: &Work) -> String {
    let result = result_of(grading, work);
    let parts = [
        result.and_then(|it| it.verdict).map(|it| it.to_string()),
        work.points
            .map(|it| format!("earned {}", score(it, problem.points))),
        remark(grading, work).or_else(|| result.map(summary)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn total(course: &Course, student: &Student) -> String {
    earned(student.total, full_points(course))
}

/// For each problem its title, and `40 points`, `1 s, 256 MB` and `3 AC, 1 WA, 2 not handed in`.
pub fn problem_summaries(
    grading: &Grading,
    course: &Course,
    show: fn(Verdict) -> String,
) -> Vec<[String; 4]> {
    let summary = |(index, problem): (usize, &CourseProblem)| {
        let work = || course.students.iter().filter_map(|it| it.work.get(index));
        let results = || work().filter_map(|work| result_of(grading, work));
        let mut counts = verdict_counts(results().filter_map(|it| it.verdict), show);
        let open = results().filter(|it| it.verdict.is_none()).count();
        let absent = || work().filter(|work| work.result.is_none());
        let unsure = absent().filter(|work| work.points.is_none()).count();
        let others = [
            (open, "without a verdict"),
            (absent().count() - unsure, NOT_HANDED_IN),
            (unsure, "not found"),
        ];
        let others = others.into_iter().filter(|(number, _)| *number > 0);
        counts.extend(others.map(|(number, what)| format!("{number} {what}")));
        let limits = results().next().map(|result| limits(own_limits(result)));
        [
            problem_title(problem),
            worth(problem.points),
            limits.unwrap_or_default(),
            counts.join(", "),
        ]
    };
    course.problems.iter().enumerate().map(summary).collect()
}

/// A line for each blank with its reason, but for the work of other shards.
pub fn blanks(grading: &Grading, course: &Course) -> Vec<String> {
    let mut lines = Vec::new();
    for student in &course.students {
        for (work, problem) in student.work.iter().zip(&course.problems) {
            let skipped = result_of(grading, work).and_then(|it| it.skipped.as_deref());
            if work.points.is_none() && !is_elsewhere(skipped) {
                let (name, why) = (student_name(student), remark(grading, work));
                lines.extend(why.map(|why| format!("{name}, {}: {why}", problem.name)));
            }
        }
    }
    lines
}

/// A line for each earlier version that was not graded.
pub fn replacements(grading: &Grading, course: &Course) -> Vec<String> {
    let mut lines = Vec::new();
    for work in course.students.iter().flat_map(|student| &student.work) {
        let later = result_of(grading, work).map_or("a later version", |it| &it.submission);
        let replaced = work.replaced.iter();
        lines.extend(replaced.map(|earlier| format!("replaced: {earlier} by {later}")));
    }
    lines
}

/// What heads the list of unassigned files, if there are any.
pub fn unassigned_heading(course: &Course) -> Option<String> {
    let files = count(course.unassigned.len(), "file");
    (!course.unassigned.is_empty()).then(|| format!("Not graded: {files} could not be assigned"))
}

/// The file's name, and its owner's if that is known.
pub fn unassigned_name(course: &Course, file: &Unassigned) -> String {
    match owner(course, file) {
        Some(student) if !file.file.contains(&student.name) => {
            format!("{} (from {})", file.file, student_name(student))
        }
        _ => file.file.clone(),
    }
}
