//! Validation: reads an input, holds it against every constraint, and words the earliest failure.

mod failure;
mod graph;
mod hash;
mod rule;
mod sequence;
mod text;

use super::data::{Cell, Data};
use super::error::{FormatPart, Violation};
use super::eval::{add_totals, first_in_rows};
use super::ids::ROOT;
use super::model::Model;
use super::read::read;
use failure::Failure;
use graph::check_graph;
use rule::check_rule;
use sequence::check_sequence;
use text::check_pattern;

/// The input's data if it is valid, and otherwise a constraint that it breaks.
pub fn accept(model: &Model, input: &[u8]) -> Result<Data, FormatPart> {
    accept_into(model, input, Data::new(model))
}

/// The same, reusing the memory of `spare`. For a large input, fresh pages cost as much as parsing does.
pub fn accept_into(model: &Model, input: &[u8], mut spare: Data) -> Result<Data, FormatPart> {
    spare.clear_from(model, ROOT, 0);
    let mut reading = read(model, input, spare, false);
    if reading.error.is_some() {
        return Err(FormatPart::Layout);
    }
    add_totals(model, &mut reading.data);
    let failure = failures(model, &reading.data, true).next();
    failure.map_or(Ok(reading.data), |failure| Err(failure.origin))
}

pub fn validate(model: &Model, input: &[u8]) -> Result<(), Violation> {
    if accept(model, input).is_ok() {
        return Ok(());
    }
    // Positions cost time and memory, so only an invalid input is read again to get them.
    let mut reading = read(model, input, Data::new(model), true);
    let complete = reading.error.is_none();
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
    let check_rule = failures(model, data, complete).map(|mut failure| {
        failure
            .cells
            .sort_by_key(|cell| std::cmp::Reverse(offset(cell)));
        (
            failure.cells.first().and_then(offset).unwrap_or(0),
            failure.explain(model, data),
        )
    });
    let unreadable = reading
        .error
        .map(|error| (error.offset, error.explain(model, data, input)));
    let earliest = check_rule
        .chain(unreadable)
        .min_by_key(|(offset, _)| *offset);
    earliest.map_or(Ok(()), |(offset, message)| {
        Err(Violation {
            line: memchr::memchr_iter(b'\n', &input[..offset]).count() + 1,
            message,
        })
    })
}

/// The first failure of each constraint. Structures are judged only in a `complete` input.
fn failures<'a>(
    model: &'a Model,
    data: &'a Data,
    complete: bool,
) -> impl Iterator<Item = Failure> + 'a {
    let string_patterns = model
        .string_patterns
        .iter()
        .filter_map(|string_pattern| check_pattern(data, string_pattern));
    let rules = model
        .rules
        .iter()
        .take_while(|rule| !rule.derived)
        .filter_map(|rule| check_rule(model, data, rule));
    let sequences = model.sequences.iter().filter_map(move |sequence| {
        first_in_rows(model, data, sequence.per, |cursor| {
            check_sequence(cursor, sequence, complete)
        })
    });
    let graphs = model
        .graphs
        .iter()
        .filter(move |_| complete)
        .filter_map(|graph| {
            first_in_rows(model, data, model.scopes[graph.scope].parent, |cursor| {
                check_graph(cursor, graph)
            })
        });
    string_patterns.chain(rules).chain(sequences).chain(graphs)
}
