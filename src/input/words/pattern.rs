//! What `chars` and `matches` share: each gives its names the strings of an automaton.
//!
//! The generator and the shrinker read the automaton from the variable's type.

use crate::input::check::Failure;
use crate::input::data::Cell;
use crate::input::error::{FormatError, excerpt};
use crate::input::eval::Cursor;
use crate::input::ids::ROOT;
use crate::input::model::{Statement, StringPattern};
use crate::input::parse::{Arguments, WordCall};
use crate::input::pattern::Automaton;

/// Returns the automaton that `compile` makes of the last argument, which follows the names.
pub fn automaton(
    call: WordCall,
    example: &str,
    compile: impl Fn(&str) -> Result<Automaton, String>,
) -> Result<Automaton, FormatError> {
    let last = call.count() - 1;
    let text = call.quoted(last).filter(|_| last > 0 && !call.has_per());
    compile(text.ok_or_else(|| call.misused(example))?)
        .map_err(|why| pattern_error(call.error_at(last, why)))
}

/// Adds help to an error about a pattern, if there is any to give.
pub fn pattern_error(error: FormatError) -> FormatError {
    if error.message.contains("complex") {
        error.help("bound the length with `len(s)` rather than with `{...}`")
    } else {
        error
    }
}

/// Records the automaton for each name before the last argument.
pub fn parse(arguments: &mut Arguments, automaton: Automaton) -> Result<Statement, FormatError> {
    let vars = arguments.values(0..arguments.call.count() - 1)?;
    let constraint = arguments.call.constraint;
    let patterns = vars.iter().map(|&var| StringPattern {
        var,
        automaton: automaton.clone(),
        constraint,
    });
    arguments.model().string_patterns.extend(patterns);
    Ok(arguments.statement(vars, ROOT, ROOT))
}

/// Finds the string that comes first among those that their pattern does not match.
pub fn check(statement: &Statement, cursor: Cursor) -> Option<Failure> {
    let Cursor { model, data, .. } = cursor;
    let patterns = model.string_patterns.iter().filter(|pattern| {
        pattern.constraint == statement.constraint && statement.vars.contains(&pattern.var)
    });
    let mismatches = patterns.filter_map(|pattern| {
        let column = &data.columns[pattern.var];
        (0..column.len()).find_map(|row| {
            let text = column.text(row)?;
            let offset = pattern.automaton.mismatch(text)?;
            Some(((pattern.var, row), text, offset))
        })
    });
    let (cell, text, offset) = mismatches.min_by_key(|&(cell, ..)| place(cursor, cell))?;
    let reason = match text.get(offset..=offset) {
        Some(letter) => format!("character {} is {}", offset + 1, excerpt(letter)),
        None => "it ends too soon".to_owned(),
    };
    Failure::of(statement.constraint, vec![cell], reason)
}

/// Returns a key that orders cells as the file does. Variables are numbered in the layout's order.
fn place(Cursor { model, data, .. }: Cursor, (var, row): Cell) -> Vec<usize> {
    let scope = model.vars[var].scope;
    let rows = data.rows_at(model, scope, row);
    let first_var = |outer| {
        let mut vars = model.vars.iter();
        vars.position(|var| model.encloses(outer, var.scope))
            .unwrap_or(var)
    };
    let loops = model.scopes[scope].path.iter();
    let steps = loops.flat_map(|&outer| [first_var(outer), rows[outer] as usize]);
    steps.chain([var]).collect()
}
