//! Splits source code into tokens, well enough to tell code from comments and strings.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    /// C and C++.
    C,
    Rust,
    Python,
    Java,
    JavaScript,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    Symbol,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

const SYMBOLS: &[&str] = &[
    "<<=", ">>=", "..=", "===", "!==", "//=", "...", "<=", ">=", "==", "!=", "&&", "||", "++",
    "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "->", "=>", "::", "..", "//",
    "**",
];

pub fn tokens(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    while start < source.len() {
        let (kind, length) = next(&source[start..], syntax);
        found.extend(kind.map(|kind| Token {
            kind,
            text: &source[start..start + length],
            start,
        }));
        start += length;
    }
    found
}

/// The kind and length of what `rest` begins with; no kind for blanks and comments.
fn next(rest: &str, syntax: Syntax) -> (Option<Kind>, usize) {
    let through = |end: &str, from: usize| {
        rest[from..]
            .find(end)
            .map_or(rest.len(), |at| from + at + end.len())
    };
    let span = |within: fn(char) -> bool| rest.find(|c| !within(c)).unwrap_or(rest.len());
    let python = syntax == Syntax::Python;
    let first = rest.chars().next().unwrap_or(' ');
    match first {
        _ if first.is_whitespace() => (None, span(char::is_whitespace)),
        '#' if python || rest.starts_with("#include") || rest.starts_with("#pragma") => {
            (None, through("\n", 0))
        }
        '/' if !python && rest.starts_with("//") => (None, through("\n", 0)),
        '/' if !python && rest.starts_with("/*") => (None, through("*/", 2)),
        '"' | '\''
            if matches!(syntax, Syntax::Python | Syntax::Java)
                && ["\"\"\"", "'''"].iter().any(|q| rest.starts_with(q)) =>
        {
            (Some(Kind::Text), through(&rest[..3], 3))
        }
        '\'' if syntax == Syntax::Rust && is_lifetime(rest) => (Some(Kind::Symbol), 1),
        '"' | '\'' | '`' => (Some(Kind::Text), quoted(rest, first)),
        '0'..='9' => (Some(Kind::Number), number(rest)),
        _ if is_word(first) => (Some(Kind::Word), span(is_word)),
        _ => {
            let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (
                Some(Kind::Symbol),
                symbol.map_or(first.len_utf8(), |symbol| symbol.len()),
            )
        }
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn is_lifetime(rest: &str) -> bool {
    let mut chars = rest.chars().skip(1);
    chars.next() != Some('\\') && chars.next() != Some('\'')
}

fn quoted(rest: &str, quote: char) -> usize {
    let mut escaped = false;
    for (at, c) in rest.char_indices().skip(1) {
        if c == quote && !escaped {
            return at + 1;
        }
        escaped = c == '\\' && !escaped;
    }
    rest.len()
}

fn number(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'.' | b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (0..bytes.len())
        .find(|&at| !continues(at))
        .unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str, syntax: Syntax) -> Vec<&str> {
        tokens(source, syntax)
            .iter()
            .map(|token| token.text)
            .collect()
    }

    #[test]
    fn comments_and_strings_hide_their_contents() {
        assert_eq!(
            texts("#include <a>\na<=1'000 /* < */ \"<\\\"\" // <", Syntax::C),
            ["a", "<=", "1'000", "\"<\\\"\""]
        );
        assert_eq!(
            texts("a // 2 # <\n'''x'''", Syntax::Python),
            ["a", "//", "2", "'''x'''"]
        );
        assert_eq!(
            texts("&'a 0..=9 '<'", Syntax::Rust),
            ["&", "'", "a", "0", "..=", "9", "'<'"]
        );
    }
}
