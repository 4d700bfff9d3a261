//! The columns and rows that grading adds to a roster, and how those of an earlier run are taken out again.

use std::collections::HashSet;

use super::headings::{Meaning, TOP, meaning};
use super::layout::{Export, Layout};
use super::moodle::participant;
use super::sheet::{Row, is_blank, printable};
use crate::course::Student;

/// It ends the name in an added row. Canvas would give a bare name's points to the first student of that name.
const UNMATCHED: &str = "(unmatched)";

/// The added columns end with `total`, `late` and `note`.
pub const AFTER_PROBLEMS: usize = 3;

/// What an earlier run had added.
pub struct EarlierRun {
    pub heading: usize,
    /// Where its columns began.
    pub column: usize,
}

/// Only all the columns together and in order are known to be an earlier run's. A lone `total`, or one
/// after other problems, is the course's own.
pub fn take_earlier(rows: &mut Vec<Row>, headings: &[String]) -> Option<EarlierRun> {
    let is_same = |(cell, heading): (&String, &String)| {
        let numbered = cell.trim().rsplit_once(' ');
        cell.trim() == heading
            || numbered
                .is_some_and(|(name, number)| name == heading && number.parse::<u32>().is_ok())
    };
    let start = |row: &Row| {
        let mut runs = row.windows(headings.len());
        let start = runs.rposition(|run| run.iter().zip(headings).all(is_same));
        start.filter(|_| row.len() > headings.len())
    };
    let mut top = rows.iter().take(TOP).enumerate();
    let (heading, column) = top.find_map(|(index, row)| Some((index, start(row)?)))?;
    let is_added = |row: &Row| row.iter().any(|cell| cell.ends_with(UNMATCHED));
    let below = rows.split_off(heading + 1);
    rows.extend(below.into_iter().filter(|row| !is_added(row)));
    for row in rows {
        row.drain(column..column + headings.len());
    }
    Some(EarlierRun { heading, column })
}

/// Numbers the headings that the roster has already, as in `total 2`.
pub fn unlike(own: &Row, mut headings: Vec<String>) -> Vec<String> {
    // Canvas heads an assignment `total (123)`, and would import a new `total` over its grades.
    let title = |heading: &str| {
        let with_id = heading
            .strip_suffix(')')
            .and_then(|it| it.rsplit_once(" ("));
        let with_id = with_id.filter(|(_, id)| id.parse::<u64>().is_ok());
        with_id.map_or(heading, |(title, _)| title).to_owned()
    };
    let own = own.iter().filter(|it| !is_blank(it));
    let mut taken: HashSet<String> = own.map(|heading| title(heading.trim())).collect();
    // From the end, so that a problem called `total` is the one that gives way.
    for heading in headings.iter_mut().rev() {
        let numbered = (2..).map(|number| format!("{heading} {number}"));
        let mut choices = [heading.clone()].into_iter().chain(numbered);
        *heading = choices.find(|it| !taken.contains(it)).unwrap_or_default();
        taken.insert(heading.clone());
    }
    headings
}

/// The roster's own cells in the row of a student who has none. `name_column` is where the others were found.
///
/// The id column does not get the id, or an import would take the blank cells for that student's other grades.
pub fn added_row(
    rows: &[Row],
    layout: &Layout,
    student: &Student,
    name_column: Option<usize>,
) -> Row {
    let headings = &rows[layout.heading];
    let first_cell = |column: usize| layout.people.first().map_or("", |&it| &rows[it][column]);
    let mut row = vec![String::new(); headings.len()];
    let name_column = match layout.export {
        Export::Worksheet(worksheet) => {
            // Moodle's import expects a number, and passes over one that nobody has.
            let title = participant(first_cell(worksheet.id)).map_or("", |(title, _)| title);
            row[worksheet.id] = format!("{title}0");
            worksheet.name
        }
        Export::Canvas { name, .. } => name,
        Export::Classroom { .. } => name_column.unwrap_or(0),
        Export::List => {
            // Moodle's gradebook import gives a row with a blank id or address to the student above it.
            let is_account = |&column: &usize| {
                meaning(&headings[column]) == Some(Meaning::Account)
                    || first_cell(column).contains('@')
            };
            if let Some(last) = (0..headings.len()).rfind(is_account) {
                row[..=last].fill(UNMATCHED.into());
            }
            name_column.unwrap_or(0)
        }
    };
    row[name_column] = format!("{} {UNMATCHED}", printable(&student.label()));
    row
}
