//! The tokens and the grammar of expressions and constraints, before any name is looked up.

mod ast;
mod chain;
mod lex;
mod limits;
mod notation;
mod parser;
mod spelling;

pub use ast::{Ast, Call, Form, Quantifier, Summation};
pub use chain::COMMA_HELP;
pub use lex::{Token, Tokens, unquote};
pub use limits::{
    MAX_CONSTRAINT_TOKENS, MAX_CONSTRAINTS, MAX_LAYOUT_TOKENS, MAX_NAMES, MAX_RULES_SIZE,
};
pub use parser::{arithmetic, constraint};
