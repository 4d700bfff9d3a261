//! Adds each constraint to the model: as rules, or as the type or structure that its word names.

mod arguments;
mod clause;
mod graph;
mod rules;
mod sequence;
mod types;

use super::resolve::{Names, Resolver};
use super::syntax::Form;
use super::vocabulary::WORDS;
use crate::input::error::{FormatError, FormatPart};
use crate::input::model::{Model, Property, StringPattern};
use arguments::values;
pub use clause::{Clause, split};
use graph::graph;
use rules::add_rules;
use sequence::sequence;
pub use types::declared_kinds;

/// Adds one clause to the model. A new word needs an arm here and an entry in `WORDS`.
pub fn apply(model: &mut Model, names: &Names, clause: &Clause) -> Result<(), FormatError> {
    let constraint = clause.constraint;
    let resolver = &mut Resolver {
        model,
        names,
        origin: FormatPart::Constraint(constraint),
    };
    let call = match &clause.ast.form {
        Form::Call(call) if WORDS.contains(&call.name) => call,
        _ => {
            let condition = resolver.truth(&clause.ast)?;
            return add_rules(resolver, condition, &clause.ast.span);
        }
    };
    match call.name {
        "chars" | "matches" => {
            let (names, automaton) = clause.string_pattern(call)?;
            for var in values(resolver, names)? {
                resolver.model.string_patterns.push(StringPattern {
                    var,
                    automaton: automaton.clone(),
                    constraint,
                });
            }
            Ok(())
        }
        "decimals" => values(resolver, clause.places(call)?.0).map(drop),
        "distinct" => sequence(resolver, clause, call, Property::Distinct),
        "sorted" => sequence(resolver, clause, call, Property::Sorted),
        "increasing" => sequence(resolver, clause, call, Property::Increasing),
        "permutation" => sequence(resolver, clause, call, Property::Permutation),
        _ => graph(resolver, clause, call),
    }
}
