//! From the text of a layout and its constraints to a `Model`.

mod item;
mod layout;
mod lex;
mod limits;
mod resolve;
mod spelling;
mod syntax;
mod vocabulary;
mod words;

use super::error::{FormatError, FormatPart};
use super::model::Model;
use lex::Tokens;
pub use lex::unquote;
use limits::{MAX_CONSTRAINT_TOKENS, MAX_CONSTRAINTS, MAX_LAYOUT_TOKENS};
pub use words::{Arguments, Declaration, Type, WordCall};

pub fn parse(layout: &str, constraints: &[&str]) -> Result<Model, FormatError> {
    if let Some(extra) = constraints.get(MAX_CONSTRAINTS) {
        let message = format!("there are more than {MAX_CONSTRAINTS} constraints");
        return Err(FormatError::new(
            FormatPart::Constraint(MAX_CONSTRAINTS),
            0..extra.len(),
            message,
        ));
    }
    let (mut trees, mut clauses) = (Vec::new(), Vec::new());
    for (index, source) in constraints.iter().enumerate() {
        let mut tokens = Tokens::new(FormatPart::Constraint(index), source, MAX_CONSTRAINT_TOKENS)?;
        trees.push(syntax::constraint(&mut tokens)?);
        words::split(index, trees[index].clone(), &mut clauses);
    }
    // Types come first: how the layout reads a name depends on what the constraints declare it to be.
    let kinds = words::declared_kinds(&clauses)?;
    let (mut model, names) = layout::parse(
        Tokens::new(FormatPart::Layout, layout, MAX_LAYOUT_TOKENS)?,
        &kinds,
    )?;
    model.sources = constraints
        .iter()
        .map(|&source| source.to_owned())
        .collect();
    let mut clauses = Vec::new();
    for (index, mut tree) in trees.into_iter().enumerate() {
        resolve::bind_indices(&model, &names, FormatPart::Constraint(index), &mut tree)?;
        words::split(index, tree, &mut clauses);
    }
    for clause in &clauses {
        words::apply(&mut model, &names, clause)?;
    }
    Ok(model)
}
