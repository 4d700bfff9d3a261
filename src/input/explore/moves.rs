//! The ways to make a new candidate from an old one, and which of them to try next.

use super::dictionary::Dictionary;
use super::edit::{cells, finish, set_text};
use super::lines::Lines;
use super::numbers::NumberEditor;
use super::texts::TextEditor;
use crate::input::check::accept;
use crate::input::choices::{Choices, Rng};
use crate::input::data::{Cell, Data};
use crate::input::model::Model;

/// A dictionary number up to this may be the length of a run of one letter.
const LONGEST_RUN: i128 = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Move {
    Nudge,
    Jump,
    Landmark,
    Constant,
    Copy,
    Combine,
    Reorder,
    FewValues,
    ConstantGaps,
    Enlarge,
    Resize,
    Balance,
    Transfer,
    ChangeLetter,
    AddOrDropLetter,
    InsertWord,
    Compose,
    LetterRun,
}

/// Each move with how often it is tried before anything is known of the problem.
pub const MOVES: [(Move, u64); 18] = [
    (Move::Nudge, 6),
    (Move::Jump, 4),
    (Move::Landmark, 3),
    (Move::Constant, 3),
    (Move::Copy, 4),
    (Move::Combine, 4),
    (Move::Reorder, 2),
    (Move::FewValues, 2),
    (Move::ConstantGaps, 4),
    (Move::Enlarge, 1),
    (Move::Resize, 4),
    (Move::Balance, 8),
    (Move::Transfer, 3),
    (Move::ChangeLetter, 6),
    (Move::AddOrDropLetter, 3),
    (Move::InsertWord, 6),
    (Move::Compose, 12),
    (Move::LetterRun, 2),
];

impl Move {
    /// Tells whether the result is close enough to its source to be a near miss of it.
    pub fn is_small(self) -> bool {
        matches!(
            self,
            Self::Nudge
                | Self::Reorder
                | Self::Resize
                | Self::Transfer
                | Self::ChangeLetter
                | Self::AddOrDropLetter
        )
    }
}

/// A valid input that a move has made.
pub struct Moved {
    pub input: Vec<u8>,
    pub data: Data,
    pub place: Option<Place>,
}

/// The one thing that a move has changed.
#[derive(Debug, Clone, Copy, Hash)]
pub enum Place {
    Number(Cell),
    Letter(Cell, usize),
    /// This is the fingerprint of a step that every line has taken.
    Shift(u64),
}

/// A format, with the words of the dictionary that each of its strings can hold.
pub struct Vocabulary {
    pub model: Model,
    pub dictionary: Dictionary,
    pub words: Vec<Vec<Vec<u8>>>,
}

impl Vocabulary {
    pub fn new(model: Model, mut dictionary: Dictionary) -> Self {
        dictionary.add_patterns(&model);
        let words = model.vars.iter().map(|var| match var.language() {
            Some(language) => dictionary.words_in(language),
            None => Vec::new(),
        });
        Self {
            words: words.collect(),
            model,
            dictionary,
        }
    }

    /// Returns `None` if the move does not apply to this input, or leaves it invalid.
    pub fn apply(&self, chosen: Move, input: &[u8], data: &Data, rng: &mut Rng) -> Option<Moved> {
        if matches!(chosen, Move::Balance | Move::Transfer) {
            return self.change_lines(chosen, input, rng);
        }
        let mut data = data.clone();
        let mut numbers = NumberEditor {
            model: &self.model,
            constants: &self.dictionary.numbers,
            data: &mut data,
            rng,
        };
        let at = |cell| Some(Place::Number(cell));
        let place = match chosen {
            Move::Nudge => numbers.nudge().map(at),
            Move::Jump => numbers.jump().map(at),
            Move::Landmark => numbers.move_to_landmark().map(at),
            Move::Constant => numbers.use_constant().map(at),
            Move::Copy => numbers.copy_another().map(at),
            Move::Combine => numbers.combine_others().map(at),
            Move::Reorder => numbers.reorder().map(|()| None),
            Move::FewValues => numbers.use_few_values().map(|()| None),
            Move::ConstantGaps => numbers.use_constant_gaps().map(|()| None),
            Move::Enlarge => numbers.enlarge_values().map(|()| None),
            Move::Resize => numbers.resize().map(|()| None),
            _ => self.change_text(chosen, &mut data, rng),
        }?;
        let (input, data) = finish(&self.model, &data)?;
        Some(Moved { input, data, place })
    }

    fn change_lines(&self, chosen: Move, input: &[u8], rng: &mut Rng) -> Option<Moved> {
        let mut lines = Lines::of(input)?;
        let mut place = None;
        match chosen {
            Move::Balance if lines.have_equal_sums() => {
                place = Some(Place::Shift(lines.shift(rng)))
            }
            Move::Balance => lines.balance(rng)?,
            _ => lines.transfer(rng),
        }
        let input = lines.bytes();
        Some(Moved {
            data: accept(&self.model, &input).ok()?,
            input,
            place,
        })
    }

    fn change_text(&self, chosen: Move, data: &mut Data, rng: &mut Rng) -> Option<Option<Place>> {
        let vars = (0..self.model.vars.len()).filter(|&var| self.model.vars[var].is_text());
        let strings: Vec<Cell> = vars.flat_map(|var| cells(data, var)).collect();
        let cell @ (var, row) = *strings.get(rng.index(strings.len()))?;
        let mut editor = TextEditor {
            letters: &self.model.vars[var].language()?.letters,
            words: &self.words[var],
            text: data.columns[var].text(row)?.to_vec(),
            rng,
        };
        let mut place = None;
        match chosen {
            Move::ChangeLetter => place = Some(Place::Letter(cell, editor.change_letter()?)),
            Move::AddOrDropLetter => editor.add_or_drop_letter(),
            Move::InsertWord => editor.insert_word()?,
            Move::Compose => editor.compose()?,
            _ => {
                let numbers = &self.dictionary.numbers;
                let length = numbers.get(editor.rng.index(numbers.len()))?;
                let length = length + editor.rng.one_of(&[-1, 0, 1]);
                editor.write_run((1..=LONGEST_RUN).contains(&length).then_some(length)? as usize);
            }
        }
        set_text(&self.model, data, cell, &editor.text);
        Some(place)
    }
}

/// Counts how often each move has found something, and tries the fruitful ones more often.
#[derive(Default)]
pub struct MoveRecord([(u64, u64); MOVES.len()]);

impl MoveRecord {
    pub fn choose(&self, rng: &mut Rng) -> Move {
        let weight = |index: usize| {
            let (tried, found) = self.0[index];
            MOVES[index].1 * (16 + 64 * (found + 1) / (tried + 2))
        };
        let mut left = rng.below((0..MOVES.len()).map(weight).sum());
        let chosen = (0..MOVES.len()).find(|&index| match left.checked_sub(weight(index)) {
            Some(rest) => {
                left = rest;
                false
            }
            None => true,
        });
        MOVES[chosen.unwrap_or(0)].0
    }

    pub fn note(&mut self, tried: Move, found_something: bool) {
        let counts = &mut self.0[tried as usize];
        counts.0 += 1;
        counts.1 += u64::from(found_something);
    }
}
