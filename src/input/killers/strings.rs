//! Killers for strings: words that defeat hashing, and repetitions that defeat naive matching.

use super::killer::{Killer, Recipe};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::ids::VarId;
use crate::input::interval::INFINITY;
use crate::input::model::Model;
use crate::input::roles::Roles;

/// At this length the Thue-Morse word and its complement have the same polynomial hash modulo 2^64,
/// for every odd base.
const COLLIDING_LENGTH: Value = 1024;

#[derive(Debug, Clone, Copy)]
pub enum Word {
    /// Every other string is the complement.
    ThueMorse,
    Fibonacci,
    /// The word is `abacabad...` over this many `letters`, so each border has a border of half its
    /// length.
    NestedBorders {
        letters: usize,
    },
    /// All letters are the same, but for one at this `percent` of the last string's length.
    NearMatch {
        percent: usize,
    },
}

impl Word {
    /// Returns the letters as numbers from 0, for the string with this `index` in the input.
    fn spell(self, length: usize, index: usize, is_last: bool) -> Vec<usize> {
        let positions = 0..length;
        match self {
            Self::ThueMorse => positions
                .map(|at| (at.count_ones() as usize + index) % 2)
                .collect(),
            Self::Fibonacci => {
                let (mut word, mut previous) = (vec![0, 1], 1);
                while word.len() < length {
                    let current = word.len();
                    word.extend_from_within(..previous);
                    previous = current;
                }
                word.truncate(length);
                word
            }
            Self::NestedBorders { letters } => positions
                .map(|at| (at + 1).trailing_zeros() as usize % letters.max(1))
                .collect(),
            Self::NearMatch { percent } => positions
                .map(|at| usize::from(is_last && at == (length - 1) * percent / 100))
                .collect(),
        }
    }
}

/// `Strings` spells one word in all of `vars`, which lists the text before its patterns.
#[derive(Debug, Clone)]
pub struct Strings {
    pub vars: Vec<VarId>,
    pub word: Word,
}

impl Recipe for Strings {
    fn with_other_parameter(&self, rng: &mut Rng) -> Option<(Self, String)> {
        let (percent, letters) = (rng.index(101), 2 + rng.index(25));
        let (word, words) = match self.word {
            Word::NearMatch { .. } => (
                Word::NearMatch { percent },
                format!("the odd letter at {percent}%"),
            ),
            Word::NestedBorders { .. } => (
                Word::NestedBorders { letters },
                format!("{letters} letters"),
            ),
            Word::ThueMorse | Word::Fibonacci => return None,
        };
        let vars = self.vars.clone();
        Some((Self { vars, word }, words))
    }

    fn apply(&self, model: &Model, data: &mut Data, _: &mut Rng) {
        for (index, &var) in self.vars.iter().enumerate() {
            let (letters, column) = (letters(model, var), &mut data.columns[var]);
            for row in 0..column.len() {
                let text = column.text_mut(row);
                let is_last = index + 1 == self.vars.len();
                let word = self.word.spell(text.len(), index + row, is_last);
                for (place, letter) in text.iter_mut().zip(word) {
                    *place = letters[letter % letters.len()];
                }
            }
        }
    }
}

/// Lists the visible letters of a string. Small letters come first, since two strings with different
/// alphabets most often share those.
fn letters(model: &Model, var: VarId) -> Vec<u8> {
    let all = model.vars[var].language().into_iter();
    let mut letters: Vec<_> = all.flat_map(|language| language.letters.clone()).collect();
    letters.retain(|&letter| letter != b' ');
    letters.sort_by_key(|letter| {
        (
            !letter.is_ascii_lowercase(),
            !letter.is_ascii_alphanumeric(),
        )
    });
    letters
}

pub fn killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let longest = |var: VarId| model.vars[var].range.hi;
    let vars = roles.strings.clone();
    if vars.is_empty() {
        return Vec::new();
    }
    // A pattern of half the text's length makes a naive search do the most work.
    let large = |name, word, vars: &[VarId]| {
        let mut goals = vec![(vars[0], INFINITY)];
        goals.extend(vars[1..].iter().map(|&var| (var, longest(vars[0]) / 2)));
        let vars = vars.to_vec();
        Killer::large(name, Strings { vars, word }, &goals)
    };
    let near_match = |percent| Word::NearMatch { percent };
    let mut killers = vec![
        large("near-match", near_match(100), &vars),
        large("thue-morse", Word::ThueMorse, &vars),
        large("near-match-middle", near_match(50), &vars),
        large("fibonacci-word", Word::Fibonacci, &vars),
        large("nested-borders", Word::NestedBorders { letters: 26 }, &vars),
    ];
    if let [first, second] = vars[..]
        && longest(first) == longest(second)
    {
        let pattern_first = [second, first];
        killers.push(large("near-match-swapped", near_match(50), &pattern_first));
    }
    let has_several = vars.len() > 1 || model.depth(model.vars[vars[0]].scope) > 0;
    if has_several && longest(vars[0]) >= COLLIDING_LENGTH {
        let goals: Vec<_> = vars.iter().map(|&var| (var, COLLIDING_LENGTH)).collect();
        let word = Word::ThueMorse;
        let pair = Killer::small("thue-morse-pair", Strings { vars, word }, &goals);
        killers.insert(2, pair);
    }
    killers
}
