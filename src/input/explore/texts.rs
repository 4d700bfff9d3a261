//! Moves that change one string of a small input. They may leave it invalid.

use crate::input::choices::{Choices, Rng};

pub struct TextEditor<'a> {
    pub letters: &'a [u8],
    /// These are the words of the dictionary that can be spelt with `letters`.
    pub words: &'a [Vec<u8>],
    pub text: Vec<u8>,
    pub rng: &'a mut Rng,
}

impl TextEditor<'_> {
    /// Favours the letters that the string has already, so that a wide alphabet still repeats.
    fn any_letter(&mut self) -> u8 {
        if self.text.is_empty() || self.rng.one_in(2) {
            self.rng.one_of(self.letters)
        } else {
            self.rng.one_of(&self.text)
        }
    }

    /// Returns a word of the dictionary, or a near miss of one.
    fn any_word(&mut self) -> Option<Vec<u8>> {
        let mut word = self.words.get(self.rng.index(self.words.len()))?.clone();
        let at = self.rng.index(word.len());
        match self.rng.below(12) {
            _ if word.len() == 1 => {}
            0 | 1 => word[at] = self.rng.one_of(self.letters),
            2 => word.truncate(at.max(1)),
            3 => _ = word.remove(at),
            4 => word.insert(at, word[at]),
            _ => {}
        }
        Some(word)
    }

    /// Returns a place between letters, which is often at or next to an end.
    fn any_place(&mut self) -> usize {
        let len = self.text.len();
        let anywhere = self.rng.index(len + 1);
        let places = [0, 1, len.saturating_sub(1), len, anywhere, anywhere];
        self.rng.one_of(&places).min(len)
    }

    /// Returns the offset of the letter that it changed.
    pub fn change_letter(&mut self) -> Option<usize> {
        let (at, letter) = (self.rng.index(self.text.len()), self.any_letter());
        *self.text.get_mut(at)? = letter;
        Some(at)
    }

    pub fn add_or_drop_letter(&mut self) {
        let (at, letter) = (self.any_place(), self.any_letter());
        if self.text.is_empty() || self.rng.one_in(2) {
            self.text.insert(at, letter);
        } else {
            self.text.remove(at.min(self.text.len() - 1));
        }
    }

    pub fn insert_word(&mut self) -> Option<()> {
        let (word, at) = (self.any_word()?, self.any_place());
        self.text.splice(at..at, word);
        Some(())
    }

    /// Writes a new string of a few words and single letters.
    pub fn compose(&mut self) -> Option<()> {
        self.text.clear();
        for _ in 0..=self.rng.below(7) {
            if self.rng.below(3) == 0 {
                self.text.push(self.rng.one_of(self.letters));
            } else {
                let word = self.any_word()?;
                self.text.extend(word);
            }
        }
        Some(())
    }

    /// Writes a run of one letter whose length is `length`, over what was there.
    pub fn write_run(&mut self, length: usize) {
        let (at, letter) = (self.any_place(), self.any_letter());
        let start = at.min(self.text.len().saturating_sub(length));
        let end = self.text.len().min(start + length);
        self.text
            .splice(start..end, std::iter::repeat_n(letter, length));
    }
}
