//! Validates an input: it reads the input, checks every constraint, and explains the earliest
//! failure. Rules are checked here, and each word checks its own statements.

mod rule;

use super::data::{Cell, Data};
use super::error::{FormatPart, Violation};
use super::eval::add_totals;
use super::failure::Failure;
use super::ids::ROOT;
use super::model::Model;
use super::read::{Reading, read};
use super::words;
use rule::check_rule;

/// Returns the input's data if it is valid, and otherwise a constraint that it breaks.
pub fn accept(model: &Model, input: &[u8]) -> Result<Data, FormatPart> {
    accept_into(model, input, Data::new(model))
}

/// Works like `accept`, but reuses the memory of `spare`. For a large input, fresh pages cost as
/// much as parsing does.
pub fn accept_into(model: &Model, input: &[u8], spare: Data) -> Result<Data, FormatPart> {
    match checked(model, input, spare) {
        Some((data, None)) => Ok(data),
        Some((_, Some(failure))) => Err(failure.origin),
        None => Err(FormatPart::Layout),
    }
}

/// Returns the data of an input that fits the layout, with the first failure that is found.
fn checked(model: &Model, input: &[u8], mut spare: Data) -> Option<(Data, Option<Failure>)> {
    spare.clear_from(model, ROOT, 0);
    let mut reading = read(model, input, spare, false);
    if reading.error.is_some() {
        return None;
    }
    add_totals(model, &mut reading.data);
    let failure = failures(model, &reading.data, true).next();
    Some((reading.data, failure))
}

/// Tells whether an input is valid, or why that cannot be told.
pub fn decide(model: &Model, input: &[u8]) -> Result<bool, String> {
    if is_refused_by_its_first_line(model, input) {
        return Ok(false);
    }
    match checked(model, input, Data::new(model)) {
        Some((data, Some(failure))) if failure.is_undecided => Err(failure.explain(model, &data)),
        checked => Ok(matches!(checked, Some((_, None)))),
    }
}

/// Most subtasks bound the sizes, so they refuse a large input without reading the rest of it.
fn is_refused_by_its_first_line(model: &Model, input: &[u8]) -> bool {
    const HEAD: usize = 1000;
    let Some(end) = input
        .get(..HEAD)
        .and_then(|head| memchr::memchr(b'\n', head))
    else {
        return false;
    };
    let Reading { data, error, .. } = read(model, &input[..=end], Data::new(model), false);
    let mut rules = model.rules.iter().take_while(|rule| !rule.derived);
    // Without an error, a loop has taken the end of the line for that of the input.
    error.is_some()
        && rules.any(|rule| rule.scope == ROOT && check_rule(model, &data, rule).is_some())
}

/// Checks an input, and explains the fault that comes earliest in the file.
pub fn validate(model: &Model, input: &[u8]) -> Result<(), Violation> {
    if decide(model, input).map_err(Violation::Undecided)? {
        return Ok(());
    }
    // Byte offsets cost time and memory, so only an invalid input is read again to get them.
    let mut reading = read(model, input, Data::new(model), true);
    let complete = reading.error.is_none();
    if complete {
        add_totals(model, &mut reading.data);
    }
    let data = &reading.data;
    let offset_of = |&cell: &Cell| byte_offset(model, &reading, cell);
    let broken = failures(model, data, complete).filter(|failure| !failure.is_undecided);
    let broken_constraints = broken.map(|mut failure| {
        // The message blames the value that was read last.
        failure
            .cells
            .sort_by_key(|cell| std::cmp::Reverse(offset_of(cell)));
        let offset = failure.cells.first().and_then(offset_of).unwrap_or(0);
        (offset, failure.explain(model, data))
    });
    let read_error = reading
        .error
        .map(|error| (error.offset, error.explain(model, data, input)));
    let earliest = broken_constraints
        .chain(read_error)
        .min_by_key(|(offset, _)| *offset);
    let Some((offset, message)) = earliest else {
        return Ok(());
    };
    let line = memchr::memchr_iter(b'\n', &input[..offset]).count() + 1;
    Err(Violation::At { line, message })
}

/// Finds where a cell stands in the file. A total is not written there, so its last term stands in.
fn byte_offset(model: &Model, reading: &Reading, (var, row): Cell) -> Option<usize> {
    let (var, row) = match model.totals.iter().find(|total| total.var == var) {
        Some(total) => {
            let term_rows = reading
                .data
                .rows_under(model, model.vars[var].scope, row, total.scope);
            let in_loop = |&var: &usize| model.vars[var].scope == total.scope;
            let last_var = total.term.vars().into_iter().rfind(in_loop)?;
            (last_var, term_rows.last()?)
        }
        None => (var, row),
    };
    let offsets = &reading.offsets[var];
    offsets.get(row).or(offsets.last()).copied()
}

/// Returns the first failure of each constraint. Structures are judged only in a `complete` input.
fn failures<'a>(
    model: &'a Model,
    data: &'a Data,
    complete: bool,
) -> impl Iterator<Item = Failure> + 'a {
    let statements = move |about_types: bool| {
        words::stated(model)
            .filter(move |(_, statement)| (statement.scope == ROOT) == about_types)
            .filter_map(move |(word, statement)| word.check_input(statement, model, data, complete))
    };
    let rules = model
        .rules
        .iter()
        .take_while(|rule| !rule.derived)
        .filter_map(|rule| check_rule(model, data, rule));
    // Of two faults in one value, a wrong type says more than a bound, and a bound more than the rest.
    statements(true).chain(rules).chain(statements(false))
}
