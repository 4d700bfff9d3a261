//! Finds the points that a teacher typed into a gradebook, and carries them into the next one.
//!
//! Three sheets take part: the new gradebook, the file as it is now, and its base, which is what the earlier
//! run had worked out. Points that are in neither the new gradebook nor the base were typed.

use std::collections::HashMap;

use super::gradebook::{Gradebook, Places};
use super::headings::TOP;
use super::sheet::{Row, Sheet, is_blank, number_in, printable};
use crate::course::cells::number;

/// Half of the last decimal that is shown, and a little for the noise in a fraction.
const ROUNDING: f64 = 0.005_001;

/// How the note on a typed cell begins.
const KEPT: &str = "the grade ";

/// A cell of the new gradebook, and what was typed in its place.
pub struct Typed {
    row: usize,
    column: usize,
    text: String,
    /// What the teacher can do to get this run's points.
    advice: String,
}

/// The cells that tell whose row it is, and how many rows above it have the same.
type Key = (Vec<String>, usize);

/// A sheet by the keys and headings of the new gradebook, so that rows and columns may have been moved.
struct View<'a> {
    headings: &'a Row,
    /// With their indices.
    rows: HashMap<Key, (usize, &'a Row)>,
}

impl<'a> View<'a> {
    /// There is none if the sheet has none of the gradebook's headings.
    fn of(sheet: &'a Sheet, new: &Gradebook) -> Option<Self> {
        let wanted = new.headings();
        let is_wanted = |cell: &&String| !is_blank(cell) && wanted.contains(cell);
        let shared = |&index: &usize| sheet.rows[index].iter().filter(is_wanted).count();
        let top = (0..sheet.rows.len().min(TOP)).rev();
        let heading = top.max_by_key(shared).filter(|it| shared(it) > 0)?;
        let mut view = Self {
            headings: &sheet.rows[heading],
            rows: HashMap::new(),
        };
        let mut counts: HashMap<Vec<String>, usize> = HashMap::new();
        for (index, row) in sheet.rows.iter().enumerate().skip(heading + 1) {
            // Spreadsheets drop the apostrophe and the zeros in front.
            let part = |&column: &usize| {
                let cell = view.column(wanted, column).map_or("", |it| row[it].trim());
                cell.trim_start_matches(['\'', '0']).to_owned()
            };
            let who = Vec::from_iter(new.places.keys.iter().map(part));
            let count = counts.entry(who.clone()).or_default();
            view.rows.insert((who, *count), (index, row));
            *count += 1;
        }
        Some(view)
    }

    /// Its own column with the heading that another sheet has at this index.
    fn column(&self, headings: &Row, column: usize) -> Option<usize> {
        let is_it = |&own: &usize| self.headings.get(own) == Some(&headings[column]);
        [column]
            .into_iter()
            .chain(0..self.headings.len())
            .find(is_it)
    }

    fn cell(&self, key: &Key, headings: &Row, column: usize) -> &'a str {
        let row = self.rows.get(key).zip(self.column(headings, column));
        row.map_or("", |((_, row), column)| row[column].trim())
    }
}

fn is_same(one: &str, other: &str) -> bool {
    match number_in(one).zip(number_in(other)) {
        Some((one, other)) => (one - other).abs() < ROUNDING,
        None => one.trim() == other.trim(),
    }
}

impl Gradebook {
    fn headings(&self) -> &Row {
        &self.sheet.rows[self.places.heading]
    }

    fn point_columns(&self) -> Vec<usize> {
        let Places { total, grade, .. } = self.places;
        let problems = self.places.problems.clone();
        problems.chain(total).chain(grade.map(|it| it.0)).collect()
    }

    /// What was typed into the file of this `name`. Without a base, all points that differ count as typed.
    pub fn typed_in(&self, name: &str, file: &Sheet, base: Option<&Sheet>) -> Vec<Typed> {
        let advice = match base {
            Some(_) => format!("empty it in {name} to get that"),
            None => format!("empty it in {name}, or if hideseek wrote it, pass --since"),
        };
        let base = base.and_then(|base| View::of(base, self));
        let Some((file, new)) = View::of(file, self).zip(View::of(&self.sheet, self)) else {
            return Vec::new();
        };
        let (headings, places) = (self.headings(), &self.places);
        let mut typed = Vec::new();
        for (key, &(row, cells)) in &new.rows {
            if places.people.binary_search(&row).is_err() {
                continue;
            }
            let cell = |column| file.cell(key, headings, column);
            let follows_others = |column: usize| {
                if places.total == Some(column) {
                    let parts = places.problems.clone().map(|it| number_in(cell(it)));
                    let slack = ROUNDING * places.problems.len() as f64;
                    let both = parts.sum::<Option<f64>>().zip(number_in(cell(column)));
                    return both.is_some_and(|(sum, total)| (sum - total).abs() < slack);
                }
                let total = places.total.filter(|_| !places.problems.contains(&column));
                total.is_some_and(|total| is_same(cell(total), cell(column)))
            };
            for column in self.point_columns() {
                let text = cell(column);
                let old = base
                    .as_ref()
                    .map_or("", |it| it.cell(key, headings, column));
                let is_known = ["", old, &cells[column]].iter().any(|it| is_same(it, text));
                if !is_known && !follows_others(column) {
                    typed.push(Typed {
                        row,
                        column,
                        text: text.into(),
                        advice: advice.clone(),
                    });
                }
            }
        }
        typed
    }

    /// This gradebook with the typed points, of which the later win. Its warnings are only about those.
    pub fn with(&self, mut typed: Vec<Typed>) -> Self {
        let mut kept = Self {
            warnings: Vec::new(),
            ..self.clone()
        };
        let (places, style) = (&self.places, self.sheet.style);
        let grade = places.grade.map(|(column, _)| column);
        // The total follows from the problems, and Moodle's grade from the total.
        typed.sort_by_key(|it| (it.row, Some(it.column) == grade, it.column));
        for cell in typed {
            let row = &mut kept.sheet.rows[cell.row];
            if is_same(&row[cell.column], &cell.text) {
                continue;
            }
            let own = self.sheet.rows[cell.row][cell.column].as_str();
            // A worksheet has the grades of those who were marked in Moodle itself.
            if Some(cell.column) != grade || !own.is_empty() {
                let note = printable(&format!(
                    "{KEPT}{} was kept under {}, where this run gives {}",
                    cell.text,
                    self.headings()[cell.column],
                    if own.is_empty() { "none" } else { own },
                ));
                let who = printable(places.keys.first().map_or("", |&it| &row[it]));
                let (line, advice) = (cell.row + 1, &cell.advice);
                kept.warnings
                    .push(format!("row {line} ({who}): {note}; {advice}"));
                let separator = if row[places.note].is_empty() {
                    ""
                } else {
                    "; "
                };
                row[places.note] += &format!("{separator}{note}");
            }
            row[cell.column] = cell.text;
            let Some(total) = places.total.filter(|_| Some(cell.column) != grade) else {
                continue;
            };
            if cell.column != total {
                let parts = row[places.problems.clone()].iter().map(|it| number_in(it));
                let sum = parts.sum::<Option<f64>>().map(number);
                row[total] = style.with_decimal_mark(&sum.unwrap_or_default());
            }
            if let Some((grade, true)) = places.grade {
                row[grade] = number_in(&row[total]).map(number).unwrap_or_default();
            }
        }
        kept
    }

    /// Whether putting this gradebook in the file's place may lose anything that was typed there.
    pub fn would_lose(&self, file: &Sheet, base: Option<&Sheet>) -> bool {
        let base = base.and_then(|base| View::of(base, self));
        let Some((file, new)) = View::of(file, self).zip(View::of(&self.sheet, self)) else {
            return base.is_some();
        };
        let points = self.point_columns();
        let is_lost = |key: &Key, column: usize, text: &str| {
            if is_blank(text) || is_same(text, new.cell(key, file.headings, column)) {
                return false;
            }
            let place = new.rows.get(key).and(new.column(file.headings, column));
            let are_points = place.map(|place| points.contains(&place));
            let Some(base) = &base else {
                return are_points != Some(false);
            };
            let without_own_note = text.split(KEPT).next().unwrap_or(text);
            let old = base.cell(key, file.headings, column);
            are_points != Some(true)
                && !is_same(text, old)
                && !is_same(without_own_note.trim_end_matches("; "), old)
        };
        file.rows.iter().any(|(key, (_, row))| {
            let mut cells = row.iter().enumerate();
            cells.any(|(column, text)| is_lost(key, column, text))
        })
    }
}
