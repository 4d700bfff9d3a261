//! The little that one graph word must say, and how that makes it a `Word`.

use super::cpp::cpp;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::cut::Removal;
use crate::input::failure::Failure;
use crate::input::resolve::Arguments;
use std::ops::Range;

use super::builder::GraphBuilder;
use super::check::{BadEdge, EdgeList};
use super::declare::{self, Counts};
use super::shrink::GraphRun;
use crate::input::arithmetic::Value;
use crate::input::data::{Cell, Data};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::model::{Graph, GraphTraits, Model, Statement};
use crate::input::words::word::{Builder, Word};

/// A graph word is written `name(n, u, v)`.
pub trait GraphWord {
    const NAME: &'static str;
    /// This C++ defines `Check_NAME`, which takes the `Graph` of `cpp.rs`.
    const CPP: &'static str;

    /// Records what the word promises, which is all that building and shrinking go by.
    fn promise(traits: &mut GraphTraits);

    /// Returns what follows for the numbers of vertices and edges.
    fn bounds(counts: &Counts) -> Vec<Expr>;

    /// Finds an edge to blame. Labels that are out of range and wrong numbers of edges are left to
    /// the implied rules.
    fn bad_edge(edges: &EdgeList) -> Option<BadEdge>;

    /// Proposes how to drop a stretch of edges, if just dropping them could break the word.
    fn without_edges(_run: &GraphRun, _offsets: Range<usize>) -> Option<Removal> {
        None
    }
}

fn graph_of<'a>(statement: &Statement, model: &'a Model) -> Option<&'a Graph> {
    Some(model.edge_end(statement.vars[0])?.0)
}

impl<W: GraphWord> Word for W {
    fn name(&self) -> &'static str {
        W::NAME
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        declare::parse(arguments, W::promise)
    }

    fn implied_rules(&self, statement: &Statement, model: &mut Model) -> Vec<Expr> {
        let mut rules = declare::settle_labels(statement, model);
        if let Some(graph) = graph_of(statement, model) {
            rules.extend(W::bounds(&Counts::of(graph, model)));
        }
        rules
    }

    fn check(&self, statement: &Statement, cursor: Cursor, complete: bool) -> Option<Failure> {
        let graph = graph_of(statement, cursor.model).filter(|_| complete)?;
        let BadEdge { index, reason } = W::bad_edge(&EdgeList::read(graph, cursor)?)?;
        let row = cursor.run(graph.scope).start + index;
        let cells = statement.vars.iter().map(|&var| (var, row)).collect();
        Failure::of(statement.constraint, cells, reason)
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        let graph = graph_of(statement, code.model);
        graph.map_or_else(WordCode::default, |graph| cpp(graph, code, W::NAME, W::CPP))
    }

    fn built_vars(&self, statement: &Statement, _: &Model) -> Vec<VarId> {
        statement.vars.clone()
    }

    fn builder<'a>(
        &self,
        statement: &'a Statement,
        model: &'a Model,
    ) -> Option<Box<dyn Builder<'a> + 'a>> {
        let graph = graph_of(statement, model)?;
        let owner = &model.statements[model.vars[statement.vars[0]].hints.built_by?];
        std::ptr::eq(owner, statement).then(|| Box::new(GraphBuilder::new(graph, model)) as _)
    }

    fn removals(
        &self,
        statement: &Statement,
        model: &Model,
        data: &Data,
        (var, row): Cell,
        offsets: Range<usize>,
    ) -> Option<Vec<Removal>> {
        let graph = graph_of(statement, model)?;
        if model.vars[var].scope != statement.per {
            return None;
        }
        // With `n + 1` vertices, the first is an extra one, such as the parent 0 of a root.
        let counts_vertices =
            |&extra: &usize| graph.vertices == Expr::Var(var).plus(extra as Value);
        if let Some(extra) = (0..=1).find(counts_vertices) {
            Some(GraphRun::read(graph, model, data, row)?.without_vertices(var, extra, offsets))
        } else if model.scopes[graph.scope].count == Expr::Var(var) {
            let run = GraphRun::read(graph, model, data, row)?;
            Some(vec![W::without_edges(&run, offsets)?])
        } else {
            None
        }
    }
}
