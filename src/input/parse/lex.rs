//! Splits a layout or a constraint into tokens.

use std::ops::Range;

use crate::input::arithmetic::Value;
use crate::input::error::{FormatError, FormatPart, HUGE_HELP};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    /// A number is its digits and the power of ten that they are multiplied by.
    Number(Value, i32),
    /// `Quoted` is what stands between the quotes, escapes included.
    Quoted(&'a str),
    Symbol(&'static str),
    Newline,
    End,
}

/// These are other ways to write a symbol, each with the symbol that it means.
const ALIASES: [(&str, &str); 7] = [
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
    ("−", "-"),
];
const SYMBOLS: [&str; 19] = [
    "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", "{", "}",
    ",",
];

pub struct Tokens<'a> {
    pub origin: FormatPart,
    pub source: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(origin: FormatPart, source: &'a str, most: usize) -> Result<Self, FormatError> {
        let mut this = Self {
            origin,
            source,
            tokens: Vec::new(),
            next: 0,
        };
        let mut at = 0;
        while let Some(c) = source[at..].chars().next() {
            let ends_line = c == '\n' && origin == FormatPart::Layout;
            if !ends_line && (c.is_whitespace() || c == '\u{feff}') {
                at += c.len_utf8();
                continue;
            }
            let (token, len) = if ends_line {
                (Token::Newline, 1)
            } else {
                this.scan(at, c)?
            };
            if this.tokens.len() == most {
                let message = format!("this is too long: the limit is {most} words and symbols");
                return Err(this.error(at..at + len, message));
            }
            this.tokens.push((token, at..at + len));
            at += len;
        }
        this.tokens.push((Token::End, at..at));
        Ok(this)
    }

    fn scan(&self, at: usize, first: char) -> Result<(Token<'a>, usize), FormatError> {
        const LONGEST: usize = 1000;
        let rest = &self.source[at..];
        if first.is_ascii_alphabetic() || first == '_' {
            let len = run(rest, |c| c.is_ascii_alphanumeric() || c == b'_');
            if len > 32 {
                return Err(self.error(at..at + len, "a name may have at most 32 characters"));
            }
            return Ok((Token::Name(&rest[..len]), len));
        }
        if first.is_ascii_digit() {
            return self.number(at);
        }
        if first == '"' || first == '\'' {
            let mut escaped = false;
            for (offset, c) in rest
                .char_indices()
                .skip(1)
                .take(LONGEST)
                .take_while(|&(_, c)| c != '\n')
            {
                if c == first && !escaped {
                    return Ok((Token::Quoted(&rest[1..offset]), offset + 1));
                }
                escaped = c == '\\' && !escaped;
            }
            let help =
                format!("close it with {first} on the same line, within {LONGEST} characters");
            return Err(self
                .error(at..at + 1, "this quote is never closed")
                .help(help));
        }
        let mut written_forms = ALIASES
            .into_iter()
            .chain(SYMBOLS.map(|symbol| (symbol, symbol)));
        if let Some((written, symbol)) =
            written_forms.find(|(written, _)| rest.starts_with(written))
        {
            return Ok((Token::Symbol(symbol), written.len()));
        }
        Err(self.unexpected(at, first))
    }

    /// Refuses a character, and says how to write what its author probably meant.
    fn unexpected(&self, at: usize, first: char) -> FormatError {
        let error = self.error(
            at..at + first.len_utf8(),
            format!("unexpected `{}`", first.escape_debug()),
        );
        match first {
            '=' => error.help("compare with `==`, `<=` or `>=`"),
            '&' => error.help("join conditions with `and`"),
            '|' => error.help(
                "write `or` for a choice, `abs(x)` for a magnitude and `len(s)` for a length",
            ),
            '!' => error.help("write `not` or `!=`"),
            '.' | '…' => error.help("write a list as `a[n]`, and a range as `1 <= x <= 9`"),
            c if c.is_alphabetic() => error.help("names are made of ASCII letters, digits and `_`"),
            _ => error,
        }
    }

    fn number(&self, at: usize) -> Result<(Token<'a>, usize), FormatError> {
        let rest = &self.source[at..];
        let digits_at = |from: usize| run(&rest[from..], |c| c.is_ascii_digit());
        let mut len = run(rest, |c| c.is_ascii_digit() || c == b'_');
        let mut exponent = Some(0);
        if rest[len..].starts_with('.') && digits_at(len + 1) > 0 {
            exponent = i32::try_from(digits_at(len + 1)).ok().map(|places| -places);
            len += 1 + digits_at(len + 1);
        }
        let digits = rest[..len].replace(['_', '.'], "").parse::<Value>().ok();
        if rest[len..].starts_with(['e', 'E']) {
            let start = len + 1 + usize::from(rest[len + 1..].starts_with(['-', '+']));
            if digits_at(start) > 0 {
                let end = start + digits_at(start);
                exponent = exponent.and_then(|e| e.checked_add(rest[len + 1..end].parse().ok()?));
                len = end;
            }
        }
        if rest[len..].starts_with(|c: char| c.is_ascii_alphabetic()) {
            let error = self.error(at..at + len + 1, "a letter follows this number directly");
            return Err(error.help("write a product with `*`, as in `2*n`"));
        }
        match (digits, exponent) {
            (Some(digits), Some(exponent @ -1000..=1000)) => {
                Ok((Token::Number(digits, exponent), len))
            }
            _ => Err(self
                .error(at..at + len, "this number overflows")
                .help(HUGE_HELP)),
        }
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    pub fn peek_second(&self) -> Token<'a> {
        self.tokens
            .get(self.next + 1)
            .map_or(Token::End, |(token, _)| *token)
    }

    pub fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    /// Returns the span from `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.next.saturating_sub(1)].1.end.max(start)
    }

    pub fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    /// Takes the next token if it is this symbol or word.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = matches!(self.peek(), Token::Symbol(t) | Token::Name(t) if t == text);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), FormatError> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    pub fn name(&mut self) -> Result<(&'a str, Range<usize>), FormatError> {
        let (Token::Name(name), span) = (self.peek(), self.span()) else {
            return Err(self.expected("a name"));
        };
        if KEYWORDS.contains(&name) {
            return Err(self.error(
                span,
                format!("`{name}` is a keyword, so it cannot be a name"),
            ));
        }
        self.advance();
        Ok((name, span))
    }

    pub fn expected(&self, what: &str) -> FormatError {
        let found = match self.peek() {
            Token::End => "the end".to_owned(),
            Token::Newline => "the end of the line".to_owned(),
            _ => format!("`{}`", &self.source[self.span()]),
        };
        self.error(self.span(), format!("expected {what}, found {found}"))
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> FormatError {
        FormatError::new(self.origin, span, message)
    }
}

fn run(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|&c| belongs(c)).count()
}

/// Returns the bytes of a quoted word, in which a backslash protects a quote or another backslash.
pub fn unquote(quoted: &str) -> Vec<u8> {
    let mut bytes = quoted.bytes().peekable();
    let mut word = Vec::new();
    while let Some(c) = bytes.next() {
        word.push(
            bytes
                .next_if(|next| c == b'\\' && b"\\\"'".contains(next))
                .unwrap_or(c),
        );
    }
    word
}

pub const KEYWORDS: [&str; 8] = ["repeat", "oneof", "until", "as", "per", "and", "or", "not"];
