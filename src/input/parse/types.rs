//! Finds the word of a clause, and gathers the types that words such as `chars` give to names.

use std::collections::BTreeMap;

use super::clause::Clause;
use crate::input::error::FormatError;
use crate::input::model::VarKind;
use crate::input::pattern::{Automaton, Language};
use crate::input::resolve::{Type, WordCall};
use crate::input::syntax::Form;
use crate::input::words::{self, Word, pattern_error};

const MAX_DECLARATIONS: usize = 200;

pub fn word_of<'c>(clause: &'c Clause<'c>) -> Option<(&'static dyn Word, WordCall<'c>)> {
    let Form::Call(call) = &clause.ast.form else {
        return None;
    };
    let (constraint, whole) = (clause.constraint, &clause.ast);
    Some((
        words::named(call.name)?,
        WordCall {
            constraint,
            whole,
            call,
        },
    ))
}

/// Returns the names that are not integers.
pub fn declared_kinds<'a>(
    clauses: &'a [Clause<'a>],
) -> Result<BTreeMap<&'a str, VarKind>, FormatError> {
    let mut kinds = BTreeMap::new();
    let mut declarations = 0;
    for (word, call) in clauses.iter().filter_map(word_of) {
        let Some(declaration) = word.declare(call)? else {
            continue;
        };
        for (position, ast) in declaration.names.iter().enumerate() {
            let Form::Name(name) = ast.form else {
                return Err(call.error_at(position, "expected a name"));
            };
            declarations += 1;
            if declarations > MAX_DECLARATIONS {
                let message = format!("more than {MAX_DECLARATIONS} types are declared");
                return Err(call.error_at(position, message));
            }
            let text = |automaton: Result<Automaton, String>| {
                let language = automaton.and_then(Language::new);
                language
                    .map(|language| VarKind::Text(Box::new(language)))
                    .map_err(|why| pattern_error(call.error(why)))
            };
            let kind = match (kinds.get(name), &declaration.declared) {
                (None, &Type::Decimal(places)) => VarKind::Number(places),
                (None, Type::Text(automaton)) => text(Ok(automaton.clone()))?,
                (Some(&VarKind::Number(earlier)), &Type::Decimal(places)) => {
                    VarKind::Number(places.min(earlier))
                }
                (Some(VarKind::Text(earlier)), Type::Text(automaton)) => {
                    text(earlier.automaton.intersect(automaton))?
                }
                _ => {
                    let message = format!("`{name}` is both a string and a decimal");
                    return Err(call.error_at(position, message));
                }
            };
            kinds.insert(name, kind);
        }
    }
    Ok(kinds)
}
