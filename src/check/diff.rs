//! Explains a mismatch in one line and a short diff, whatever the size of the texts.

use std::io::{self, BufRead};

use similar::{Algorithm, ChangeTag};

use super::compare::{Comparison, Mismatch, is_space};
use crate::blob::Blob;
use crate::text::visible;

const CONTEXT_BYTES: u64 = 30;
const WIDTH: usize = 76;
const LINES: usize = 4;

/// One side of a mismatch.
struct Place {
    line: u64,
    /// The text from a little before the mismatch on the same line.
    window: Vec<u8>,
    /// The mismatch's index in `window`.
    at: usize,
    cut: bool,
}

impl Place {
    fn find(blob: &Blob, offset: u64) -> io::Result<Self> {
        let mut line = 1;
        let mut before = io::BufReader::new(io::Read::take(blob.reader_at(0)?, offset));
        while let chunk @ [_, ..] = before.fill_buf()? {
            let length = chunk.len();
            line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            before.consume(length);
        }
        let from = offset.saturating_sub(CONTEXT_BYTES);
        let mut window = blob.slice(from, 2048)?;
        let at = ((offset - from) as usize).min(window.len());
        let line_start = memchr::memrchr(b'\n', &window[..at]).map(|newline| newline + 1);
        let cut = line_start.is_none() && from > 0;
        let continuation = window[..at]
            .iter()
            .take_while(|&&byte| cut && byte & 0xc0 == 0x80)
            .count();
        let start = line_start.unwrap_or(continuation);
        window.drain(..start);
        Ok(Self {
            line,
            window,
            at: at - start,
            cut,
        })
    }

    /// The token at the mismatch, or what stands there instead. `inside` looks back for the token's start.
    fn subject(&self, inside: bool) -> String {
        let (before, after) = self.window.split_at(self.at);
        let back = if inside {
            before
                .iter()
                .rev()
                .take_while(|&&byte| !is_space(byte))
                .count()
        } else {
            0
        };
        let forward = after.iter().take_while(|&&byte| !is_space(byte)).count();
        match (
            &self.window[self.at - back..self.at + forward],
            after.trim_ascii_start(),
        ) {
            ([], []) => "the end of the output".into(),
            ([], _) if after.starts_with(b"\n") || after.starts_with(b"\r\n") => {
                "the end of the line".into()
            }
            ([], _) => "a space".into(),
            (token, _) => visible(token, 40),
        }
    }

    fn lines(&self, exact: bool) -> Vec<String> {
        let lines = self
            .window
            .split_inclusive(|&byte| byte == b'\n')
            .take(LINES)
            .enumerate();
        let show = |(index, line): (usize, &[u8])| {
            let line = if exact { line } else { line.trim_ascii_end() };
            let shown = visible(line, WIDTH);
            format!(
                "{}{}",
                if index == 0 && self.cut { "…" } else { "" },
                if exact {
                    shown.replace(' ', "·")
                } else {
                    shown
                }
            )
        };
        lines.map(show).collect()
    }
}

/// The message and the diff.
pub fn explain(
    comparison: Comparison,
    answer: &Blob,
    output: &Blob,
    mismatch: Mismatch,
) -> io::Result<(String, String)> {
    let (expected, got) = (
        Place::find(answer, mismatch.answer)?,
        Place::find(output, mismatch.output)?,
    );
    let spacing = Comparison::TOKENS.mismatch(answer, output)?.is_none();
    let in_token = |place: &Place| {
        place
            .window
            .get(place.at)
            .is_some_and(|&byte| !is_space(byte))
    };
    let inside =
        !matches!(comparison, Comparison::Tokens(_)) && (in_token(&expected) || in_token(&got));
    let message = match (spacing, output.size()) {
        (true, _) => format!("line {}: only whitespace differs", got.line),
        (_, 0) => format!("printed nothing, expected {}", expected.subject(false)),
        _ => format!(
            "line {}: expected {}, got {}",
            got.line,
            expected.subject(inside),
            got.subject(inside)
        ),
    };
    Ok((message, diff(&expected.lines(spacing), &got.lines(spacing))))
}

/// The beginnings of both texts, for a checker that names no place.
pub fn heads(answer: &Blob, output: &Blob) -> io::Result<String> {
    Ok(diff(
        &Place::find(answer, 0)?.lines(false),
        &Place::find(output, 0)?.lines(false),
    ))
}

fn diff(expected: &[String], got: &[String]) -> String {
    let operations = similar::capture_diff_slices(Algorithm::Myers, expected, got);
    let changes = operations
        .iter()
        .flat_map(|operation| operation.iter_changes(expected, got));
    let sign = |tag| match tag {
        ChangeTag::Equal => ' ',
        ChangeTag::Delete => '-',
        ChangeTag::Insert => '+',
    };
    changes
        .map(|change| format!("{} {}", sign(change.tag()), change.value()))
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explained(answer: &str, output: &[u8]) -> (String, String) {
        let (answer, output) = (answer.as_bytes().into(), output.into());
        let mismatch = Comparison::Lines
            .mismatch(&answer, &output)
            .unwrap()
            .unwrap();
        explain(Comparison::Lines, &answer, &output, mismatch).unwrap()
    }

    #[test]
    fn the_message_names_line_and_tokens() {
        assert_eq!(
            explained("4\n", b"-1\n"),
            ("line 1: expected 4, got -1".into(), "- 4\n+ -1".into())
        );
        assert_eq!(
            explained("1\n2 345\n", b"1\n2 34\n").0,
            "line 2: expected 345, got 34"
        );
        assert_eq!(
            explained("1\n2\n", b"1\n").0,
            "line 2: expected 2, got the end of the output"
        );
        assert_eq!(
            explained("1\n", b"1\n\n9\n").0,
            "line 3: expected the end of the output, got 9"
        );
        assert_eq!(explained("1\n", b"").0, "printed nothing, expected 1");
    }

    #[test]
    fn whitespace_is_called_out_and_made_visible() {
        let (message, diff) = explained("1 2\n", b"1\n2\n");
        assert_eq!(message, "line 1: only whitespace differs");
        assert_eq!(diff, "- 1·2\\n\n+ 1\\n\n+ 2\\n");
    }

    #[test]
    fn long_hangul_is_cut_between_characters() {
        let long = format!("a{}", "숨".repeat(5000));
        let (message, diff) = explained(
            &format!("{long}바{long}"),
            format!("{long}박{long}").as_bytes(),
        );
        assert!(
            diff.len() < 600 && diff.contains("숨박a") && !diff.contains("\\x"),
            "{diff}"
        );
        assert!(!message.contains("\\x"), "{message}");
    }
}
