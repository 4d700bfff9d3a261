//! The parts of a roster: its headings, its students' rows, and the columns that a platform gives a meaning.

use super::headings::{is_group, word};
use super::moodle::{Worksheet, participant};
use super::names;
use super::sheet::{Row, is_blank};
use crate::course::Platform;

pub struct Layout {
    /// The index of the row of headings.
    pub heading: usize,
    /// The indices of the rows that stand for somebody.
    pub people: Vec<usize>,
    pub export: Export,
    /// The column that names each student's group.
    pub group: Option<usize>,
}

/// What wrote the roster. The numbers are indices of columns, but for `points_row`.
#[derive(Clone, Copy)]
pub enum Export {
    /// Moodle's offline grading worksheet. Its gradebook holds no id that a download has, and is a list.
    Worksheet(Worksheet),
    Canvas {
        name: usize,
        id: usize,
        points_row: Option<usize>,
    },
    Classroom {
        login: usize,
    },
    List,
}

impl Layout {
    pub fn of(rows: &[Row], heading: usize) -> Self {
        let words: Vec<String> = rows[heading].iter().map(|cell| word(cell)).collect();
        let is_filled = |&index: &usize| !rows[index].iter().all(|cell| is_blank(cell));
        let mut people: Vec<usize> = (heading + 1..rows.len()).filter(is_filled).collect();
        let column = |wanted: &str| words.iter().position(|word| word == wanted);
        let name = column("student").unwrap_or(0);
        let is_points = |&index: &usize| word(&rows[index][name]) == "pointspossible";
        let points_row = people.iter().copied().find(is_points);
        // A teacher's own list may have an `ID` too, which is not Canvas's.
        let is_canvas = points_row.or(column("sisloginid")).is_some();
        let is_login =
            |word: &String| ["github", "githubusername", "githublogin"].contains(&&**word);
        let export = if let Some(id) = column("id").filter(|_| is_canvas) {
            // The row that tells how grades are posted has neither a name nor an id.
            let is_named = |index: usize| ![name, id].iter().all(|&it| is_blank(&rows[index][it]));
            people.retain(|&index| Some(index) != points_row && is_named(index));
            Export::Canvas {
                name,
                id,
                points_row,
            }
        } else if let Some(worksheet) =
            Worksheet::of(&words, &Vec::from_iter(people.iter().map(|&it| &rows[it])))
        {
            Export::Worksheet(worksheet)
        } else if let Some(login) = words.iter().position(is_login) {
            Export::Classroom { login }
        } else {
            Export::List
        };
        Self {
            heading,
            people,
            export,
            group: match export {
                Export::Worksheet(worksheet) => worksheet.group,
                _ => words.iter().position(|word| is_group(word)),
            },
        }
    }

    /// The column with the ids that this platform's downloads carry.
    pub fn id_column(&self, platform: Option<Platform>) -> Option<usize> {
        match (self.export, platform?) {
            (Export::Worksheet(Worksheet { id, .. }), Platform::Moodle)
            | (Export::Canvas { id, .. }, Platform::Canvas)
            | (Export::Classroom { login: id }, Platform::GithubClassroom) => Some(id),
            _ => None,
        }
    }

    /// An id, from that column or from a download, in the form in which it is compared.
    pub fn id(&self, text: &str) -> Option<String> {
        match self.export {
            Export::Worksheet(_) => names::number(participant(text).map_or(text, |it| it.1)),
            Export::Canvas { .. } => names::number(text),
            _ => {
                Some(names::exact(text.trim_start_matches(['\'', '@']))).filter(|it| !it.is_empty())
            }
        }
    }

    /// The columns that may hold what a student is called. A platform's inner numbers and grades do not.
    pub fn naming_columns(&self, headings: &Row) -> Vec<usize> {
        let column = |wanted: &str| headings.iter().position(|it| word(it) == wanted);
        let (inner, end) = match self.export {
            Export::Canvas { name, id, .. } => {
                (Some(id), column("section").filter(|&it| it > name))
            }
            Export::Worksheet(worksheet) => (None, worksheet.grade),
            Export::Classroom { .. } | Export::List => (column("githubid"), None),
        };
        let columns = 0..end.unwrap_or(headings.len());
        // A list of nothing but groups has a row for each.
        let group = self.group.filter(|_| headings.len() > 1);
        columns
            .filter(|&it| Some(it) != inner && Some(it) != group)
            .collect()
    }
}
