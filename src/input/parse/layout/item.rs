//! The grammar of the items on a line of the layout.

use std::ops::Range;

use crate::input::error::FormatError;
use crate::input::syntax::{self, Token, Tokens, unquote};

pub const MAX_DEPTH: usize = 8;

/// `Item` is what stands on a line, before its names are declared: an array's length follows its
/// elements.
pub enum Item<'a> {
    Literal(Vec<u8>),
    Name(&'a str, Range<usize>),
    Array {
        items: Vec<Item<'a>>,
        count: syntax::Ast<'a>,
        index: Option<Named<'a>>,
        span: Range<usize>,
    },
}

pub type Named<'a> = (&'a str, Range<usize>);

pub fn item<'a>(tokens: &mut Tokens<'a>, depth: usize) -> Result<Item<'a>, FormatError> {
    let span = tokens.span();
    let mut items = Vec::new();
    match (tokens.peek(), tokens.peek_second()) {
        (Token::Name(_), _) => {
            let (name, span) = tokens.name()?;
            if tokens.peek() != Token::Symbol("[") {
                return Ok(Item::Name(name, span));
            }
            items.push(Item::Name(name, span));
        }
        (Token::Quoted(word), _) => {
            if word.is_empty() || word.trim() != word {
                return Err(tokens.error(
                    span,
                    "a literal cannot have spaces at its ends, or be empty beside others",
                ));
            }
            tokens.advance();
            return Ok(Item::Literal(unquote(word)));
        }
        (Token::Number(..), _) | (Token::Symbol("-"), Token::Number(..)) => {
            let sign = if tokens.eat("-") { "-" } else { "" };
            let literal = format!("{sign}{}", &tokens.source[tokens.span()]);
            tokens.advance();
            return Ok(Item::Literal(literal.into_bytes()));
        }
        (Token::Symbol("("), _) if depth == MAX_DEPTH => return Err(too_deep(tokens, span)),
        (Token::Symbol("("), _) => {
            tokens.advance();
            items.push(item(tokens, depth + 1)?);
            while !tokens.eat(")") {
                items.push(item(tokens, depth + 1)?);
            }
        }
        _ => {
            let help = "separate values with spaces, and put fixed text in quotes";
            return Err(tokens
                .expected("a name, a number or a quoted word")
                .help(help));
        }
    }
    tokens.expect("[")?;
    let count = syntax::arithmetic(tokens)?;
    let index = if tokens.eat("as") {
        Some(tokens.name()?)
    } else {
        None
    };
    tokens.expect("]")?;
    if tokens.peek() == Token::Symbol("[") {
        let error = tokens.error(tokens.span(), "an array has one length");
        return Err(error.help("write a matrix as `repeat n { a[m] }`"));
    }
    Ok(Item::Array {
        items,
        count,
        index,
        span: tokens.since(span.start),
    })
}

pub fn too_deep(tokens: &Tokens, span: Range<usize>) -> FormatError {
    tokens.error(
        span,
        format!("loops and arrays are nested more than {MAX_DEPTH} deep"),
    )
}
