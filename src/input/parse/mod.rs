//! From the text of a layout and its constraints to a `Model`.

mod item;
mod layout;
mod lex;
mod resolve;
mod syntax;
mod words;

use super::error::{FormatError, Origin};
use super::model::Model;
use lex::Tokens;

const MAX_LAYOUT_TOKENS: usize = 1000;
const MAX_CONSTRAINT_TOKENS: usize = 300;
const MAX_CONSTRAINTS: usize = 200;
/// The most operands and operators in all rules together.
const MAX_RULES_SIZE: usize = 5000;
const MAX_NAMES: usize = 100;

const KEYWORDS: [&str; 8] = ["repeat", "oneof", "until", "as", "per", "and", "or", "not"];

pub const HUGE_HELP: &str =
    "values go up to 10^30; describe a longer number as a string: `matches(n, \"[1-9][0-9]*\")`";
const COMMA_HELP: &str = "a comma lists names that share bounds; join conditions with `and`";

pub fn parse(layout: &str, constraints: &[&str]) -> Result<Model, FormatError> {
    if let Some(extra) = constraints.get(MAX_CONSTRAINTS) {
        let message = format!("there are more than {MAX_CONSTRAINTS} constraints");
        return Err(FormatError::new(
            Origin::Constraint(MAX_CONSTRAINTS),
            0..extra.len(),
            message,
        ));
    }
    let mut clauses = Vec::new();
    for (index, source) in constraints.iter().enumerate() {
        let mut tokens = Tokens::new(Origin::Constraint(index), source, MAX_CONSTRAINT_TOKENS)?;
        words::split(index, syntax::constraint(&mut tokens)?, &mut clauses);
    }
    // Types come first: how the layout reads a name depends on what the constraints declare it to be.
    let kinds = words::declared_kinds(&clauses)?;
    let (mut model, names) = layout::parse(
        Tokens::new(Origin::Layout, layout, MAX_LAYOUT_TOKENS)?,
        &kinds,
    )?;
    model.sources = constraints
        .iter()
        .map(|&source| source.to_owned())
        .collect();
    for clause in &clauses {
        words::apply(&mut model, &names, clause)?;
    }
    Ok(model)
}
