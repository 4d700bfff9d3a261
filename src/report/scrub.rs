//! Makes every string in the results printable. File names arrive raw, and `merge` reads anyone's JSON.

use crate::course::Course;
use crate::judge::{Skip, SubmissionResult};
use crate::results::{Grading, Results};
use crate::text::visible;

/// Whether a class's results are printable as they are, which spares a copy of them all.
pub fn is_needless(results: &Results) -> bool {
    fn is_unchanged<T: Clone + PartialEq>(original: &T, scrub: fn(&mut T)) -> bool {
        let mut copy = original.clone();
        scrub(&mut copy);
        copy == *original
    }
    let Results::Grade(grading) = results else {
        return false;
    };
    grading.course.iter().all(|it| is_unchanged(it, course))
        && grading
            .results
            .iter()
            .all(|it| is_unchanged(it, submission))
}

pub fn results(results: &mut Results) {
    match results {
        Results::Grade(it) => grading(it),
        Results::Verify(verification) => {
            for problem in &mut verification.problems {
                [&mut problem.problem, &mut problem.title]
                    .into_iter()
                    .for_each(line);
                (problem.time_limit.iter_mut())
                    .flat_map(|range| range.names_mut())
                    .for_each(line);
                for check in &mut problem.checks {
                    check
                        .file
                        .iter_mut()
                        .chain([&mut check.name])
                        .for_each(line);
                    lines(&mut check.message);
                    check.result.iter_mut().for_each(submission);
                }
            }
        }
    }
}

pub fn grading(grading: &mut Grading) {
    grading.course.iter_mut().for_each(course);
    grading.results.iter_mut().for_each(submission);
}

fn course(course: &mut Course) {
    course.assignment.iter_mut().for_each(line);
    for problem in &mut course.problems {
        line(&mut problem.name);
        line(&mut problem.title);
    }
    for student in &mut course.students {
        line(&mut student.name);
        student.id.iter_mut().for_each(line);
        let replaced = student.work.iter_mut().flat_map(|work| &mut work.replaced);
        replaced.for_each(line);
    }
    for unassigned in &mut course.unassigned {
        line(&mut unassigned.file);
        line(&mut unassigned.reason);
    }
}

pub fn submission(result: &mut SubmissionResult) {
    let SubmissionResult {
        problem,
        title,
        submission,
        file,
        language,
        language_name,
        hints,
        ..
    } = result;
    [problem, title, submission, file, language, language_name]
        .into_iter()
        .chain(hints)
        .for_each(line);
    result
        .skipped
        .iter_mut()
        .filter_map(Skip::text_mut)
        .chain([&mut result.message])
        .for_each(lines);
    result
        .groups
        .iter_mut()
        .map(|group| &mut group.name)
        .for_each(line);
    for test in &mut result.tests {
        test.skipped
            .iter_mut()
            .filter_map(Skip::text_mut)
            .chain(&mut test.finding)
            .chain([&mut test.name, &mut test.message])
            .for_each(line);
        [
            &mut test.input,
            &mut test.diff,
            &mut test.dialogue,
            &mut test.stderr,
        ]
        .into_iter()
        .for_each(lines);
    }
}

fn is_plain(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

fn line(text: &mut String) {
    if !text.bytes().all(is_plain) {
        *text = visible(text.as_bytes(), usize::MAX);
    }
}

fn lines(text: &mut String) {
    if !text.bytes().all(|byte| is_plain(byte) || byte == b'\n') {
        let shown: Vec<_> = text
            .split('\n')
            .map(|line| visible(line.as_bytes(), usize::MAX))
            .collect();
        *text = shown.join("\n");
    }
}
