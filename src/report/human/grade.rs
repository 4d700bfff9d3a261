//! Chooses between one submission in detail, a class and a course.

use std::io::{self, Write};

use super::{class, course, submission};
use crate::judge::Grading;
use crate::report::phrase;

pub fn write(grading: &Grading, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    if let Some(course) = &grading.course {
        return course::write(grading, course, verbose, out);
    }
    if let [result] = &grading.results[..] {
        return submission::write(result, phrase::notes(grading), verbose, out);
    }
    for result in grading
        .results
        .iter()
        .filter(|result| verbose && !phrase::is_skipped(result))
    {
        submission::write(result, Vec::new(), verbose, out)?;
        writeln!(out)?;
    }
    class::write(grading, out)
}
