//! Writes the students' points into a copy of the roster, and collects what a teacher must be told.

use std::collections::BTreeSet;
use std::io;

use super::columns::{self, AFTER_PROBLEMS, EarlierRun, added_row};
use super::grades::{GradedStudent, Grades};
use super::headings;
use super::index::{Index, Wanted};
use super::layout::{Export, Layout};
use super::matching::{self, Match};
use super::moodle::{self, Status, Worksheet};
use super::sheet::{Row, Sheet, Style, printable};
use crate::course::{Course, Student, cells};

/// Canvas imports nothing from a column that has this for its points possible.
const READ_ONLY: &str = "(read only)";

/// A roster with the points in it.
pub struct Gradebook {
    sheet: Sheet,
    /// A message for each student who has no row of the roster's own.
    pub unmatched: Vec<String>,
    pub warnings: Vec<String>,
}

/// What is added to one row.
#[derive(Clone, Default)]
struct Addition<'a> {
    student: Option<&'a Student>,
    late: Option<bool>,
    notes: Vec<String>,
    /// Whether the row may be that of an unmatched student.
    is_doubtful: bool,
}

struct Filling<'a> {
    grades: &'a Grades<'a>,
    course: &'a Course,
    rows: Vec<Row>,
    layout: Layout,
    /// One for each row.
    additions: Vec<Addition<'a>>,
    unmatched: Vec<String>,
    warnings: Vec<String>,
}

impl Gradebook {
    pub(super) fn of(sheet: &Sheet, grades: &Grades) -> Self {
        let course = grades.course;
        let wanted = |student| matching::wanted(student, course);
        let wanted: Vec<Wanted> = grades.students.iter().map(wanted).collect();
        let mut rows = sheet.rows.clone();
        let earlier = columns::take_earlier(&mut rows, &cells::headings(course));
        let heading = match &earlier {
            Some(earlier) => earlier.heading,
            None => headings::find_or_add(&mut rows, |row| Wanted::any_in(&wanted, row)),
        };
        let layout = Layout::of(&rows, heading);
        let others = Vec::from_iter(grades.strays.iter().map(matching::wanted_for_stray));
        let index = Index::new(
            &rows,
            &layout,
            &wanted,
            &others,
            matching::names_people(course),
        );
        let matches = matching::matches(&rows, &layout, &index, course, &wanted);
        let mut filling = Filling {
            grades,
            course,
            additions: vec![Addition::default(); rows.len()],
            rows,
            layout,
            unmatched: Vec::new(),
            warnings: Vec::new(),
        };
        filling.place_students(&matches, index.best_column());
        filling.note_what_was_not_graded(others.iter().map(|name| index.rows(name)));
        if let Export::Worksheet(worksheet) = filling.layout.export {
            filling.read_status(worksheet);
            filling.put_grades(worksheet, earlier.as_ref());
        }
        filling.finish(sheet.style, earlier.as_ref())
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        self.sheet.to_bytes()
    }
}

impl Filling<'_> {
    fn place_students(&mut self, matches: &[Match], name_column: Option<usize>) {
        for (graded, found) in self.grades.students.iter().zip(matches) {
            let GradedStudent { student, note, .. } = *graded;
            let who = student.label();
            if student.total.is_none() && self.is_final() {
                self.warnings.push(format!("{who} has no total: {note}"));
            }
            let row = match found {
                Ok(row) => *row,
                Err(doubt) => {
                    for &row in doubt.rows() {
                        self.additions[row].is_doubtful = true;
                    }
                    let added = added_row(&self.rows, &self.layout, student, name_column);
                    self.rows.push(added);
                    self.additions.push(Addition {
                        notes: vec![doubt.to_string()],
                        ..Addition::default()
                    });
                    let last = self.rows.len();
                    let message =
                        format!("{who} is {doubt}; the points are in row {last}, at the end");
                    self.unmatched.push(message);
                    last - 1
                }
            };
            let addition = &mut self.additions[row];
            (addition.student, addition.late) = (Some(student), student.late);
            addition.notes.push(note.into());
        }
    }

    /// An empty row would say that its student handed in nothing.
    fn note_what_was_not_graded(&mut self, rows_of_strays: impl Iterator<Item = BTreeSet<usize>>) {
        for file in &self.course.unassigned {
            if self.course.owner(file).is_none() {
                self.warnings.push(file.to_string());
            }
        }
        for (file, rows) in self.grades.strays.iter().zip(rows_of_strays) {
            for row in rows {
                if self.additions[row].student.is_none() {
                    self.tell(row, format!("{} was skipped: {}", file.name, file.reason));
                }
            }
        }
    }

    fn tell(&mut self, row: usize, note: String) {
        self.warnings.push(format!("row {}: {note}", row + 1));
        self.additions[row].notes.push(note);
    }

    fn is_final(&self) -> bool {
        self.grades.extent.is_none()
    }

    fn read_status(&mut self, worksheet: Worksheet) {
        for row in self.layout.people.clone() {
            let addition = &mut self.additions[row];
            match (worksheet.status(&self.rows[row]), addition.student) {
                (Status::Unknown, _) | (Status::Draft, None) => {}
                (Status::Draft, Some(_)) => {
                    self.tell(row, "Moodle has this work as a draft".into())
                }
                (status, Some(_)) => addition.late = addition.late.or(Some(status == Status::Late)),
                (_, None) if addition.is_doubtful => {}
                (_, None) => {
                    self.tell(
                        row,
                        "Moodle has this as submitted, but no work was found".into(),
                    );
                }
            }
        }
    }

    fn put_grades(&mut self, worksheet: Worksheet, earlier: Option<&EarlierRun>) {
        let Some(&first) = self.layout.people.first() else {
            return;
        };
        let column = worksheet.column_for(self.course.full_points(), &self.rows[first]);
        let fits = column.is_ok() && self.is_final();
        if let Err(why) = column {
            let warning = format!("the totals are not in the column that Moodle imports: {why}");
            self.warnings.push(warning);
        }
        let Some(column) = worksheet.grade else {
            return;
        };
        for row in self.layout.people.clone() {
            let total = self.additions[row].student.and_then(|it| it.total);
            let earlier = earlier.map_or("", |earlier| &earlier.totals[row]);
            let cell = &mut self.rows[row][column];
            if let Some(kept) = moodle::put_grade(cell, total.filter(|_| fits), earlier) {
                let note = format!("the grade {kept} was kept; empty it to get the total there");
                self.tell(row, note);
            }
        }
    }

    fn cells(&self, addition: &Addition, style: Style) -> Row {
        let mut notes = addition.notes.clone();
        if addition.student.is_none() {
            if addition.is_doubtful {
                notes.push("may be in an unmatched row at the end".into());
            }
            notes = vec![cells::note(notes, self.grades.extent)];
        }
        notes.retain(|note| !note.is_empty());
        let student = addition.student.map(|student| Student {
            late: addition.late,
            ..student.clone()
        });
        let mut cells = cells::values(self.course, student.as_ref(), &printable(&notes.join("; ")));
        for points in &mut cells[..=self.course.problems.len()] {
            *points = style.with_decimal_mark(points);
        }
        cells
    }

    fn finish(mut self, style: Style, earlier: Option<&EarlierRun>) -> Gradebook {
        let own = &self.rows[self.layout.heading];
        let at = earlier.map_or(own.len(), |earlier| earlier.column);
        let headings = cells::headings(self.course);
        let headings = columns::unlike(own, headings.iter().map(|it| printable(it)).collect());
        let width = headings.len();
        let mut added = vec![vec![String::new(); width]; self.rows.len()];
        added[self.layout.heading] = headings;
        let at_the_end = self.rows.len() - self.unmatched.len()..self.rows.len();
        for row in self.layout.people.iter().copied().chain(at_the_end) {
            added[row] = self.cells(&self.additions[row], style);
        }
        if let Export::Canvas {
            points_row: Some(row),
            ..
        } = self.layout.export
        {
            // Canvas makes an assignment of every other column, and would count the points twice.
            added[row].fill(READ_ONLY.into());
            if self.is_final() {
                let full = cells::number(self.course.full_points());
                added[row][width - AFTER_PROBLEMS] = style.with_decimal_mark(&full);
            }
        }
        for (row, cells) in self.rows.iter_mut().zip(added) {
            row.splice(at..at, cells);
        }
        if let Some(extent) = self.grades.extent {
            let warning = format!(
                "the gradebook is not final, since the report is {extent}; do not upload it"
            );
            self.warnings.push(warning);
        }
        Gradebook {
            sheet: Sheet {
                rows: self.rows,
                style,
            },
            unmatched: self.unmatched,
            warnings: self.warnings,
        }
    }
}
