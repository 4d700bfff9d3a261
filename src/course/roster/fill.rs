//! Writes the students' points into a copy of the roster, and collects what a teacher must be told.

use std::collections::BTreeSet;
use std::ops::Range;

use super::columns::{self, AFTER_PROBLEMS, EarlierRun, added_row};
use super::gradebook::{Gradebook, Places};
use super::grades::{GradedStudent, Grades};
use super::headings;
use super::index::{Index, Wanted};
use super::layout::{Export, Layout};
use super::matching::{self, Found, Match};
use super::moodle::{self, Status, Worksheet};
use super::sheet::{Row, Sheet, Style, printable};
use crate::course::{Course, Platform, Student, cells};

/// Canvas imports nothing from a column that has this for its points possible.
const READ_ONLY: &str = "(read only)";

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
    /// As in [`Places`].
    grade: Option<(usize, bool)>,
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
        let matches = matching::matches(&rows, &layout, &index, grades, &wanted);
        let mut filling = Filling {
            grades,
            course,
            additions: vec![Addition::default(); rows.len()],
            rows,
            layout,
            unmatched: Vec::new(),
            warnings: Vec::new(),
            grade: None,
        };
        filling.place_students(&matches, index.best_column());
        filling.note_what_was_not_graded(others.iter().map(|name| index.rows(name)));
        if let Export::Worksheet(worksheet) = filling.layout.export {
            filling.read_status(worksheet);
            filling.put_grades(worksheet);
        } else if filling.resembles_a_worksheet() {
            filling.warnings.push(
                "the roster looks like Moodle's worksheet, but its grade column was not found, so an upload \
                 would carry no grades; pass the worksheet with all its columns in their order".into(),
            );
        }
        filling.finish(sheet.style, earlier.as_ref(), &matches)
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
            let rows = match found {
                Ok(found) => found.rows().to_vec(),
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
                    vec![last - 1]
                }
            };
            for row in rows {
                let addition = &mut self.additions[row];
                (addition.student, addition.late) = (Some(student), student.late);
                addition.notes.push(note.into());
            }
        }
    }

    /// Whether a column holds the numbers of a Moodle download, each after the same words.
    fn resembles_a_worksheet(&self) -> bool {
        let people = Vec::from_iter(self.layout.people.iter().map(|&it| &self.rows[it]));
        let Some((column, people)) = moodle::participants(&people) else {
            return false;
        };
        let mut numbers = people
            .iter()
            .filter_map(|row| moodle::participant(&row[column]));
        let is_known = |id| {
            self.course
                .students
                .iter()
                .any(|it| it.id.as_deref() == Some(id))
        };
        self.course.platform == Some(Platform::Moodle) && numbers.any(|(_, id)| is_known(id))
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
        let people = self.layout.people.iter().map(|&row| &self.rows[row]);
        self.warnings
            .extend(worksheet.unread(people).map(String::from));
        for row in self.layout.people.clone() {
            let addition = &mut self.additions[row];
            if addition.student.is_some() {
                addition.late = addition.late.or(worksheet.is_late(&self.rows[row]));
            }
            let note = match (worksheet.status(&self.rows[row]), addition.student) {
                (Status::Draft, Some(_)) => "Moodle has this work as a draft",
                (Status::Submitted, None) if !addition.is_doubtful => {
                    "Moodle has this as submitted, but no work was found"
                }
                _ => continue,
            };
            self.tell(row, note.into());
        }
    }

    fn put_grades(&mut self, worksheet: Worksheet) {
        let is_participant =
            |&&row: &&usize| moodle::participant(&self.rows[row][worksheet.id]).is_some();
        let Some(&first) = self.layout.people.iter().find(is_participant) else {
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
        self.grade = Some((column, fits));
        for &row in &self.layout.people {
            let total = self.additions[row].student.and_then(|it| it.total);
            // Moodle reads a point in every language, but a comma only in some.
            self.rows[row][column] = cells::points(total.filter(|_| fits));
        }
    }

    /// Where everything is once the `added` columns are in.
    fn places(&self, added: Range<usize>, people: Vec<usize>) -> Places {
        let own = &self.rows[self.layout.heading];
        let is_key = |&column: &usize| match self.layout.export {
            Export::Worksheet(Worksheet { id, name, .. }) => [id, name].contains(&column),
            _ => headings::meaning(&own[column]).is_some(),
        };
        let mut keys = Vec::from_iter((0..own.len()).filter(is_key));
        if keys.is_empty() {
            keys.extend(0..own.len());
        }
        let moved = |column: usize| column + usize::from(column >= added.start) * added.len();
        let total = added.end - AFTER_PROBLEMS;
        Places {
            heading: self.layout.heading,
            people,
            keys: keys.into_iter().map(moved).collect(),
            problems: added.start..total,
            total: Some(total),
            grade: self.grade.map(|(column, fits)| (moved(column), fits)),
            note: added.end - 1,
        }
    }

    fn is_participant(&self, student: &Student, found: &Match) -> bool {
        let column = self.layout.id_column(self.course.platform);
        let (Ok(Found::Student(row)), Some(column), Some(id)) = (found, column, &student.id) else {
            return false;
        };
        self.course.platform == Some(Platform::Moodle)
            && self.layout.id(&self.rows[*row][column]) == self.layout.id(id)
    }

    /// A group is late if any of its members is.
    fn is_late(&self, student: &Student, found: &Match) -> Option<bool> {
        let rows = found.iter().flat_map(Found::rows);
        rows.map(|&row| self.additions[row].late)
            .fold(student.late, Option::max)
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

    fn finish(
        mut self,
        style: Style,
        earlier: Option<&EarlierRun>,
        matches: &[Match],
    ) -> Gradebook {
        let students = || self.course.students.iter().zip(matches);
        let late = students()
            .map(|(it, found)| self.is_late(it, found))
            .collect();
        let are_participants = students()
            .map(|(it, found)| self.is_participant(it, found))
            .collect();
        let own = &self.rows[self.layout.heading];
        let at = earlier.map_or(own.len(), |earlier| earlier.column);
        let headings = cells::headings(self.course);
        let headings = columns::unlike(own, headings.iter().map(|it| printable(it)).collect());
        let width = headings.len();
        let mut added = vec![vec![String::new(); width]; self.rows.len()];
        added[self.layout.heading] = headings;
        let at_the_end = self.rows.len() - self.unmatched.len()..self.rows.len();
        let people = self.layout.people.iter().copied().chain(at_the_end);
        let places = self.places(at..at + width, people.collect());
        for &row in &places.people {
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
            places,
            late,
            are_participants,
            unmatched: self.unmatched,
            warnings: self.warnings,
        }
    }
}
