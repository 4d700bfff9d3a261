//! A gradebook as a run works it out, and where its points are.

use std::io;
use std::ops::Range;

use super::columns::AFTER_PROBLEMS;
use super::sheet::Sheet;

#[derive(Clone)]
pub struct Gradebook {
    pub(super) sheet: Sheet,
    pub(super) places: Places,
    /// A message for each student who has no row of the roster's own.
    pub unmatched: Vec<String>,
    pub warnings: Vec<String>,
    /// Each student's lateness, with what the roster tells of it. Without a roster there are none.
    pub late: Vec<Option<bool>>,
    /// For each student, whether Moodle's worksheet shows that the id is a participant's and no group's.
    pub are_participants: Vec<bool>,
}

/// Indices of rows and columns.
#[derive(Clone)]
pub(super) struct Places {
    pub heading: usize,
    pub people: Vec<usize>,
    /// The columns that tell whose row it is.
    pub keys: Vec<usize>,
    pub problems: Range<usize>,
    pub total: Option<usize>,
    /// The column that Moodle imports, and whether the total belongs in it.
    pub grade: Option<(usize, bool)>,
    pub note: usize,
}

impl Gradebook {
    /// Takes the CSV report on so many problems, as it is written without a roster.
    pub fn of_report(csv: &str, problems: usize) -> Option<Self> {
        let sheet = Sheet::parse(csv.trim_start_matches('\u{feff}'), true).ok()?;
        let headings = sheet.rows.first()?;
        let column = |name: &str| headings.iter().position(|it| it == name);
        let (keys, problems, total, note) = if headings[0] == "student" {
            // `files` follows the note.
            let total = headings.len().checked_sub(AFTER_PROBLEMS + 1)?;
            let first = total.checked_sub(problems)?;
            (
                Vec::from_iter(0..first),
                first..total,
                Some(total),
                total + 2,
            )
        } else {
            // A resubmission has another name, but the same student.
            let who = column("student").or(column("submission"));
            let keys = [who, column("id"), column("problem")].into_iter().flatten();
            let score = column("score")?;
            (keys.collect(), score..score + 1, None, column("message")?)
        };
        Some(Self {
            places: Places {
                heading: 0,
                people: (1..sheet.rows.len()).collect(),
                keys,
                problems,
                total,
                grade: None,
                note,
            },
            sheet,
            unmatched: Vec::new(),
            warnings: Vec::new(),
            late: Vec::new(),
            are_participants: Vec::new(),
        })
    }

    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        self.sheet.to_bytes()
    }
}
