//! Parses a layout into the tree of nodes, declaring its variables and scopes on the way.

use std::collections::BTreeMap;
use std::ops::Range;

use super::item::{Item, MAX_DEPTH, Named, item, too_deep};
use super::lex::{Token, Tokens, unquote};
use super::resolve::{Names, Resolver};
use super::{MAX_NAMES, syntax};
use crate::input::error::{FormatError, Origin};
use crate::input::expr::Expr;
use crate::input::interval::INFINITY;
use crate::input::model::{
    End, Kind, MAX_SCOPES, Model, Node, Presence, ROOT, Scope, ScopeId, VarId,
};

const MAX_BRANCHES: usize = 32;

pub fn parse<'a>(
    tokens: Tokens<'a>,
    kinds: &BTreeMap<&str, Kind>,
) -> Result<(Model, Names<'a>), FormatError> {
    let mut model = Model::default();
    model.scopes.push(Scope {
        path: Vec::new(),
        parent: ROOT,
        span: 0..tokens.source.len(),
        count: Expr::Const(1),
        longest: 1,
        end: End::Count,
        presence: None,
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

struct Parser<'a, 'k> {
    tokens: Tokens<'a>,
    kinds: &'k BTreeMap<&'k str, Kind>,
    model: Model,
    names: Names<'a>,
    /// The values and indices that are sure to have been read at this point.
    known: Vec<Expr>,
    branch: Option<Presence>,
    /// Whether a `repeat until eof` has taken the rest of the file.
    ended: bool,
}

impl<'a> Parser<'a, '_> {
    fn block(&mut self, scope: ScopeId) -> Result<Vec<Node>, FormatError> {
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
            let (text, span) = name.clone().unwrap_or(("", self.tokens.since(start)));
            let rounds = Expr::Var(self.add_var(text, span, parent, Kind::Rounds)?);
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

    fn oneof(&mut self, scope: ScopeId, span: Range<usize>) -> Result<Node, FormatError> {
        let choice = self.add_var("", span.clone(), scope, Kind::Choice)?;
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
            self.branch = Some(Presence {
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

    fn refuse_spaces(&self, var: VarId) -> Result<(), FormatError> {
        let var = &self.model.vars[var];
        if !var.language().is_some_and(|language| language.has_spaces()) {
            return Ok(());
        }
        let message = format!(
            "`{}` may hold spaces, so it must be the last thing on its line",
            var.name
        );
        Err(self
            .tokens
            .error(var.span.clone(), message)
            .help("move it, or leave the space out of its alphabet"))
    }

    fn declare(&mut self, item: Item<'a>, scope: ScopeId) -> Result<Node, FormatError> {
        match item {
            Item::Literal(text) => Ok(Node::Literal(text)),
            Item::Name(name, span) => self.value((name, span), scope),
            Item::Array {
                items,
                count,
                index,
                span,
            } => {
                let count = self.count(&count)?;
                let inner = match self.shared_array(&items, scope, &count) {
                    Some(inner) => inner,
                    None => self.add_scope(scope, span.clone(), count, End::Count)?,
                };
                let known = self.known.len();
                self.enter(inner, index)?;
                let body: Result<Vec<_>, _> = items
                    .into_iter()
                    .map(|item| self.declare(item, inner))
                    .collect();
                let body = body?;
                self.known.truncate(known);
                let values = body
                    .iter()
                    .filter(|node| matches!(node, Node::Value(_)))
                    .count();
                let loops = body
                    .iter()
                    .filter(|node| matches!(node, Node::Loop(..)))
                    .count();
                let declared = &self.model.scopes[inner];
                if (values, loops) != (declared.vars.len(), declared.children.len()) {
                    return Err(self
                        .tokens
                        .error(span, "branches that share an array must write it alike"));
                }
                declared
                    .vars
                    .iter()
                    .try_for_each(|&var| self.refuse_spaces(var))?;
                Ok(Node::Loop(inner, body))
            }
        }
    }

    /// The scope of the same array in an earlier branch of the current `oneof`, which this one joins.
    fn shared_array(&mut self, items: &[Item], parent: ScopeId, count: &Expr) -> Option<ScopeId> {
        let (Item::Name(name, _), branch) = (items.first()?, self.branch?) else {
            return None;
        };
        let &Expr::Var(var) = self.names.get(name)? else {
            return None;
        };
        let id = self.model.vars[var].scope;
        let scope = &mut self.model.scopes[id];
        let fresh =
            |p: &&mut Presence| p.choice == branch.choice && p.branches & branch.branches == 0;
        let alike = scope.parent == parent && scope.count == *count;
        scope
            .presence
            .as_mut()
            .filter(fresh)
            .filter(|_| alike)?
            .branches |= branch.branches;
        Some(id)
    }

    fn value(&mut self, (name, span): Named<'a>, scope: ScopeId) -> Result<Node, FormatError> {
        let var = match self.names.get(name).cloned() {
            Some(known) if self.known.contains(&known) => {
                if matches!(known, Expr::Var(var) if self.model.vars[var].scope != scope) {
                    // Far more often a reused letter than a value that the file really repeats.
                    return Err(self.taken((name, span)));
                }
                return Ok(Node::Echo(known));
            }
            Some(Expr::Var(var)) if self.model.vars[var].scope == scope => {
                let in_array = self.presence_in(scope).is_none() && self.branch.is_some();
                match (&mut self.model.vars[var].presence, self.branch) {
                    (Some(p), Some(branch)) if p.choice == branch.choice => {
                        p.branches |= branch.branches
                    }
                    (None, _) if in_array => {}
                    _ => return Err(self.taken((name, span))),
                }
                var
            }
            _ => {
                let kind = self.kinds.get(name).cloned().unwrap_or(Kind::Number(0));
                let var = self.add_var(name, span.clone(), scope, kind)?;
                self.bind((name, span), Expr::Var(var))?;
                var
            }
        };
        self.known.push(Expr::Var(var));
        Ok(Node::Value(var))
    }

    fn count(&mut self, ast: &syntax::Ast) -> Result<Expr, FormatError> {
        let mut resolver = Resolver {
            model: &mut self.model,
            names: &self.names,
            origin: Origin::Layout,
        };
        let count = resolver.integer(ast)?;
        if count.any(|e| matches!(e, Expr::At(..) | Expr::Char(..)))
            || count.any(|e| matches!(e, Expr::Var(_) | Expr::Index(_)) && !self.known.contains(e))
        {
            let error = self.tokens.error(
                ast.span.clone(),
                "this count has no single value at this point",
            );
            return Err(error.help("use values that come earlier, in this block or one around it"));
        }
        Ok(count)
    }

    fn enter(&mut self, scope: ScopeId, index: Option<Named<'a>>) -> Result<(), FormatError> {
        self.known.push(Expr::Index(scope));
        index.map_or(Ok(()), |name| self.bind(name, Expr::Index(scope)))
    }

    fn bind(&mut self, name: Named<'a>, meaning: Expr) -> Result<(), FormatError> {
        match self.names.insert(name.0, meaning.clone()) {
            Some(earlier) if earlier != meaning => Err(self.taken(name)),
            _ => Ok(()),
        }
    }

    fn taken(&self, (name, span): Named) -> FormatError {
        let error = self.tokens.error(
            span,
            format!("`{name}` already names something in another scope"),
        );
        error.help(format!("give this one its own name, such as `{name}2`"))
    }

    /// Only what stands directly in a branch is optional; the elements of an array there are not.
    fn presence_in(&self, scope: ScopeId) -> Option<Presence> {
        self.branch
            .filter(|branch| self.model.vars[branch.choice].scope == scope)
    }

    fn add_var(
        &mut self,
        name: &str,
        span: Range<usize>,
        scope: ScopeId,
        kind: Kind,
    ) -> Result<VarId, FormatError> {
        if self.model.vars.len() == MAX_NAMES {
            return Err(self
                .tokens
                .error(span, format!("the layout has more than {MAX_NAMES} names")));
        }
        let var = self.model.add_var(name, span, scope, kind);
        self.model.vars[var].presence = self.presence_in(scope);
        Ok(var)
    }

    fn add_scope(
        &mut self,
        parent: ScopeId,
        span: Range<usize>,
        count: Expr,
        end: End,
    ) -> Result<ScopeId, FormatError> {
        let id = self.model.scopes.len();
        if self.model.depth(parent) == MAX_DEPTH {
            return Err(too_deep(&self.tokens, span));
        }
        if id == MAX_SCOPES {
            let message = format!(
                "the layout has more than {} loops and arrays",
                MAX_SCOPES - 1
            );
            return Err(self.tokens.error(span, message));
        }
        let path = [&self.model.scopes[parent].path[..], &[id]].concat();
        let (presence, vars, children) = (self.presence_in(parent), Vec::new(), Vec::new());
        self.model.scopes.push(Scope {
            path,
            parent,
            span,
            count,
            longest: INFINITY,
            end,
            presence,
            vars,
            children,
        });
        self.model.scopes[parent].children.push(id);
        Ok(id)
    }
}
