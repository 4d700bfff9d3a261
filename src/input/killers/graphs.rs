//! Killers for lists of edges, which they fill with a layout.

use super::graph_layouts::{Layout, resize};
use super::killer::{Killer, Recipe, around};
use super::phases::Phases;
use super::runs::{Run, fill, runs};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::generate::rounds;
use crate::input::ids::VarId;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::ranges::Estimate;
use crate::input::roles::{self, EdgeList, LONG_LOOP, Roles};

/// `Graph` gives a layout to each run of a list of edges, or to its first phase if the edges are
/// queries.
#[derive(Debug, Clone)]
pub struct Graph {
    pub list: EdgeList,
    pub layout: Layout,
    pub phases: Option<Phases>,
}

impl Recipe for Graph {
    fn with_other_parameter(&self, rng: &mut Rng) -> Option<(Self, String)> {
        let mut near = |value: usize| around(value as Value, rng) as usize;
        let (mut varied, name) = (self.clone(), |what, value| format!("{what} {value}"));
        let words = match &mut varied.layout {
            Layout::Path { percent } => {
                *percent = near(*percent).min(100);
                name("percentage", *percent)
            }
            Layout::Shortcuts { stride } => {
                *stride = near(*stride as usize) as Value;
                name("stride", *stride as usize)
            }
            Layout::Grid { width } | Layout::Layers { width } => {
                *width = near(*width).clamp(2, 2000);
                name("width", *width)
            }
            _ => return None,
        };
        Some((varied, words))
    }

    fn survives_mending(&self) -> bool {
        self.layout != Layout::Ties
    }

    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        if let Some(phases) = self.phases {
            phases.apply(model, data);
        }
        for run in runs(model, data, model.vars[self.list.ends[0]].scope) {
            self.lay_out(model, data, &run, rng);
        }
    }
}

impl Graph {
    fn lay_out(&self, model: &Model, data: &mut Data, run: &Run, rng: &mut Rng) {
        let [from, to] = self.list.ends;
        let mut rows = run.rows_with(data, from);
        rows.retain(|&row| data.get((to, row)).is_some());
        if self.phases.is_some() {
            rows.truncate(run.rows.len().div_ceil(2));
        }
        let range = |var| run.range(model, data, var);
        let vertices = range(from).hull(range(to));
        let weights = self.list.weight.map_or(Interval::point(1), range);
        let m = rows.len();
        let n = vertices.width().min(m as Value + 1) as usize;
        if n < 2 {
            return;
        }
        let mut edges = self.layout.edges(n, m, weights, rng);
        resize(&mut edges, n, m, weights.hi);
        let mut labels: Vec<_> = (vertices.lo..).take(n).collect();
        labels[n - 1] = vertices.hi;
        if !self.layout.is_ordered() {
            rng.shuffle(&mut edges);
            if !self.list.is_rising {
                rng.shuffle(&mut labels[1..n - 1]);
            }
        }
        fill(data, from, &rows, edges.iter().map(|edge| labels[edge.0]));
        fill(data, to, &rows, edges.iter().map(|edge| labels[edge.1]));
        if let Some(weight) = self.list.weight {
            fill(data, weight, &rows, edges.iter().map(|edge| edge.2));
        }
        for (&var, label) in self.list.terminals.iter().zip([vertices.lo, vertices.hi]) {
            let row = run.context[model.vars[var].scope] as usize;
            data.columns[var].set(row, model.vars[var].range.nearest(label));
        }
    }
}

/// Tells whether a graph may have more edges than vertices, and so more than one cycle.
fn allows_cycles(model: &Model, list: &EdgeList) -> bool {
    let mut estimate = Estimate::new(model);
    estimate.fix_near(list.vertex_count, LONG_LOOP / 2);
    let count = &model.scopes[model.vars[list.ends[0]].scope].count;
    estimate.span(count).hi > estimate.ranges[list.vertex_count].hi
        || count
            .vars()
            .iter()
            .all(|&m| m != list.vertex_count && model.vars[m].hints.is_free())
}

/// Returns the sizes at which a layout fills the list of edges.
fn goals(model: &Model, list: &EdgeList, layout: Layout) -> Vec<(VarId, Value)> {
    let scope = model.vars[list.ends[0]].scope;
    if model.scopes[scope].count.mentions(list.vertex_count) {
        return vec![(list.vertex_count, INFINITY)];
    }
    let most_edges = model.scopes[scope].longest;
    let most_vertices = model.vars[list.vertex_count].range.hi;
    let n = most_vertices.min(match layout {
        Layout::Hub | Layout::Relays => most_edges * 2 / 3,
        Layout::Ties => most_edges / 2 + 1,
        Layout::Shortcuts { .. } | Layout::Grid { .. } | Layout::Layers { .. } => most_edges / 2,
        _ => most_edges + 1,
    });
    let m = match layout {
        Layout::Shortcuts { .. } | Layout::Hub => INFINITY,
        Layout::Relays => n - 2 + (n - 2) / 4 * 2,
        Layout::Ties => 2 * (n - 1),
        Layout::Grid { width } => 2 * n - width as Value - n / width as Value,
        Layout::Layers { width } => (n - 1 - width as Value) * width as Value + width as Value,
        _ => n - 1,
    };
    let mut goals = vec![(list.vertex_count, n)];
    goals.extend(rounds(model, scope, m));
    goals
}

const AGAINST_UNION_FIND: [(&str, Layout); 3] = [
    ("fan-out", Layout::FanOut),
    ("fan-in", Layout::FanIn),
    ("chain", Layout::Chain),
];

/// Lists the killers for edges that are queries. Either of the first two kinds may be the one that
/// joins.
fn query_killers(model: &Model, list: &EdgeList, choice: VarId) -> Vec<Killer> {
    let mut goals = vec![(list.vertex_count, INFINITY)];
    goals.extend(rounds(model, model.vars[choice].scope, INFINITY));
    let has_edges = |phases: &Phases| {
        let mut ends = list.ends.iter();
        ends.all(|&end| roles::is_in_branch(model, end, phases.builder))
    };
    let builders = Phases::all(model, choice).into_iter().filter(has_edges);
    let mut killers = Vec::new();
    for phases in builders.take(2) {
        for (name, layout) in AGAINST_UNION_FIND {
            let name = format!("fill-{}-{name}", phases.builder + 1);
            let graph = Graph {
                list: list.clone(),
                layout,
                phases: Some(phases),
            };
            killers.push(Killer::large(&name, graph, &goals));
        }
    }
    killers
}

pub fn killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let Some(list) = &roles.edges else {
        return Vec::new();
    };
    if let Some(mask) = list
        .ends
        .iter()
        .find_map(|&end| model.vars[end].branch_mask)
    {
        return query_killers(model, list, mask.choice);
    }
    let (has_cycles, has_weights) = (allows_cycles(model, list), list.weight.is_some());
    // The family of trees has all that a declared tree without weights could be given here.
    if !has_cycles && !has_weights && model.edge_end(list.ends[0]).is_some() {
        return Vec::new();
    }
    let mut layouts = vec![("long-path", Layout::Path { percent: 100 })];
    if has_cycles && has_weights {
        layouts.push(("shortcuts", Layout::Shortcuts { stride: 1 }));
        layouts.push(("hub", Layout::Hub));
        layouts.push(("relays", Layout::Relays));
    }
    if has_cycles {
        layouts.push(("ties", Layout::Ties));
        layouts.push(("narrow-grid", Layout::Grid { width: 10 }));
        layouts.push(("layers", Layout::Layers { width: 2 }));
    }
    layouts.extend(AGAINST_UNION_FIND);
    layouts.push(("broom", Layout::Path { percent: 50 }));
    let killer = |(name, layout)| {
        let graph = Graph {
            list: list.clone(),
            layout,
            phases: None,
        };
        Killer::large(name, graph, &goals(model, list, layout))
    };
    layouts.into_iter().map(killer).collect()
}
