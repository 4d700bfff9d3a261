//! Changes letters at random places of finished strings until every quota is met.

use std::collections::BTreeSet;

use super::notes::{Place, Quota};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Column;
use crate::input::error::FormatPart;
use crate::input::pattern::{Alphabet, Editor, Language};

/// Each round says whether a change may upset another quota, which a later round then mends.
const ROUNDS: [bool; 6] = [false, false, true, false, true, false];

/// `Recount` changes the strings of one variable. It keeps to their language, and leaves the
/// pinned places alone.
pub struct Recount<'a> {
    pub column: &'a mut Column,
    pub language: &'a Language,
    pub pinned: &'a BTreeSet<Place>,
    pub rng: &'a mut Rng,
    /// This counts the letters looked at.
    pub work: usize,
}

/// A tally holds the present count of each quota, and what is needed to keep it up to date.
struct Tally<'a> {
    quotas: &'a [&'a Quota],
    counts: Vec<Value>,
    letters: Alphabet,
    first_row: usize,
    /// For each row from `first_row` on, this lists the quotas that count it.
    covering: Vec<Vec<usize>>,
    editors: Vec<Option<Editor<'a>>>,
}

impl Tally<'_> {
    /// Returns how many letters a quota lacks. A surplus is negative.
    fn lack(&self, quota: usize) -> Value {
        self.quotas[quota].goal.nearest(self.counts[quota]) - self.counts[quota]
    }

    fn first_unmet(&self) -> Option<FormatPart> {
        let unmet = (0..self.quotas.len()).find(|&quota| self.lack(quota) != 0);
        unmet.map(|quota| self.quotas[quota].origin)
    }

    /// Returns the letters that can replace `old` in `row` without moving any quota from its goal.
    fn harmless(&self, row: usize, old: u8) -> Alphabet {
        let covering = self.covering[row - self.first_row].iter();
        covering.fold(self.letters, |letters, &index| {
            let (quota, count) = (self.quotas[index], self.counts[index]);
            match quota.alphabet.contains(old) {
                true if count <= quota.goal.lo => letters.and(quota.alphabet),
                false if count >= quota.goal.hi => letters.without(quota.alphabet),
                _ => letters,
            }
        })
    }

    fn record(&mut self, row: usize, old: u8, new: u8) {
        for &index in &self.covering[row - self.first_row] {
            let counted = |letter| Value::from(self.quotas[index].alphabet.contains(letter));
            self.counts[index] += counted(new) - counted(old);
        }
    }
}

/// Counts the letters of `alphabet` in some rows.
pub fn count_letters(column: &Column, rows: &[usize], alphabet: Alphabet) -> Value {
    let texts = rows.iter().filter_map(|&row| column.text(row));
    texts.map(|text| alphabet.count_in(text) as Value).sum()
}

impl<'a> Recount<'a> {
    /// Meets all the quotas, or fails with the constraint behind one that it cannot meet.
    pub fn meet(&mut self, quotas: &'a [&'a Quota]) -> Result<(), FormatPart> {
        let count = |quota: &&Quota| count_letters(self.column, &quota.rows, quota.alphabet);
        let mut tally = Tally {
            quotas,
            counts: quotas.iter().map(count).collect(),
            letters: Alphabet::of(&self.language.letters),
            first_row: quotas.iter().map(|q| q.first_row()).min().unwrap_or(0),
            covering: Vec::new(),
            editors: Vec::new(),
        };
        if tally.first_unmet().is_none() {
            return Ok(());
        }
        let last_row = quotas.iter().map(|q| q.last_row()).max().unwrap_or(0);
        let rows = last_row + 1 - tally.first_row;
        tally.covering.resize(rows, Vec::new());
        tally.editors.resize_with(rows, || None);
        for (index, quota) in quotas.iter().enumerate() {
            for row in &quota.rows {
                tally.covering[row - tally.first_row].push(index);
            }
        }
        for may_upset in ROUNDS {
            for quota in 0..quotas.len() {
                if tally.lack(quota) != 0 {
                    self.mend(&mut tally, quota, may_upset);
                }
            }
        }
        tally.first_unmet().map_or(Ok(()), Err)
    }

    /// Moves one quota as near to its goal as it can.
    fn mend(&mut self, tally: &mut Tally<'a>, index: usize, may_upset: bool) {
        let (quota, adding) = (tally.quotas[index], tally.lack(index) > 0);
        let wanted = if adding {
            tally.letters.and(quota.alphabet)
        } else {
            tally.letters.without(quota.alphabet)
        };
        let mut places: Vec<(u32, u32)> = Vec::new();
        for &row in &quota.rows {
            let text = self.column.text(row).unwrap_or_default();
            self.work += text.len();
            let unwanted = (0..text.len()).filter(|&at| !wanted.contains(text[at]));
            places.extend(unwanted.map(|at| (row as u32, at as u32)));
        }
        let mut refused = Vec::new();
        while tally.lack(index) != 0 && !places.is_empty() {
            let place = places.swap_remove(self.rng.index(places.len()));
            if !self.change(tally, place, wanted, may_upset) {
                refused.push(place);
            }
        }
        if tally.lack(index) == 0 || self.language.allows_any_order() {
            return;
        }
        // Under a pattern such as `a*b*`, each change makes room for the one next to it.
        refused.sort_unstable();
        for &place in refused.iter().chain(refused.iter().rev()) {
            if tally.lack(index) != 0 {
                self.change(tally, place, wanted, may_upset);
            }
        }
    }

    /// Puts one of the `wanted` letters at a place, and returns whether it could.
    fn change(
        &mut self,
        tally: &mut Tally<'a>,
        (row, at): (u32, u32),
        wanted: Alphabet,
        may_upset: bool,
    ) -> bool {
        let (row, at) = (row as usize, at as usize);
        let text = self.column.text_mut(row);
        let old = text[at];
        self.work += 1;
        if wanted.contains(old) || self.pinned.contains(&(row, at)) {
            return false;
        }
        let mut options = wanted.and(tally.harmless(row, old));
        if options.is_empty() && may_upset {
            options = wanted;
        }
        // Editors and readers drop a space at the end of a line.
        if options.len() > 1 && (at == 0 || at + 1 == text.len()) {
            options = options.without(Alphabet::of(b" "));
        }
        let editor = tally.editors[row - tally.first_row]
            .get_or_insert_with(|| Editor::new(self.language, text));
        let mut letters = options.rotated(self.rng.index(options.len()));
        let new = letters.find(|&letter| editor.replace(text, at, letter));
        new.inspect(|&new| tally.record(row, old, new)).is_some()
    }
}
