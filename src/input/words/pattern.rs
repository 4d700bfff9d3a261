//! What `chars` and `matches` share: each gives its names the strings of an automaton.
//!
//! The generator and the shrinker read the automaton from the variable's type.

use crate::input::cpp_code::{Code, WordCode, block, character};
use crate::input::data::Cell;
use crate::input::error::{FormatError, excerpt};
use crate::input::eval::Cursor;
use crate::input::failure::Failure;
use crate::input::ids::ROOT;
use crate::input::model::{Model, Statement, StringPattern};
use crate::input::pattern::Automaton;
use crate::input::resolve::{Arguments, WordCall};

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
    let mismatches = patterns(statement, model).filter_map(|pattern| {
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

fn patterns<'a>(
    statement: &Statement,
    model: &'a Model,
) -> impl Iterator<Item = &'a StringPattern> {
    model.string_patterns.iter().filter(|pattern| {
        pattern.constraint == statement.constraint && statement.vars.contains(&pattern.var)
    })
}

const CPP: &str = r"
struct Move {
  int from;
  char first, last;
  int to;
};

// Runs an automaton over every string of a column. It starts in state 0, and `accepting` has a
// digit for each state.
void CheckPattern(const Column& column, std::string_view accepting, std::initializer_list<Move> moves) {
  std::vector<int> next(256 * accepting.size(), -1);
  for (const Move& move : moves)
    for (int c = move.first; c <= move.last; c++) next[256 * move.from + c] = move.to;
  for (size_t row = 0; row < column.texts.size(); row++) {
    if (!column.Has(row)) continue;
    column.loop.Blame(row);
    int state = 0;
    for (char c : column.texts[row]) Expect((state = next[256 * state + uint8_t(c)]) >= 0);
    Expect(accepting[state] == '1');
  }
}";

pub fn cpp(statement: &Statement, code: Code) -> WordCode {
    let check = |pattern: &StringPattern| {
        let (mut accepting, mut lines) = (String::new(), Vec::new());
        for (from, accepts) in pattern.automaton.states() {
            accepting.push(if accepts { '1' } else { '0' });
            let target = |c: u8| pattern.automaton.step(from, c);
            let letters = Vec::from_iter(0..128);
            let runs = letters.chunk_by(|&a, &b| target(a) == target(b));
            let moves = runs.filter_map(|run| {
                let (first, last) = (character(run[0]), character(*run.last()?));
                Some(format!("{{{from}, {first}, {last}, {}}},", target(run[0])?))
            });
            lines.push(Vec::from_iter(moves).join(" "));
        }
        let head = format!("CheckPattern({}, \"{accepting}\",", code.var(pattern.var));
        format!("{});", block(&head, lines.join("\n").trim()))
    };
    WordCode {
        definitions: vec![CPP],
        check: Vec::from_iter(patterns(statement, code.model).map(check)).join("\n"),
    }
}
