//! Chooses between one submission in detail, a class and a course.

use std::io::{self, Write};

use super::{class, course, submission};
use crate::report::phrase;
use crate::report::rows::{Rows, Scope};

pub fn write(rows: &Rows, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let is_plain = rows.scope == Scope::Submissions;
    let detailed: Vec<_> = match &rows.submissions[..] {
        [only] if is_plain => {
            return submission::write(only.result, rows.notes.clone(), verbose, out);
        }
        _ if is_plain => rows.results().collect(),
        _ => rows.work().filter_map(|(_, work)| work.result).collect(),
    };
    if verbose || (!is_plain && rows.students.len() == 1) {
        for result in detailed.into_iter().filter(|it| !phrase::is_skipped(it)) {
            submission::write(result, Vec::new(), verbose, out)?;
            writeln!(out)?;
        }
    }
    if is_plain {
        class::write(rows, out)
    } else {
        course::write(rows, out)
    }
}
