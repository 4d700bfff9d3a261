//! Moodle's offline grading worksheet: its participants, their status, and the `Grade` that its import reads.

use super::headings::word;
use super::sheet::{Row, is_blank, number_in};
use crate::course::cells::number;

/// What Moodle writes before a participant's number, in the languages that are known here.
const PARTICIPANT: &str =
    "participant participante partecipante teilnehmerin partaidea участник 参加者 参与者 参与人";

/// The indices of its columns.
#[derive(Clone, Copy)]
pub struct Worksheet {
    pub id: usize,
    /// The name follows the id, unless the marking is blind.
    pub name: usize,
    status: Option<usize>,
    /// The maximum grade is in the next column.
    pub grade: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    OnTime,
    Late,
    Draft,
    Unknown,
}

/// `Participant 1003` as its words and its number.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let (title, number) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
    let word = word(title);
    let is_known = PARTICIPANT.split(' ').any(|known| known == word);
    is_known.then_some((title, number))
}

impl Worksheet {
    /// `words` are the headings, and `people` the rows below them.
    pub fn of(words: &[String], people: &[&Row]) -> Option<Self> {
        // With blind marking the names look the same, but they come second.
        let id = (people.first()?.iter()).position(|cell| participant(cell).is_some())?;
        let status = words.iter().position(|word| word == "status");
        let name = Some(id + 1).filter(|&next| next < words.len() && Some(next) != status);
        Some(Self {
            id,
            name: name.unwrap_or(id),
            status,
            grade: grade_column(words, people),
        })
    }

    /// Reads `Submitted for grading - 2 hours 5 mins late - Graded`, in English only.
    pub fn status(self, row: &Row) -> Status {
        let text = self.status.map(|column| row[column].trim().to_lowercase());
        let text = text.unwrap_or_default();
        if text.starts_with("draft") {
            Status::Draft
        } else if !text.starts_with("submitted") {
            Status::Unknown
        } else if text.split(" - ").any(|part| part.ends_with(" late")) {
            Status::Late
        } else {
            Status::OnTime
        }
    }

    /// The column for the totals, or why they do not belong in it.
    pub fn column_for(self, full_points: f64, row: &Row) -> Result<usize, String> {
        let grade = self
            .grade
            .ok_or("it has no `Grade` with a `Maximum Grade`")?;
        let (maximum, full) = (&row[grade + 1], number(full_points));
        if number_in(maximum).map(number).as_ref() == Some(&full) {
            return Ok(grade);
        }
        Err(format!(
            "its maximum grade is {maximum} and the work is worth {full}; make them equal, in Moodle \
             or with `points` in assignment.toml"
        ))
    }
}

/// In any language, the grades stand before the last column that has the same number for everybody.
fn grade_column(words: &[String], people: &[&Row]) -> Option<usize> {
    if words.iter().any(|word| word == "identifier") {
        let is_pair = |pair: &[String]| pair == ["grade", "maximumgrade"];
        return words.windows(2).position(is_pair);
    }
    let first = people.first()?;
    let fits = |&grade: &usize| {
        let maximum = number_in(&first[grade + 1]);
        let is_grade = |cell: &str| is_blank(cell) || number_in(cell).is_some();
        let fits = |row: &&Row| number_in(&row[grade + 1]) == maximum && is_grade(&row[grade]);
        maximum.is_some() && people.iter().all(fits)
    };
    // Whether the grade can be changed, and when it last was, come after the two.
    (0..words.len().saturating_sub(3)).rev().find(fits)
}

/// Writes the total where there is no grade, or only an earlier run's. Returns a different grade that stays.
pub fn put_grade(cell: &mut String, total: Option<f64>, earlier_total: &str) -> Option<String> {
    let grade = number_in(cell);
    if is_blank(cell) || (grade.is_some() && grade == number_in(earlier_total)) {
        // Moodle reads a point in every language, but a comma only in some.
        *cell = total.map(number).unwrap_or_default();
        return None;
    }
    // Moodle exports two decimals.
    let differs = |total: f64| grade.is_none_or(|grade| (grade - total).abs() > 0.005);
    total.is_some_and(differs).then(|| cell.clone())
}
