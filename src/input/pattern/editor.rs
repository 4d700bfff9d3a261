//! Changes single letters of a string while keeping it in its language.

use super::automaton::State;
use super::language::Language;

/// A change is refused if it still affects the automaton this many letters later.
const FARTHEST_EFFECT: usize = 64;

/// An editor belongs to one string, and checks each change by looking only at the letters near it.
pub struct Editor<'a> {
    language: &'a Language,
    /// This holds the state before each letter. It is empty if letters may stand in any order.
    states: Vec<State>,
}

impl<'a> Editor<'a> {
    /// `text` must be a string of `language`.
    pub fn new(language: &'a Language, text: &[u8]) -> Self {
        let mut states = Vec::new();
        if !language.allows_any_order() {
            let mut state = 0;
            states.extend(text.iter().map(|&c| {
                let next = language.automaton.step(state, c).unwrap_or(state);
                std::mem::replace(&mut state, next)
            }));
        }
        Self { language, states }
    }

    /// Puts one of the language's letters at offset `at`, unless the result would not be in the
    /// language. Returns whether it did.
    pub fn replace(&mut self, text: &mut [u8], at: usize, letter: u8) -> bool {
        if !self.states.is_empty() {
            let automaton = &self.language.automaton;
            let (mut changed, mut count) = ([0; FARTHEST_EFFECT], 0);
            let mut next = automaton.step(self.states[at], letter);
            loop {
                let (Some(state), position) = (next, at + 1 + count) else {
                    return false;
                };
                match self.states.get(position) {
                    None if self.language.can_end(state, 0) => break,
                    Some(&known) if known == state => break,
                    Some(_) if count < FARTHEST_EFFECT => changed[count] = state,
                    _ => return false,
                }
                count += 1;
                next = automaton.step(state, text[position]);
            }
            self.states[at + 1..][..count].copy_from_slice(&changed[..count]);
        }
        text[at] = letter;
        true
    }
}
