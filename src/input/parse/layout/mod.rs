//! Parses a layout into the tree of nodes, declaring its variables and scopes on the way.

mod block;
mod declare;
mod item;
mod parser;

use std::collections::BTreeMap;

use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::ROOT;
use crate::input::model::{End, Model, Scope, VarKind};
use crate::input::resolve::Names;
use crate::input::syntax::{Token, Tokens};
use parser::Parser;

pub fn parse<'a>(
    tokens: Tokens<'a>,
    kinds: &BTreeMap<&str, VarKind>,
) -> Result<(Model, Names<'a>), FormatError> {
    let mut model = Model::default();
    model.scopes.push(Scope {
        path: Vec::new(),
        parent: ROOT,
        span: 0..tokens.source.len(),
        count: Expr::Const(1),
        longest: 1,
        end: End::Count,
        branch_mask: None,
        vars: Vec::new(),
        children: Vec::new(),
    });
    let mut parser = Parser {
        tokens,
        kinds,
        model,
        names: Names::new(),
        known: Vec::new(),
        branch: None,
        ended: false,
    };
    let body = parser.block(ROOT)?;
    if parser.tokens.peek() != Token::End {
        return Err(parser
            .tokens
            .error(parser.tokens.span(), "this `}` closes nothing"));
    }
    if body.is_empty() {
        let error = parser
            .tokens
            .error(0..parser.tokens.source.len(), "the layout is empty");
        return Err(error.help("name the values line by line, for example `n` and then `a[n]`"));
    }
    Ok((
        Model {
            body,
            ..parser.model
        },
        parser.names,
    ))
}
