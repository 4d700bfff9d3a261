//! Inputs that a person typed or pasted.

use crate::input::{Format, Violation};

/// The input with its final newline. Odd spacing is tidied if the format needs that, since a format may
/// also give spaces a meaning.
pub fn typed_input(text: &str, format: Option<&Format>) -> Result<Vec<u8>, Violation> {
    let ended = if text.is_empty() || text.ends_with('\n') {
        text.to_owned()
    } else {
        format!("{text}\n")
    };
    let Some(format) = format else {
        return Ok(ended.into());
    };
    if format.validate(ended.as_bytes()).is_ok() {
        return Ok(ended.into());
    }
    let tidied = |tidy: fn(&str) -> String| -> Vec<u8> {
        text.trim()
            .lines()
            .map(|line| tidy(line) + "\n")
            .collect::<String>()
            .into()
    };
    let trimmed = tidied(|line| line.trim_end().into());
    if format.validate(&trimmed).is_ok() {
        return Ok(trimmed);
    }
    let squeezed = tidied(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    format.validate(&squeezed).map(|()| squeezed)
}
