//! Parses the lines of a layout, and the `repeat` and `oneof` blocks around them.

use std::ops::Range;

use super::item::item;
use super::parser::Parser;
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId};
use crate::input::model::{BranchMask, End, Node, VarKind};
use crate::input::syntax::{self, Token, unquote};

const MAX_BRANCHES: usize = 32;

impl<'a> Parser<'a, '_> {
    pub(super) fn block(&mut self, scope: ScopeId) -> Result<Vec<Node>, FormatError> {
        let mut nodes = Vec::new();
        while self.more_lines() {
            let span = self.tokens.span();
            if self.ended {
                return Err(self
                    .tokens
                    .error(span, "nothing can follow `repeat until eof`"));
            }
            nodes.push(if self.tokens.eat("repeat") {
                self.repeat(scope, span.start)?
            } else if self.tokens.eat("oneof") {
                self.oneof(scope, span)?
            } else {
                self.line(scope)?
            });
        }
        Ok(nodes)
    }

    fn more_lines(&mut self) -> bool {
        while self.tokens.peek() == Token::Newline {
            self.tokens.advance();
        }
        !matches!(self.tokens.peek(), Token::End | Token::Symbol("}"))
    }

    fn repeat(&mut self, parent: ScopeId, start: usize) -> Result<Node, FormatError> {
        let named = self.tokens.peek_second() == Token::Name("until");
        let name = if named {
            Some(self.tokens.name()?)
        } else {
            None
        };
        let (count, end) = if self.tokens.eat("until") {
            let end = self.loop_end(parent)?;
            let (text, span) = name.clone().unwrap_or(("", self.tokens.since(start)));
            let rounds = Expr::Var(self.add_var(text, span, parent, VarKind::Rounds)?);
            name.map_or(Ok(()), |name| self.bind(name, rounds.clone()))?;
            (rounds, end)
        } else {
            let count = syntax::arithmetic(&mut self.tokens)?;
            (self.count(&count)?, End::Count)
        };
        let index = if self.tokens.eat("as") {
            Some(self.tokens.name()?)
        } else {
            None
        };
        let span = self.tokens.since(start);
        let scope = self.add_scope(parent, span.clone(), count.clone(), end.clone())?;
        let known = self.known.len();
        self.enter(scope, index)?;
        self.tokens.expect("{")?;
        let body = self.block(scope)?;
        self.tokens.expect("}")?;
        self.known.truncate(known);
        if body.is_empty() {
            return Err(self.tokens.error(span, "this `repeat` holds no lines"));
        }
        self.ended = end == End::Eof;
        if end != End::Count {
            self.known.push(count);
        }
        Ok(Node::Loop(scope, body))
    }

    /// Parses what follows `until`.
    fn loop_end(&mut self, parent: ScopeId) -> Result<End, FormatError> {
        let end = match self.tokens.peek() {
            Token::Quoted(line) => End::Line(unquote(line)),
            Token::Name("eof") if parent == ROOT => End::Eof,
            Token::Name("eof") => {
                return Err(self
                    .tokens
                    .error(self.tokens.span(), "`until eof` cannot be nested"));
            }
            _ => {
                return Err(self
                    .tokens
                    .expected("`eof` or a quoted line such as \"0 0\""));
            }
        };
        self.tokens.advance();
        Ok(end)
    }

    fn oneof(&mut self, scope: ScopeId, span: Range<usize>) -> Result<Node, FormatError> {
        let choice = self.add_var("", span.clone(), scope, VarKind::Choice)?;
        let known = self.known.len();
        let mut branches = Vec::new();
        self.tokens.expect("{")?;
        while self.more_lines() {
            let start = self.tokens.span().start;
            if matches!(self.tokens.peek(), Token::Name("repeat" | "oneof")) {
                return Err(self.tokens.error(
                    self.tokens.span(),
                    "each branch of a `oneof` is a single line",
                ));
            }
            self.branch = Some(BranchMask {
                choice,
                branches: 1 << branches.len(),
            });
            let line = self.line(scope)?;
            self.known.truncate(known);
            if branches
                .iter()
                .any(|earlier| self.look_alike(earlier, &line))
            {
                let error = self.tokens.error(
                    self.tokens.since(start),
                    "this reads like an earlier branch",
                );
                return Err(
                    error.help("start each branch with its own literal, as in `1 x` and `2 x`")
                );
            }
            if branches.len() == MAX_BRANCHES {
                return Err(self
                    .tokens
                    .error(span, format!("this has more than {MAX_BRANCHES} branches")));
            }
            branches.push(line);
        }
        self.tokens.expect("}")?;
        self.branch = None;
        if branches.is_empty() {
            return Err(self.tokens.error(span, "this `oneof` holds no lines"));
        }
        Ok(Node::OneOf(choice, branches))
    }

    fn look_alike(&self, a: &Node, b: &Node) -> bool {
        match (a, b) {
            (Node::Line(a), Node::Line(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.look_alike(a, b))
            }
            (Node::Literal(a), Node::Literal(b)) => a == b,
            (&Node::Value(a), &Node::Value(b)) => {
                a == b || (self.model.vars[a].is_number() && self.model.vars[b].is_number())
            }
            _ => false,
        }
    }

    fn line(&mut self, scope: ScopeId) -> Result<Node, FormatError> {
        let ends_line = |token| matches!(token, Token::Newline | Token::End | Token::Symbol("}"));
        if self.tokens.peek() == Token::Quoted("") && ends_line(self.tokens.peek_second()) {
            self.tokens.advance();
            return Ok(Node::Line(vec![Node::Literal(Vec::new())]));
        }
        let mut nodes = Vec::new();
        while !ends_line(self.tokens.peek()) {
            if let Some(&Node::Value(var)) = nodes.last() {
                self.refuse_spaces(var)?;
            }
            let item = item(&mut self.tokens, 0)?;
            nodes.push(self.declare(item, scope)?);
        }
        Ok(Node::Line(nodes))
    }
}
