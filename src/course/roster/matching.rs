//! Gives each student the one row that is certainly theirs, or says why there is none.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::Path;

use super::grades::{GradedStudent, StrayFile};
use super::index::{Index, MOST_ROWS, Wanted};
use super::layout::{Export, Layout};
use super::names;
use super::sheet::Row;
use crate::course::{Course, Platform, Student};

/// A student's row.
pub type Match = Result<usize, Doubt>;

/// Why a student has no row.
pub enum Doubt {
    Missing,
    /// These rows have the student's name, and the id of somebody else.
    OtherId(Vec<usize>),
    Several(Vec<usize>),
    /// Another student fits this row too.
    Shared(usize),
    /// The work is that of the group in these rows.
    Group(Vec<usize>),
}

impl Doubt {
    /// The rows of which one may be the student's.
    pub fn rows(&self) -> &[usize] {
        match self {
            Self::Missing => &[],
            Self::Several(rows) | Self::OtherId(rows) | Self::Group(rows) => rows,
            Self::Shared(row) => std::slice::from_ref(row),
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
            Self::Group(_) => write!(f, "a group, with members in rows {rows}"),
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

/// The members of a worksheet's groups, by the spellings of their names. Moodle gives a group's work the
/// group's number, which may also be some participant's.
fn groups(rows: &[Row], layout: &Layout) -> HashMap<String, Vec<usize>> {
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    let Export::Worksheet(worksheet) = layout.export else {
        return groups;
    };
    // In any language, the group stands between the name and the grade.
    let columns = worksheet.name + 1..worksheet.grade.unwrap_or(rows[layout.heading].len());
    for &row in &layout.people {
        let cells = columns.clone().map(|column| &rows[row][column]);
        for spelling in cells.flat_map(|cell| names::loose(cell)) {
            let members = groups.entry(spelling).or_default();
            if members.len() < MOST_ROWS && members.last() != Some(&row) {
                members.push(row);
            }
        }
    }
    // A login may be spelled like its owner's name.
    for &row in &layout.people {
        for spelling in names::loose(&rows[row][worksheet.name]) {
            groups.remove(&spelling);
        }
    }
    groups
}

/// One for each student. `wanted` has their names in the same order.
pub fn matches(
    rows: &[Row],
    layout: &Layout,
    index: &Index,
    course: &Course,
    wanted: &[Wanted],
) -> Vec<Match> {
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
        [row] => Ok(row),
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
    let find = |(student, name): (&Student, &Wanted)| {
        if let Some(members) = name.loose.iter().find_map(|it| groups.get(it))
            && names_people(course)
        {
            return Err(Doubt::Group(members.clone()));
        }
        let id = id_column
            .and(student.id.as_ref())
            .and_then(|it| layout.id(it));
        match id.as_ref().and_then(|id| by_id.get(id)) {
            Some(rows) => only(rows.iter().copied().take(MOST_ROWS).collect()),
            None => by_name(index.rows(name), id.is_some()),
        }
    };
    let mut matches: Vec<Match> = course.students.iter().zip(wanted).map(find).collect();

    let mut claims = vec![0_usize; rows.len()];
    for &row in matches.iter().flatten() {
        claims[row] += 1;
    }
    for found in &mut matches {
        if let Ok(row) = *found
            && claims[row] > 1
        {
            *found = Err(Doubt::Shared(row));
        }
    }
    matches
}
