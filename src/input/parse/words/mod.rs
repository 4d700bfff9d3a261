//! Adds each constraint to the model: as rules, or as a statement of the word that it names.

mod arguments;
mod call;
mod clause;
mod rules;
mod types;

use super::resolve::{Names, Resolver};
use crate::input::error::{FormatError, FormatPart};
use crate::input::model::Model;
use crate::input::words;
pub use arguments::Arguments;
pub use call::{Declaration, Type, WordCall};
pub use clause::{Clause, split};
use rules::add_rules;
pub use types::declared_kinds;

/// Adds one clause to the model.
pub fn apply(model: &mut Model, names: &Names, clause: &Clause) -> Result<(), FormatError> {
    let mut resolver = Resolver {
        model,
        names,
        origin: FormatPart::Constraint(clause.constraint),
        words: &words::names(),
    };
    if let Some(statement) = resolver.relation(&clause.ast, clause.constraint)? {
        model.statements.push(statement);
        return Ok(());
    }
    let Some((word, call)) = types::word_of(clause) else {
        let condition = resolver.truth(&clause.ast)?;
        return add_rules(&mut resolver, condition, &clause.ast.span);
    };
    let statement = word.parse(&mut Arguments::new(word.name(), call, resolver))?;
    model.statements.push(statement);
    Ok(())
}
