//! Moodle's offline grading worksheet: its participants, their status, and the `Grade` that its import reads.
//!
//! Its words are in the teacher's language, but its columns are always in this order: the participant, the name,
//! fields such as the address, the status, perhaps the group, the grade, its maximum, and then the dates.

use super::headings::{is_group, word};
use super::sheet::{Row, is_blank, number_in};
use crate::course::cells::number;

/// The indices of its columns.
#[derive(Clone, Copy)]
pub struct Worksheet {
    pub id: usize,
    /// The name follows the id, unless the marking is blind.
    pub name: usize,
    status: Option<usize>,
    /// Where the group is, if the work is done in groups.
    pub group: Option<usize>,
    /// The maximum grade is in the next column.
    pub grade: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Submitted,
    Draft,
    Absent,
    Unknown,
}

/// `Participant 1003` as its words and its number.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let cell = cell.trim();
    let (title, number) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
    let is_number = number.bytes().all(|byte| byte.is_ascii_digit());
    (is_number && title.contains(char::is_alphabetic)).then_some((title, number))
}

/// The first column in which at least half of the rows have the same words before a number, and those rows.
pub fn participants<'a>(people: &[&'a Row]) -> Option<(usize, Vec<&'a Row>)> {
    let first = people.first()?;
    (0..first.len()).find_map(|column| {
        let title = |row: &Row| participant(&row[column]).map(|(title, _)| word(title));
        // A row of remarks may stand above the first participant.
        let usual = Some(people.iter().take(2).find_map(|row| title(row))?);
        let alike = Vec::from_iter(people.iter().copied().filter(|row| title(row) == usual));
        (alike.len() * 2 >= people.len()).then_some((column, alike))
    })
}

impl Worksheet {
    /// `words` are the headings, and `people` the rows below them.
    pub fn of(words: &[String], people: &[&Row]) -> Option<Self> {
        // With blind marking the names look the same, but they come second.
        let (id, people) = participants(people)?;
        let is_pair = |pair: &[String]| pair == ["grade", "maximumgrade"];
        let grade = (words.windows(2).position(is_pair)).or_else(|| grade_column(id, &people));
        // A list of logins such as `student7` has the same shape, but for the grades.
        if grade.is_none() && !word(&people[0][id]).starts_with("participant") {
            return None;
        }
        let end = grade.unwrap_or(words.len());
        let status = words.iter().position(|word| word == "status");
        let status = status.or_else(|| status_column(id, &words[..end], &people));
        let name = Some(id + 1).filter(|&next| next < end && Some(next) != status);
        let after_status = status.map(|it| it + 1).filter(|&it| Some(it) < grade);
        Some(Self {
            id,
            name: name.unwrap_or(id),
            status,
            group: words.iter().position(|it| is_group(it)).or(after_status),
            grade,
        })
    }

    /// Reads the beginning of `Submitted for grading - 2 hours 5 mins late - Graded`, in English only.
    pub fn status(self, row: &Row) -> Status {
        let text = self.status.map(|column| word(&row[column]));
        let begins = |start: &str| text.as_ref().is_some_and(|it| it.starts_with(start));
        if begins("submitted") {
            Status::Submitted
        } else if begins("draft") {
            Status::Draft
        } else if begins("nosubmission") || begins("reopened") {
            Status::Absent
        } else {
            Status::Unknown
        }
    }

    /// Whether work that was handed in came late. In any language, only then does the status hold a length of
    /// time. Its other numbers are those of an extension's date.
    pub fn is_late(self, row: &Row) -> Option<bool> {
        let status = row[self.status?].trim();
        let is_duration = |part: &str| part.contains(char::is_numeric) && !is_date(part);
        let tells = !status.is_empty() && self.status(row) != Status::Absent;
        tells.then(|| parts(status).skip(1).any(is_duration))
    }

    /// What the teacher would expect to be read from these rows, and is not.
    pub fn unread<'a>(self, mut people: impl Iterator<Item = &'a Row>) -> Option<&'static str> {
        if self.status.is_none() {
            return Some(
                "no status was found in Moodle's worksheet, so it does not tell who was late",
            );
        }
        people.all(|row| self.status(row) == Status::Unknown).then_some(
            "the status in Moodle's worksheet is not in English, so only lateness is read from it; look there for \
             drafts, and for submitted work that the download lacks",
        )
    }

    /// The column for the totals, or why they do not belong in it.
    pub fn column_for(self, full_points: f64, row: &Row) -> Result<usize, String> {
        let grade = self
            .grade
            .ok_or("it has no `Grade` with a `Maximum Grade`")?;
        let (maximum, full) = (&row[grade + 1], number(full_points));
        match number_in(maximum).map(number) {
            Some(same) if same == full => Ok(grade),
            _ if maximum.contains('\n') => {
                Err("its grades are on a scale, and are no points".into())
            }
            _ => Err(format!(
                "its maximum grade is {maximum} and the work is worth {full}; make them equal, in Moodle \
                 or with `points` in assignment.toml"
            )),
        }
    }
}

/// Moodle joins the parts of a status with a dash, which an editor may have made longer.
fn parts(status: &str) -> impl Iterator<Item = &str> {
    let parts = status.split(" - ").flat_map(|part| part.split(" – "));
    parts.flat_map(|part| part.split(" — "))
}

/// Whether the text holds a year or a time of day.
fn is_date(text: &str) -> bool {
    let chars = Vec::from_iter(text.chars());
    let is_year = |it: &[char]| it.iter().all(|c| c.is_numeric());
    let is_time = |it: &[char]| it[0].is_numeric() && it[1] == ':' && it[2].is_numeric();
    chars.windows(4).any(is_year) || chars.windows(3).any(is_time)
}

/// The grades stand before the last column that has the same maximum, or the same scale, for everybody.
fn grade_column(id: usize, people: &[&Row]) -> Option<usize> {
    let first = people.first()?;
    let is_dates = |column: usize| {
        let is_changed = |cell: &str| cell == "-" || (is_date(cell) && cell.contains(':'));
        people.iter().all(|row| is_changed(row[column].trim()))
    };
    let fits = |&grade: &usize| {
        let maximum = first[grade + 1].trim();
        let is_scale = maximum.contains('\n');
        let is_grade = |cell: &str| is_scale || is_blank(cell) || number_in(cell).is_some();
        let fits = |row: &&Row| row[grade + 1].trim() == maximum && is_grade(&row[grade]);
        let is_moodles = maximum.ends_with(".00")
            || maximum.ends_with(",00")
            || (grade + 2..first.len()).any(is_dates);
        (is_scale || number_in(maximum).is_some()) && is_moodles && people.iter().all(fits)
    };
    // The status comes before the two; whether the grade can be changed, and when it last was, come after.
    (id + 2..first.len().saturating_sub(3)).rev().find(fits)
}

/// `words` are the headings before the grade.
fn status_column(id: usize, words: &[String], people: &[&Row]) -> Option<usize> {
    let is_address = |&column: &usize| people.iter().any(|row| row[column].contains('@'));
    let address = (id..words.len()).rfind(is_address);
    // Only with blind marking is there no name between the id and the status.
    let start = address.map_or((id + 2).min(words.len().saturating_sub(1)), |it| it + 1);
    let is_worded = |&column: &usize| {
        let first_part = |row: &&Row| {
            let part = parts(&row[column]).next().unwrap_or_default();
            part.contains(char::is_alphabetic) && !part.contains(char::is_numeric)
        };
        !is_group(&words[column]) && people.iter().all(first_part)
    };
    let mut worded = (start..words.len()).filter(is_worded);
    let has_parts = |&column: &usize| people.iter().any(|row| parts(&row[column]).count() > 1);
    worded.clone().find(has_parts).or_else(|| worded.next())
}
