//! Validation: reads an input, holds it against every constraint, and words the earliest failure.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use super::data::{Cell, Data, Rows};
use super::error::{Origin, Violation, excerpt};
use super::eval::Place;
use super::expr::{Expr, Op, Value};
use super::forest::Forest;
use super::interval::Interval;
use super::model::{Graph, Model, Property, ROOT, Rule, ScopeId, Sequence, Spelling, VarId};
use super::numeral::show_number;
use super::read::read;

/// The input's data if it is valid, and otherwise a constraint that it breaks.
pub fn accept(model: &Model, input: &[u8]) -> Result<Data, Origin> {
    accept_into(model, input, Data::new(model))
}

/// The same, reusing the memory of `spare`. For a large input, fresh pages cost as much as parsing does.
pub fn accept_into(model: &Model, input: &[u8], mut spare: Data) -> Result<Data, Origin> {
    spare.clear_from(model, ROOT, 0);
    let mut reading = read(model, input, spare, false);
    if reading.stop.is_some() {
        return Err(Origin::Layout);
    }
    add_totals(model, &mut reading.data);
    let breach = breaches(model, &reading.data, true).next();
    breach.map_or(Ok(reading.data), |breach| Err(breach.origin))
}

pub fn validate(model: &Model, input: &[u8]) -> Result<(), Violation> {
    if accept(model, input).is_ok() {
        return Ok(());
    }
    // Positions cost time and memory, so only an invalid input is read again to get them.
    let mut reading = read(model, input, Data::new(model), true);
    let complete = reading.stop.is_none();
    if complete {
        add_totals(model, &mut reading.data);
    }
    let data = &reading.data;
    let offset = |&(var, row): &Cell| {
        let (var, row) = match model.totals.iter().find(|total| total.var == var) {
            Some(total) => {
                let last = data
                    .rows_under(model, model.vars[var].scope, row, total.scope)
                    .last()?;
                let own = total
                    .term
                    .vars()
                    .into_iter()
                    .rfind(|&v| model.vars[v].scope == total.scope);
                (own?, last)
            }
            None => (var, row),
        };
        let offsets = &reading.offsets[var];
        offsets.get(row).or(offsets.last()).copied()
    };
    let broken = breaches(model, data, complete).map(|mut breach| {
        breach
            .cells
            .sort_by_key(|cell| std::cmp::Reverse(offset(cell)));
        (
            breach.cells.first().and_then(offset).unwrap_or(0),
            breach.explain(model, data),
        )
    });
    let stopped = reading
        .stop
        .map(|stop| (stop.offset, stop.explain(model, data, input)));
    let earliest = broken.chain(stopped).min_by_key(|(offset, _)| *offset);
    earliest.map_or(Ok(()), |(offset, message)| {
        Err(Violation {
            line: memchr::memchr_iter(b'\n', &input[..offset]).count() + 1,
            message,
        })
    })
}

pub fn add_totals(model: &Model, data: &mut Data) {
    for total in &model.totals {
        let mut sums = Vec::new();
        first::<()>(model, data, model.vars[total.var].scope, |place| {
            sums.push(place.add_up(total));
            None
        });
        data.columns[total.var].truncate(0);
        sums.into_iter()
            .for_each(|sum| data.columns[total.var].push(sum));
    }
}

/// A broken constraint, with the cells that break it.
struct Breach {
    origin: Origin,
    cells: Vec<Cell>,
    reason: Option<String>,
}

impl Breach {
    fn of(constraint: usize, cells: Vec<Cell>, reason: String) -> Option<Self> {
        Some(Self {
            origin: Origin::Constraint(constraint),
            cells,
            reason: Some(reason),
        })
    }

    fn explain(&self, model: &Model, data: &Data) -> String {
        let shown: Vec<_> = self
            .cells
            .iter()
            .map(|&cell| show_cell(model, data, cell))
            .collect();
        let rule = model.quote(self.origin);
        match (&shown[..], &self.reason) {
            ([], _) => format!("the input breaks {rule}"),
            ([_], Some(reason)) => format!("{} breaks {rule}: {reason}", shown[0]),
            (_, Some(reason)) => {
                let tuple: Vec<_> = shown.into_iter().rev().collect();
                format!("{} breaks {rule}: {reason}", tuple.join(", "))
            }
            ([only], None) => format!("{only} breaks {rule}"),
            ([last, others @ ..], None) => {
                format!("{last} breaks {rule}, where {}", others.join(" and "))
            }
        }
    }
}

/// A cell's name with its position in each loop around it, such as `a[2][5]`.
pub fn cell_name(model: &Model, data: &Data, (var, row): Cell) -> String {
    let var = &model.vars[var];
    let rows = data.rows_at(model, var.scope, row);
    let place = Place {
        model,
        data,
        rows: &rows,
    };
    let position = |&scope| format!("[{}]", place.value(&Expr::Index(scope)).unwrap_or(0));
    let name = if var.name.is_empty() {
        "the number of rounds"
    } else {
        &var.name
    };
    name.to_owned()
        + &model.scopes[var.scope]
            .path
            .iter()
            .map(position)
            .collect::<String>()
}

fn show_cell(model: &Model, data: &Data, cell @ (var, row): Cell) -> String {
    let value = match data.columns[var].text(row) {
        Some(text) => format!("{} (length {})", excerpt(text), text.len()),
        None => show_number(data.get(cell).unwrap_or(0), model.vars[var].places()),
    };
    format!("{} = {value}", cell_name(model, data, cell))
}

/// The first failure of each constraint. Structures are judged only in a `complete` input.
fn breaches<'a>(
    model: &'a Model,
    data: &'a Data,
    complete: bool,
) -> impl Iterator<Item = Breach> + 'a {
    let spellings = model
        .spellings
        .iter()
        .filter_map(|spelling| misspelt(data, spelling));
    let rules = model
        .rules
        .iter()
        .take_while(|rule| !rule.derived)
        .filter_map(|rule| broken(model, data, rule));
    let sequences = model.sequences.iter().filter_map(move |sequence| {
        first(model, data, sequence.per, |place| {
            disordered(place, sequence, complete)
        })
    });
    let graphs = model
        .graphs
        .iter()
        .filter(move |_| complete)
        .filter_map(|graph| {
            first(model, data, model.scopes[graph.scope].parent, |place| {
                malformed(place, graph)
            })
        });
    spellings.chain(rules).chain(sequences).chain(graphs)
}

/// The first thing that `find` finds in a row of `scope`.
fn first<T>(
    model: &Model,
    data: &Data,
    scope: ScopeId,
    mut find: impl FnMut(Place) -> Option<T>,
) -> Option<T> {
    let start = Place {
        model,
        data,
        rows: &Rows::default(),
    };
    let mut visit =
        |place: Place| find(place).map_or(ControlFlow::Continue(()), ControlFlow::Break);
    start
        .each(&model.scopes[scope].path, &mut visit)
        .break_value()
}

fn broken(model: &Model, data: &Data, rule: &Rule) -> Option<Breach> {
    let judge = |place: Place| {
        if !place.breaks(&rule.expr) {
            return ControlFlow::Continue(());
        }
        let mut cells = Vec::new();
        rule.expr.walk(&mut |e| {
            let cell = place
                .cell(e)
                .filter(|cell| data.get(*cell).is_some() && !cells.contains(cell));
            cells.extend(cell);
        });
        ControlFlow::Break(Breach {
            origin: rule.origin,
            cells,
            reason: None,
        })
    };
    if rule.scope == ROOT {
        return judge(Place {
            model,
            data,
            rows: &Rows::default(),
        })
        .break_value();
    }
    let range = as_range_check(model, rule);
    first(model, data, model.scopes[rule.scope].parent, |place| {
        let passes = range.and_then(|(var, upper, limit)| {
            let values = data.columns[var].plain(place.run(rule.scope))?;
            let limit = i64::try_from(place.value(limit).ok()?).ok()?;
            Some(if upper {
                values.iter().all(|&v| v <= limit)
            } else {
                values.iter().all(|&v| v >= limit)
            })
        });
        if passes == Some(true) {
            None
        } else {
            place.each(&[rule.scope], &mut { judge }).break_value()
        }
    })
}

/// A rule that compares a column with something fixed for the loop can be checked by a plain scan.
fn as_range_check<'a>(model: &Model, rule: &'a Rule) -> Option<(VarId, bool, &'a Expr)> {
    let Expr::Bin(Op::Le, a, b) = &rule.expr else {
        return None;
    };
    [(&**a, true, &**b), (&**b, false, &**a)]
        .into_iter()
        .find_map(|(side, upper, limit)| match *side {
            Expr::Var(var) if model.scope_of(limit) != Some(rule.scope) => {
                Some((var, upper, limit))
            }
            _ => None,
        })
}

fn misspelt(data: &Data, spelling: &Spelling) -> Option<Breach> {
    let column = &data.columns[spelling.var];
    (0..column.len()).find_map(|row| {
        let text = column.text(row)?;
        let offset = spelling.automaton.mismatch(text)?;
        let reason = match text.get(offset..=offset) {
            Some(letter) => format!("character {} is {}", offset + 1, excerpt(letter)),
            None => "it ends too soon".to_owned(),
        };
        Breach::of(spelling.constraint, vec![(spelling.var, row)], reason)
    })
}

/// One member of a tuple, in a form that orders numbers and strings alike.
pub fn sort_key(data: &Data, (var, row): Cell) -> Option<(Option<&[u8]>, Value)> {
    Some((data.columns[var].text(row), data.get((var, row))?))
}

fn disordered(place: Place, sequence: &Sequence, complete: bool) -> Option<Breach> {
    let Place { model, data, .. } = place;
    let rows = data.rows_under(model, sequence.per, place.row(sequence.per), sequence.scope);
    let vars = &sequence.vars;
    let key = |row| vars.iter().map(move |&var| sort_key(data, (var, row)));
    let mut present = rows
        .clone()
        .filter(|&row| vars.iter().all(|&var| data.get((var, row)).is_some()));
    let breach = |row, reason| {
        Breach::of(
            sequence.constraint,
            vars.iter().map(|&v| (v, row)).collect(),
            reason,
        )
    };
    if matches!(sequence.property, Property::Sorted | Property::Increasing) {
        let mut previous = present.next()?;
        let row = present.find(|&row| {
            let order = key(previous).cmp(key(row));
            let wrong =
                order.is_gt() || (order.is_eq() && sequence.property == Property::Increasing);
            previous = if wrong { previous } else { row };
            wrong
        })?;
        let before: Vec<_> = vars
            .iter()
            .map(|&var| show_cell(model, data, (var, previous)))
            .collect();
        return breach(row, format!("it follows {}", before.join(", ")));
    }
    if sequence.property == Property::Permutation && complete {
        let outside = |&row: &usize| {
            data.get((vars[0], row))
                .is_some_and(|value| value > rows.len() as Value)
        };
        if let Some(row) = rows.clone().find(outside) {
            return breach(row, format!("there are only {} values", rows.len()));
        }
    }
    if plainly_distinct(model, data, vars, rows) {
        return None;
    }
    let mut order: Vec<_> = present.collect();
    order.sort_by(|&a, &b| key(a).cmp(key(b)));
    let pair = order
        .windows(2)
        .filter(|pair| key(pair[0]).eq(key(pair[1])))
        .min_by_key(|pair| pair[1])?;
    breach(
        pair[1],
        format!("it repeats {}", cell_name(model, data, (vars[0], pair[0]))),
    )
}

/// A quick proof that tuples of numbers are distinct. `false` may only mean that two hashes met.
fn plainly_distinct(model: &Model, data: &Data, vars: &[VarId], rows: Range<usize>) -> bool {
    let mut keys = vec![0u64; rows.len()];
    for &var in vars {
        let Some(values) = data.columns[var]
            .plain(rows.clone())
            .filter(|_| model.vars[var].is_number())
        else {
            return false;
        };
        for (key, &value) in keys.iter_mut().zip(values) {
            *key = pair_key(*key, value as u64);
        }
    }
    all_differ(keys)
}

fn pair_key(a: u64, b: u64) -> u64 {
    a.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(b)
}

/// Sorting beats a hash set here, because it keeps its speed once the keys outgrow the cache.
fn all_differ(mut keys: Vec<u64>) -> bool {
    keys.sort_unstable();
    keys.windows(2).all(|pair| pair[0] != pair[1])
}

/// Labels out of range and wrong numbers of edges are left to the rules that the graph implies.
fn malformed(place: Place, graph: &Graph) -> Option<Breach> {
    const BATCH: usize = 128;
    let rows = place.run(graph.scope);
    let vertices = place.value(&graph.vertices).ok()?;
    let [us, vs] = graph
        .ends
        .map(|end| place.data.columns[end].plain(rows.clone()));
    let (us, vs) = (us?, vs?);
    let edges = || us.iter().zip(vs).map(|(&u, &v)| (u.min(v), u.max(v)));
    let breach = |constraint, edge: usize, reason: String| {
        Breach::of(
            constraint,
            graph.ends.map(|end| (end, rows.start + edge)).to_vec(),
            reason,
        )
    };
    if let Some(constraint) = graph.simple.filter(|_| graph.tree.is_none()) {
        if let Some(edge) = edges().position(|(u, v)| u == v) {
            return breach(constraint, edge, "this edge is a loop".into());
        }
        if !all_differ(edges().map(|(u, v)| pair_key(u as u64, v as u64)).collect()) {
            let mut seen = BTreeMap::new();
            let repeat = edges()
                .enumerate()
                .find_map(|(edge, ends)| Some((edge, seen.insert(ends, edge)?)));
            if let Some((edge, earlier)) = repeat {
                return breach(
                    constraint,
                    edge,
                    format!("this edge repeats edge {}", earlier + 1),
                );
            }
        }
    }
    let constraint = graph.tree.or(graph.connected)?;
    let labels = Interval::new(0, vertices.saturating_sub(1));
    if !Interval::new(1, rows.len() as Value + 1).contains(vertices) {
        return None;
    }
    let vertex = |label: i64| Some(Value::from(label) - graph.base).filter(|&v| labels.contains(v));
    let mut forest = Forest::new(vertices as usize);
    let mut parts = vertices;
    for (edge, (&u, &v)) in us.iter().zip(vs).enumerate() {
        if edge % BATCH == 0 {
            for ends in [us, vs] {
                forest.warm(
                    ends[edge..]
                        .iter()
                        .take(BATCH)
                        .map(|&label| label.wrapping_sub(graph.base as i64) as usize),
                );
            }
        }
        if forest
            .join(vertex(u)? as usize, vertex(v)? as usize)
            .is_some()
        {
            parts -= 1;
        } else if graph.tree.is_some() {
            return breach(constraint, edge, "this edge closes a cycle".into());
        }
    }
    let apart = (1..vertices as usize)
        .take_while(|_| parts > 1)
        .find(|&v| forest.root(v) != forest.root(0))?;
    let (from, to) = (graph.base, graph.base + apart as Value);
    breach(
        constraint,
        rows.len() - 1,
        format!("after this last edge, no path joins {from} and {to}"),
    )
}
