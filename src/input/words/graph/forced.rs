//! Recognises the usual subtasks in which an equation leaves only one tree, such as `v == u + 1`.

use crate::input::arithmetic::{Op, Value};
use crate::input::draw::TreeShape;
use crate::input::expr::Expr;
use crate::input::interval::Interval;
use crate::input::model::{Graph, Model, Rule};
use crate::input::ranges::Estimate;

/// Each tree comes with two of its edges, which no other one has both of.
const USUAL: [(TreeShape, [[Value; 2]; 2]); 3] = [
    (TreeShape::PATH, [[1, 2], [2, 3]]),
    (TreeShape::STAR, [[0, 2], [0, 3]]),
    (TreeShape::BINARY, [[0, 2], [1, 3]]),
];

/// Returns the one usual tree whose labels, in order, the rules seem to allow.
pub fn forced_tree(graph: &Graph, model: &Model) -> Option<TreeShape> {
    let ends = [graph.ends[0].column()?, graph.ends[1].column()?];
    let is_equation = |rule: &Rule| {
        matches!(rule.expr, Expr::Bin(Op::Eq, ..)) && ends.iter().any(|&end| rule.involves(end))
    };
    model.rules.iter().find(|rule| is_equation(rule))?;
    let around = Estimate::around(model, ends[0])?;
    let allows = |edge: [Value; 2]| {
        let mut estimate = around.clone();
        let labels = edge.map(|vertex| Interval::point(graph.base + vertex));
        estimate.restrict(ends[0], labels[0]) && estimate.restrict(ends[1], labels[1])
    };
    let mut allowed = USUAL
        .iter()
        .filter(|(_, edges)| edges.iter().all(|&[u, v]| allows([u, v]) || allows([v, u])));
    let (shape, _) = allowed.next()?;
    allowed.next().is_none().then_some(*shape)
}
