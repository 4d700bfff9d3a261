//! Checks strings against `chars` and `matches`.

use super::failure::Failure;
use crate::input::data::Data;
use crate::input::error::excerpt;
use crate::input::model::StringPattern;

/// Finds the first string that its pattern does not match.
pub fn check_pattern(data: &Data, string_pattern: &StringPattern) -> Option<Failure> {
    let column = &data.columns[string_pattern.var];
    (0..column.len()).find_map(|row| {
        let text = column.text(row)?;
        let offset = string_pattern.automaton.mismatch(text)?;
        let reason = match text.get(offset..=offset) {
            Some(letter) => format!("character {} is {}", offset + 1, excerpt(letter)),
            None => "it ends too soon".to_owned(),
        };
        Failure::of(
            string_pattern.constraint,
            vec![(string_pattern.var, row)],
            reason,
        )
    })
}
