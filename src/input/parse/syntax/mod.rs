//! The grammar of expressions and constraints, before any name is looked up.

mod ast;
mod chain;
mod notation;
mod parser;

pub use ast::{Ast, Call, Form, Quantifier, Summation};
pub use chain::COMMA_HELP;
pub use parser::{arithmetic, constraint};
