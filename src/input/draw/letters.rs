//! Chooses the letters of a string in a style, departing from it where the pattern forbids it.

use super::style::TextStyle;
use crate::input::choices::{Choices, Rng};
use crate::input::pattern::Language;

/// Returns a string of a length that `language` allows, made of `letters` where it can be. `row`
/// shifts patterns, which makes a chequered grid.
pub fn random_string(
    language: &Language,
    letters: &[u8],
    length: usize,
    style: TextStyle,
    row: usize,
    rng: &mut Rng,
) -> Vec<u8> {
    // A space makes a poor only letter: editors and readers both drop it.
    let visible = &letters[usize::from(letters[0] == b' ' && letters.len() > 1)..];
    let (first, second) = (visible[0], visible[1 % visible.len()]);
    let period = if style == TextStyle::Periodic {
        2 + rng.index(6)
    } else {
        0
    };
    let (mut text, mut state) = (Vec::with_capacity(length), 0);
    for at in 0..length {
        let mut letter = match style {
            TextStyle::FirstLetter => first,
            TextStyle::LastLetter => letters[letters.len() - 1],
            TextStyle::TwoLetters => rng.one_of(&[first, second]),
            TextStyle::Alternating => [first, second][(at + row) % 2],
            TextStyle::Periodic if at >= period => text[at - period],
            TextStyle::Palindrome if 2 * at >= length => text[length - 1 - at],
            TextStyle::Sparse if !rng.one_in(8) => second,
            _ => rng.one_of(letters),
        };
        let after = |c| {
            language
                .automaton
                .step(state, c)
                .filter(|&next| language.can_end(next, length - at - 1))
        };
        let at_end = at == 0 || at + 1 == length;
        if after(letter).is_none() || (letter == b' ' && at_end) {
            let fitting = |letters: &[u8]| -> Vec<u8> {
                let letters = letters.iter().copied();
                letters.filter(|&c| after(c).is_some()).collect()
            };
            let mut options = fitting(letters);
            if options.is_empty() {
                options = fitting(&language.letters);
            }
            if options.len() > 1 && at_end {
                options.retain(|&c| c != b' ');
            }
            letter = match style {
                TextStyle::FirstLetter => options[0],
                TextStyle::LastLetter => options[options.len() - 1],
                _ => rng.one_of(&options),
            };
        }
        state = after(letter).unwrap_or(state);
        text.push(letter);
    }
    text
}
