//! Gives each student or group the rows that are certainly theirs, or says why there is none.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::Path;

use super::grades::{GradedStudent, Grades, StrayFile};
use super::index::{Index, MOST_ROWS, Wanted};
use super::layout::{Export, Layout};
use super::names;
use super::sheet::Row;
use crate::course::names::canvas_group;
use crate::course::{Course, Platform};

pub type Match = Result<Found, Doubt>;

pub enum Found {
    Student(usize),
    /// The rows of its members.
    Group(Vec<usize>),
}

impl Found {
    pub fn rows(&self) -> &[usize] {
        match self {
            Self::Student(row) => std::slice::from_ref(row),
            Self::Group(rows) => rows,
        }
    }
}

/// Why a student has no row.
pub enum Doubt {
    Missing,
    /// These rows have the student's name, and the id of somebody else.
    OtherId(Vec<usize>),
    Several(Vec<usize>),
    /// Another student fits this row too.
    Shared(usize),
    /// This row has the number, which may be a group's, and another name.
    OtherName(usize),
}

impl Doubt {
    /// The rows of which one may be the student's.
    pub fn rows(&self) -> &[usize] {
        match self {
            Self::Missing => &[],
            Self::Several(rows) | Self::OtherId(rows) => rows,
            Self::Shared(row) | Self::OtherName(row) => std::slice::from_ref(row),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<_> = self.rows().iter().map(|it| (it + 1).to_string()).collect();
        let rows = rows.join(", ");
        match self {
            Self::Missing => write!(f, "not on the roster"),
            Self::OtherId(_) => write!(
                f,
                "not on the roster, which has this name with another id (row {rows})"
            ),
            Self::OtherName(_) => write!(
                f,
                "perhaps a group, since row {rows} has this number with another name"
            ),
            Self::Several(_) => write!(f, "ambiguous, since rows {rows} fit"),
            Self::Shared(_) => write!(f, "ambiguous, since other work fits row {rows} too"),
        }
    }
}

pub fn names_people(course: &Course) -> bool {
    matches!(course.platform, Some(Platform::Moodle | Platform::Canvas))
}

pub fn wanted(graded: &GradedStudent, course: &Course) -> Wanted {
    let student = graded.student;
    if names_people(course) {
        return Wanted::person(&student.name);
    }
    let path = Path::new(&student.name);
    let [whole, stem] =
        [path.file_name(), path.file_stem()].map(|name| name.unwrap_or_default().to_string_lossy());
    let files: Vec<&Path> = graded.files.iter().map(Path::new).collect();
    let is_zip = whole.to_lowercase().ends_with(".zip");
    // What follows the dot in a folder such as `student.one` is no extension.
    if is_zip || files.iter().any(|it| it.file_name() == path.file_name()) {
        Wanted::label(&stem)
    } else if course.assignment.is_none() && whole != stem && files == [Path::new("")] {
        // Nothing ran, so the report does not tell a file from a folder.
        Wanted::either(&whole, &stem)
    } else {
        Wanted::label(&whole)
    }
}

pub fn wanted_for_stray(file: &StrayFile) -> Wanted {
    let stem = Path::new(file.name).file_stem();
    Wanted::label(&stem.unwrap_or_default().to_string_lossy())
}

/// The members of the roster's groups, by the spellings of the groups' names.
fn groups(rows: &[Row], layout: &Layout) -> HashMap<String, Vec<usize>> {
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    for &row in &layout.people {
        for spelling in layout
            .group
            .iter()
            .flat_map(|&it| names::loose(&rows[row][it]))
        {
            let members = groups.entry(spelling).or_default();
            if members.last() != Some(&row) {
                members.push(row);
            }
        }
    }
    groups
}

/// Whether the id in the names of this work may be a group's number, and not that of the student in `row`.
fn may_be_a_groups(graded: &GradedStudent, row: &Row, layout: &Layout, name: &Wanted) -> bool {
    let (has_groups, column) = match layout.export {
        Export::Worksheet(worksheet) => {
            let has_group = layout.group.is_some_and(|it| !row[it].trim().is_empty());
            (has_group, worksheet.name)
        }
        Export::Canvas { name, .. } => {
            let parts = graded.files.iter().flat_map(|file| file.split('/'));
            let mut groups = parts.filter_map(canvas_group);
            (groups.any(|it| it.id != graded.student.id), name)
        }
        _ => return false,
    };
    // Older Moodles put the group before a member's name. With blind marking, that name is `Participant`.
    let own = names::loose(row[column].trim_end_matches(|c: char| c.is_ascii_digit()));
    let own = [own, names::loose(&row[column])].concat();
    let is_in_name = |own: &String| name.loose.iter().any(|it| it.ends_with(own));
    has_groups && !own.iter().any(is_in_name)
}

/// One for each student. `wanted` has their names in the same order.
pub fn matches(
    rows: &[Row],
    layout: &Layout,
    index: &Index,
    grades: &Grades,
    wanted: &[Wanted],
) -> Vec<Match> {
    let course = grades.course;
    let id_column = layout.id_column(course.platform);
    let id_of = |row: usize| layout.id(&rows[row][id_column?]);
    let mut by_id: HashMap<String, Vec<usize>> = HashMap::new();
    for &row in &layout.people {
        if let Some(id) = id_of(row) {
            by_id.entry(id).or_default().push(row);
        }
    }
    let only = |rows: Vec<usize>| match rows[..] {
        [] => Err(Doubt::Missing),
        [row] => Ok(Found::Student(row)),
        _ => Err(Doubt::Several(rows)),
    };
    let by_name = |found: BTreeSet<usize>, has_id: bool| {
        let is_free = |row: &usize| !has_id || id_of(*row).is_none();
        let (free, others): (Vec<_>, Vec<_>) = found.iter().copied().partition(is_free);
        if found.len() >= MOST_ROWS {
            Err(Doubt::Several(found.into_iter().take(MOST_ROWS).collect()))
        } else if free.is_empty() && !others.is_empty() {
            Err(Doubt::OtherId(others))
        } else {
            only(free)
        }
    };
    let groups = groups(rows, layout);
    let as_student = |graded: &GradedStudent, name: &Wanted| {
        let id = id_column.and(graded.student.id.as_ref());
        let id = id.and_then(|it| layout.id(it));
        match id.as_ref().and_then(|id| by_id.get(id)).map(Vec::as_slice) {
            Some(&[row]) if may_be_a_groups(graded, &rows[row], layout, name) => {
                Err(Doubt::OtherName(row))
            }
            Some(rows) => only(rows.iter().copied().take(MOST_ROWS).collect()),
            None => by_name(index.rows(name), id.is_some()),
        }
    };
    let find = |(graded, name): (&GradedStudent, &Wanted)| {
        let student = as_student(graded, name);
        // `1.c` is more likely the work of some student than that of the tutorial group 1.
        let may_name = |it: &&String| names_people(course) || it.contains(char::is_alphabetic);
        let members = name
            .loose
            .iter()
            .filter(may_name)
            .find_map(|it| groups.get(it));
        let Some((members, column)) = members.zip(layout.group) else {
            return student;
        };
        let group = |row: usize| names::exact(&rows[row][column]);
        match student {
            Ok(Found::Student(row)) if !members.contains(&row) => student,
            _ if members.iter().all(|&it| group(it) == group(members[0])) => {
                Ok(Found::Group(members.clone()))
            }
            _ => Err(Doubt::Several(members.clone())),
        }
    };
    let mut matches: Vec<Match> = grades.students.iter().zip(wanted).map(find).collect();

    let mut claims = vec![0_usize; rows.len()];
    for &row in matches.iter().flatten().flat_map(Found::rows) {
        claims[row] += 1;
    }
    for found in &mut matches {
        let shared = found
            .iter()
            .flat_map(Found::rows)
            .find(|&&row| claims[row] > 1);
        if let Some(&row) = shared {
            *found = Err(Doubt::Shared(row));
        }
    }
    matches
}
