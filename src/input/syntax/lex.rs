//! Splits a layout or a constraint into tokens.

use std::ops::Range;

use super::spelling::{self, FRACTION};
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

/// The comparisons come first, and each symbol comes before those that it starts with.
const SYMBOLS: [&str; 26] = [
    "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", "{", "}",
    ",", ";", ":", "|", "∑", "⌊", "⌋", FRACTION,
];
const DOTS_HELP: &str =
    "write a list as `a[n]`, bound all of it as `1 <= a_i <= 9`, and order it with `increasing(a)`";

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
            let (found, len) = match this.respelled(at, c)? {
                Some(respelled) => respelled,
                None if c == '\n' && origin == FormatPart::Layout => (vec![Token::Newline], 1),
                None if c.is_whitespace() || c == '\u{feff}' => (Vec::new(), c.len_utf8()),
                None => this.scan(at, c).map(|(token, len)| (vec![token], len))?,
            };
            if this.tokens.len() + found.len() > most {
                let message = format!("this is too long: the limit is {most} words and symbols");
                return Err(this.error(at..at + len, message));
            }
            this.tokens
                .extend(found.into_iter().map(|token| (token, at..at + len)));
            at += len;
        }
        this.tokens.push((Token::End, at..at));
        Ok(this)
    }

    /// Reads what a statement spells in its own way. Some of that makes no token, and some several.
    fn respelled(
        &self,
        at: usize,
        first: char,
    ) -> Result<Option<(Vec<Token<'a>>, usize)>, FormatError> {
        let rest = &self.source[at..];
        let tokens = |meaning: &'a str| {
            let token = |text| symbol(text).map_or(Token::Name(text), Token::Symbol);
            meaning.split_whitespace().map(token).collect()
        };
        if let Some(meaning) = spelling::character(first) {
            return Ok(Some((tokens(meaning), first.len_utf8())));
        }
        if self.origin == FormatPart::Layout {
            return Ok(None);
        }
        // After an operator, a new line and an `e` are a name, and not what is left of `\ne`.
        let awaits_operand = matches!(self.last(), Token::Symbol(s) if !")]}|⌋".contains(s))
            || matches!(self.last(), Token::End | Token::Name("and" | "or" | "not"));
        match spelling::command(rest).filter(|_| first != '\n' || !awaits_operand) {
            Some((Some(meaning), len)) => return Ok(Some((tokens(meaning), len))),
            Some((None, len)) => return Err(self.unknown_command(at..at + len)),
            None => {}
        }
        if let Some((digits, len)) = spelling::superscript(rest) {
            let exponent = digits.parse().map_err(|_| self.unexpected(at, first))?;
            return Ok(Some((
                vec![Token::Symbol("^"), Token::Number(exponent, 0)],
                len,
            )));
        }
        let is_blank = |c: char| c.is_whitespace() || spelling::is_decoration(c);
        let ends_sentence = ".,;。".contains(first) && rest.chars().skip(1).all(is_blank);
        Ok(match first {
            '=' if !rest.starts_with("==") => Some((tokens("=="), 1)),
            _ if ends_sentence || spelling::is_decoration(first) => {
                Some((Vec::new(), first.len_utf8()))
            }
            _ => None,
        })
    }

    fn unknown_command(&self, span: Range<usize>) -> FormatError {
        let command = &self.source[span.clone()];
        let help = match command {
            "\\" | "\\\\" => "between single quotes, TOML needs each backslash only once",
            "\\dots" | "\\ldots" | "\\cdots" => DOTS_HELP,
            "\\lceil" => "round `a / b` up as `(a + b - 1) / b`",
            "\\sqrt" => "square both sides, as in `k*k <= n`",
            "\\equiv" | "\\pmod" => "write a remainder as `n % 2 == 1`",
            _ => "write it with `+ - * / % ^`, `min`, `max`, `abs`, `gcd` or `sum`",
        };
        self.error(span, format!("the TeX command `{command}` cannot be read"))
            .help(help)
    }

    /// Returns the last token scanned so far.
    fn last(&self) -> Token<'a> {
        self.tokens.last().map_or(Token::End, |(token, _)| *token)
    }

    fn scan(&self, at: usize, first: char) -> Result<(Token<'a>, usize), FormatError> {
        const LONGEST: usize = 1000;
        let rest = &self.source[at..];
        if first.is_ascii_alphabetic() || first == '_' {
            let mut len = run(rest, |c| c.is_ascii_alphanumeric() || c == b'_');
            if self.origin != FormatPart::Layout {
                // The `_` of `A_{i,j}` or `\mathrm{x}_i` is a token of its own.
                if first == '_'
                    && matches!(self.last(), Token::Name(_))
                    && !self.source[..at].ends_with(char::is_whitespace)
                {
                    len = 1;
                } else if len > 1 && rest[len - 1..].starts_with("_{") {
                    len -= 1;
                }
            }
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
        match SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
            Some(symbol) if !rest.starts_with("||") => Ok((Token::Symbol(symbol), symbol.len())),
            _ => Err(self.unexpected(at, first)),
        }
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
            '|' => error.help("write `or` for a choice"),
            '!' => error.help("write `not` or `!=`"),
            '.' | '…' | '⋯' => error.help(DOTS_HELP),
            c if c.is_control() => error.help("write text with backslashes in 'single quotes'"),
            c if c.is_alphabetic() => error.help("names are made of ASCII letters, digits and `_`"),
            _ => error,
        }
    }

    fn number(&self, at: usize) -> Result<(Token<'a>, usize), FormatError> {
        let rest = &self.source[at..];
        let digits_at = |from: usize| run(&rest[from..], |c| c.is_ascii_digit());
        let mut len = run(rest, |c| c.is_ascii_digit() || c == b'_');
        if len <= 3 && self.origin != FormatPart::Layout {
            len += spelling::spaced_groups(&rest[len..]);
            len += self.comma_groups(at..at + len)?;
        }
        let mut exponent = Some(0);
        if rest[len..].starts_with('.') && digits_at(len + 1) > 0 {
            exponent = i32::try_from(digits_at(len + 1)).ok().map(|places| -places);
            len += 1 + digits_at(len + 1);
        }
        let digits = rest[..len]
            .replace(|c: char| !c.is_ascii_digit(), "")
            .parse::<Value>()
            .ok();
        if rest[len..].starts_with(['e', 'E']) {
            let start = len + 1 + usize::from(rest[len + 1..].starts_with(['-', '+']));
            if digits_at(start) > 0 {
                let end = start + digits_at(start);
                exponent = exponent.and_then(|e| e.checked_add(rest[len + 1..end].parse().ok()?));
                len = end;
            }
        }
        let letters = run(&rest[len..], |c| c.is_ascii_alphabetic());
        if letters > usize::from(self.origin != FormatPart::Layout) {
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

    /// Returns the length of the `,000` after the first digits of a number. It is 0 where the comma
    /// separates values, as in `min(100,200)`, and an error where it might do either.
    fn comma_groups(&self, digits: Range<usize>) -> Result<usize, FormatError> {
        let end = digits.end + spelling::comma_groups(&self.source[digits.end..]);
        let groups = &self.source[digits.end..end];
        if groups.is_empty() || groups.starts_with(",0") {
            return Ok(groups.len());
        }
        let is_unclear = if self.is_in_list() {
            if !groups.contains(",0") {
                return Ok(0);
            }
            true
        } else {
            let next = self.source[end..].trim_start();
            let compares_again = next.starts_with(['<', '>', '≤', '≥', '≦'])
                || spelling::command(next).is_some_and(|(m, _)| m.is_some_and(is_comparison));
            compares_again && self.tokens.iter().any(|(token, _)| token.compares())
        };
        if !is_unclear {
            return Ok(groups.len());
        }
        let text = &self.source[digits.start..end];
        let help = format!(
            "write `{}`, or put a space after the comma",
            text.replace(',', "_")
        );
        let message = format!("`{text}` may be one number or several here");
        Err(self.error(digits.start..end, message).help(help))
    }

    /// Tells whether the innermost open bracket holds arguments, a set or a range.
    fn is_in_list(&self) -> bool {
        let mut open = Vec::new();
        let mut before = Token::End;
        for &(token, _) in &self.tokens {
            match token {
                Token::Symbol("(") => open.push(matches!(before, Token::Name(n) if n.len() > 1)),
                Token::Symbol("[" | "{") => open.push(true),
                Token::Symbol(")" | "]" | "}") => drop(open.pop()),
                _ => {}
            }
            before = token;
        }
        open.pop().unwrap_or(false)
    }

    /// Tells whether the next token is a `(` with a comparison directly inside.
    pub fn opens_comparison(&self) -> bool {
        let mut depth = 0;
        for (token, _) in &self.tokens[self.next..] {
            depth +=
                i32::from(*token == Token::Symbol("(")) - i32::from(*token == Token::Symbol(")"));
            if depth <= 0 || (depth == 1 && token.compares()) {
                break;
            }
        }
        depth == 1 && self.peek() == Token::Symbol("(")
    }

    /// Returns the last token taken.
    pub fn previous(&self) -> Token<'a> {
        self.next
            .checked_sub(1)
            .map_or(Token::End, |at| self.tokens[at].0)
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

impl Token<'_> {
    fn compares(self) -> bool {
        matches!(self, Token::Symbol(symbol) if is_comparison(symbol))
    }
}

fn is_comparison(text: &str) -> bool {
    SYMBOLS[..6].contains(&text)
}

fn symbol(text: &str) -> Option<&'static str> {
    SYMBOLS.into_iter().find(|&symbol| symbol == text)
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
