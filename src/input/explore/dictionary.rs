//! The numbers and words that a problem seems to care about.

use crate::input::arithmetic::Value;
use crate::input::model::Model;
use crate::input::pattern::Language;

/// More entries than this would leave each too few candidates. The first ones added stay.
const MOST_NUMBERS: usize = 24;
const MOST_WORDS: usize = 256;
const MOST_WORDS_OF_A_STRING: usize = 16;
const LONGEST_WORD: usize = 32;

#[derive(Debug, Clone, Default)]
pub struct Dictionary {
    pub(super) numbers: Vec<Value>,
    pub(super) words: Vec<Vec<u8>>,
}

impl Dictionary {
    /// Numbers up to two are tried anyway, so they take no place here.
    pub fn add_number(&mut self, number: Value) {
        let is_telling = (3..1 << 64).contains(&number.unsigned_abs());
        if is_telling && self.numbers.len() < MOST_NUMBERS && !self.numbers.contains(&number) {
            self.numbers.push(number);
        }
    }

    pub fn add_word(&mut self, word: &[u8]) {
        let fits = (1..=LONGEST_WORD).contains(&word.len()) && self.words.len() < MOST_WORDS;
        if fits && !self.has_word(word) {
            self.words.push(word.to_vec());
        }
    }

    pub fn numbers(&self) -> &[Value] {
        &self.numbers
    }

    /// Returns the entries of both. The numbers take turns, so that neither crowds the other out.
    pub fn merged(self, other: Self) -> Self {
        let mut both = Self::default();
        for index in 0..MOST_NUMBERS {
            let two = [&self, &other]
                .into_iter()
                .filter_map(|it| it.numbers.get(index));
            two.for_each(|&number| both.add_number(number));
        }
        (self.words.iter().chain(&other.words)).for_each(|word| both.add_word(word));
        both
    }

    /// Adds the first few numbers and words of a sample.
    pub fn add_sample(&mut self, text: &[u8]) {
        for token in tokens(text).take(6) {
            match integer(token) {
                Some(number) => self.add_number(number),
                None => self.add_word(token),
            }
        }
    }

    /// Adds the words that the patterns spell out, such as `at` in `[a-z]+at[a-z]+`.
    pub(super) fn add_patterns(&mut self, model: &Model) {
        let quoted = model
            .sources
            .iter()
            .flat_map(|source| source.split(['"', '\'']).skip(1).step_by(2));
        let outside_classes = quoted.flat_map(|text| text.split(['[', ']', '{', '}']).step_by(2));
        for word in outside_classes.flat_map(|text| text.split(|c: char| !c.is_alphabetic())) {
            if word.len() > 1 {
                self.add_word(word.as_bytes());
            }
        }
    }

    pub(super) fn has_word(&self, word: &[u8]) -> bool {
        self.words.iter().any(|known| known == word)
    }

    /// Returns the words that can be spelt with the letters of `language`. Single letters are left
    /// out where there are longer words.
    pub(super) fn words_in(&self, language: &Language) -> Vec<Vec<u8>> {
        let can_be_spelt = |word: &&Vec<u8>| word.iter().all(|c| language.letters.contains(c));
        let (long, single): (Vec<_>, Vec<_>) = self
            .words
            .iter()
            .filter(can_be_spelt)
            .cloned()
            .partition(|word| word.len() > 1);
        let is_new = |letter: &Vec<u8>| !long.iter().any(|word| word.contains(&letter[0]));
        let single: Vec<_> = single.into_iter().filter(is_new).collect();
        let words = long.into_iter().chain(single);
        words.take(MOST_WORDS_OF_A_STRING).collect()
    }
}

pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

pub(super) fn integer(token: &[u8]) -> Option<Value> {
    std::str::from_utf8(token).ok()?.parse().ok()
}
