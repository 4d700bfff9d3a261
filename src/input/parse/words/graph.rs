//! The words about graphs: `tree`, `simple` and `connected`.

use super::arguments::{common_loop, is_plain_integer, values};
use super::clause::Clause;
use crate::input::error::FormatError;
use crate::input::ids::VarId;
use crate::input::model::Graph;
use crate::input::parse::resolve::Resolver;
use crate::input::parse::syntax::Call;

/// Adds a property to the graph on these names, and declares the graph if it is new.
pub fn graph(resolver: &mut Resolver, clause: &Clause, call: &Call) -> Result<(), FormatError> {
    let (span, constraint) = (&clause.ast.span, clause.constraint);
    let ([count, _, _], None) = (&call.arguments[..], &call.per) else {
        return Err(clause.misused(call, "n, u, v"));
    };
    let vertices = resolver.integer(count)?;
    let ends = values(resolver, &call.arguments[1..])?;
    let ends = [ends[0], ends[1]];
    let scope = common_loop(resolver.model, clause, &ends)?;
    let needed = resolver.scope(&vertices, &count.span)?;
    let model = &mut *resolver.model;
    if !ends.iter().all(|&end| is_plain_integer(model, end)) {
        return Err(clause.error(
            span,
            "the ends of an edge must be integers, outside any `oneof`",
        ));
    }
    let is_earlier =
        |&var: &VarId| var < ends[0].min(ends[1]) && model.vars[var].branch_mask.is_none();
    if !model.encloses(needed, model.scopes[scope].parent)
        || !vertices.vars().iter().all(is_earlier)
    {
        return Err(clause.error(
            &count.span,
            "the number of vertices must come before the edges",
        ));
    }
    let shares = |graph: &Graph| ends.iter().any(|end| graph.ends.contains(end));
    let index = model
        .graphs
        .iter()
        .position(shares)
        .unwrap_or(model.graphs.len());
    if index == model.graphs.len() {
        let (vertices, tree, simple, connected) = (vertices.clone(), None, None, None);
        model.graphs.push(Graph {
            vertices,
            ends,
            scope,
            base: 1,
            constraint,
            tree,
            simple,
            connected,
        });
    }
    let graph = &mut model.graphs[index];
    if graph.vertices != vertices || !ends.iter().all(|end| graph.ends.contains(end)) {
        return Err(clause.error(span, "these names already belong to a different graph"));
    }
    let property = match call.name {
        "tree" => &mut graph.tree,
        "simple" => &mut graph.simple,
        _ => &mut graph.connected,
    };
    property.get_or_insert(constraint);
    Ok(())
}
