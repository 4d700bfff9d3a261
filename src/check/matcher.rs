//! The comparisons for exercises, in which an output need not look like the answer.

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::json::{self, Tolerance};
use crate::error::{Error, Result};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Matcher {
    /// The answer's lines occur in the output, in order and as whole words.
    Contains,
    /// The answer is a pattern that the output must hold.
    Regex,
    Json(Tolerance),
}

impl Matcher {
    pub fn name(self) -> &'static str {
        match self {
            Self::Contains => "contains",
            Self::Regex => "regex",
            Self::Json(_) => "json",
        }
    }

    /// Why the output is wrong, if it is. An answer that cannot be used is an error.
    pub fn complaint(self, answer: &[u8], output: &[u8]) -> Result<Option<String>> {
        let shown = |text: &[u8]| text::visible(text.trim_ascii(), 80);
        match self {
            Self::Contains => Ok(missing_line(answer, output)
                .map(|line| format!("the output lacks `{}` in its place", shown(line.as_bytes())))),
            Self::Regex => Ok((!pattern(answer)?.is_match(output))
                .then(|| format!("nothing in the output matches `{}`", shown(answer)))),
            Self::Json(tolerance) => {
                let wanted = json::values(answer).map_err(|cause| {
                    Error::judge(format!(
                        "the answer is not JSON ({cause}); correct it, or choose another checker"
                    ))
                })?;
                Ok(match json::values(output) {
                    Ok(got) if json::are_equal(&wanted, &got, tolerance) => None,
                    Ok(_) => Some(format!("expected {}, got {}", shown(answer), shown(output))),
                    Err(cause) => Some(format!("the output is not JSON ({cause})")),
                })
            }
        }
    }
}

fn pattern(answer: &[u8]) -> Result<Regex> {
    let written = String::from_utf8_lossy(answer);
    let lines: Vec<&str> = written.trim_end_matches(['\r', '\n']).lines().collect();
    let syntax = syntax::Config::new().multi_line(true).crlf(true);
    let built = Regex::builder()
        .syntax(syntax)
        .build(&lines.join("(?:\\r?\\n)"));
    built.map_err(|error| {
        let cause = error
            .syntax_error()
            .map_or(error.to_string(), ToString::to_string);
        let cause = cause
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        Error::judge(format!(
            "the answer is not a valid pattern ({cause}); correct it"
        ))
    })
}

/// The first line of the answer that the output lacks after the earlier ones.
pub fn missing_line(answer: &[u8], output: &[u8]) -> Option<String> {
    let squeezed = |text: &[u8]| -> Vec<String> {
        let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
        String::from_utf8_lossy(text).lines().map(words).collect()
    };
    let (output, mut from) = (squeezed(output).join("\n"), 0);
    let mut wanted = squeezed(answer).into_iter().filter(|line| !line.is_empty());
    wanted.find(|line| {
        while let Some(found) = output[from..].find(line.as_str()) {
            let (start, end) = (from + found, from + found + line.len());
            if !splits_a_word(&output, start) && !splits_a_word(&output, end) {
                from = end;
                return false;
            }
            from = start + line.chars().next().map_or(1, char::len_utf8);
        }
        true
    })
}

/// A number's sign and fraction belong to it. Scripts such as Hangul join a number without a space.
fn splits_a_word(text: &str, at: usize) -> bool {
    let (mut before, mut after) = (text[..at].chars().rev(), text[at..].chars());
    let around = [before.next(), before.next(), after.next(), after.next()];
    let [last, earlier, first, later] = around.map(|it| it.unwrap_or(' '));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    (is_plain(last) && is_plain(first))
        || (last.is_alphabetic() && first.is_alphabetic())
        || (last.is_ascii_digit() && first == '.' && later.is_ascii_digit())
        || (last == '.'
            && first.is_ascii_digit()
            && (earlier.is_ascii_digit() || earlier.is_whitespace()))
        || (last == '-' && first.is_ascii_digit() && !earlier.is_ascii_digit() && earlier != '-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_found_in_order_and_as_whole_words() {
        for (answer, output, expected) in [
            ("3\n", "Numbers: The sum is 3.", true),
            ("3\n", "합은 3입니다", true),
            ("a  b\n\nc\n", "> a b, c\r\n", true),
            ("3\n", "130 -3 3.5 0.3 x3", false),
            ("1\n2\n", "2 1", false),
            ("1\n1\n", "1", false),
            ("valid\n", "invalid", false),
        ] {
            let is_found = missing_line(answer.as_bytes(), output.as_bytes()).is_none();
            assert_eq!(is_found, expected, "{answer:?} {output:?}");
        }
    }
}
