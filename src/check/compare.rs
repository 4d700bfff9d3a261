//! The built-in comparisons. They stream, so memory does not grow with the output.

use std::io;

use super::cursor::{Cursor, common_length};
use crate::blob::Blob;

/// Tokens are compared in pieces of this size. A longer one is never taken for a number.
const PIECE: usize = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Comparison {
    Lines,
    Exact,
    /// Only the ends of lines may differ: in a CR, and in whether the last has one.
    ExactLines,
    Tokens(TokenRules),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TokenRules {
    pub ignore_case: bool,
    pub exact_spacing: bool,
    pub line_breaks: LineBreaks,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

/// Whether equal tokens must also stand on the same lines.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum LineBreaks {
    #[default]
    Ignored,
    /// Only blank lines at the end are ignored, as in CMS.
    Same,
    /// All blank lines are ignored, as in DMOJ.
    SameButForBlankLines,
}

/// Where the two texts part.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mismatch {
    pub answer: u64,
    pub output: u64,
}

/// Unlike `u8::is_ascii_whitespace`, this has the vertical tab, as C's `isspace` does.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl Comparison {
    pub const TOKENS: Self = Self::Tokens(TokenRules::PLAIN);
    pub const WORDS: Self = Self::Tokens(TokenRules {
        ignore_case: true,
        ..TokenRules::PLAIN
    });

    /// The same comparison of tokens, with this rule about their lines.
    pub const fn with_line_breaks(self, line_breaks: LineBreaks) -> Self {
        match self {
            Self::Tokens(rules) => Self::Tokens(TokenRules {
                line_breaks,
                ..rules
            }),
            other => other,
        }
    }

    pub fn float(tolerance: f64) -> Self {
        Self::Tokens(TokenRules {
            absolute: Some(tolerance),
            relative: Some(tolerance),
            ..TokenRules::default()
        })
    }

    /// The ICPC default output validator with these flags.
    pub fn from_icpc_flags(flags: &[String]) -> Result<Self, String> {
        let mut rules = TokenRules {
            ignore_case: true,
            ..TokenRules::default()
        };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                let value = flags
                    .next()
                    .and_then(|value| number(value.as_bytes()))
                    .filter(|value| *value >= 0.0);
                value.map(Some).ok_or(format!(
                    "the validator flag `{flag}` needs a number after it"
                ))
            };
            match flag.as_str() {
                "case_sensitive" => rules.ignore_case = false,
                "space_change_sensitive" => rules.exact_spacing = true,
                "float_absolute_tolerance" => rules.absolute = tolerance()?,
                "float_relative_tolerance" => rules.relative = tolerance()?,
                "float_tolerance" => {
                    rules.absolute = tolerance()?;
                    rules.relative = rules.absolute;
                }
                _ => return Err(format!("the default output validator has no flag `{flag}`")),
            }
        }
        Ok(Self::Tokens(rules))
    }

    pub fn mismatch(self, answer: &Blob, output: &Blob) -> io::Result<Option<Mismatch>> {
        let mismatch = self.walk(&mut Cursor::new(answer)?, &mut Cursor::new(output)?)?;
        match self {
            Self::Tokens(rules)
                if mismatch.is_none() && rules.line_breaks != LineBreaks::Ignored =>
            {
                rules
                    .line_breaks
                    .mismatch(&mut Cursor::new(answer)?, &mut Cursor::new(output)?)
            }
            Self::ExactLines => match mismatch {
                Some(at) if lacks_last_line_end(answer, at.answer, output, at.output)? => Ok(None),
                Some(at) if lacks_last_line_end(output, at.output, answer, at.answer)? => Ok(None),
                _ => Ok(mismatch),
            },
            _ => Ok(mismatch),
        }
    }

    fn walk(self, answer: &mut Cursor, output: &mut Cursor) -> io::Result<Option<Mismatch>> {
        match self {
            Self::Lines => lines(answer, output),
            Self::Tokens(rules) => rules.tokens(answer, output),
            Self::Exact => {
                pass_common(answer, output)?;
                Ok((answer.peek()? != output.peek()?).then(|| here(answer, output)))
            }
            Self::ExactLines => loop {
                pass_common(answer, output)?;
                let mismatch = here(answer, output);
                answer.skip(|byte| byte == b'\r')?;
                output.skip(|byte| byte == b'\r')?;
                match (answer.peek()?, output.peek()?) {
                    (None, None) => return Ok(None),
                    (Some(b'\n'), Some(b'\n')) => {}
                    (None | Some(b'\n'), None | Some(b'\n')) => {
                        return Ok(Some(here(answer, output)));
                    }
                    _ => return Ok(Some(mismatch)),
                }
            },
        }
    }
}

/// Whether one text stops in the middle of a line, where all that the other has left is that line's end.
fn lacks_last_line_end(text: &Blob, at: u64, other: &Blob, other_at: u64) -> io::Result<bool> {
    Ok(at > 0
        && at == text.size()
        && text.slice(at - 1, 1)? != b"\n"
        && other.slice(other_at, 2)? == b"\n")
}

fn here(answer: &Cursor, output: &Cursor) -> Mismatch {
    Mismatch {
        answer: answer.offset,
        output: output.offset,
    }
}

#[inline]
fn pass_common(answer: &mut Cursor, output: &mut Cursor) -> io::Result<()> {
    loop {
        let (a, b) = (answer.ahead()?, output.ahead()?);
        let (common, available) = (common_length(a, b), a.len().min(b.len()));
        answer.advance(common);
        output.advance(common);
        if common < available || available == 0 {
            return Ok(());
        }
    }
}

fn lines(answer: &mut Cursor, output: &mut Cursor) -> io::Result<Option<Mismatch>> {
    let blank = |byte| matches!(byte, b' ' | b'\t' | b'\r');
    loop {
        pass_common(answer, output)?;
        let mismatch = here(answer, output);
        answer.skip(blank)?;
        output.skip(blank)?;
        match (answer.peek()?, output.peek()?) {
            (Some(b'\n'), Some(b'\n')) => {}
            (None | Some(b'\n'), None | Some(b'\n')) => {
                answer.skip(|byte| blank(byte) || byte == b'\n')?;
                output.skip(|byte| blank(byte) || byte == b'\n')?;
                return Ok((answer.peek()? != output.peek()?).then(|| here(answer, output)));
            }
            _ => return Ok(Some(mismatch)),
        }
    }
}

impl LineBreaks {
    /// For two texts that have equally many tokens.
    fn mismatch(self, answer: &mut Cursor, output: &mut Cursor) -> io::Result<Option<Mismatch>> {
        let breaks_before_token = |cursor: &mut Cursor, is_first: bool| -> io::Result<usize> {
            let mut breaks = 0;
            cursor.pass(is_space, usize::MAX, |gap| {
                breaks += memchr::memchr_iter(b'\n', gap).count()
            })?;
            Ok(if self == Self::Same {
                breaks
            } else {
                usize::from(breaks > 0 && !is_first)
            })
        };
        let mut is_first = true;
        loop {
            let gap = here(answer, output);
            let differs =
                breaks_before_token(answer, is_first)? != breaks_before_token(output, is_first)?;
            if answer.peek()?.is_none() {
                return Ok(None);
            }
            if differs {
                return Ok(Some(gap));
            }
            answer.skip(|byte| !is_space(byte))?;
            output.skip(|byte| !is_space(byte))?;
            is_first = false;
        }
    }
}

impl TokenRules {
    const PLAIN: Self = Self {
        ignore_case: false,
        exact_spacing: false,
        line_breaks: LineBreaks::Ignored,
        absolute: None,
        relative: None,
    };

    fn tokens(self, answer: &mut Cursor, output: &mut Cursor) -> io::Result<Option<Mismatch>> {
        let (mut expected, mut got) = (Vec::new(), Vec::new());
        let piece = |cursor: &mut Cursor, token: &mut Vec<u8>| {
            token.clear();
            cursor.pass(
                |byte| !is_space(byte),
                PIECE,
                |part| token.extend_from_slice(part),
            )
        };
        loop {
            // Both stand between tokens. Pass what is identical, as far as the last such place.
            let (a, b) = (answer.ahead()?, output.ahead()?);
            let common = common_length(a, b);
            let token_ends = a
                .get(common)
                .zip(b.get(common))
                .is_some_and(|(x, y)| is_space(*x) && is_space(*y));
            let whole = if token_ends {
                common
            } else {
                a[..common]
                    .iter()
                    .rposition(|&byte| is_space(byte))
                    .map_or(0, |at| at + 1)
            };
            answer.advance(whole);
            output.advance(whole);
            if self.exact_spacing {
                while let Some(space) = answer.peek()?.filter(|&byte| is_space(byte)) {
                    if output.peek()? != Some(space) {
                        return Ok(Some(here(answer, output)));
                    }
                    answer.advance(1);
                    output.advance(1);
                }
                if output.peek()?.is_some_and(is_space) {
                    return Ok(Some(here(answer, output)));
                }
            } else {
                answer.skip(is_space)?;
                output.skip(is_space)?;
            }
            if token_ends {
                continue;
            }
            let mismatch = here(answer, output);
            for index in 0.. {
                piece(answer, &mut expected)?;
                piece(output, &mut got)?;
                let short = expected.len().max(got.len()) < PIECE;
                if !(self.same_text(&expected, &got)
                    || (index == 0 && short && self.close(&expected, &got)))
                {
                    return Ok(Some(mismatch));
                }
                if index == 0 && expected.is_empty() {
                    return Ok(None);
                }
                if short {
                    break;
                }
            }
        }
    }

    fn same_text(self, expected: &[u8], got: &[u8]) -> bool {
        expected == got || (self.ignore_case && expected.eq_ignore_ascii_case(got))
    }

    fn close(self, expected: &[u8], got: &[u8]) -> bool {
        let (Some(expected), Some(got)) = (number(expected), number(got)) else {
            return false;
        };
        // Decimals that are exactly the tolerance apart can be a rounding error further apart in binary.
        let rounding = f64::EPSILON * expected.abs().max(got.abs());
        let within =
            |tolerance: f64| (expected - got).abs() <= tolerance + rounding.min(tolerance / 16.0);
        self.absolute.is_some_and(within)
            || self
                .relative
                .is_some_and(|tolerance| within(tolerance * expected.abs()))
    }
}

/// A finite decimal number. `inf`, `nan` and hexadecimal are text.
pub fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token)
        .ok()?
        .parse::<f64>()
        .ok()
        .filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests;
