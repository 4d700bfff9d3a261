//! Fills the rows of a loop with the edges of a graph that is built when the loop starts.

use super::check::labels;
use super::declare::ends_are_ordered;
use super::edges::{Edge, build_edges, keeps_order};
use super::forced::forced_tree;
use super::parents::{ParentRules, ParentSide, hang};
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::draft::Requirement;
use crate::input::draw::{ChildOrder, Generator, GraphStyle, Step, TreeShape};
use crate::input::error::FormatPart;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::{Graph, Hints, Model};
use crate::input::words::word::Builder;

/// A graph builder holds the edges of the current run of a graph's loop.
pub struct GraphBuilder<'a> {
    graph: &'a Graph,
    forced: Option<TreeShape>,
    first_row: usize,
    edges: Vec<Edge>,
    vertices: u32,
    /// This says how far each vertex's label is from the first. If it is empty, they are in order.
    labels: Vec<u64>,
}

impl<'a> GraphBuilder<'a> {
    pub fn new(graph: &'a Graph, model: &Model) -> Self {
        Self {
            graph,
            forced: forced_tree(graph, model),
            first_row: 0,
            edges: Vec::new(),
            vertices: 0,
            labels: Vec::new(),
        }
    }

    fn origin(&self) -> FormatPart {
        FormatPart::Constraint(self.graph.constraint)
    }

    fn label(&self, vertex: u32) -> Value {
        let offset = self.labels.get(vertex as usize).copied();
        self.graph.base + Value::from(offset.unwrap_or(vertex.into()))
    }

    fn current_edge(&self, generator: &Generator) -> usize {
        generator.draft.rows[self.graph.scope] as usize - self.first_row
    }

    fn hints(&self, generator: &Generator<'a>) -> impl Iterator<Item = &'a Hints> + use<'a> {
        let (model, graph) = (generator.model, self.graph);
        graph
            .ends
            .iter()
            .filter_map(move |end| Some(&model.vars[end.var?].hints))
    }

    /// Builds `count` edges whose ends are both free to choose.
    fn build_edge_list(&mut self, generator: &mut Generator<'a>, stated: u64, count: usize) {
        let vertices = stated.min(2 * count as u64) as u32;
        let mut style = generator.style.graph;
        let is_arranged = self
            .hints(generator)
            .take(1)
            .any(|hints| hints.arrangement.is_some());
        if style == GraphStyle::Multi && is_arranged {
            style = GraphStyle::Random;
        }
        // Rules such as `u <= i` rule out shuffled labels, so a retry also offers them in order.
        let mut limits = self.hints(generator).flat_map(Hints::limits);
        if generator.retries % 2 == 1 && limits.any(|limit| limit.expr.is_positional()) {
            style = GraphStyle::Tree(TreeShape::PATH.in_order(ChildOrder::SpineFirst));
        }
        if let Some(shape) = self.forced {
            style = GraphStyle::Tree(shape.in_order(ChildOrder::SpineFirst));
        }
        self.labels = match style {
            _ if u64::from(vertices) == stated => Vec::new(),
            GraphStyle::Ordered { mirrored: true, .. } => {
                (stated - u64::from(vertices)..stated).collect()
            }
            _ if keeps_order(style) => Vec::new(),
            _ => generator.rng.sample(vertices as usize, stated),
        };
        let mut traits = self.graph.traits;
        traits.simple |= traits.digraph && ends_are_ordered(self.graph, generator.model);
        self.edges = build_edges(traits, style, vertices, count, generator.rng);
        self.vertices = vertices;
    }

    /// Builds edges whose `child` end is given by the position of their row.
    fn build_parents(&mut self, generator: &mut Generator<'a>, stated: u64, child: usize) -> Step {
        let graph = self.graph;
        let children = labels(graph, &graph.ends[child], generator.draft.cursor());
        let vertex = |&label: &i64| u64::try_from(Value::from(label) - graph.base).ok();
        let children: Option<Vec<_>> = children.and_then(|all| all.iter().map(vertex).collect());
        let limits = self.hints(generator).flat_map(|hints| &hints.varying);
        let positional = limits.filter(|limit| limit.expr.is_positional());
        let is_upper: Vec<_> = positional.map(|limit| limit.upper).collect();
        // Limits on both sides, or rules that are no limits, leave the side open, so retries vary it.
        let side = match (is_upper.contains(&true), is_upper.contains(&false)) {
            (true, false) => ParentSide::Below,
            (false, true) => ParentSide::Above,
            (true, true) => [ParentSide::Below, ParentSide::Above][generator.retries as usize % 2],
            (false, false) => {
                let sides = [ParentSide::Anywhere, ParentSide::Below, ParentSide::Above];
                sides[generator.retries as usize % 3]
            }
        };
        // A count over the parents nearly always says that one of them is the mark of the top.
        let single_top = self.hints(generator).any(|hints| !hints.totals.is_empty());
        let rules = ParentRules { side, single_top };
        let (children, mut style) = (children.ok_or(self.origin())?, generator.style.graph);
        // Parents that must all differ make a path, or with no root one cycle.
        let arrangements = &generator.model.arrangements;
        let mut arranged = self.hints(generator).filter_map(|hints| hints.arrangement);
        if arranged.any(|index| arrangements[index].distinct)
            && !matches!(style, GraphStyle::Ordered { .. })
        {
            style = GraphStyle::Tree(TreeShape::PATH);
        }
        (self.labels, self.edges) =
            hang(&children, stated, rules, graph.traits, style, generator.rng);
        self.edges
            .iter_mut()
            .for_each(|edge| edge.rotate_left(child));
        self.vertices = self.labels.len() as u32;
        Ok(())
    }
}

impl<'a> Builder<'a> for GraphBuilder<'a> {
    fn start(&mut self, generator: &mut Generator<'a>) -> Step {
        let cursor = generator.draft.cursor();
        let rows = cursor.run(self.graph.scope);
        let stated = cursor.value(&self.graph.vertices).ok();
        let stated = stated
            .and_then(|n| u64::try_from(n).ok())
            .filter(|&n| n > 0);
        let stated = stated.ok_or(self.origin())?;
        self.first_row = rows.start;
        match self.graph.child_end() {
            Some(child) => self.build_parents(generator, stated, child)?,
            None => self.build_edge_list(generator, stated, rows.len()),
        }
        Ok(())
    }

    fn number(&mut self, generator: &mut Generator<'a>, var: VarId) -> Step<Value> {
        let end = self.graph.end_of(var).ok_or(self.origin())?;
        let label = self.label(self.edges[self.current_edge(generator)][end]);
        let (end, draft) = (&self.graph.ends[end], &mut generator.draft);
        if end.column().is_none() {
            draft.requirements.push(Requirement {
                expr: &end.label,
                want: Interval::point(label),
                origin: self.origin(),
            });
            let domain = draft.domain(var);
            let value = domain.and_then(|domain| draft.nearest_allowed(var, domain, label));
            draft.requirements.pop();
            return value;
        }
        let domain = draft.domain(var)?;
        if self.graph.child_end().is_some() {
            // Under a rule such as `i - 5 <= p <= i`, the nearest parent serves as well.
            return draft.nearest_allowed(var, domain, label);
        }
        if !domain.contains(label) {
            return Err(self.origin());
        }
        draft.check_allowed(var, label).map(|()| label)
    }

    /// Swaps the ends of the edge, replaces a loop by an ordinary edge, or picks another parent.
    fn retry(&mut self, generator: &mut Generator<'a>) {
        let index = self.current_edge(generator);
        let edge = &mut self.edges[index];
        match self.graph.child_end() {
            Some(child) => edge[1 - child] = generator.rng.below(edge[child].into()) as u32,
            None if edge[0] == edge[1] => edge[1] = (edge[0] + 1) % self.vertices,
            None => edge.reverse(),
        }
    }

    fn can_fill(&self, generator: &mut Generator<'a>, var: VarId) -> bool {
        let is_column = self.graph.ends.iter().any(|end| end.column() == Some(var));
        let least = self.labels.iter().min().copied().unwrap_or(0);
        let most = self
            .labels
            .iter()
            .max()
            .copied()
            .unwrap_or((self.vertices - 1).into());
        let extremes = [least, most].map(|offset| self.graph.base + Value::from(offset));
        let range = generator.draft.invariant_range(var);
        is_column && range.is_ok_and(|range| extremes.iter().all(|&label| range.contains(label)))
    }

    fn fill(&self, generator: &mut Generator<'a>, var: VarId) {
        if let Some(end) = self.graph.end_of(var) {
            let column = &mut generator.draft.data.columns[var];
            self.edges
                .iter()
                .for_each(|edge| column.push(self.label(edge[end])));
        }
    }
}
